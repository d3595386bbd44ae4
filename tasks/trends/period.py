"""A run of whole days, as users type it: 2011, 2011-10, 2011-10-04, or two joined by `..`."""

import re
from dataclasses import dataclass
from typing import Self
from unicodedata import normalize

import numpy as np
from numpy.typing import NDArray

from kotovec.errors import KotovecError
from kotovec.word2vec.update.passage import Mask

Days = NDArray[np.datetime64]

_DATE = re.compile(r"(\d{4})(?:[-/.年](\d\d?)(?:[-/.月](\d\d?))?)?[年月日]?")


@dataclass(frozen=True)
class Period:
    start: np.datetime64
    end: np.datetime64
    """The first day, month or year that is not in it."""

    @classmethod
    def parse(cls, text: str) -> Self:
        ends = re.split(r"\.\.|[~〜]", "".join(normalize("NFKC", text).split()), maxsplit=1)
        try:
            period = cls(_date(ends[0]), stepped(_date(ends[-1]), 1))
        except ValueError:
            raise KotovecError(
                f"{text[:60]!r} is not a period. Write it as 2024, 2024-07, 2024-07-26 "
                "or 2024-07..2024-08."
            ) from None
        if period.end <= period.start:
            raise KotovecError(f"The period {text} ends before it starts. Swap its two dates.")
        return period

    def __str__(self) -> str:
        return "..".join(dict.fromkeys([str(self.start), str(stepped(self.end, -1))]))

    def holds(self, days: Days) -> Mask:
        return (days >= self.start) & (days < self.end)

    def overlaps(self, other: Self) -> bool:
        return bool(self.start < other.end and other.start < self.end)


def stepped(date: np.datetime64, steps: int) -> np.datetime64:
    """By days, months or years, whichever the date is."""
    return np.datetime64((date.astype(np.int64) + steps).astype(date.dtype))


def _date(text: str) -> np.datetime64:
    if not (found := _DATE.fullmatch(text)):
        raise ValueError(text)
    return np.datetime64("-".join(number.zfill(2) for number in found.groups() if number))
