"""Immutable Parquet files under a manifest: snapshots to read, transactions to commit."""

import re
from collections.abc import Collection, Iterable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from datetime import UTC, datetime
from functools import lru_cache
from pathlib import Path
from uuid import uuid4

import pyarrow as pa
import pyarrow.compute as pc
import pyarrow.parquet as pq

from kotovec.atomic import UNFINISHED, atomic, remove, write_atomically
from kotovec.model.format import read_versioned
from kotovec.storage import locks
from kotovec.storage.manifest import FORMAT, Batch, Manifest, Part
from kotovec.storage.tables import Table

# A row group is the unit of work for later steps, so it bounds their memory.
ROW_GROUP_BYTES = 4 << 20

# A sweep leaves alone whatever else somebody has put in these folders.
_OWN_FILE = re.compile(rf"\d+-[0-9a-f]{{12}}\.parquet|.+\.arrow|{re.escape(UNFINISHED)}\w+")


@dataclass(frozen=True)
class Lake:
    """Cheap to pickle, so workers can be handed one to write parts with."""

    root: Path

    @contextmanager
    def snapshot(self) -> Iterator["Snapshot"]:
        """The lake as it is now. While any snapshot is open, no file is deleted.

        Keep one open from writing a part until committing it, or a sweep may take the part.
        """
        with locks.hold(self._lock("readers"), shared=True):
            text = self.manifest_path.read_bytes() if self.manifest_path.exists() else b""
            yield Snapshot(self, _shared_manifest(self, text))

    @contextmanager
    def transaction(self) -> Iterator["Transaction"]:
        """Commit all that the block adds, or nothing. Other commits wait, so keep it short."""
        with locks.hold(self._lock("commit")):
            transaction = Transaction(self, self.read_manifest())
            yield transaction
            write_atomically(self.manifest_path, transaction.manifest.model_dump_json())

    def write(self, table: Table, rows: pa.Table, stamp: str = "") -> Part:
        """Write a file that nobody sees until a transaction adds it. `rows` hold their batch."""
        batches = tuple(sorted(pc.unique(rows["batch"]).to_pylist()))
        name = f"{batches[0]:06}-{uuid4().hex[:12]}.parquet"
        part = Part(table=table.name, name=name, batches=batches, rows=len(rows), stamp=stamp)
        with atomic(self.path(part)) as draft:
            pq.write_table(
                rows.select(table.schema.names).cast(table.schema),
                draft,
                compression="zstd",
                row_group_size=max(1, len(rows) * ROW_GROUP_BYTES // rows.nbytes),
            )
        return part

    def read(self, part: Part, columns: list[str] | None = None) -> pa.Table:
        with pq.ParquetFile(self.path(part)) as file:
            return file.read(columns)

    def path(self, part: Part) -> Path:
        return self.root / part.table / part.name

    def cache_path(self, part: Part) -> Path:
        """Where a file derived from `part` may be kept. It is deleted along with the part."""
        return self.root.with_name("cache") / f"{part.name}.arrow"

    def sweep(self, *, wait: bool = False) -> None:
        """Delete replaced files and what killed runs left. Open snapshots put this off."""
        if wait:
            with locks.hold(self._lock("readers"), waiting_for="the runs that read the lake"):
                return self._delete_unlisted()
        with locks.hold_if_free(self._lock("readers")) as is_free:
            return self._delete_unlisted() if is_free else None

    @property
    def manifest_path(self) -> Path:
        return self.root / "manifest.json"

    def read_manifest(self) -> Manifest:
        if not self.manifest_path.exists():
            return Manifest()
        return read_versioned(self.manifest_path, Manifest, FORMAT)

    def _delete_unlisted(self) -> None:
        if not self.manifest_path.exists():
            return
        with locks.hold(self._lock("commit")):
            parts = self.read_manifest().parts
            found = {*self.root.rglob("*"), *self.root.with_name("cache").glob("*")}
            for path in found.difference(map(self.path, parts), map(self.cache_path, parts)):
                if _OWN_FILE.fullmatch(path.name):
                    remove(path)

    def _lock(self, name: str) -> Path:
        return self.root.with_name("locks") / name


@lru_cache(maxsize=1)
def _shared_manifest(lake: Lake, _text: bytes) -> Manifest:
    """Every step takes a snapshot, and a year's manifest takes 20 ms to parse."""
    return lake.read_manifest()


@dataclass
class Snapshot:
    lake: Lake
    manifest: Manifest

    def parts(self, table: Table, batches: Collection[int] | None = None) -> list[Part]:
        """The table's files, oldest first; with `batches`, those that hold rows of any of them."""
        wanted = None if batches is None else set(batches)
        parts = [
            part
            for part in self.manifest.parts
            if part.table == table.name and (wanted is None or not wanted.isdisjoint(part.batches))
        ]
        return sorted(parts, key=lambda part: part.batches[0])

    def batches(self, table: Table) -> set[int]:
        return {batch for part in self.parts(table) for batch in part.batches}

    def done(self, step: str) -> set[int]:
        return self.manifest.done.get(step, set())

    def pending(self, table: Table, step: str) -> set[int]:
        """The table's batches that `step` has yet to deal with."""
        return self.batches(table) - self.done(step)


class Transaction(Snapshot):
    """A snapshot that is sure to be the newest, and that shows its own changes."""

    def open_batch(self, source: str, step: str) -> int:
        number = max(self.manifest.batches, default=0) + 1
        now = datetime.now(UTC)
        self.manifest.batches[number] = Batch(source=source, step=step, committed_at=now)
        return number

    def append(self, table: Table, rows: pa.Table, batch: int) -> None:
        if len(rows):
            self.add(
                self.lake.write(table, rows.append_column("batch", pa.repeat(batch, len(rows))))
            )

    def add(self, *parts: Part) -> None:
        self.manifest.parts += parts

    def discard(self, parts: Iterable[Part]) -> None:
        unwanted = set(parts)
        self.manifest.parts = [part for part in self.manifest.parts if part not in unwanted]

    def replace(self, old: Sequence[Part], new: Sequence[Part]) -> None:
        """Put `new` where `old` began, unless another run has replaced any of `old` meanwhile."""
        if set(old) <= set(self.manifest.parts):
            place = self.manifest.parts.index(old[0])
            self.manifest.parts[place:place] = new
            self.discard(old)

    def mark_done(self, step: str, batches: Iterable[int]) -> None:
        self.manifest.done.setdefault(step, set()).update(batches)
