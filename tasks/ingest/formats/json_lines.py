"""An object a line, as JSON or as a Python literal."""

import ast
import json
import re
import warnings
from collections.abc import Iterator
from functools import partial

from kotovec.tasks.ingest.columns import Columns, Row
from kotovec.tasks.ingest.entry import Entry, Origin
from kotovec.tasks.ingest.pieces import Piece, Record
from kotovec.tasks.ingest.rows import columns_of, parse_rows

TWO_OBJECTS = re.compile(r"""(?m)^\{ *["'].*\n\s*+\{ *["']""")
OBJECT = re.compile(r"""\{ *["'][^"'\n]+["'] *:""")
DECODER = json.JSONDecoder(strict=False)


def recognises(entry: Entry) -> bool:
    if entry.suffix in (".jsonl", ".ndjson"):
        return not re.match(r"\[\s*\{|\{\n", entry.opening)
    if entry.suffix == ".json":
        is_laid_out = entry.opening.startswith(("[", "{\n"))
        return entry.opening.startswith("{'") or (
            not is_laid_out and bool(TWO_OBJECTS.search(entry.opening))
        )
    return b"{" in entry.head[:64] and bool(OBJECT.match(entry.opening))


def split(entry: Entry) -> Iterator[Piece]:
    origin, columns = entry.origin, None
    for line, block in entry.numbered_blocks():
        columns = columns or columns_of(origin, _rows(line, block))
        yield Piece(partial(_parse, origin, columns, line, block), 2 * len(block))


def as_row(value: object) -> Row | str:
    """Nested objects give columns such as meta.title."""
    if isinstance(value, str):
        return {"text": value}
    if not isinstance(value, dict):
        return "not an object"
    row = {}
    for name, cell in value.items():
        if isinstance(cell, dict):
            row.update({f"{name}.{inner}": item for inner, item in cell.items()})
        else:
            row[str(name)] = cell
    return row


def _parse(origin: Origin, columns: Columns | None, line: int, block: str) -> Iterator[Record]:
    return parse_rows(origin, columns, _rows(line, block))


def _rows(first: int, block: str) -> Iterator[tuple[int, Row | str]]:
    for line, text in enumerate(block.split("\n"), first):
        if text := text.strip().lstrip("\ufeff").removesuffix(","):
            yield line, _row(text)


def _row(text: str) -> Row | str:
    try:
        return as_row(DECODER.decode(text))
    except (ValueError, RecursionError) as error:
        problem = f"not JSON: {getattr(error, 'msg', error)}"
    try:
        with warnings.catch_warnings(action="ignore"):
            return as_row(ast.literal_eval(text))
    except (ValueError, SyntaxError, TypeError, RecursionError, MemoryError):
        return problem
