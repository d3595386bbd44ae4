"""Crawled pages as JSONL, which `kotovec ingest` reads back."""

import io
import json
from collections.abc import Iterator
from datetime import datetime
from pathlib import Path
from typing import Any

import pyarrow as pa
import pyarrow.parquet as pq

from kotovec.atomic import atomic
from kotovec.overwriting import check_replaceable
from kotovec.storage.intake import batches_of
from kotovec.storage.lake import Snapshot
from kotovec.storage.tables import DOCUMENTS, PAGES, Table
from kotovec.storage.text import superseded_by
from kotovec.storage.workspace import Workspace
from kotovec.tasks.clean.cleaning import STEP, crawled_sources
from kotovec.tasks.clean.page import decode

_COMPRESSIONS = {".gz": "gzip", ".zst": "zstd"}
_ARTICLE = ("source", "url", "title", "published_at", "text")
_FETCH = ("source", "url", "fetched_at", "status")
_MAX_LINE_BYTES = 1 << 27


def export_pages(workspace: Workspace, target: Path, source: str | None, *, raw: bool) -> int:
    check_replaceable(target, _is_export)
    count = 0
    with workspace.lake.snapshot() as snapshot:
        records = (_pages if raw else _articles)(snapshot, crawled_sources(snapshot, source))
        with (
            atomic(target) as draft,
            pa.output_stream(draft, _COMPRESSIONS.get(target.suffix), 1 << 20) as file,
        ):
            for record in records:
                line = json.dumps(record, ensure_ascii=False, default=datetime.isoformat)
                file.write(f"{line}\n".encode())
                count += 1
    return count


def _is_export(path: Path) -> bool:
    with io.BufferedReader(pa.input_stream(path, _COMPRESSIONS.get(path.suffix))) as file:
        line = file.readline(_MAX_LINE_BYTES)
    return not line or tuple(json.loads(line)) in (_ARTICLE, (*_FETCH, "html"))


def _articles(snapshot: Snapshot, sources: set[str]) -> Iterator[dict[str, Any]]:
    batches = {batch for source in sources for batch in batches_of(snapshot, source, STEP)}
    old = set(superseded_by(snapshot, frozenset(snapshot.manifest.batches)).tolist())
    for row in _rows(snapshot, DOCUMENTS, batches):
        if row["serial"] not in old:
            yield {name: row[name] for name in _ARTICLE}


def _pages(snapshot: Snapshot, sources: set[str]) -> Iterator[dict[str, Any]]:
    batches = {batch for source in sources for batch in batches_of(snapshot, source)}
    for row in _rows(snapshot, PAGES, batches):
        facts = {name: row[name] for name in _FETCH}
        yield facts | {"html": decode(row["body"], row["content_type"], row["url"])}


def _rows(snapshot: Snapshot, table: Table, batches: set[int]) -> Iterator[dict[str, Any]]:
    for part in snapshot.parts(table, batches):
        with pq.ParquetFile(snapshot.lake.path(part)) as file:
            for group in range(file.num_row_groups):
                rows = file.read_row_group(group).to_pylist()
                yield from (row for row in rows if row["batch"] in batches)
