"""Random choices. Each is a hash of a key and a counter, so there is no state to save."""

import numpy as np
from numpy.typing import NDArray

from kotovec.jit import inlined, kernel
from kotovec.model.arrays import Ints

RANGE = 1 << 31
"""A draw is an integer below this."""


@inlined
def draw(key: int, counter: int) -> tuple[int, int]:
    """Two independent draws, by SplitMix64."""
    z = np.uint64(key + counter) * np.uint64(0x9E3779B97F4A7C15)
    z = (z ^ (z >> np.uint64(30))) * np.uint64(0xBF58476D1CE4E5B9)
    z = (z ^ (z >> np.uint64(27))) * np.uint64(0x94D049BB133111EB)
    return np.int64(z >> np.uint64(33)), np.int64(z >> np.uint64(2)) & (RANGE - 1)  # type: ignore[return-value]


@inlined
def draw_word(aliases: Ints, key: int, counter: int) -> int:
    column, height = draw(key, counter)
    word = column * len(aliases) >> 31
    threshold, alias = aliases[np.uint64(word), 0], aliases[np.uint64(word), 1]
    below = (height - threshold) >> 63  # As a mask: a branch here would be mispredicted.
    return int(alias + ((word - alias) & below))


def alias_table(odds: NDArray[np.float64]) -> Ints:
    """Walker's table, [words, 2]: a word is drawn below its threshold, and its alias above."""
    heights = odds * (len(odds) / odds.sum())
    table = np.zeros((len(odds), 2), np.int32)
    table[:, 1] = np.arange(len(odds))
    _level(heights, np.flatnonzero(heights < 1), np.flatnonzero(heights >= 1), table)
    return table


@kernel
def _level(
    heights: NDArray[np.float64], short: NDArray[np.intp], tall: NDArray[np.intp], table: Ints
) -> None:
    """Top up each short column from a tall one, which may become short and be topped up in turn."""
    donor = 0
    for word in short:
        while donor < len(tall) and heights[word] < 1:
            table[word, 0], table[word, 1] = heights[word] * RANGE, tall[donor]
            heights[tall[donor]] -= 1 - heights[word]
            word = tall[donor]
            if heights[word] < 1:
                donor += 1
