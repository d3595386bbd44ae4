"""Blends each word's vector with those of the words that share its characters."""

import numpy as np

from kotovec.jit import inlined, kernel
from kotovec.model.arrays import Floats, Longs


@kernel
def lean_on_characters(
    vectors: Floats,
    offsets: Longs,
    characters: Longs,
    votes: Floats,
    meanings: Floats,
    leanings: Floats,
) -> None:
    """A character means the weighted sum of its words. `meanings` starts as zeros."""
    for word in range(len(vectors)):
        scale = votes[word] / _length(vectors[word])
        for character in characters[offsets[word] : offsets[word + 1]]:
            _add(meanings[character], scale, vectors[word])
    for word in range(len(vectors)):
        own = characters[offsets[word] : offsets[word + 1]]
        scale = leanings[word] * _length(vectors[word]) / max(1, len(own))
        for character in own:
            _add(vectors[word], scale / _length(meanings[character]), meanings[character])


@inlined
def _length(vector: Floats) -> float:
    squares = np.float32(1e-24)
    for k in range(len(vector)):
        squares += vector[k] * vector[k]
    return float(np.sqrt(squares))


@inlined
def _add(target: Floats, scale: float, vector: Floats) -> None:
    for k in range(len(target)):
        target[k] += np.float32(scale) * vector[k]
