"""Learning on top of imported vectors.

Their text cannot be replayed, and without replay they would be forgotten. So they stay still, while
the output matrix is fitted to them and our own words find their places among them.
"""

import numpy as np

from kotovec.model.arrays import Floats, Longs, lengths
from kotovec.word2vec.weights import TRAINED_LENGTH, Weights

# Slow output rows stay true to the imported vectors, and do not bend to suit the new words.
OUTPUT_RATE = 0.25


class Inheritance:
    """The engines train it at about the usual scale, whatever scale it came in."""

    def __init__(self, imported: Floats) -> None:
        sample = lengths(imported[:: len(imported) // 1000 + 1])
        scale = max(float(np.median(sample)), 1e-3) / TRAINED_LENGTH
        # A power of two, so that scaling back restores every bit.
        self._factor = 2.0 ** round(np.log2(scale))
        self._remainder = (scale / self._factor) ** 2

    def rates(self, usual: Floats, inherited: Longs) -> Floats:
        input_rates = np.where(inherited > 0, 0, usual[0] * self._remainder)
        return np.array([input_rates, OUTPUT_RATE * usual[1] / self._remainder], np.float32)

    def scale_for_training(self, weights: Weights) -> None:
        weights.input /= self._factor
        weights.output *= self._factor

    def scale_back(self, weights: Weights) -> None:
        weights.input *= self._factor
        weights.output /= self._factor
