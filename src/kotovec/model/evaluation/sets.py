"""Reads files of rated word pairs and of analogies."""

import csv
import math
import re
from collections import Counter
from dataclasses import dataclass
from pathlib import Path
from unicodedata import normalize

from kotovec.errors import KotovecError
from kotovec.model.word_lists import decode_word_list

MAX_BYTES = 50_000_000
SEPARATORS = ("\t", ";", ",", "|", " ")
WORD_COLUMN = re.compile(r"(word|term|単語|語|词语?)[ _-]?[12ab]")
RATING_COLUMN = re.compile(
    r"sim(ilarity|lex999)?|association|relatedness|mean|score|human.*|類似度|関連度"
)

Row = tuple[int, list[str]]
"""A line's number and cells."""


@dataclass(frozen=True)
class Pairs:
    words: list[tuple[str, str]]
    ratings: dict[str, list[float]]
    """By the name of their column."""


@dataclass(frozen=True)
class Analogies:
    questions: list[list[str]]
    """The first is to the second as the third is to the fourth."""


def read_set(path: Path) -> Pairs | Analogies:
    rows = _read_rows(path)
    rated = sum(any(_number(cell) is not None for cell in cells[2:]) for _, cells in rows)
    named = sum(bool(WORD_COLUMN.fullmatch(c.lower())) for _, cells in rows[:1] for c in cells)
    if 2 * rated >= len(rows) > 0 or (named == 2 and rows[1:]):
        return _pairs(path, rows)
    if rows and len(rows[-1][1]) == 4:
        return Analogies([_cells(path, row, range(4), exactly=True) for row in rows])
    raise KotovecError(
        f"{path} holds neither word pairs (two words and a rating) nor analogies (four words)."
    )


def _read_rows(path: Path) -> list[Row]:
    """The table, without comments, section names, empty rows or a title above it."""
    lines = {
        number: line.strip(" ")
        for number, line in enumerate(_read_text(path).splitlines(), 1)
        if not re.match(r'\s*"?(#|: |sep=)|[\s,;|"]*$', line)
    }
    usage = {s: sum(line.count(s) >= 2 for line in lines.values()) for s in SEPARATORS}
    separator = next((s for s in SEPARATORS if 2 * usage[s] > len(lines)), " ")
    rows = [(number, _split(path, line, separator)) for number, line in lines.items()]
    widths = Counter(len(cells) for _, cells in rows)
    width = min(3, max(widths, key=widths.__getitem__, default=0))
    start = next((i for i, (_, cells) in enumerate(rows) if sum(map(bool, cells)) >= width), 0)
    return rows[start:]


def _read_text(path: Path) -> str:
    if not path.is_file():
        raise KotovecError(f"{path} is not a file. Check the path.")
    if path.stat().st_size > MAX_BYTES:
        raise KotovecError(f"{path} is over {MAX_BYTES // 10**6} MB. Use a part of it.")
    return decode_word_list(path.read_bytes(), path)


def _split(path: Path, line: str, separator: str) -> list[str]:
    try:
        cells = next(csv.reader([line], delimiter=separator, skipinitialspace=True))
    except csv.Error as error:
        raise KotovecError(f"{path} is not a table of words: {error}.") from None
    cells = [cell.strip() for cell in cells]
    while cells and not cells[-1]:
        cells.pop()
    return cells


def _pairs(path: Path, rows: list[Row]) -> Pairs:
    header = [cell.lower() for cell in rows[0][1]]
    if any(_number(cell) is not None for cell in header[2:]):
        header = []
    else:
        rows = rows[1:]
    words = [i for i, name in enumerate(header) if WORD_COLUMN.fullmatch(name)]
    words = sorted(words, key=header.__getitem__) or [0, 1]
    if len(words) != 2:
        raise KotovecError(f"{path} needs exactly two word columns, word1 and word2.")
    ratings = {name: i for i, name in enumerate(header) if RATING_COLUMN.fullmatch(name)}
    if not ratings:
        others = [i for i, cell in enumerate(rows[0][1]) if cell and i not in words]
        if len(others) != 1:
            raise KotovecError(
                f"{path} has columns that could be either words or ratings. "
                "Name them word1, word2 and score in a first line."
            )
        ratings = {"score": others[0]}
    return Pairs(
        [(first, second) for first, second in (_cells(path, row, words) for row in rows)],
        {name: [_rating(path, row, column) for row in rows] for name, column in ratings.items()},
    )


def _cells(path: Path, row: Row, columns: range | list[int], exactly: bool = False) -> list[str]:
    number, cells = row
    if len(cells) <= max(columns) or (exactly and len(cells) != len(columns)):
        raise KotovecError(f"{path}, line {number}, has {len(cells)} fields. Correct or remove it.")
    if not all(cells[column] for column in columns):
        raise KotovecError(f"{path}, line {number}, has an empty field. Correct or remove it.")
    return [cells[column] for column in columns]


def _rating(path: Path, row: Row, column: int) -> float:
    [cell] = _cells(path, row, [column])
    if (value := _number(cell)) is None:
        raise KotovecError(
            f"{path}, line {row[0]}: {cell!r} is not a rating. Correct or remove it."
        )
    return value


def _number(cell: str) -> float | None:
    try:
        value = float(normalize("NFKC", cell).replace(",", "."))
    except ValueError:
        return None
    return value if math.isfinite(value) else None
