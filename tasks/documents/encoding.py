"""An encoder for a shelf, and the shelf's vectors."""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import Self

import numpy as np
import pyarrow as pa

from kotovec.documents.encoders import (
    Encoder,
    check_available,
    is_trained,
    pooled_encoder,
    trained_encoder,
)
from kotovec.documents.tokens import documents_of
from kotovec.errors import KotovecError
from kotovec.model.arrays import Floats
from kotovec.progress import progress
from kotovec.storage.encoders import StoredEncoder
from kotovec.storage.manifest import digest
from kotovec.tasks.documents.shelf import Shelf
from kotovec.tasks.documents.wording import frequencies
from kotovec.word2vec.update.passage import Passage


@dataclass(frozen=True)
class Encoding:
    shelf: Shelf
    encoder: Encoder
    run: str | None = None
    """Identifies the encoder, if a document's vector is small and never changes. It is cached."""

    @classmethod
    def of(cls, shelf: Shelf, name: str) -> Self:
        check_available(name)
        if is_trained(name):
            stored = StoredEncoder(shelf.workspace.registry, shelf.version, name)
            run, course, weights = stored.load()
            written = stored.path.stat().st_mtime_ns  # With threads, one run has many outcomes.
            return cls(shelf, trained_encoder(course, weights), digest(run, written))
        settings = shelf.workspace.settings.documents
        encoder = pooled_encoder(name, shelf.model, lambda: frequencies(shelf), settings)
        run = digest(name, shelf.version, shelf.model.manifest.created_at)
        return cls(shelf, encoder, run if name in ("mean", "sif") else None)

    def vector(self, text: str) -> Floats:
        documents = documents_of([text], self.shelf.model.manifest.tokenizer)
        vector: Floats = self.encoder.encode(documents)[0]
        if not vector.any():
            raise KotovecError(f"The encoder knows no word of {text[:40]!r}. Try a longer text.")
        return vector

    def stored(self) -> Iterator[tuple[pa.Table, Floats]]:
        """The shelf's documents and their vectors, some at a time."""
        self.shelf.require_documents()
        with progress("Encoding", len(self.shelf), " documents") as advance:
            for rows, documents in self.shelf.described():
                yield rows, self._encode(documents)
                advance(len(rows))

    def _encode(self, documents: Passage) -> Floats:
        if self.run is None:
            return self.encoder.encode(documents)

        def make() -> pa.Table:
            return pa.table({"vector": vector_column(self.encoder.encode(documents))})

        column = self.shelf.cached((self.run, documents.keys.tolist()), make)["vector"].chunk(0)
        return np.asarray(column.values).reshape(len(column), -1)


def vector_column(vectors: Floats) -> pa.Array:
    return pa.FixedSizeListArray.from_arrays(vectors.ravel(), vectors.shape[1])
