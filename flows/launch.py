"""Runs a flow from a command, on whichever Prefect server suits. Prefect is imported late."""

import json
import os
import secrets
import socket
from collections.abc import Iterator, Mapping
from contextlib import AbstractContextManager, contextmanager
from contextvars import ContextVar
from pkgutil import resolve_name
from typing import Any, Literal

from kotovec.errors import DISK_FULL, KotovecError
from kotovec.flows import environment
from kotovec.flows.server.address import Address, find
from kotovec.storage.workspace import Workspace
from kotovec.tasks.report.stage import Stage
from kotovec.web.listening import listen

FlowName = Literal["ingest", "crawl", "clean", "train", "run", "documents"]

_is_connected = ContextVar("is_connected", default=False)


def trigger(workspace: Workspace, name: FlowName, **parameters: Any) -> list[Stage]:
    with connected(workspace):
        from kotovec.flows.failures import as_one_message

        flow = resolve_name(f"kotovec.flows.{name}:{name}")
        with as_one_message(workspace):
            return list(flow(str(workspace.root), settings=overrides(workspace), **parameters))


@contextmanager
def connected(workspace: Workspace) -> Iterator[None]:
    """The flows that are triggered in this block share one server."""
    if _is_connected.get():
        yield
        return
    if workspace.is_out_of_space:
        raise KotovecError(DISK_FULL)
    with _server(workspace):
        from kotovec.flows import history

        token = _is_connected.set(True)
        try:
            yield
        finally:
            _is_connected.reset(token)
            history.flush()


def overrides(workspace: Workspace) -> list[str]:
    """The workspace's settings that are not in its file, as `--set` takes them."""
    stored, chosen = (
        each.settings.model_dump(mode="json", exclude_unset=True)
        for each in (Workspace.open(workspace.root), workspace)
    )
    return list(_assignments(stored, chosen))


@contextmanager
def own_server(
    workspace: Workspace, listener: socket.socket, credentials: str | None, *, serving: bool
) -> Iterator[Address]:
    address, file = Address.of(listener, credentials), environment.database_file(workspace)
    variables = environment.for_own_server(workspace, credentials, serving=serving)
    with listener, environment.applied(workspace, {**address.variables, **variables}):
        from kotovec.flows.server.thread import running

        with running(listener, file, has_password=bool(credentials)):
            yield address


def _server(workspace: Workspace) -> AbstractContextManager[object]:
    if address := find(workspace):
        return _served(workspace, address)
    if os.environ.get("PREFECT_API_URL"):
        return _named(workspace)
    # Other users of the machine can reach loopback too.
    credentials = f"kotovec:{secrets.token_hex()}"
    return own_server(workspace, listen("127.0.0.1", 0), credentials, serving=False)


@contextmanager
def _served(workspace: Workspace, address: Address) -> Iterator[None]:
    with environment.applied(workspace, address.variables):
        from prefect.context import SyncClientContext

        from kotovec.flows.server.outage import PatientTransport

        with SyncClientContext({"transport": PatientTransport()}):
            yield


@contextmanager
def _named(workspace: Workspace) -> Iterator[None]:
    with environment.applied(workspace, {}):
        from kotovec.flows.failures import check_server

        check_server()
        yield


def _assignments(stored: Mapping[str, Any], chosen: Mapping[str, Any]) -> Iterator[str]:
    for key, value in chosen.items():
        if isinstance(value, dict):
            yield from (f"{key}.{line}" for line in _assignments(stored.get(key) or {}, value))
        elif key not in stored or stored[key] != value:
            # JSON is YAML, so long as control characters are escaped.
            text = json.dumps(value, ensure_ascii=False)
            yield f"{key}=" + "".join(c if c.isprintable() else f"\\U{ord(c):08x}" for c in text)
