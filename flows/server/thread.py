"""Prefect's API on a thread of this process, which spares a second import of Prefect."""

import socket
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from prefect.server.api.server import create_app
from prefect.server.database.dependencies import temporary_database_interface

from kotovec.flows.environment import silence_prefect
from kotovec.flows.server import database
from kotovec.flows.server.guard import guarded
from kotovec.web.listening import answering

_FAILURE = (
    "Prefect's server did not start. Check the PREFECT_* environment "
    "variables, and that any database they name is up."
)


@contextmanager
def running(listener: socket.socket, file: Path | None, *, has_password: bool) -> Iterator[None]:
    # Prefect would keep to the first database that this process opened.
    with temporary_database_interface():
        if file:
            database.prepare(file)
        app = guarded(create_app(ignore_cache=True), listener, has_password=has_password)
        silence_prefect()  # Making the app has set its logging up again.
        with answering(app, listener, _FAILURE):
            yield
