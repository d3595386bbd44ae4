"""Results go to standard output, as a table or JSON; everything else goes to standard error."""

import json
import sys
from collections.abc import Iterable, Mapping
from datetime import date, datetime
from decimal import Decimal
from itertools import chain, islice
from typing import Any
from unicodedata import east_asian_width

Row = Mapping[str, Any]

MAX_CELL_CHARACTERS = 120
ALIGNED_ROWS = 1000
# Crawled text must not be able to send the terminal commands.
_CONTROLS = dict.fromkeys([*range(0x20), *range(0x7F, 0xA0)], " ")


def say(message: str) -> None:
    print(*(line.translate(_CONTROLS) for line in message.split("\n")), sep="\n", file=sys.stderr)


def print_rows(rows: Iterable[Row], as_json: bool = False, indent: str = "") -> None:
    """Streams: the first rows decide the columns' widths."""
    remaining = iter(rows)
    first = list(islice(remaining, ALIGNED_ROWS))
    if as_json:
        _print_json_list(chain(first, remaining))
    elif first:
        lines = [list(map(_cell, row)) for row in (first[0], *(row.values() for row in first))]
        widths = [max(map(_width, column)) for column in zip(*lines, strict=True)]
        for line in chain(lines, (list(map(_cell, row.values())) for row in remaining)):
            padded = (cell + " " * (w - _width(cell)) for cell, w in zip(line, widths, strict=True))
            print(indent + "  ".join(padded).rstrip())
    else:
        say("No rows.")


def print_record(record: Row, as_json: bool = False, indent: str = "") -> None:
    if as_json:
        print_json(record)
        return
    for name, value in record.items():
        heading = f"{indent}{_cell(name)}:"
        match value:
            case {} if value:
                print(heading)
                print_record(value, indent=indent + "  ")
            case [{}, *_]:
                print(heading)
                print_rows(value, indent=indent + "  ")
            case [str(sentence), *_] if sentence.endswith("."):
                print(heading, *(line.translate(_CONTROLS) for line in value), sep=f"\n{indent}  ")
            case _:
                print(heading, _text(value).translate(_CONTROLS))


def print_json(value: Any) -> None:
    print(_json(value))


def _print_json_list(rows: Iterable[Row]) -> None:
    print("[", end="")
    sys.stdout.writelines(", " * bool(number) + _json(row) for number, row in enumerate(rows))
    print("]")


def _json(value: Any) -> str:
    try:
        return json.dumps(value, ensure_ascii=False, allow_nan=False, default=_jsonable)
    except ValueError:  # JSON has no NaN or infinity, so they become null.
        return _json(json.loads(json.dumps(value, default=_jsonable), parse_constant=_null))


def _null(_constant: str) -> None:
    return None


def _jsonable(value: Any) -> Any:
    if isinstance(value, Decimal):  # DuckDB's sums.
        return int(value) if value == int(value) else float(value)
    return value.isoformat() if isinstance(value, date) else _text(value)


def _cell(value: Any) -> str:
    text = _text(value).translate(_CONTROLS)
    return text if len(text) <= MAX_CELL_CHARACTERS else text[: MAX_CELL_CHARACTERS - 1] + "…"


def _text(value: Any) -> str:
    match value:
        case None | {} if not value:
            return "-"
        case float():
            return f"{value:.0f}" if abs(value) >= 1000 else f"{value:.4g}"
        case bytes():
            return value.decode(errors="replace")
        case datetime():
            return value.astimezone().isoformat(" ", "minutes")
        case list() | tuple():
            return ", ".join(map(_text, value)) or "-"
    return str(value)


def _width(text: str) -> int:
    return sum(2 if east_asian_width(character) in "WF" else 1 for character in text)
