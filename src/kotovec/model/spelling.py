"""What a word's spelling says about its meaning."""

from collections.abc import Iterator
from functools import lru_cache
from itertools import groupby

import numpy as np
from numpy.typing import NDArray

from kotovec.model.arrays import Floats, Longs, unit
from kotovec.model.vocabulary import Vocabulary
from kotovec.model.weighting import reliability

HAN_RANGES = ((0x3400, 0x9FFF), (0xF900, 0xFAFF), (0x20000, 0x323AF))
GRAM = 4
"""Outside kanji and hanzi, a run of this many characters carries some meaning."""
MAX_WORD_LENGTH = 64
MAX_RELATIVES = 2000


def is_han(points: Longs) -> NDArray[np.bool_]:
    return np.any([(low <= points) & (points <= high) for low, high in HAN_RANGES], axis=0)  # type: ignore[no-any-return]


class Speller:
    """Estimates an unseen word from the known words that share its pieces."""

    def __init__(self, vocabulary: Vocabulary, counts: Longs, vectors: Floats) -> None:
        @lru_cache(maxsize=20_000)
        def meaning(piece: str) -> Floats | None:
            relatives = vocabulary.containing(piece)[:MAX_RELATIVES]
            summed = reliability(counts[relatives]) @ unit(vectors[relatives])
            return unit(summed) if len(relatives) else None

        self._meaning = meaning

    def estimate(self, word: str) -> Floats | None:
        """A unit vector, or None unless at least half of the word's pieces are known."""
        if len(word) > MAX_WORD_LENGTH:
            return None
        meanings = [self._meaning(piece) for piece in _pieces(word)]
        known = [meaning for meaning in meanings if meaning is not None]
        return unit(np.sum(known, axis=0)) if known and 2 * len(known) >= len(meanings) else None


def _pieces(word: str) -> Iterator[str]:
    han = is_han(np.array([ord(character) for character in word], np.int64))
    for in_han, run in groupby(zip(word, han, strict=True), key=lambda pair: pair[1]):
        text, size = "".join(character for character, _ in run), 1 if in_han else GRAM
        yield from (text[start : start + size] for start in range(len(text) - size + 1))
