"""Tables as people lay them out: a title on top, empty rows, a header somewhere or nowhere."""

import re
from collections.abc import Iterable, Iterator, Sequence
from itertools import chain, islice

from kotovec.config.ingest import IngestSettings
from kotovec.tasks.ingest.columns import Row, header_score
from kotovec.tasks.ingest.entry import Origin
from kotovec.tasks.ingest.pieces import Piece
from kotovec.tasks.ingest.problems import DamagedError
from kotovec.tasks.ingest.rows import cell_text, row_pieces

HEADER_ROWS = 30

Line = tuple[int, list[str] | str]


def grid_pieces(
    origin: Origin, grid: Iterable[tuple[int, Sequence[object] | str]], separator: str = ""
) -> Iterator[Piece]:
    """`grid` has each row's line and cells, or a string that says what is wrong with it."""
    texts = ((n, row if isinstance(row, str) else list(map(cell_text, row))) for n, row in grid)
    lines: Iterator[Line] = ((number, row) for number, row in texts if any(row))
    top: list[Line] = []
    try:
        top.extend(islice(lines, HEADER_ROWS))
    except DamagedError as damage:
        lines = _raising(damage)
    header_line, names = _header(top, origin.options)
    body = ((n, row) for n, row in chain(top, lines) if n > header_line and row != names)
    rows = ((number, _row(names, cells, separator)) for number, cells in body)
    return row_pieces(origin, rows, list(filter(None, names)))


def _header(top: list[Line], options: IngestSettings) -> tuple[int, list[str]]:
    """Its line and names. Without a header, columns are named 1, 2 and so on."""
    rows = [(number, row) for number, row in top if not isinstance(row, str)]
    if not rows:
        return 0, []
    number, row = max(rows, key=lambda line: _merit(line[1], options))
    by_position = options.text_columns and all(map(str.isdigit, options.text_columns))
    is_prose = len(row) == 1 and re.search(r"[。！？.!?]|.{30}", row[0])
    if not header_score(row, options) and (by_position or is_prose):
        return 0, [str(position + 1) for position in range(len(row))]
    return number, row


def _merit(row: list[str], options: IngestSettings) -> tuple[int, int]:
    """Known names mark the header. Failing that, it is the first row that is not a mere title."""
    score = header_score(row, options)
    is_sure = score > 1 or header_score(row, options, texts_only=True)
    return score if is_sure else 0, min(2, sum(map(bool, row)))


def _row(names: list[str], cells: list[str] | str, separator: str) -> Row | str:
    if isinstance(cells, str):
        return cells
    if separator and any(cells[len(names) :]):
        if len(names) > 1:
            return f"it has {len(cells)} fields, and the header {len(names)}"
        cells = [f"{separator} ".join(cells)]
    return dict(zip(names, cells, strict=False))


def _raising(damage: DamagedError) -> Iterator[Line]:
    yield from ()
    raise damage
