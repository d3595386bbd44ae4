"""Makes a plain function a Prefect task."""

from collections.abc import Callable
from typing import Any, ParamSpec, TypeVar

from prefect import Task
from prefect.cache_policies import NO_CACHE

from kotovec.errors import KotovecError, is_disk_full

P = ParamSpec("P")
R = TypeVar("R")


def step(name: str, work: Callable[P, R]) -> Task[P, R]:
    # Storage knows what is done: a retry costs only what is left, and a cache could only mislead.
    return Task(
        work,
        name=name,
        task_run_name=name,
        cache_policy=NO_CACHE,
        retries=2,
        retry_delay_seconds=[1.0, 5.0],
        retry_condition_fn=_may_pass,
    )


def _may_pass(_task: object, _run: object, state: Any) -> bool:
    return not (isinstance(state.data, KotovecError) or is_disk_full(state.data))
