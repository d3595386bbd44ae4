"""WikiExtractor's <doc> output. Its JSON output is ordinary JSON lines."""

import html
import re
from collections.abc import Iterator
from functools import partial

from kotovec.storage.records import Document
from kotovec.tasks.ingest.entry import Entry, Origin
from kotovec.tasks.ingest.pieces import Piece, Record
from kotovec.tasks.ingest.problems import DamagedError

END = "\n</doc>"
# Quotes in a title are not escaped.
HEADER = re.compile(r'<doc id="([^"]*)"(?: revid="\d*")? url="([^"]*)" title="(.*)">')


def recognises(entry: Entry) -> bool:
    return entry.head.startswith(b"<doc id=")


def split(entry: Entry) -> Iterator[Piece]:
    for line, block in entry.numbered_blocks(END):
        if block.endswith(END):
            yield Piece(partial(_parse, entry.origin, line, block), 2 * len(block))
        elif block.strip():
            raise DamagedError("its last <doc> is not closed")


def _parse(origin: Origin, line: int, block: str) -> Iterator[Record]:
    for record in block.split(END)[:-1]:
        first, _, body = record.lstrip().partition("\n")
        if header := HEADER.match(first):
            key, url, title = map(html.unescape, header.groups())
            heading, _, rest = body.partition("\n")
            text = rest if html.unescape(heading) == title else body
            yield Document(html.unescape(text).strip(), key=key, url=url, title=title)
        else:
            yield origin.drop("bad record", line + record.startswith("\n"), "no <doc> header")
        line += record.count("\n") + 1
