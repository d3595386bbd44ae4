"""The one way into `documents`: it keeps ids unique and makes reruns add nothing."""

from collections import Counter
from collections.abc import Iterable
from dataclasses import dataclass

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from kotovec.storage.lake import Snapshot, Transaction
from kotovec.storage.records import Drop, drop_rows
from kotovec.storage.sql import Batches, query
from kotovec.storage.tables import DOCUMENTS, DROPPED, SUPERSEDED


@dataclass
class Intake:
    batch: int | None
    """None when nothing was new."""
    counts: Counter[str]
    """Of new, revised, unchanged and forgotten documents, and of newly dropped records."""


def add_documents(
    transaction: Transaction, source: str, step: str, rows: pa.Table, drops: Iterable[Drop] = ()
) -> Intake:
    """Add what is new in `rows` (from `document_rows`) and in `drops` as one batch."""
    allowed = without_forgotten(transaction, source, rows)
    latest, repeats = _last_of_each_id(allowed)
    previous = _stored_revisions(transaction, source, latest)
    is_changed = pc.fill_null(pc.not_equal(latest["digest"], previous["digest"]), True)
    changed = _where(latest, is_changed)
    revised = previous["serials"].filter(is_changed).drop_null()
    # All earlier revisions, since the one in between may be in quarantine.
    replaced = pa.table({"serial": pc.list_flatten(revised)})
    dropped = _unrecorded(transaction, source, drop_rows(source, step, [*drops, *repeats]))
    counts = Counter(
        new=len(changed) - len(revised),
        revised=len(revised),
        unchanged=len(latest) - len(changed),
        forgotten=len(rows) - len(allowed),
        dropped=len(dropped),
    )
    if not len(changed) and not len(dropped):
        return Intake(None, +counts)
    batch = transaction.open_batch(source, step)
    store_revisions(transaction, changed, replaced, batch)
    transaction.append(DROPPED, dropped, batch)
    return Intake(batch, +counts)


def store_revisions(
    transaction: Transaction, rows: pa.Table, replaced: pa.Table, batch: int
) -> None:
    serials = transaction.manifest.next_serial + np.arange(len(rows))
    transaction.manifest.next_serial += len(rows)
    transaction.append(DOCUMENTS, rows.append_column("serial", pa.array(serials)), batch)
    transaction.append(SUPERSEDED, replaced, batch)


def store_again(transaction: Transaction, documents: pa.Table, step: str) -> None:
    """As fresh revisions, stored documents go through the later steps once more."""
    for source in pc.unique(documents["source"]).to_pylist():
        rows = documents.filter(pc.field("source") == source)
        batch = transaction.open_batch(source, step)
        store_revisions(transaction, rows.drop(["serial", "batch"]), rows.select(["serial"]), batch)


def batches_of(snapshot: Snapshot, source: str, step: str | None = None) -> set[int]:
    batches = snapshot.manifest.batches.items()
    return {n for n, batch in batches if batch.source == source and step in (None, batch.step)}


def without_forgotten(snapshot: Snapshot, source: str, rows: pa.Table) -> pa.Table:
    """`rows` have a `url`, and perhaps an `id`."""
    covers = snapshot.manifest.forgotten.covers
    columns = [rows[name].to_pylist() for name in ("url", "id") if name in rows.schema.names]
    allowed = [not covers(source, *names) for names in zip(*columns, strict=True)]
    return _where(rows, pa.array(allowed, pa.bool_()))


def _last_of_each_id(rows: pa.Table) -> tuple[pa.Table, list[Drop]]:
    last = {name: index for index, name in enumerate(rows["id"].to_pylist())}
    if len(last) == len(rows):
        return rows, []
    is_last = np.isin(np.arange(len(rows)), list(last.values()))
    repeats = [
        Drop(row["url"], "repeated id", f"a later record is also {row['id']}")
        for row in rows.select(["id", "url"]).filter(~is_last).to_pylist()
    ]
    return rows.filter(is_last), repeats


def _stored_revisions(transaction: Transaction, source: str, rows: pa.Table) -> pa.Table:
    """For each of `rows`, its stored revisions' serials and the newest's digest, or nulls."""
    stored = query(
        transaction,
        """select id, list(serial order by serial) as serials, arg_max(digest, serial) as digest
           from documents semi join incoming using (id) group by id""",
        documents=Batches(DOCUMENTS, batches_of(transaction, source)),
        incoming=rows.select(["id"]),
    )
    return stored.take(pc.index_in(rows["id"], stored["id"].cast(pa.string())))


def _unrecorded(transaction: Transaction, source: str, drops: pa.Table) -> pa.Table:
    if not len(drops):
        return drops
    return query(
        transaction,
        "from incoming except all select * exclude (batch) from dropped",
        incoming=without_forgotten(transaction, source, drops),
        dropped=Batches(DROPPED, batches_of(transaction, source)),
    )


def _where(rows: pa.Table, keep: pa.Array) -> pa.Table:
    """Usually all rows stay, and a filter would copy the whole batch."""
    return rows if pc.all(keep).as_py() else rows.filter(keep)
