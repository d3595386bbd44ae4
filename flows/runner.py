"""Starts each due run of the workspace's deployments in a process of its own."""

import asyncio
import os
import signal
from collections.abc import Callable
from contextlib import suppress
from pkgutil import resolve_name
from typing import Any

import httpx
from prefect import Flow
from prefect.deployments.runner import RunnerDeployment
from prefect.runner import Runner
from prefect.schedules import Cron, Interval, Schedule
from prefect.types.entrypoint import EntrypointType
from tzlocal import get_localzone_name

from kotovec.config.operations import as_interval
from kotovec.flows import history
from kotovec.flows.deployments import Deployment, deployments
from kotovec.flows.launch import overrides
from kotovec.flows.lifecycle import SERVE_PID
from kotovec.storage.workspace import Workspace

POLL_SECONDS = 2
SETTLE_SECONDS = 10
# Three runs of each deployment: one at work, one waiting, and one that is being skipped.
RUNS_PER_DEPLOYMENT = 3


def deploy(workspace: Workspace) -> Runner:
    offered = deployments(workspace.settings.serve)
    runner = Runner(
        "kotovec",
        query_seconds=POLL_SECONDS,
        prefetch_seconds=POLL_SECONDS,
        limit=RUNS_PER_DEPLOYMENT * len(offered),
    )
    ids: list[Any] = [runner.add_deployment(_build(each, workspace)) for each in offered]
    history.settle(workspace)
    history.forget_backlog(ids)
    return runner


def run_deployments(runner: Runner, workspace: Workspace, on_ready: Callable[[], None]) -> None:
    os.environ[SERVE_PID] = str(os.getpid())
    asyncio.run(_run(runner, workspace, on_ready))


async def _run(runner: Runner, workspace: Workspace, on_ready: Callable[[], None]) -> None:
    signal.signal(signal.SIGINT, runner.handle_sigterm)
    running = asyncio.create_task(runner.start())
    while not (runner.started or running.done()):
        await asyncio.sleep(0.01)
    if runner.started:
        on_ready()
    while not running.done():
        await asyncio.wait([running], timeout=SETTLE_SECONDS)
        with suppress(httpx.HTTPError, OSError):
            await asyncio.to_thread(history.settle, workspace)
    running.result()


def _build(deployment: Deployment, workspace: Workspace) -> RunnerDeployment:
    flow: Flow[..., Any] = resolve_name(deployment.entrypoint)
    parameters = {"workspace": str(workspace.root), **deployment.parameters}
    if "settings" in flow.parameters.properties:
        parameters["settings"] = overrides(workspace)
    return RunnerDeployment.from_flow(
        flow,
        name=deployment.name,
        description=deployment.description,
        parameters=parameters,
        schedules=_schedules(deployment, workspace.settings.serve.timezone),
        entrypoint_type=EntrypointType.MODULE_PATH,
    )


def _schedules(deployment: Deployment, timezone: str | None) -> list[Schedule]:
    if deployment.when is None:
        return []
    if interval := as_interval(deployment.when):
        return [Interval(interval)]
    return [Cron(deployment.when, timezone=timezone or get_localzone_name())]
