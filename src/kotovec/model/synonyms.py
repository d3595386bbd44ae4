"""Pairs of words that are each among the other's nearest.

A high cosine alone finds mostly rare words, which crowd together, and misses most true synonyms.
"""

import re
from collections.abc import Iterable
from itertools import islice

import numpy as np

from kotovec.model.arrays import Floats, Longs, lengths
from kotovec.model.model import Model
from kotovec.model.neighbours import nearest_others
from kotovec.model.weighting import function_words
from kotovec.progress import progress

WORDS_AT_ONCE = 8192
# Numbers are close to other numbers, and single letters to anything.
_NO_TERM = re.compile(r"[\W\d_]*|[a-zぁ-ー]|.*[\x00-\x1f].*", re.IGNORECASE | re.DOTALL)


def is_term(text: str) -> bool:
    return not _NO_TERM.fullmatch(text)


def find_synonyms(
    model: Model, words: Iterable[str] | None, limit: int, threshold: float, topn: int
) -> dict[int, list[int]]:
    """By id, for the first `limit` of `words` or else of the vocabulary, and for their synonyms.

    A synonym is one of those words, or one of the `limit` most frequent.
    """
    wanted = frequent = _terms(model, range(len(model)), limit)
    if words is not None:
        wanted = _terms(model, map(model.find, words), limit)
    pool = np.union1d(wanted, frequent)
    vectors = model.vectors[pool]
    close = _close_words(vectors, pool, wanted, threshold, topn)
    reached = np.array([other for others in close.values() for other in others], np.int64)
    close |= _close_words(vectors, pool, np.setdiff1d(reached, wanted), threshold, topn)
    synonyms, is_wanted = dict[int, list[int]](), set(wanted.tolist())
    for index, others in sorted(close.items()):
        candidates = [other for other in others if {index, other} & is_wanted]
        mutual = [other for other in candidates if index in close[other]]
        if mutual or index in is_wanted:
            synonyms[index] = mutual
    return synonyms


def _terms(model: Model, ids: Iterable[int | None], limit: int) -> Longs:
    first = function_words(len(model))
    known = (index for index in ids if index is not None and index >= first)
    terms = (index for index in known if is_term(model.vocabulary[index]))
    return np.unique(np.fromiter(islice(terms, limit), np.int64))


def _close_words(
    vectors: Floats, pool: Longs, ids: Longs, threshold: float, topn: int
) -> dict[int, list[int]]:
    """`vectors` are those of `pool`, which ascends and holds `ids`."""
    close, sizes = {}, lengths(vectors)
    with progress("Finding synonyms", len(ids), "word") as advance:
        for part in np.array_split(ids, len(ids) // WORDS_AT_ONCE + 1):
            found, scores = nearest_others(vectors, sizes, pool.searchsorted(part), topn)
            for index, row, is_close in zip(part.tolist(), found, scores >= threshold, strict=True):
                close[index] = pool[row[is_close]].tolist()
            advance(len(part))
    return close
