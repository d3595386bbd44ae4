from typing import Self

import numpy as np

from kotovec.model.arrays import Floats

CACHE_LINE = 64
ROWS_AT_ONCE = 1 << 14
"""Keeps the temporary copies of a pass over a matrix small."""
TRAINED_LENGTH = 3
"""About how long a trained input row is. Imported ones may differ."""


class Weights:
    """The two raw matrices, which training changes in place. They start as zeros."""

    def __init__(self, words: int, dim: int) -> None:
        self.padded_input = aligned_rows(words, dim)
        self.padded_output = aligned_rows(words, dim)
        self.input = self.padded_input[:, :dim]
        self.output = self.padded_output[:, :dim]

    @classmethod
    def random(cls, words: int, dim: int, seed: int) -> Self:
        weights = cls(words, dim)
        padded = weights.padded_input
        np.random.default_rng(seed).random(dtype=np.float32, out=padded)
        padded -= 0.5
        padded *= 2 / dim
        padded[:, dim:] = 0
        return weights

    @classmethod
    def of(cls, input: Floats, output: Floats) -> Self:
        """Copies the matrices."""
        weights = cls(*input.shape)
        weights.input[:], weights.output[:] = input, output
        return weights

    def __len__(self) -> int:
        return len(self.input)


def aligned_rows(rows: int, dim: int) -> Floats:
    """Zeros, with each row padded to whole cache lines. Training leaves the padding zero."""
    line = CACHE_LINE // np.float32().itemsize
    width = -(-dim // line) * line
    memory = np.zeros(rows * width + line, np.float32)
    skip = -memory.ctypes.data % CACHE_LINE // memory.itemsize
    return memory[skip : skip + rows * width].reshape(rows, width)
