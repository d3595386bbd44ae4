"""The Leipzig corpora: a number, a tab and a sentence on each line."""

import re
from collections.abc import Iterator
from functools import partial

from kotovec.tasks.ingest.columns import Columns
from kotovec.tasks.ingest.entry import Entry, Origin
from kotovec.tasks.ingest.pieces import Piece, Record
from kotovec.tasks.ingest.problems import NotesError
from kotovec.tasks.ingest.rows import parse_rows

NUMBERED = re.compile(r"(\d+)\t([^\t]*)")
COMPANION = re.compile(r"_\d+[KM]-(words|sources|co_[ns]|inv_\w+|meta|sentences_tagged)\.txt$")
COLUMNS = Columns(("text",), {"id": "id"})


def recognises(entry: Entry) -> bool:
    if COMPANION.search(entry.origin.name):
        return True
    if entry.suffix not in (".txt", ".tsv", ""):
        return False
    lines = [line for line in entry.opening.split("\n", 50)[:50] if line]
    numbered = sum(bool(NUMBERED.fullmatch(line)) for line in lines)
    return numbered > len(lines) / 2 and bool(NUMBERED.fullmatch(lines[0]))


def split(entry: Entry) -> Iterator[Piece]:
    if COMPANION.search(entry.origin.name):
        raise NotesError("only the sentences of a Leipzig corpus are text")
    for line, block in entry.numbered_blocks():
        yield Piece(partial(_parse, entry.origin, line, block), 2 * len(block))


def _parse(origin: Origin, first: int, block: str) -> Iterator[Record]:
    lines = enumerate(block.split("\n"), first)
    found = ((line, NUMBERED.match(text), text) for line, text in lines if text.strip())
    rows = (
        (line, {"id": row[1], "text": text[row.start(2) :]} if row else "it has no number")
        for line, row, text in found
    )
    return parse_rows(origin, COLUMNS, rows)
