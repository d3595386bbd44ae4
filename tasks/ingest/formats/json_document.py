"""JSON: an array of records, an object that holds one, or records one after another."""

import json
import re
from collections.abc import Iterator
from itertools import chain

from kotovec.tasks.ingest.columns import Row, header_score
from kotovec.tasks.ingest.entry import Entry
from kotovec.tasks.ingest.formats.json_lines import DECODER, as_row
from kotovec.tasks.ingest.pieces import Piece, check_record_size
from kotovec.tasks.ingest.problems import DamagedError
from kotovec.tasks.ingest.rows import row_pieces
from kotovec.tasks.ingest.stream import CHUNK_BYTES

BETWEEN = re.compile(r"[\s,\]]*")


def recognises(entry: Entry) -> bool:
    return entry.suffix in (".json", ".jsonl", ".ndjson")


def split(entry: Entry) -> Iterator[Piece]:
    return row_pieces(entry.origin, _rows(entry))


def _rows(entry: Entry) -> Iterator[tuple[int, Row | str]]:
    is_array = entry.opening.startswith("[")
    for line, value in _values(entry.texts(), is_array=is_array):
        for record in [value] if is_array else _unwrap(entry, value):
            yield line, as_row(record)


def _unwrap(entry: Entry, value: object) -> list[object]:
    """The records in {"articles": [...]}, in {"id": {...}, ...} or in pandas' {"text": {...}}."""
    if not isinstance(value, dict):
        return value if isinstance(value, list) else [value]
    cells, options = list(value.values()), entry.origin.options
    strings = [name for name, cell in value.items() if isinstance(cell, str)]
    if header_score(strings, options, texts_only=True):
        return [value]
    if all(isinstance(cell, dict) for cell in cells):
        if not header_score(value, options, texts_only=True):
            return [{"id": key, **record} for key, record in value.items()]
        return [{name: column.get(key) for name, column in value.items()} for key in cells[0]]
    tables = (cell for cell in cells if isinstance(cell, list) and cell)
    return [row for table in tables if isinstance(table[0], dict) for row in table] or [value]


def _values(texts: Iterator[str], *, is_array: bool) -> Iterator[tuple[int, object]]:
    """Each value with its line, one at a time, so that an array of any length streams."""
    rest, line, is_open, problem = "", 1, False, "it has no closing ]"
    unparsed = 0
    for text in chain(texts, [""]):
        rest += text
        if text and CHUNK_BYTES < len(rest) < 2 * unparsed:
            continue  # Trying a long value again after each chunk would be quadratic.
        if is_array and not is_open and "[" in rest:
            rest, is_open = rest.replace("[", " ", 1), True
        position = 0
        while (gap := BETWEEN.match(rest, position)) and gap.end() < len(rest):
            try:
                value, end = DECODER.raw_decode(rest, gap.end())
            except (ValueError, RecursionError) as error:
                at = error.pos if isinstance(error, json.JSONDecodeError) else gap.end()
                problem = f"line {line + rest.count(chr(10), position, at)} is not valid JSON"
                break
            yield line + gap[0].count("\n"), value
            line, position = line + rest.count("\n", position, end), end
            problem = "it has no closing ]"
        rest = rest[position:]
        check_record_size(unparsed := len(rest))
    if not BETWEEN.fullmatch(rest) or (is_array and "]" not in rest):
        raise DamagedError(problem)
