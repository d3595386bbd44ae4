"""Where a server listens, and how commands find the one that `kotovec serve` runs."""

import json
import socket
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import asdict, dataclass
from pathlib import Path
from typing import Self

from kotovec.atomic import atomic
from kotovec.flows import environment
from kotovec.storage.workspace import Workspace
from kotovec.web.listening import reachable_at, url_of


@dataclass(frozen=True)
class Address:
    host: str
    port: int
    credentials: str | None
    """user:password"""

    @classmethod
    def of(cls, listener: socket.socket, credentials: str | None) -> Self:
        return cls(*reachable_at(listener), credentials)

    @property
    def url(self) -> str:
        return url_of(self.host, self.port)

    @property
    def variables(self) -> environment.Variables:
        return environment.for_local_client(f"{self.url}/api", self.host, self.credentials)


def find(workspace: Workspace) -> Address | None:
    """The file alone could be a killed server's, or have been copied with the workspace."""
    if not (_file(workspace).exists() and workspace.is_busy("served")):
        return None
    return Address(**json.loads(_file(workspace).read_bytes()))


def served_address(workspace: Workspace) -> str | None:
    address = find(workspace)
    return address.url if address else None


@contextmanager
def advertised(workspace: Workspace, address: Address) -> Iterator[None]:
    with atomic(_file(workspace)) as draft:
        draft.touch(mode=0o600)
        draft.write_text(json.dumps(asdict(address)))
    try:
        with workspace.lock("served"):
            yield
    finally:
        _file(workspace).unlink(missing_ok=True)


def _file(workspace: Workspace) -> Path:
    return environment.home(workspace) / "server.json"
