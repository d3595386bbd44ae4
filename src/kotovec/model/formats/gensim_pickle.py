"""What gensim's own `save` writes: KeyedVectors, or a whole model."""

from collections.abc import Iterator
from pathlib import Path
from typing import Any, BinaryIO

import numpy as np

from kotovec.model.arrays import Longs
from kotovec.model.formats.incoming import CHUNK_BYTES, Chunk, FormatError
from kotovec.model.model import Model


def read(path: Path) -> Iterator[Chunk]:
    from gensim.models import KeyedVectors

    try:
        saved = KeyedVectors.load(str(path))
        keyed = getattr(saved, "wv", saved)
        words, vectors = keyed.index_to_key, keyed.vectors
    except Exception as error:  # Unpickling can raise anything.
        raise FormatError(
            f"gensim finds no vectors in it ({error}). Keep its .npy files beside it"
        ) from error
    counts, output = _true_counts(keyed), getattr(saved, "syn1neg", None)
    size = CHUNK_BYTES // (4 * vectors.shape[1]) + 1
    for start in range(0, len(words), size):
        rows = slice(start, min(start + size, len(words)))
        yield Chunk(
            [str(word).encode(errors="surrogatepass") for word in words[rows]],
            vectors[rows],
            None if counts is None else counts[rows],
            None if output is None else output[rows],
        )


def write(model: Model, file: BinaryIO) -> None:
    model.to_gensim().save(file)


def _true_counts(keyed: Any) -> Longs | None:
    """For vectors that came without counts, gensim makes up a countdown."""
    counts = np.asarray(keyed.expandos.get("count", [0]), np.int64)
    return counts if counts.min() > 0 and (np.diff(counts) != -1).any() else None
