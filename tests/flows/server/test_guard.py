import os
import socket
import sys

import httpx
import pytest
from websockets.exceptions import InvalidStatus
from websockets.sync.client import connect


@pytest.mark.parametrize(
    ("headers", "status"),
    [
        ({}, 200),
        ({"Host": "localhost:4200", "Origin": "http://localhost:4200"}, 200),
        ({"Host": "[::1]:4200"}, 200),
        ({"Origin": "http://other.example"}, 403),
        ({"Origin": "http://127.0.0.1:1"}, 403),
        ({"Origin": "null"}, 403),
        ({"Host": "other.example", "Origin": "http://other.example"}, 403),
        ({"Host": "["}, 403),
    ],
)
def test_only_its_own_pages_may_call_it(prefect_server, headers, status):
    response = httpx.post(f"{prefect_server}/flows/count", headers=headers)
    assert response.status_code == status
    assert "access-control-allow-origin" not in response.headers


def test_other_pages_cannot_listen_to_its_events(prefect_server):
    url = f"{prefect_server.replace('http', 'ws')}/events/out"
    with connect(url, subprotocols=["prefect"]), pytest.raises(InvalidStatus, match="403"):
        connect(url, subprotocols=["prefect"], origin="http://other.example").close()


@pytest.mark.skipif(sys.platform != "linux" or os.geteuid(), reason="needs to change its user")
@pytest.mark.parametrize(("user", "status"), [(0, b"200"), (65534, b"403")])
def test_without_a_password_only_its_own_user_may_call_it(prefect_server, user, status):
    os.seteuid(user)
    client = socket.socket()
    os.seteuid(0)
    with client:
        client.connect(("127.0.0.1", httpx.URL(prefect_server).port))
        client.sendall(b"GET /api/health HTTP/1.1\r\nHost: localhost\r\n\r\n")
        assert client.recv(100).split()[1] == status


def test_it_sends_no_telemetry(prefect_server):
    assert (
        httpx.get(f"{prefect_server}/admin/settings").json()["server"]["analytics_enabled"] is False
    )
