"""Spreads shard-sized jobs over the cores, or over a Dask cluster."""

import os
import signal
import threading
import time
from collections import deque
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import Future
from itertools import chain, islice
from typing import TypeVar

import loky

from kotovec.config.operations import WorkerSettings
from kotovec.tasks.cluster import map_on_cluster

Job = TypeVar("Job")
Result = TypeVar("Result")

# loky would take a memory-mapped dictionary for a leak, and keep restarting the worker.
_NO_LEAK_CHECK = {"LOKY_MAX_MEMORY_LEAK_SIZE": "1e15"}


def parallel_map(
    work: Callable[[Job], Result], jobs: Iterable[Job], settings: WorkerSettings, min_jobs: int = 2
) -> Iterator[Result]:
    """Like `map`: lazy and in order. A job may run twice, or on another machine.

    Fewer than `min_jobs` are done in this process, sooner than workers could start.
    `work` must live in a module that does not import Prefect, which takes each worker seconds.
    """
    processes = settings.processes or loky.cpu_count()
    remaining = iter(jobs)
    first = list(islice(remaining, min_jobs))
    if settings.dask and first:
        yield from map_on_cluster(work, chain(first, remaining), settings.dask)
        return
    if processes == 1 or len(first) < min_jobs:
        yield from map(work, chain(first, remaining))
        return
    pool = loky.get_reusable_executor(
        processes, initializer=_start_worker, initargs=(os.getpid(),), env=_NO_LEAK_CHECK
    )
    running: deque[Future[Result]] = deque()
    try:
        for job in chain(first, remaining):
            running.append(pool.submit(work, job))
            if len(running) > 2 * processes:
                yield running.popleft().result()
        while running:
            yield running.popleft().result()
    finally:
        if running:
            pool.shutdown(kill_workers=True)


def die_with_parent(parent: int) -> None:
    """For child processes: after a SIGKILL nobody is left to stop them."""

    def watch() -> None:
        while os.getppid() == parent:
            time.sleep(0.2)
        os._exit(1)

    threading.Thread(target=watch, daemon=True).start()


def _start_worker(parent: int) -> None:
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # Ctrl-C is for the parent, which stops the pool.
    die_with_parent(parent)
