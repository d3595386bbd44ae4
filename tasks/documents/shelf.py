"""The lake's documents as tokens.

They are tokenised whole, as a query is: `sentences` leaves out short sentences and duplicates.
"""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from functools import cached_property, partial

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from kotovec.errors import KotovecError
from kotovec.model.model import Model
from kotovec.progress import progress
from kotovec.storage.lake import Lake, Snapshot
from kotovec.storage.manifest import Part, digest
from kotovec.storage.tables import DOCUMENTS
from kotovec.storage.text import superseded_by
from kotovec.storage.workspace import Workspace
from kotovec.tasks.documents.cache import (
    has_tokens,
    read_tokens,
    remembered,
    tokens_name,
    write_tokens,
)
from kotovec.tasks.workers import parallel_map
from kotovec.text.spec import TokenizerSpec
from kotovec.word2vec.update.passage import Integers, Passage

COLUMNS = ["serial", "id", "source", "url", "title", "label"]
DOCUMENTS_AT_ONCE = 4096
"""Bounds the memory that wide vectors take."""


@dataclass(frozen=True)
class Shelf:
    """The newest revisions, as one model reads them. Iterating gives passages keyed by serial."""

    workspace: Workspace
    snapshot: Snapshot
    model: Model
    source: str | None = None
    labelled_only: bool = False

    @property
    def version(self) -> str:
        return str(self.model.manifest.version)

    @property
    def batches(self) -> frozenset[int]:
        batches = self.snapshot.manifest.batches.items()
        return frozenset(n for n, batch in batches if self.source in (None, batch.source))

    def __len__(self) -> int:
        return sum(map(len, self._rows.values()))

    def __iter__(self) -> Iterator[Passage]:
        self._tokenise_missing()
        for part, rows in self._rows.items():
            whole = read_tokens(self._lake, self._spec, part)
            for start in range(0, len(rows), DOCUMENTS_AT_ONCE):
                chosen = rows[start : start + DOCUMENTS_AT_ONCE]
                yield whole if len(chosen) == part.rows else whole.take(chosen)

    def described(self) -> Iterator[tuple[pa.Table, Passage]]:
        """Each passage, with the `COLUMNS` of its documents."""
        tables = (
            table[start : start + DOCUMENTS_AT_ONCE]
            for table in (self._lake.read(p, COLUMNS).take(rows) for p, rows in self._rows.items())
            for start in range(0, len(table), DOCUMENTS_AT_ONCE)
        )
        return zip(tables, self, strict=True)

    def require_documents(self) -> None:
        if len(self):
            return
        sources = sorted({batch.source for batch in self.snapshot.manifest.batches.values()})
        if self.source and self.source not in sources:
            known = ", ".join(sources) or "none"
            raise KotovecError(f"There is no source {self.source!r}. The lake's are: {known}.")
        kind = "documents with a label" if self.labelled_only else "documents"
        place = f"The source {self.source!r}" if self.source else "The lake"
        raise KotovecError(f"{place} has no {kind}. Add some with `kotovec ingest PATH`.")

    def cached(self, key: object, make: Callable[[], pa.Table]) -> pa.Table:
        """Kept until the lake is swept, as `forget` does."""
        name = digest(key, tokens_name(self._spec))
        return remembered(self.workspace.root / "cache" / f"documents-{name}.arrow", make)

    @property
    def _lake(self) -> Lake:
        return self.snapshot.lake

    @property
    def _spec(self) -> TokenizerSpec | None:
        return self.model.manifest.tokenizer

    @cached_property
    def _rows(self) -> dict[Part, Integers]:
        replaced = superseded_by(self.snapshot, frozenset(self.snapshot.manifest.batches))
        chosen = {}
        for part in self.snapshot.parts(DOCUMENTS, self.batches):
            table = self._lake.read(part, ["serial", "source", "label"])
            keep = ~np.isin(table["serial"], replaced)
            if self.source:
                keep &= np.array(pc.equal(table["source"], self.source))
            if self.labelled_only:
                keep &= np.array(pc.not_equal(table["label"].fill_null(""), ""))
            if keep.any():
                chosen[part] = np.flatnonzero(keep)
        return chosen

    def _tokenise_missing(self) -> None:
        missing = [part for part in self._rows if not has_tokens(self._lake, self._spec, part)]
        work = partial(write_tokens, self._lake, self._spec)
        with progress("Tokenising", sum(part.rows for part in missing), " documents") as advance:
            for rows in parallel_map(work, missing, self.workspace.settings.workers):
                advance(rows)


@contextmanager
def open_shelf(
    workspace: Workspace, version: str, source: str | None = None, labelled_only: bool = False
) -> Iterator[Shelf]:
    model = workspace.registry.load(version)
    with workspace.lake.snapshot() as snapshot:
        yield Shelf(workspace, snapshot, model, source, labelled_only)
