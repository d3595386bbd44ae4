"""Learning on top of imported vectors.

Their text cannot be replayed, and without replay they would be forgotten. So they stay still, while
the output matrix is fitted to them and our own words find their places among them.
"""

import numpy as np

from kotovec.model.arrays import Floats, Longs, lengths
from kotovec.word2vec.update.growth import TRAINED_LENGTH

# Slow output rows stay true to the imported vectors, and do not bend to suit the new words.
OUTPUT_RATE = 0.25


def around_imported(rates: Floats, inherited: Longs, parent_input: Floats) -> Floats:
    """The rates of the input and of the output rows, whatever the scale of the import."""
    sample = lengths(parent_input[:: len(parent_input) // 1000 + 1])
    scale = (max(float(np.median(sample)), 1e-3) / TRAINED_LENGTH) ** 2
    input_rates = np.where(inherited > 0, 0, rates[0] * scale)
    return np.array([input_rates, OUTPUT_RATE * rates[1] / scale], np.float32)
