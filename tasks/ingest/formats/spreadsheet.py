"""Excel and OpenDocument workbooks: every sheet that has a column of text."""

import re
import zipfile
from collections.abc import Iterator, Sequence
from itertools import islice
from pathlib import Path
from typing import TYPE_CHECKING

from kotovec.storage.records import Drop
from kotovec.tasks.ingest.columns import header_score
from kotovec.tasks.ingest.entry import Entry, Origin
from kotovec.tasks.ingest.grid import HEADER_ROWS, grid_pieces
from kotovec.tasks.ingest.pieces import Piece, ready
from kotovec.tasks.ingest.problems import DamagedError, SkippedError, TooLargeError
from kotovec.tasks.ingest.stream import DAMAGE

if TYPE_CHECKING:
    from python_calamine import CalamineWorkbook

# A sheet is loaded whole, empty cells included.
MAX_UNPACKED_BYTES = 1 << 30
MAX_CELLS = 100_000_000
DIMENSION = re.compile(rb'<dimension ref="\w+:([A-Z]{1,3})(\d{1,9})"')


def recognises(entry: Entry) -> bool:
    return entry.suffix in (".xlsx", ".xlsm", ".xls", ".xlsb", ".ods")


def split(entry: Entry) -> Iterator[Piece]:
    from python_calamine import CalamineError, CalamineWorkbook, PasswordError

    with entry.on_disk() as path:
        try:
            _check_size(path)
            with CalamineWorkbook.from_path(path) as workbook:
                yield from _pieces(entry.origin, workbook)
        except PasswordError:
            raise SkippedError("it needs a password. Save a copy without one") from None
        except (CalamineError, NotImplementedError, *DAMAGE) as error:
            raise DamagedError(error) from None


def _pieces(origin: Origin, workbook: "CalamineWorkbook") -> Iterator[Piece]:
    """Once a sheet has a column named as text is, sheets that have none are mere notes."""
    others = []
    for name in workbook.sheet_names:
        rows = workbook.get_sheet_by_name(name, load_merged_cells=False).to_python(
            skip_empty_area=False
        )
        top = (map(str, row) for row in islice(filter(any, rows), HEADER_ROWS))
        if any(header_score(row, origin.options, texts_only=True) for row in top):
            yield from _sheet_pieces(origin, name, rows)
        else:
            others.append((name, rows))
    for name, rows in others:
        if len(others) == len(workbook.sheet_names):
            yield from _sheet_pieces(origin, name, rows)
        elif rows:
            yield _skipped(origin, name, "it has no column of text")


def _sheet_pieces(origin: Origin, name: str, rows: Sequence[Sequence[object]]) -> Iterator[Piece]:
    try:
        yield from grid_pieces(origin, enumerate(rows, 1))
    except SkippedError as error:
        yield _skipped(origin, name, error)


def _skipped(origin: Origin, sheet: str, why: object) -> Piece:
    return ready(Drop(origin.url, SkippedError.reason, f"sheet {sheet}: {why}"))


def _check_size(path: Path) -> None:
    if not zipfile.is_zipfile(path):
        return
    with zipfile.ZipFile(path) as archive:
        size = sum(member.file_size for member in archive.infolist())
        sheets = [name for name in archive.namelist() if name.startswith("xl/worksheets/")]
        corners = [DIMENSION.search(archive.open(name).read(4096)) for name in sheets]
    cells = [_column_number(corner[1]) * int(corner[2]) for corner in corners if corner]
    if size > MAX_UNPACKED_BYTES or max(cells, default=0) > MAX_CELLS:
        raise TooLargeError(
            f"it is over the limit of {MAX_UNPACKED_BYTES >> 30} GB unpacked "
            f"or {MAX_CELLS:,} cells a sheet. Save it as CSV"
        )


def _column_number(letters: bytes) -> int:
    return sum((letter - ord("@")) * 26**power for power, letter in enumerate(letters[::-1]))
