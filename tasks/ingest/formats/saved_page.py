"""Saved HTML pages, cleaned as crawled ones are."""

import re
from collections.abc import Iterator
from dataclasses import replace
from functools import partial

from kotovec.storage.records import Document
from kotovec.tasks.ingest.entry import Entry, Origin
from kotovec.tasks.ingest.pieces import Piece, Record

# Cleaning a byte of HTML takes about as long as parsing this many of other formats.
HTML_WEIGHT = 4


def recognises(entry: Entry) -> bool:
    if entry.suffix in (".html", ".htm", ".xhtml", ".shtml"):
        return True
    return bool(re.match(rb"(?i)\s*<(!doctype html|html)", entry.head))


def split(entry: Entry) -> Iterator[Piece]:
    body = entry.whole()
    yield Piece(partial(_parse, entry.origin, body), HTML_WEIGHT * len(body))


def _parse(origin: Origin, body: bytes) -> Iterator[Record]:
    from kotovec.tasks.clean.article import clean_html

    encoding = origin.options.encoding
    page = clean_html(
        body, origin.url, encoding and f"text/html; charset={encoding}", origin.settings
    )
    yield (
        replace(page, key=origin.name, label=origin.folder) if isinstance(page, Document) else page
    )
