"""Rewrites every file that holds something forgotten, and deletes the old ones."""

from collections.abc import Sequence
from contextlib import ExitStack
from dataclasses import dataclass
from typing import Any

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
import pyarrow.parquet as pq

from kotovec.atomic import remove
from kotovec.storage.intake import store_again
from kotovec.storage.lake import Snapshot
from kotovec.storage.manifest import Part, digest
from kotovec.storage.registry import Registry
from kotovec.storage.sql import query
from kotovec.storage.tables import DOCUMENTS, DROPPED, PAGES, SUPERSEDED, Table
from kotovec.storage.views import write_catalog
from kotovec.storage.workspace import Workspace
from kotovec.tasks.crawl.urls import canonical, page_number
from kotovec.tasks.forget.target import Target, identify

# A step in flight could commit again what is being removed. Each takes its locks in this order.
STEPS = ("crawl", "ingest", "clean", "duplicates", "sentences", "train")


@dataclass(frozen=True)
class Removal:
    documents: int
    versions: list[str]
    """Those that learned from what was removed."""


def forget(workspace: Workspace, names: Sequence[str]) -> Removal:
    with ExitStack() as stack:
        for step in STEPS:
            stack.enter_context(workspace.lock(step))
        with workspace.lake.snapshot() as snapshot:
            removal = _remove(snapshot, identify(snapshot, names), workspace.registry)
        remove(workspace.checkpoints)
    write_catalog(workspace)
    workspace.lake.sweep(wait=True)
    return removal


def allow(workspace: Workspace, names: Sequence[str]) -> None:
    with workspace.lake.transaction() as transaction:
        target, forgotten = identify(transaction, names), transaction.manifest.forgotten
        forgotten.sources -= target.sources
        forgotten.digests -= target.digests
        forgotten.undone += 1


def _remove(snapshot: Snapshot, target: Target, registry: Registry) -> Removal:
    documents = _revisions(snapshot, target)
    named = documents.filter(pc.is_in(documents["id"], pa.array(target.ids, pa.string())))
    # A file's path is shared by all its records, so only a web address stands for one document.
    urls = target.urls | {url for url in named["url"].to_pylist() if url and canonical(url)}
    details = {f"of {name}" for name in documents["id"].to_pylist()}
    copies, copied_pages = _copies(snapshot, details, documents)
    urls |= _later_pages(snapshot, urls) | copied_pages
    serials = set(documents["serial"].to_pylist())
    values = {"serial": serials, "source": target.sources, "url": urls, "detail": details}
    # Another site's copy of a forgotten page must not bring its text back.
    barred = target.digests | set(map(digest, () if target.sources else copied_pages))
    successors = {part: _without(snapshot, part, values) for part in snapshot.manifest.parts}
    batches = set(documents["batch"].to_pylist())
    learners = [str(m.version) for m in registry.manifests() if not batches.isdisjoint(m.batches)]
    with snapshot.lake.transaction() as transaction:
        for part, kept in successors.items():
            if kept != [part]:
                transaction.replace([part], kept)
        transaction.manifest.forgotten.sources |= target.sources
        transaction.manifest.forgotten.digests |= barred
        transaction.manifest.forgotten.learners.update(learners)
        store_again(transaction, copies, "forget")
    return Removal(len(pc.unique(documents["id"])), learners)


def _revisions(snapshot: Snapshot, target: Target) -> pa.Table:
    return query(
        snapshot,
        """select serial, id, url, batch from documents where id in (
               select id from documents where source in (select unnest(?::varchar[]))
               or url in (select unnest(?::varchar[])) or id in (select unnest(?::varchar[])))""",
        [list(target.sources), list(target.urls), list(target.ids)],
        documents=DOCUMENTS,
    )


def _later_pages(snapshot: Snapshot, urls: set[str]) -> set[str]:
    firsts = {first for url in urls if (first := canonical(url))}
    if not firsts:
        return set()
    sql = "select url from pages except select url from documents"
    others = query(snapshot, sql, pages=PAGES, documents=DOCUMENTS)["url"].to_pylist()
    return {url for url in others if any(page_number(first, url) for first in firsts)}


def _without(snapshot: Snapshot, part: Part, values: dict[str, set[Any]]) -> list[Part]:
    schema = pq.read_schema(snapshot.lake.path(part))
    columns = [name for name in values if name in schema.names]
    names = snapshot.lake.read(part, columns)
    is_gone = np.zeros(part.rows, bool)
    for name in columns:
        matches = pc.is_in(names[name], pa.array(values[name], schema.field(name).type))
        if name == "url" and "serial" in columns:  # Other documents may share the address.
            matches = pc.and_(matches, pc.is_null(names["serial"]))
        is_gone |= matches.to_numpy()
    if not is_gone.any():
        return [part]
    if is_gone.all():
        return []
    rows = snapshot.lake.read(part).filter(~is_gone)
    return [snapshot.lake.write(Table(part.table, schema), rows, part.stamp)]


def _copies(
    snapshot: Snapshot, details: set[str], originals: pa.Table
) -> tuple[pa.Table, set[str]]:
    """The remaining documents, and the pages, that were dropped as duplicates of `originals`."""
    sql = "select serial, url from dropped where detail in (select unnest(?::varchar[]))"
    drops = query(snapshot, sql, [list(details)], dropped=DROPPED)
    documents = query(
        snapshot,
        """from documents where serial in (
               select serial from drops
               except select serial from originals except select serial from superseded
           ) order by serial""",
        documents=DOCUMENTS,
        superseded=SUPERSEDED,
        drops=drops,
        originals=originals,
    )
    return documents, set(drops.filter(pc.field("serial").is_null())["url"].to_pylist())
