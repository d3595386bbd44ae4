"""What surrounds a run: its journal entry, skipping, cancellation, and word of a failure."""

import logging
import os
import signal
import sys
import threading
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from datetime import UTC, datetime

import httpx
from prefect import State
from prefect.client.schemas.objects import FlowRun
from prefect.context import FlowRunContext
from prefect.exceptions import Abort, TerminationSignal
from prefect.states import Cancelled

from kotovec.flows import history
from kotovec.flows.failures import explain
from kotovec.flows.parameters import deployment_name
from kotovec.storage.manifest import digest
from kotovec.storage.workspace import Workspace
from kotovec.tasks.journal import RunRecord, recording
from kotovec.tasks.notify import notify
from kotovec.tasks.workers import die_with_parent

log = logging.getLogger(__name__)

SERVE_PID = "KOTOVEC_SERVE_PID"
_CANCELLED = "Stopped on request. The next run goes on from here."
_SIGNALS = {KeyboardInterrupt: signal.SIGINT, TerminationSignal: signal.SIGTERM}


@contextmanager
def journalled(workspace: Workspace, context: FlowRunContext, flow: str) -> Iterator[None]:
    """For a run that is not a subflow."""
    run = flow_run(context)
    if run.deployment_id and SERVE_PID in os.environ:
        die_with_parent(int(os.environ[SERVE_PID]))
    history.settle(workspace)
    record = RunRecord(
        id=str(run.id),
        flow=flow,
        name=run.name,
        deployment=deployment_name(context),
        job=digest(flow, run.parameters),
    )
    with recording(workspace, record) as twins:
        if _is_surplus(run, twins):
            record.state, record.message = "Skipped", "The same job is already under way."
            log.info("Skipped %s. %s", record.name, record.message)
            raise _ended(context, history.final_state(record))
        try:
            yield
        except Exception as error:
            record.state, record.message = "Failed", explain(error)
            record.ended_at = datetime.now(UTC)
            notify(workspace, record)
            raise
        except BaseException:
            record.state, record.message = "Cancelled", _CANCELLED
            raise
        record.state = "Completed"


@contextmanager
def cancellable(context: FlowRunContext) -> Iterator[None]:
    """Prefect would call Ctrl-C or SIGTERM a crash, though the steps have stopped in good order."""
    sys.unraisablehook = _repeat_lost_signal
    try:
        yield
    except Exception:
        raise
    except BaseException as stop:
        cause = stop.__cause__ if isinstance(stop, Abort) else stop
        raise _ended(context, Cancelled(message=_CANCELLED)) from cause


def flow_run(context: FlowRunContext) -> FlowRun:
    assert context.flow_run is not None
    return context.flow_run


def _repeat_lost_signal(lost: "sys.UnraisableHookArgs") -> None:
    """Python ignores what is raised in a finaliser, even by a signal that lands there."""
    if number := _SIGNALS.get(lost.exc_type):
        threading.Timer(0.05, os.kill, (os.getpid(), number)).start()
    else:
        sys.__unraisablehook__(lost)


def _is_surplus(run: FlowRun, twins: int) -> bool:
    """Each run does whatever is due, so one more that waits behind the first is enough."""
    return bool(run.deployment_id) and twins >= (1 if run.auto_scheduled else 2)


def _ended(context: FlowRunContext, state: State[None]) -> Abort:
    """On Abort, Prefect's engine leaves the run in the state that it has."""
    with suppress(httpx.HTTPError):
        context.client.set_flow_run_state(flow_run(context).id, state, force=True)
    return Abort(state.message)
