"""The livedoor news corpus: a file an article, with its address, date and title on top."""

import re
from collections.abc import Iterator

from kotovec.storage.records import Document
from kotovec.tasks.ingest.dates import parse_date
from kotovec.tasks.ingest.encoding import MARK_ERRORS
from kotovec.tasks.ingest.entry import Entry
from kotovec.tasks.ingest.pieces import Piece, ready

HEADER = re.compile(rb"(?:\xef\xbb\xbf)?https?://\S+\r?\n\d{4}-\d\d-\d\dT\S+\r?\n")


def recognises(entry: Entry) -> bool:
    return bool(HEADER.match(entry.head))


def split(entry: Entry) -> Iterator[Piece]:
    content = entry.whole().decode("utf-8-sig", MARK_ERRORS).replace("\r\n", "\n")
    url, date, title, text, *_ = [*content.split("\n", 3), ""]
    named = re.search(r"([a-z-]+)-\d+\.txt$", entry.origin.name)
    yield ready(
        Document(
            text.strip(),
            key=url,
            url=url,
            title=title.strip() or None,
            published_at=parse_date(date, entry.origin.language),
            label=entry.origin.folder or (named[1] if named else None),
        )
    )
