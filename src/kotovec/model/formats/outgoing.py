"""What the writers share."""

import re
from collections.abc import Iterator

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from kotovec.model.arrays import Floats
from kotovec.model.model import Model

VALUES_AT_ONCE = 1 << 20
_BLANK = re.compile(r"[\x00-\x20]|^$")


def chunks(model: Model) -> Iterator[tuple[list[str], Floats]]:
    """The words, without blanks, and their vectors."""
    words, size = without_blanks(model.keys()), VALUES_AT_ONCE // model.dim + 1
    for start in range(0, len(words), size):
        yield words[start : start + size], model.vectors[start : start + size]


def without_blanks(words: list[str]) -> list[str]:
    """A space would end the word, so it becomes `_`, with more at the end if that word exists."""
    mended, taken = list(words), set(words)
    for index, word in enumerate(words):
        if _BLANK.search(word):
            word = _BLANK.sub("_", word)
            while word in taken:
                word += "_"
            taken.add(word)
            mended[index] = word
    return mended


def as_text(vectors: Floats, separator: str) -> list[str]:
    """Each row, in the fewest digits that read back as the same numbers."""
    numbers = pa.array(vectors.ravel()).cast(pa.string())
    offsets = np.arange(0, vectors.size + 1, vectors.shape[1], dtype=np.int32)
    return list(pc.binary_join(pa.ListArray.from_arrays(offsets, numbers), separator).to_pylist())
