"""`kotovec serve`: the server, its UI and the deployments, in one process."""

import os
from collections.abc import Callable

from kotovec.errors import KotovecError
from kotovec.flows.launch import own_server
from kotovec.flows.server.address import advertised, served_address
from kotovec.storage.workspace import Workspace
from kotovec.web.hosts import PASSWORD_VARIABLE, require_password
from kotovec.web.listening import listen

USER = "admin"


def serve(workspace: Workspace, host: str, port: int, on_ready: Callable[[str], None]) -> None:
    """Returns after SIGTERM or Ctrl-C, once the runs under way have stopped."""
    credentials = credentials_for(host)
    with workspace.lock_if_free("serve") as is_free:
        if not is_free:
            where = served_address(workspace) or "another process"
            raise KotovecError(f"This workspace is already served, at {where}. Use or stop that.")
        with own_server(workspace, listen(host, port), credentials, serving=True) as address:
            from kotovec.flows.runner import deploy, run_deployments

            runner = deploy(workspace)
            with advertised(workspace, address):
                run_deployments(runner, workspace, lambda: on_ready(address.url))


def credentials_for(host: str) -> str | None:
    if password := os.environ.get(PASSWORD_VARIABLE):
        if not password.isascii():
            raise KotovecError(f"Prefect takes only ASCII passwords. Change {PASSWORD_VARIABLE}.")
        return f"{USER}:{password}"
    credentials = os.environ.get("PREFECT_SERVER_API_AUTH_STRING") or None
    require_password(host, credentials, "run code here")
    return credentials
