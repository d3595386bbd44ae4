"""Prefect's settings, which must be in the environment before it is imported."""

import logging
import os
import sys
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from pathlib import Path
from urllib.parse import quote

from kotovec.storage.workspace import Workspace

Variables = Mapping[str, str | None]

DATABASE_VARIABLES = (
    "PREFECT_SERVER_DATABASE_CONNECTION_URL",
    "PREFECT_API_DATABASE_CONNECTION_URL",
)

# These only matter while deployments are served.
_SCHEDULING_SERVICES = (
    "SCHEDULER",
    "LATE_RUNS",
    "FOREMAN",
    "TRIGGERS",
    "REPOSSESSOR",
    "PAUSE_EXPIRATIONS",
    "CANCELLATION_CLEANUP",
    "CLEANUP_RECONCILER",
)


def home(workspace: Workspace) -> Path:
    return workspace.root / "prefect"


def database_file(workspace: Workspace) -> Path | None:
    """None when the user has named a database of their own."""
    is_named = any(os.environ.get(name) for name in DATABASE_VARIABLES)
    return None if is_named else home(workspace) / "prefect.db"


def _for_any_server(workspace: Workspace) -> Variables:
    return {
        "PREFECT_HOME": str(home(workspace)),
        "PREFECT_PROFILE": None,
        "DO_NOT_TRACK": "1",
        "PREFECT_SERVER_ANALYTICS_ENABLED": "false",
        "PREFECT_CLOUD_ENABLE_ORCHESTRATION_TELEMETRY": "false",
        "PREFECT_TELEMETRY_ENABLE_RESOURCE_METRICS": "false",
        "PREFECT_LOGGING_LEVEL": os.environ.get("PREFECT_LOGGING_LEVEL", "WARNING"),
    }


def for_local_client(api_url: str, host: str, credentials: str | None) -> Variables:
    unproxied = os.environ.get("no_proxy") or os.environ.get("NO_PROXY")
    return {
        "PREFECT_API_URL": api_url,
        "PREFECT_API_AUTH_STRING": credentials,
        "PREFECT_API_KEY": None,
        "PREFECT_CLIENT_SERVER_VERSION_CHECK_ENABLED": "false",
        "PREFECT_CLIENT_CSRF_SUPPORT_ENABLED": "false",
        "no_proxy": f"{unproxied},{host}" if unproxied else host,
    }


def for_own_server(workspace: Workspace, credentials: str | None, *, serving: bool) -> Variables:
    variables = {
        "PREFECT_SERVER_API_AUTH_STRING": credentials,
        "PREFECT_SERVER_API_CORS_ALLOWED_ORIGINS": "",
        "PREFECT_SERVER_API_MAX_PARAMETER_SIZE": "0",  # A shell's glob can name thousands of files.
        "PREFECT_DEPLOYMENTS_CLEAR_SCHEDULES_ON_EMPTY": "true",
        "PREFECT_SERVER_UI_ENABLED": str(serving),
        "PREFECT_SERVER_UI_API_URL": "/api",
        "PREFECT_SERVER_UI_STATIC_DIRECTORY": str(home(workspace) / "ui"),
        "PREFECT_SERVER_UI_SHOW_PROMOTIONAL_CONTENT": "false",
        "PREFECT_SERVER_REGISTER_BLOCKS_ON_START": str(serving),
        "PREFECT_SERVER_MEMOIZE_BLOCK_AUTO_REGISTRATION": str(serving),
    }
    if not serving:
        variables |= {f"PREFECT_SERVER_SERVICES_{s}_ENABLED": "false" for s in _SCHEDULING_SERVICES}
    if file := database_file(workspace):
        days = workspace.settings.serve.keep_runs_days
        variables |= {
            DATABASE_VARIABLES[0]: f"sqlite+aiosqlite:///{quote(str(file))}",
            "PREFECT_SERVER_DATABASE_MIGRATE_ON_START": "false",
            "PREFECT_SERVER_SERVICES_DB_VACUUM_ENABLED": "events,flow_runs" + ",orphans" * serving,
            "PREFECT_SERVER_SERVICES_DB_VACUUM_RETENTION_PERIOD": f"P{days}D",
        }
    return variables


@contextmanager
def applied(workspace: Workspace, variables: Variables) -> Iterator[None]:
    """Import Prefect with these settings, or bring them to a Prefect that is imported already."""
    home(workspace).mkdir(mode=0o700, parents=True, exist_ok=True)
    variables = {**_for_any_server(workspace), **variables}
    before = {name: os.environ.get(name) for name in variables}
    _set(variables)
    try:
        import prefect.main  # noqa: F401

        silence_prefect()
        yield
    finally:
        # Left without a home, Prefect would make ~/.prefect at once.
        _set({**before, "PREFECT_HOME": before["PREFECT_HOME"] or variables["PREFECT_HOME"]})


def silence_prefect() -> None:
    """Its tracebacks still go to the run's log in the UI; the terminal gets one message."""
    for name in ("prefect", "prefect._internal", "EventsWorker", "uvicorn", "docket", "websockets"):
        logging.getLogger(name).handlers = [logging.NullHandler()]
        logging.getLogger(name).propagate = False
    logging.raiseExceptions = False  # Else it prints each batch of logs that the server refuses.


def _set(variables: Variables) -> None:
    for name, value in variables.items():
        if value is None:
            os.environ.pop(name, None)
        else:
            os.environ[name] = value
    if context := sys.modules.get("prefect.context"):
        context.refresh_global_settings_context()
