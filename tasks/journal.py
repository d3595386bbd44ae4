"""The workspace's own list of recent runs, whichever Prefect server they reported to.

A run holds a lock while it lives, so a killed one is known at once, with no heartbeat to wait for.
"""

from collections.abc import Iterator
from contextlib import contextmanager
from datetime import UTC, datetime
from pathlib import Path
from typing import Literal

from pydantic import BaseModel, Field, RootModel

from kotovec.atomic import write_atomically
from kotovec.storage import locks
from kotovec.storage.workspace import Workspace

KEPT_RUNS = 100
KILLED = "It was killed, or ran out of disk. The next run goes on where it stopped."

RunState = Literal["Running", "Completed", "Failed", "Cancelled", "Crashed", "Skipped"]


class RunRecord(BaseModel):
    id: str
    flow: str
    name: str
    deployment: str | None = None
    """None for a command's run."""
    job: str = Field("", repr=False)
    """The same for runs of one flow with the same parameters."""
    state: RunState = "Running"
    message: str = ""
    started_at: datetime = Field(default_factory=lambda: datetime.now(UTC))
    ended_at: datetime | None = None


_Records = RootModel[list[RunRecord]]


def last_runs(workspace: Workspace, limit: int = KEPT_RUNS) -> list[RunRecord]:
    """Newest first."""
    if not _path(workspace).exists():
        return []
    with locks.hold(_lock(workspace, "journal"), shared=True):
        records = _read(workspace)
        _mark_crashes(workspace, records)
    return records[:limit]


def find_crashes(workspace: Workspace) -> list[RunRecord]:
    """The runs that were killed. Each is returned once, so that it is reported once."""
    with _editing(workspace) as records:
        return _mark_crashes(workspace, records)


@contextmanager
def recording(workspace: Workspace, record: RunRecord) -> Iterator[int]:
    """Keep `record`, as the block leaves it. Yields how many runs are doing the same job."""
    with locks.hold(_lock(workspace, record.id)):
        with _editing(workspace) as records:
            # A run that is retried from the UI keeps its id.
            records[:] = [other for other in records if other.id != record.id]
            twins = sum(other.job == record.job and _lives(workspace, other) for other in records)
            records.insert(0, record)
        try:
            yield twins
        finally:
            record.ended_at = datetime.now(UTC)
            with _editing(workspace) as records:
                records[:] = [record if other.id == record.id else other for other in records]


def _mark_crashes(workspace: Workspace, records: list[RunRecord]) -> list[RunRecord]:
    crashed = [r for r in records if r.state == "Running" and not _lives(workspace, r)]
    for record in crashed:
        record.state, record.message = "Crashed", KILLED
    return crashed


def _lives(workspace: Workspace, record: RunRecord) -> bool:
    return record.state == "Running" and locks.is_held(_lock(workspace, record.id))


@contextmanager
def _editing(workspace: Workspace) -> Iterator[list[RunRecord]]:
    with locks.hold(_lock(workspace, "journal")):
        records = _read(workspace)
        before = _Records(records).model_dump_json()
        yield records
        kept = [r for age, r in enumerate(records) if age < KEPT_RUNS or r.state == "Running"]
        if (after := _Records(kept).model_dump_json()) != before:
            write_atomically(_path(workspace), after)
        for record in records:
            if record.state != "Running":
                _lock(workspace, record.id).unlink(missing_ok=True)


def _read(workspace: Workspace) -> list[RunRecord]:
    path = _path(workspace)
    return _Records.model_validate_json(path.read_bytes()).root if path.exists() else []


def _path(workspace: Workspace) -> Path:
    return workspace.root / "prefect" / "runs.json"


def _lock(workspace: Workspace, name: str) -> Path:
    return workspace.root / "locks" / "runs" / name
