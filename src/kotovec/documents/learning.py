"""What the trained encoders share: their vocabulary, their corpus and what they leave behind."""

from collections.abc import Generator, Iterable, Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING, Protocol

import numpy as np
import pyarrow as pa

from kotovec.config.documents import DocumentSettings, TrainedName
from kotovec.documents.frequencies import Frequencies
from kotovec.errors import KotovecError
from kotovec.model.arrays import Arrays, Longs
from kotovec.progress import progress
from kotovec.word2vec.corpus import Corpus
from kotovec.word2vec.update.passage import Integers, Passage, offsets_of, positions
from kotovec.word2vec.update.scratch import write_corpus

if TYPE_CHECKING:
    from kotovec.word2vec.position import Position


@dataclass(frozen=True)
class Course:
    """An encoder, less its weights."""

    name: TrainedName
    settings: DocumentSettings
    words: pa.Array
    """The most used first."""
    counts: Longs

    def read(self, documents: Passage) -> tuple[Integers, Integers]:
        """The documents' known words as ids, and how many each has."""
        ids = positions(documents.words, self.words)[documents.ids]
        known = np.flatnonzero(ids >= 0)
        return ids[known], np.diff(np.searchsorted(known, documents.offsets))

    def corpus_of(self, documents: Passage) -> Corpus:
        ids, lengths = self.read(documents)
        return Corpus(ids, np.asarray(offsets_of(lengths), np.int64))


class Trainer(Protocol):
    def steps(self, resume: "Position | None") -> Iterator["Position"]:
        """At each yield, about once a second, the state is whole."""

    def state(self) -> Arrays:
        """All that resuming needs."""

    def restore(self, state: Arrays) -> None: ...

    def weights(self) -> Arrays:
        """All that encoding needs. Nothing in it belongs to a single document."""


def with_progress(
    steps: Iterator["Position"], start: float = 0
) -> Generator["Position", None, None]:
    done = int(100 * start)
    with progress("Training the encoder", 100 - done, "%") as advance:
        for position in steps:
            advance(int(100 * position.fraction) - done)
            done = int(100 * position.fraction)
            yield position


def prepare(
    name: TrainedName, settings: DocumentSettings, corpus: Iterable[Passage], scratch: Path
) -> tuple[Course, Corpus]:
    """Reads `corpus` twice."""
    frequencies = Frequencies.of(corpus)
    table = frequencies.table
    if name == "gru":
        spread, most = np.array(table["documents"]), settings.max_share * frequencies.documents
        table = table.filter((spread >= settings.min_documents) & (spread <= most))
        table, remedy = table[: settings.max_words], "loosen documents.min_documents and max_share"
    else:
        table = table.filter(np.array(table["uses"]) >= settings.min_count)
        remedy = f"lower documents.min_count, now {settings.min_count}"
    if len(table) < 2:
        raise KotovecError(
            f"There is too little text for a {name} encoder: {frequencies.documents:,} document(s) "
            f"give it {len(table)} word(s). Add text, or {remedy}."
        )
    course = Course(name, settings, table["word"].combine_chunks(), np.array(table["uses"]))
    return course, write_corpus(map(course.read, corpus), scratch)
