"""Spearman's correlation. SciPy's would take longer to import than a file takes to score."""

import numpy as np

from kotovec.model.arrays import Doubles


def spearman(a: Doubles, b: Doubles) -> float:
    """0 where either side is constant."""
    a, b = _centred_ranks(a), _centred_ranks(b)
    return float(a @ b / (np.sqrt((a @ a) * (b @ b)) or 1))


def _centred_ranks(values: Doubles) -> Doubles:
    _, groups, sizes = np.unique(values, return_inverse=True, return_counts=True)
    return np.asarray((sizes.cumsum() - sizes / 2)[groups] - len(values) / 2)
