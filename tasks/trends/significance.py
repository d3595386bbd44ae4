"""Of thousands of tests, some pass by chance. This decides which results to believe."""

import numpy as np

from kotovec.model.arrays import Doubles
from kotovec.word2vec.update.passage import Mask

FALSE_SHARE = 0.1
"""At most this share of a list is expected to be there by chance."""


def discoveries(chances: Doubles, tests: int) -> Mask:
    """The p-values that pass Benjamini and Hochberg's procedure."""
    ordered = np.sort(chances)
    passes = ordered * tests <= FALSE_SHARE * np.arange(1, len(ordered) + 1)
    return np.asarray(chances <= ordered[passes].max(initial=-1))
