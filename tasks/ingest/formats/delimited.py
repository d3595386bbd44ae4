"""CSV and TSV, with any usual separator. Excel also saves them as .txt."""

import csv
import io
import re
from collections import deque
from collections.abc import Iterable, Iterator
from itertools import islice

from kotovec.tasks.ingest.columns import header_score
from kotovec.tasks.ingest.entry import Entry
from kotovec.tasks.ingest.grid import HEADER_ROWS, grid_pieces
from kotovec.tasks.ingest.pieces import MAX_RECORD_BYTES, Piece

SEPARATORS = ",\t;|"


def recognises(entry: Entry) -> bool:
    if entry.suffix in (".csv", ".tsv", ".tab"):
        return True
    options = entry.origin.options
    return entry.suffix == ".txt" and (bool(options.text_columns) or _starts_with_header(entry))


def split(entry: Entry) -> Iterator[Piece]:
    lines = (line for _, block in entry.numbered_blocks() for line in io.StringIO(block))
    separator = _separator(entry)
    return grid_pieces(entry.origin, _rows(lines, separator), separator)


def _starts_with_header(entry: Entry) -> bool:
    line, options = entry.opening[:4096].partition("\n")[0], entry.origin.options
    names = re.split(f'[{SEPARATORS}"]', line)
    return header_score(names, options) > 1 and header_score(names, options, texts_only=True) > 0


def _separator(entry: Entry) -> str:
    """The one that gives the most likely header, else the most rows of one width."""

    def merit(separator: str) -> tuple[int, int]:
        rows = _first_rows(entry, separator)
        widths = [len(row) for row in rows if len(row) > 1]
        best = max(rows, key=lambda row: header_score(row, entry.origin.options), default=[])
        score = header_score(best, entry.origin.options)
        return score, len(best) if score else max(map(widths.count, widths), default=0)

    return max("\t" + SEPARATORS if entry.suffix == ".tsv" else SEPARATORS, key=merit)


def _first_rows(entry: Entry, separator: str) -> list[list[str]]:
    rows = _rows(io.StringIO(entry.opening[: 1 << 14]), separator)
    return [row for _, row in islice(rows, HEADER_ROWS) if not isinstance(row, str)]


def _rows(lines: Iterable[str], separator: str) -> Iterator[tuple[int, list[str] | str]]:
    """A quote that is never closed spoils its own line, and not the rows that it would swallow."""
    csv.field_size_limit(MAX_RECORD_BYTES)
    unread, again, taken, number = iter(lines), deque[str](), list[str](), 1

    def feed() -> Iterator[str]:
        while line := again.popleft() if again else next(unread, ""):
            taken.append(line)
            yield line

    while True:
        try:
            for row in csv.reader(feed(), delimiter=separator, strict=True, skipinitialspace=True):
                yield number, row
                number += len(taken)
                taken.clear()
            return
        except csv.Error:
            first = taken[0].rstrip("\n")
            yield number, _literally(first, separator)
            again.extendleft(reversed(taken[1:]))
            number += 1
            taken.clear()


def _literally(line: str, separator: str) -> list[str] | str:
    """Many programs write quotes as they are, above all in TSV."""
    if line.count('"') % 2 and separator != "\t":
        return "a quote is not closed"
    return line.split(separator)
