"""Keeps copies among stored documents out of training."""

from collections import defaultdict
from collections.abc import Callable, Collection

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
import pyarrow.parquet as pq

from kotovec.storage.lake import Snapshot
from kotovec.storage.records import Drop, drop_rows
from kotovec.storage.sql import Batches, query
from kotovec.storage.tables import DOCUMENTS, DROPPED, DUPLICATES
from kotovec.storage.text import superseded_by
from kotovec.storage.workspace import Workspace
from kotovec.tasks.duplicates.originals import (
    SIGNATURES,
    Copy,
    Indices,
    find_copies,
    signature_rows,
)
from kotovec.tasks.duplicates.reinstating import reinstate_copies
from kotovec.tasks.duplicates.signatures import WIDTH, Signatures, sign
from kotovec.tasks.tally import Tally

STEP = "duplicates"
# Each round reads the stored signatures once and holds its own in memory.
ROUND_DOCUMENTS = 100_000


def mark_duplicates(workspace: Workspace) -> Tally:
    with workspace.lock(STEP):
        reinstate_copies(workspace)
        return mark_pending(workspace)


def mark_pending(workspace: Workspace) -> Tally:
    """For callers that hold the step's lock."""
    tally = Tally()
    while True:
        with workspace.lake.snapshot() as snapshot:
            pending = snapshot.pending(DOCUMENTS, STEP)
            if not pending:
                return tally
            # Text in quarantine is not being learned, so a copy of it must be.
            held = Batches(DOCUMENTS, set(workspace.registry.quarantined()))
            _mark(snapshot, _next_round(snapshot, pending), _serials(snapshot, held), tally)


def _serials(snapshot: Snapshot, documents: Batches) -> Indices:
    if not documents.numbers:
        return np.empty(0, np.int64)
    return np.array(query(snapshot, "select serial from documents", documents=documents)["serial"])


def _next_round(snapshot: Snapshot, pending: set[int]) -> set[int]:
    batches, rows = set[int](), 0
    for part in snapshot.parts(DOCUMENTS, pending):
        batches |= pending.intersection(part.batches)
        rows += part.rows
        if rows >= ROUND_DOCUMENTS:
            break
    return batches


def name_originals(
    snapshot: Snapshot, copies: list[Copy], id_of_row: Callable[[int], str]
) -> list[str]:
    """Each copy's detail for `dropped`."""
    ids = _stored_ids(snapshot, {copy.original for copy in copies if copy.is_stored})
    return [f"of {ids[c.original] if c.is_stored else id_of_row(c.original)}" for c in copies]


def _stored_ids(snapshot: Snapshot, serials: Collection[int]) -> dict[int, str]:
    if not serials:
        return {}
    paths = [snapshot.lake.path(part) for part in snapshot.parts(DOCUMENTS)]
    # The range lets Parquet's statistics skip files.
    serial = pc.field("serial")
    wanted = (serial >= min(serials)) & (serial <= max(serials)) & serial.isin(list(serials))
    rows = pq.read_table(paths, columns=["serial", "id"], filters=wanted, partitioning=None)
    return dict(zip(rows["serial"].to_pylist(), rows["id"].to_pylist(), strict=True))


def _mark(snapshot: Snapshot, batches: set[int], no_originals: Indices, tally: Tally) -> None:
    rows, signatures = _read_signed(snapshot, batches)
    serials, numbers = rows["serial"].to_numpy(), rows["batch"].to_numpy()
    copies = find_copies(snapshot, signatures, no_originals)
    names = name_originals(snapshot, copies, lambda row: rows["id"][row].as_py())
    drops = defaultdict(list)
    for copy, name in zip(copies, names, strict=True):
        drop = Drop(rows["url"][copy.row].as_py(), copy.reason, name, int(serials[copy.row]))
        drops[int(numbers[copy.row])].append(drop)
    originals = signature_rows(serials, signatures).append_column("batch", rows["batch"])
    originals = originals.take(np.delete(np.arange(len(rows)), [copy.row for copy in copies]))
    with snapshot.lake.transaction() as transaction:
        if len(originals):
            transaction.add(snapshot.lake.write(SIGNATURES, originals))
        for batch, dropped in drops.items():
            source = transaction.manifest.batches[batch].source
            listed = drop_rows(source, STEP, dropped)
            transaction.append(DROPPED, listed, batch)
            transaction.append(DUPLICATES, listed.select(["serial"]), batch)
            tally.counts[source].update(drop.reason for drop in dropped)
        transaction.mark_done(STEP, batches)
    tally.batches |= batches


def _read_signed(snapshot: Snapshot, batches: set[int]) -> tuple[pa.Table, Signatures]:
    """The batches' current revisions, less their text, and their signatures."""
    columns = ["serial", "id", "url", "batch"]
    replaced = superseded_by(snapshot, frozenset(snapshot.manifest.batches))
    wanted = pc.field("batch").isin(list(batches)) & ~pc.field("serial").isin(replaced)
    tables, signatures = [], [np.empty((0, WIDTH), np.uint64)]
    for part in snapshot.parts(DOCUMENTS, batches):
        with pq.ParquetFile(snapshot.lake.path(part)) as file:
            for group in range(file.num_row_groups):
                rows = file.read_row_group(group, [*columns, "text"]).filter(wanted)
                tables.append(rows.select(columns))
                signatures.append(sign(rows["text"].to_pylist()))
    return pa.concat_tables(tables), np.concatenate(signatures)
