"""Makes a large vocabulary out of a small one."""

import numpy as np
from numpy.typing import NDArray


def split_words(ids: NDArray[np.int64], wanted: int) -> tuple[NDArray[np.int64], int]:
    """Each word beyond the 1,000 commonest split at random, and the number of variants of each."""
    draws = np.random.default_rng(0).random(len(ids)) * (ids >= 1000)
    for variants in range(2, 100):
        mixed = ids * variants + (draws * variants).astype(np.int64)
        if np.count_nonzero(np.bincount(mixed)) >= wanted:
            break
    return mixed, variants
