from collections.abc import Mapping
from typing import Any, TypeAlias

import numpy as np
from numpy.typing import NDArray

Floats: TypeAlias = NDArray[np.float32]
Doubles: TypeAlias = NDArray[np.float64]
Ints: TypeAlias = NDArray[np.int32]
Longs: TypeAlias = NDArray[np.int64]
Arrays: TypeAlias = Mapping[str, NDArray[Any]]


def lengths(vectors: Floats) -> Floats:
    """The length of each row, but never 0, so that it can be divided by."""
    squares: Floats = np.einsum("...k,...k->...", vectors, vectors)
    return np.maximum(np.sqrt(squares), np.float32(1e-12))


def unit(vectors: Floats) -> Floats:
    return vectors / lengths(vectors)[..., None]


def cosine(first: Floats, second: Floats) -> float:
    return float(unit(first) @ unit(second))
