"""What the flows' forms in the Prefect UI have in common."""

from collections.abc import Callable
from datetime import datetime
from typing import Annotated, ParamSpec, TypeVar

from prefect import Flow
from prefect.client.orchestration import SyncPrefectClient
from prefect.context import FlowRunContext
from pydantic import Field

P = ParamSpec("P")
R = TypeVar("R")

Folder = Annotated[str, Field(description="The workspace's folder, as an absolute path.")]
Overrides = Annotated[
    tuple[str, ...],
    Field(description="Overrides of kotovec.yaml for this run, each like train.epochs=10."),
]


def kotovec_flow(function: Callable[P, R]) -> Flow[P, R]:
    # Steps are retried, not flows; and results are in the workspace, so Prefect keeps none.
    return Flow(
        function,
        name=f"kotovec-{function.__name__}",
        flow_run_name=_run_name,
        persist_result=False,
    )


def deployment_name(context: FlowRunContext) -> str | None:
    """`prefect.runtime` would open a client of its own for each question."""
    assert isinstance(context.client, SyncPrefectClient)
    deployment = context.flow_run.deployment_id if context.flow_run else None
    return context.client.read_deployment(deployment).name if deployment else None


def _run_name() -> str:
    context = FlowRunContext.get()
    assert context
    assert context.flow
    action = deployment_name(context) or context.flow.name.removeprefix("kotovec-")
    return f"{action} {datetime.now():%Y-%m-%d %H:%M:%S}"
