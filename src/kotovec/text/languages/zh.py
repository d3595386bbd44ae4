"""Chinese in either script, with OpenCC and jieba."""

from functools import lru_cache

import rjieba
from opencc import OpenCC

from kotovec.text.full_stops import split_at_full_stops
from kotovec.text.language import Span, as_token

_as_token = lru_cache(maxsize=1 << 18)(as_token)


class Chinese:
    def __init__(self) -> None:
        self._to_simplified = OpenCC("t2s")

    def sentences(self, text: str) -> list[str]:
        return split_at_full_stops(text)

    def fold(self, text: str) -> str:
        return str(self._to_simplified.convert(text.lower()))

    def spans(self, folded: str) -> list[Span]:
        return [Span(start, end, _as_token(word)) for word, start, end in rjieba.tokenize(folded)]

    def spaced(self, folded: list[str]) -> list[str]:
        return [" ".join(map(_as_token, rjieba.cut(each))) for each in folded]
