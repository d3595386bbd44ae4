"""Vectors for what the vocabulary lacks."""

from collections.abc import Sequence
from difflib import get_close_matches
from functools import cached_property

import numpy as np

from kotovec.model.arrays import Floats, Longs, lengths, unit
from kotovec.model.spelling import MAX_WORD_LENGTH, Speller
from kotovec.model.vocabulary import Vocabulary
from kotovec.model.weighting import rarity

WINDOW = 5
CANDIDATES = 300


class Estimator:
    """`ids` are the tokens' ids, with None for an unknown one. None means nothing to go on."""

    def __init__(self, vocabulary: Vocabulary, counts: Longs, vectors: Floats) -> None:
        self._vocabulary, self._counts, self._vectors = vocabulary, counts, vectors
        self._speller = Speller(vocabulary, counts, vectors)

    def phrase(self, tokens: Sequence[str], ids: Sequence[int | None]) -> Floats | None:
        pairs = zip(tokens, ids, strict=True)
        return self._blend(
            [self._speller.estimate(token) if i is None else self._weighed(i) for token, i in pairs]
        )

    def token(self, tokens: Sequence[str], ids: Sequence[int | None], place: int) -> Floats | None:
        """From its characters and the known words around it."""
        around = [i for i in ids[max(0, place - WINDOW) : place + WINDOW + 1] if i is not None]
        context = np.sum([self._weighed(i) for i in around], axis=0)
        # A few particles say little, so a weak context is not scaled up.
        from_context = context / max(1, float(lengths(context))) if around else None
        return self._blend([self._speller.estimate(tokens[place]), from_context])

    def near_spellings(self, text: str) -> list[str]:
        if not 0 < len(text) <= MAX_WORD_LENGTH:
            return []
        size = 2 if len(text) > 4 else 1
        pieces = {text[start : start + size] for start in range(len(text) - size + 1)}
        shared = np.zeros(len(self._vocabulary))
        for piece in pieces:
            shared[self._vocabulary.containing(piece)] += 1
        likely = np.argsort(-shared, kind="stable")[:CANDIDATES]
        return get_close_matches(text, [self._vocabulary[i] for i in likely], cutoff=0.55)

    def _blend(self, parts: Sequence[Floats | None]) -> Floats | None:
        known = [part for part in parts if part is not None]
        return unit(np.sum(known, axis=0)) * self._usual_length if known else None

    def _weighed(self, index: int) -> Floats:
        return unit(self._vectors[index]) * np.float32(self._rarities[index])

    @cached_property
    def _usual_length(self) -> np.float32:
        return np.float32(lengths(self._vectors[:: max(1, len(self._vectors) // 1000)]).mean())

    @cached_property
    def _rarities(self) -> Floats:
        return rarity(self._counts)
