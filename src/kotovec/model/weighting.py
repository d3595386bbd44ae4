"""How much a word weighs among others, by how often it is used."""

import numpy as np

from kotovec.model.arrays import Floats, Longs

COMMON_SHARE = 1e-3
"""A word with this share of the corpus says half as much as a rare one."""


def reliability(counts: Longs) -> Floats:
    """In an average over the vocabulary, where a well-trained vector counts for more."""
    return np.sqrt(np.maximum(counts, 1)).astype(np.float32)


def rarity(counts: Longs) -> Floats:
    """In an average over a text, where a common word says little. `counts` are of all words."""
    common = COMMON_SHARE * max(int(counts.sum()), 1)
    return (common / (common + counts)).astype(np.float32)


def function_words(vocabulary_size: int) -> int:
    """About this many of the commonest words say little. In a small corpus, names come early."""
    return min(100, vocabulary_size // 400)
