"""What the cleaner remembers of the articles that it accepted, so as not to read them again."""

from collections.abc import Collection, Iterable
from datetime import datetime
from typing import NamedTuple

import pyarrow as pa

from kotovec.storage.intake import batches_of
from kotovec.storage.lake import Snapshot
from kotovec.storage.sql import Batches, query
from kotovec.storage.tables import TIMESTAMP, define
from kotovec.tasks.clean.boilerplate import line_hashes
from kotovec.tasks.clean.page import Page

ARTICLES = define(
    "articles",
    serial=pa.int64(),
    url=pa.string(),
    fetched_at=TIMESTAMP,
    characters=pa.int32(),
    lines=pa.list_(pa.uint32()),
)
# Boilerplate is learned from this many of a site's newest articles, so it follows a redesign.
RECENT = 300


class Accepted(NamedTuple):
    serial: int
    fetched_at: datetime
    characters: int


def article_rows(serials: Iterable[int], pages: Iterable[Page]) -> pa.Table:
    rows = [
        {
            "serial": serial,
            "url": page.url,
            "fetched_at": page.fetched_at,
            "characters": len(page.text),
            "lines": line_hashes(page),
        }
        for serial, page in zip(serials, pages, strict=True)
    ]
    return pa.Table.from_pylist(rows, ARTICLES.without("batch"))


def accepted(snapshot: Snapshot, source: str, urls: Collection[str]) -> dict[str, Accepted]:
    """The newest revision at each of `urls` that has one."""
    rows = query(
        snapshot,
        """select distinct on (url) url, serial, fetched_at, characters
           from articles semi join incoming using (url) order by serial desc""",
        articles=Batches(ARTICLES, set(_batches(snapshot, source))),
        incoming=pa.table({"url": pa.array(urls, pa.string())}),
    )
    return {row.pop("url"): Accepted(**row) for row in rows.to_pylist()}


def recent_lines(snapshot: Snapshot, source: str) -> dict[str, list[int]]:
    rows = query(
        snapshot,
        f"select url, lines from articles order by serial desc limit {RECENT}",
        articles=Batches(ARTICLES, set(_batches(snapshot, source)[-RECENT:])),
    )
    return {row["url"]: row["lines"] for row in reversed(rows.to_pylist())}


def _batches(snapshot: Snapshot, source: str) -> list[int]:
    return sorted(snapshot.batches(ARTICLES) & batches_of(snapshot, source))
