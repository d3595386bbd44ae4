"""Locks between runs. The system frees them when their holder dies, so none goes stale."""

import fcntl
import logging
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import IO

log = logging.getLogger(__name__)


@contextmanager
def hold(path: Path, *, shared: bool = False, waiting_for: str = "") -> Iterator[None]:
    """Hold the lock, waiting for it if need be. `waiting_for` tells the user why."""
    mode = fcntl.LOCK_SH if shared else fcntl.LOCK_EX
    # Reading is enough for a shared lock, so a read-only workspace can be queried.
    with path.open() if shared and path.exists() else _create(path) as file:
        if not _try_lock(file, mode):
            if waiting_for:
                log.info("Waiting for %s to finish.", waiting_for)
            fcntl.flock(file, mode)
        yield


@contextmanager
def hold_if_free(path: Path) -> Iterator[bool]:
    """Never waits. Yields whether the block holds the lock."""
    with _create(path) as file:
        yield _try_lock(file, fcntl.LOCK_EX)


def is_held(path: Path) -> bool:
    """Of an exclusive lock. Those who ask share it, so they do not take each other for a holder."""
    with suppress(FileNotFoundError), path.open() as file:
        return not _try_lock(file, fcntl.LOCK_SH)
    return False


def _create(path: Path) -> IO[str]:
    path.parent.mkdir(parents=True, exist_ok=True)
    return path.open("a+")


def _try_lock(file: IO[str], mode: int) -> bool:
    try:
        fcntl.flock(file, mode | fcntl.LOCK_NB)
    except BlockingIOError:
        return False
    return True
