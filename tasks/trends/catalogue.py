"""The source and day of each document, without its text."""

from dataclasses import dataclass
from datetime import UTC
from typing import Self

import numpy as np
import pyarrow as pa

from kotovec.model.model import Model
from kotovec.storage.lake import Snapshot
from kotovec.storage.tables import DOCUMENTS, DUPLICATES, sentences_table
from kotovec.storage.text import Text
from kotovec.tasks.ingest.dates import ZONES
from kotovec.tasks.trends.period import Days
from kotovec.word2vec.update.passage import Integers, Mask

_COLUMNS = ["serial", "batch", "source", "label", "published_at"]
MAX_OLDER_DOCUMENTS = 200_000
MIN_COMPARABLE = 30
"""Fewer documents than this say too little about how a source usually writes."""


@dataclass(frozen=True)
class Catalogue:
    """Its arrays are in the order of `serials`, which ascend."""

    serials: Integers
    batches: Integers
    sources: Integers
    sections: Integers
    """Numbers each document's label if that is a common one, and otherwise its source."""
    days: Days
    """In the language's usual time zone. NaT where a document has no date."""
    source_names: list[str]

    @classmethod
    def of(cls, text: Text, language: str, limit: float = np.inf) -> Self:
        """The documents of `text`. Files are read newest first, until `limit` is passed."""
        snapshot, tables = text.snapshot, [DOCUMENTS.schema.empty_table().select(_COLUMNS)]
        for part in reversed(snapshot.parts(DOCUMENTS, text.batches)):
            tables.append(snapshot.lake.read(part, _COLUMNS))
            if (limit := limit - part.rows) < 0:
                break
        rows = pa.concat_tables(tables).sort_by("serial")
        batches = np.intersect1d(rows["batch"], list(text.batches))
        copies = (
            snapshot.lake.read(part)["serial"] for part in snapshot.parts(DUPLICATES, batches)
        )
        left_out = np.concatenate([text.replaced, *copies])
        rows = rows.filter(np.isin(rows["batch"], batches) & ~np.isin(rows["serial"], left_out))
        sources = rows["source"].combine_chunks().dictionary_encode()
        local = rows["published_at"].to_numpy() + np.timedelta64(
            ZONES.get(language, UTC).utcoffset(None)
        )
        return cls(
            rows["serial"].to_numpy(),
            rows["batch"].to_numpy(),
            sources.indices.to_numpy(),
            _sections(sources.indices.to_numpy(), rows["label"].combine_chunks()),
            local.astype("datetime64[D]"),
            sources.dictionary.to_pylist(),
        )

    @property
    def is_dated(self) -> Mask:
        return ~np.isnat(self.days)

    def rows_of(self, serials: Integers) -> Integers:
        """-1 for a document that is not listed."""
        rows = np.searchsorted(self.serials, serials)
        return np.where(np.append(self.serials, -1)[rows] == serials, rows, -1)

    def newest(self, chosen: Mask, count: int) -> Integers:
        """The rows of the last to be published or, among the undated, to arrive."""
        rows = np.flatnonzero(chosen)
        return rows[np.argsort(self.days[rows].view(np.int64), kind="stable")[::-1][:count]]


def _sections(sources: Integers, labels: pa.Array) -> Integers:
    numbers = labels.dictionary_encode().indices.fill_null(-1).to_numpy() + 1
    is_common = (numbers > 0) & (np.bincount(numbers)[numbers] >= MIN_COMPARABLE)
    return np.unique(np.where(is_common, -numbers, sources), return_inverse=True)[1]


def text_of(snapshot: Snapshot, model: Model, batches: frozenset[int] | None = None) -> Text:
    """The stored sentences of these batches, by default of those that the model learned."""
    spec = model.manifest.tokenizer
    table = sentences_table(spec.fingerprint if spec else "")
    if not snapshot.parts(table):  # Sentences of a tokenizer that is out of use are not kept.
        table = sentences_table(snapshot.manifest.tokenizer)
    return Text.of(
        snapshot, table, frozenset(model.manifest.batches) if batches is None else batches
    )
