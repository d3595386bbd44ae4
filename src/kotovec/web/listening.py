"""A socket, and a server on a thread of this process that answers on it."""

import socket
import threading
import time
from collections.abc import Iterator
from contextlib import contextmanager

from starlette.types import ASGIApp

from kotovec.errors import KotovecError


def listen(host: str, port: int) -> socket.socket:
    family = socket.AF_INET6 if ":" in host else socket.AF_INET
    try:
        listener = socket.create_server((host, port), family=family)
    except OSError as error:
        raise KotovecError(
            f"Cannot listen on {host}, port {port}: {error.strerror}. "
            "Choose another --host or --port."
        ) from None
    # Connections inherit this. Without it, each request waits 40 ms for an acknowledgement.
    listener.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, True)
    return listener


def reachable_at(listener: socket.socket) -> tuple[str, int]:
    """The host and port to connect to from this machine."""
    host, port = listener.getsockname()[:2]
    return {"0.0.0.0": "127.0.0.1", "::": "::1"}.get(host, host), port


def url_of(host: str, port: int) -> str:
    return f"http://{f'[{host}]' if ':' in host else host}:{port}"


@contextmanager
def answering(app: ASGIApp, listener: socket.socket, failure: str) -> Iterator[None]:
    """`failure` is the message if the server does not start."""
    import uvicorn

    # With proxy headers, a client could state its own address, by which its user is looked up.
    config = uvicorn.Config(
        app, log_config=None, lifespan="on", proxy_headers=False, timeout_graceful_shutdown=5
    )
    server = uvicorn.Server(config)
    thread = threading.Thread(target=server.run, args=([listener],), daemon=True)
    thread.start()
    try:
        while not server.started:
            if not thread.is_alive():
                raise KotovecError(failure)
            time.sleep(0.005)
        yield
    finally:
        server.should_exit = True
        thread.join()
