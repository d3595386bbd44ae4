"""What the `docs` commands ask of the lake."""

import heapq
from collections.abc import Iterator
from itertools import chain
from pathlib import Path
from typing import Any

import pyarrow.parquet as pq

from kotovec.atomic import atomic
from kotovec.documents.encoders import count_blanks, warn_of_blanks
from kotovec.documents.tokens import documents_of
from kotovec.errors import KotovecError
from kotovec.model.arrays import cosine, lengths
from kotovec.model.neighbours import nearest
from kotovec.overwriting import check_replaceable
from kotovec.tasks.documents.encoding import Encoding, vector_column
from kotovec.tasks.documents.shelf import COLUMNS, Shelf
from kotovec.tasks.documents.wording import frequencies


def keywords(shelf: Shelf, text: str, topn: int) -> list[tuple[str, float]]:
    """Weighed against the lake's documents."""
    documents = documents_of([text], shelf.model.manifest.tokenizer)
    if not (found := frequencies(shelf).keywords(documents, topn)[0]):
        raise KotovecError(f"There is no word in {text[:40]!r}.")
    return found


def compare(encoding: Encoding, first: str, second: str) -> float:
    return cosine(encoding.vector(first), encoding.vector(second))


def search(encoding: Encoding, text: str, topn: int) -> list[dict[str, Any]]:
    """The nearest documents by cosine, best first."""
    query = encoding.vector(text)[None]

    def candidates() -> Iterator[dict[str, Any]]:
        for rows, vectors in encoding.stored():
            known = vectors.any(axis=1)
            places, scores = nearest(vectors[known], lengths(vectors[known]), query, topn)
            found = rows.filter(known).take(places[0]).select(["id", "title", "label", "url"])
            for row, score in zip(found.to_pylist(), scores[0].tolist(), strict=True):
                yield {"score": score, **row}

    return heapq.nlargest(topn, candidates(), key=lambda row: row["score"])


def embed(encoding: Encoding, path: Path, about: dict[str, str]) -> dict[str, int]:
    """Write a Parquet file with a row a document, and `about` as its metadata."""
    check_replaceable(path, _holds_document_vectors)
    counts = {"documents": 0, "blank": 0}
    pieces = encoding.stored()
    first = next(pieces)
    schema = first[0].drop(["serial"]).append_column("vector", vector_column(first[1])).schema
    with (
        atomic(path) as draft,
        pq.ParquetWriter(draft, schema.with_metadata(about), use_dictionary=False) as file,
    ):
        for rows, vectors in chain([first], pieces):
            file.write_table(rows.drop(["serial"]).append_column("vector", vector_column(vectors)))
            counts["documents"] += len(rows)
            counts["blank"] += count_blanks(vectors)
    warn_of_blanks(counts["blank"], counts["documents"])
    return {**counts, "dim": first[1].shape[1]}


def _holds_document_vectors(path: Path) -> bool:
    with path.open("rb") as file:
        return bool(["serial", *pq.read_schema(file).names] == [*COLUMNS, "vector"])
