"""Turns the rows of any table into documents."""

import math
import re
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from datetime import datetime
from functools import partial
from itertools import chain, islice
from unicodedata import normalize

from kotovec.storage.records import Document
from kotovec.tasks.ingest import wiki40b
from kotovec.tasks.ingest.columns import Columns, Row, find_columns
from kotovec.tasks.ingest.dates import find_order, parse_date
from kotovec.tasks.ingest.encoding import MARK_ERRORS, is_decoded
from kotovec.tasks.ingest.entry import Origin
from kotovec.tasks.ingest.pieces import Piece, Record, bundles

SAMPLE_ROWS = 5000
# pandas writes the id 7 as 7.0 once any row lacks one.
WHOLE_FLOAT = re.compile(r"^(\d+)\.0+$")

NumberedRows = Iterable[tuple[int, Row | str]]
"""Each row with its line. A string in place of a row says what is wrong with it."""


def row_pieces(origin: Origin, rows: NumberedRows, names: Sequence[str] = ()) -> Iterator[Piece]:
    """For readers that must parse a file to find its rows."""
    columns = None
    for bundle, size in bundles(rows, lambda numbered: _size(numbered[1])):
        columns = columns or columns_of(origin, bundle, names)
        yield Piece(partial(parse_rows, origin, columns, bundle), size)


def columns_of(origin: Origin, rows: NumberedRows, names: Sequence[str] = ()) -> Columns | None:
    """Judged from the first rows. None while all of them are bad."""
    sample = list(islice((row for _, row in rows if not isinstance(row, str)), SAMPLE_ROWS))
    names = names or list(dict.fromkeys(chain(*sample)))
    if not sample:
        return None
    columns = find_columns(names, origin.options, sample)
    if columns.date_order or not (date := columns.others.get("date")):
        return columns
    dates = (cell_text(row.get(date)) for row in sample)
    return replace(columns, date_order=find_order(dates, origin.language))


def parse_rows(origin: Origin, columns: Columns | None, rows: NumberedRows) -> Iterator[Record]:
    for line, row in rows:
        if isinstance(row, str):
            yield origin.drop("bad record", line, row)
        elif columns:
            yield from _parse_row(origin, columns, line, row)


def cell_text(value: object) -> str:
    match value:
        case str():
            return value.strip()
        case bytes():
            return value.decode(errors=MARK_ERRORS).strip()
        case float() if math.isnan(value):
            return ""
        case float() if value.is_integer():
            return str(int(value))
        case list() | tuple():
            return "\n".join(cell_text(item) for item in value if not isinstance(item, list))
        case None | dict():
            return ""
    return str(value)


def _size(row: Row | str) -> int:
    cells = [row] if isinstance(row, str) else row.values()
    return sum(2 * len(cell) if isinstance(cell, str) else 8 for cell in cells)


def _parse_row(origin: Origin, columns: Columns, line: int, row: Row) -> Iterator[Record]:
    cells = {role: cell_text(row.get(name)) or None for role, name in columns.others.items()}
    key = WHOLE_FLOAT.sub(r"\1", normalize("NFKC", cells.get("id") or "")) or cells.get("url")
    several = len(columns.texts) > 1
    published_at: datetime | None = None
    if written := cells.get("date"):
        published_at = parse_date(written, origin.language, columns.date_order)
        if not published_at:
            yield origin.drop("unreadable date", line, f"kept without its date, {written}")
    for name in columns.texts:
        text = cell_text(row.get(name))
        if not text:
            yield origin.drop("no text", line, f"{name} is empty")
        elif not is_decoded(text, *cells.values()):
            yield origin.undecodable(line)
        elif wiki40b.is_article(text):
            yield wiki40b.parse_article(text, cell_text(row.get("wikidata_id")))
        else:
            yield Document(
                text.replace("\r\n", "\n") if "\r" in text else text,
                key=f"{key}#{name}" if key and several else key,
                url=cells.get("url"),
                title=cells.get("title"),
                published_at=published_at,
                label=name if several else cells.get("label") or origin.folder,
            )
