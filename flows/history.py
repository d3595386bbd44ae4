"""Keeps Prefect's history true when a run could not report its own end."""

import time
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from datetime import UTC, datetime, timedelta
from uuid import UUID

import httpx
from prefect import State
from prefect.client.orchestration import SyncPrefectClient
from prefect.client.schemas.filters import FlowRunFilter, TaskRunFilter
from prefect.client.schemas.objects import StateType
from prefect.context import SyncClientContext
from prefect.events.worker import EventsWorker
from prefect.exceptions import ObjectNotFound
from prefect.logging.handlers import APILogHandler
from prefect.states import Crashed

from kotovec.flows.environment import home
from kotovec.storage.workspace import Workspace
from kotovec.tasks.journal import KILLED, RunRecord, find_crashes, last_runs
from kotovec.tasks.notify import notify

_OPEN = {"type": {"any_": [StateType.PENDING, StateType.RUNNING, StateType.CANCELLING]}}
_PATIENCE_SECONDS = 5

# The task runs that this process has finished since the last flush.
finished_tasks: list[UUID] = []


def final_state(record: RunRecord) -> State[None]:
    kind = StateType.CANCELLED if record.state == "Skipped" else StateType(record.state.upper())
    return State(type=kind, name=record.state, message=record.message)


def settle(workspace: Workspace) -> None:
    """Close the runs that were killed, or whose server was away when they ended."""
    for record in find_crashes(workspace):
        notify(workspace, record)
    _expire_errors(workspace)
    # A run that has only just ended is about to report that itself.
    lately = datetime.now(UTC) - timedelta(seconds=30)
    ended = {
        UUID(record.id): record
        for record in last_runs(workspace)
        if record.state == "Crashed" or (record.ended_at and record.ended_at < lately)
    }
    with _client() as client:
        for run_id in _open_runs(client, "id", list(ended)):
            client.set_flow_run_state(run_id, final_state(ended[run_id]), force=True)
        _crash_parts(client, [run_id for run_id, record in ended.items() if not record.ended_at])


def forget_backlog(deployments: list[UUID]) -> None:
    """After `serve` was killed: close the runs that it had taken up, and drop those it missed."""
    missed = FlowRunFilter.model_validate(
        {
            "deployment_id": {"any_": deployments},
            "state": {"type": {"any_": [StateType.SCHEDULED]}},
            "expected_start_time": {"before_": datetime.now(UTC)},
        }
    )
    with _client() as client:
        for run_id in _open_runs(client, "deployment_id", deployments):
            client.set_flow_run_state(run_id, Crashed(message=KILLED), force=True)
        for run in client.read_flow_runs(flow_run_filter=missed):
            if run.auto_scheduled:
                client.delete_flow_run(run.id)


def flush() -> None:
    """Logs and task states travel in the background: see them arrive before the server stops."""
    with _client() as client, suppress(httpx.HTTPError):
        client.hello()  # There is no use in waiting for one that is away.
        APILogHandler().flush()
        EventsWorker.drain_all(timeout=_PATIENCE_SECONDS)
        deadline = time.monotonic() + _PATIENCE_SECONDS
        while finished_tasks and time.monotonic() < deadline:
            with suppress(ObjectNotFound):
                if (state := client.read_task_run(finished_tasks[-1]).state) and state.is_final():
                    break
            time.sleep(0.02)
    finished_tasks.clear()


@contextmanager
def _client() -> Iterator[SyncPrefectClient]:
    with SyncClientContext.get_or_create() as context:
        yield context.client


def _crash_parts(client: SyncPrefectClient, killed: list[UUID]) -> None:
    """A runner notices the death of its process, but not of the subflows and tasks in it."""
    if not killed:
        return
    subflows = _open_runs(client, "parent_flow_run_id", killed)
    tasks = client.read_task_runs(
        task_run_filter=TaskRunFilter.model_validate(
            {"flow_run_id": {"any_": killed + subflows}, "state": _OPEN}
        )
    )
    for task in tasks:
        client.set_task_run_state(task.id, Crashed(message=KILLED), force=True)
    for run_id in subflows:
        client.set_flow_run_state(run_id, Crashed(message=KILLED), force=True)


def _open_runs(client: SyncPrefectClient, field: str, ids: list[UUID]) -> list[UUID]:
    wanted = FlowRunFilter.model_validate({field: {"any_": ids}, "state": _OPEN})
    return [run.id for run in client.read_flow_runs(flow_run_filter=wanted)] if ids else []


def _expire_errors(workspace: Workspace) -> None:
    """Prefect pickles each failed run's exception, and never deletes it."""
    for file in (home(workspace) / "storage").glob("*"):
        with suppress(FileNotFoundError):
            if file.stat().st_mtime < time.time() - timedelta(days=1).total_seconds():
                file.unlink()
