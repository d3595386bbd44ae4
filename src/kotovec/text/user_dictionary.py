"""Reads the words that a user wants kept whole: a plain list, or a Sudachi CSV."""

import csv
import re
from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple

from kotovec.errors import KotovecError
from kotovec.text.encoding import detect_encoding
from kotovec.text.normalize import normalize

MAX_WORD_CHARACTERS = 255  # Sudachi's own limit.
# Where Sudachi's headerless rows have the spelling, the headword and the normal form.
_FORM_COLUMNS = (0, 4, 12)
_MECAB_COLUMNS = 13
_NUMBER = re.compile(r"-?\d[\d,. ]*(e\+?\d+)?", re.IGNORECASE)
_QUOTED = re.compile(r'"[^"]*"')
# The comma in 1,000 is none.
_SEPARATOR = re.compile(r"[\t;]|(?<!\d),|,(?!\d{3}(?!\d))")


class UserWord(NamedTuple):
    spelling: str
    """As it stands in text once folded."""
    token: str


class Entry(NamedTuple):
    spelling: str
    normal_form: str


def read_user_dictionary(path: Path, language: str) -> list[Entry]:
    rows = list(_rows(_read_text(path, language)))
    for number, row in enumerate(rows):
        names = [re.sub("[ _]", "", cell).lower() for cell in row]
        if "indexform" in names:
            records = (dict(zip(names, row, strict=False)) for row in rows[number + 1 :])
            return [
                _entry(
                    path, record["indexform"], record.get("headword"), record.get("normalizedform")
                )
                for record in records
                if record.get("indexform")
            ]
    first = next((number for number, row in enumerate(rows) if _is_sudachi_row(row)), 0)
    # Above the first Sudachi row, a row of several cells, even empty ones, is a title or header.
    rows = [row for row in rows[:first] if len(row) == 1] + rows[first:]
    return [_entry(path, *_forms(row, path)) for row in rows]


def _rows(content: str) -> Iterator[list[str]]:
    for line in content.splitlines():
        # A hash tag is a comment too, but C# is a word.
        text = re.sub(r"^\"?#.*|\s#\s.*", "", line.strip(" "))
        separator = _SEPARATOR.search(_QUOTED.sub("", text))
        delimiter = separator[0] if separator else "\t"
        cells = next(csv.reader([text[:10_000]], delimiter=delimiter, skipinitialspace=True))
        if any(cells := [" ".join(cell.split()) for cell in cells]):
            yield cells


def _read_text(path: Path, language: str) -> str:
    if not path.is_file():
        raise KotovecError(f"There is no user dictionary at {path}. Correct text.user_dictionary.")
    data = path.read_bytes()
    text = data.decode(detect_encoding(data, language, is_word_list=True), "replace")
    if "\0" in text or "\ufffd" in text:
        raise KotovecError(f"Cannot read the user dictionary {path}. Save it as UTF-8 text or CSV.")
    return normalize(text)


def _is_sudachi_row(row: list[str]) -> bool:
    return len(row) > 4 and bool(row[0]) and any(map(_NUMBER.fullmatch, row[1:4]))


def _forms(row: list[str], path: Path) -> list[str]:
    if _is_sudachi_row(row):
        # MeCab's shorter rows have other things in these columns.
        return [row[n] for n in _FORM_COLUMNS] if len(row) > _MECAB_COLUMNS else row[:1]
    if len(cells := list(filter(None, row))) > 1:
        raise KotovecError(
            f"The line with {cells[0][:40]!r} in {path} has several columns but is not a Sudachi "
            "entry. Put one word on each line, in double quotes if it holds a comma."
        )
    return cells


def _entry(path: Path, spelling: str, *other_forms: str | None) -> Entry:
    if len(spelling) > MAX_WORD_CHARACTERS:
        raise KotovecError(
            f"{spelling[:40]!r}... in {path} is over {MAX_WORD_CHARACTERS} characters long. "
            "Put one word on each line."
        )
    forms = [spelling, *(form for form in other_forms if form and form != "*")]
    # Sudachi wants the spelling in lower case, and keeps the proper one in another column.
    cased = [form for form in forms if form.lower() == spelling.lower()]
    return Entry(cased[-1], forms[-1])
