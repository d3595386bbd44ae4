"""Cumulative counts of every word seen, also of those that have no vector yet."""

from collections.abc import Collection
from dataclasses import dataclass, field

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from kotovec.config.train import TrainSettings
from kotovec.model.arrays import Longs
from kotovec.word2vec.update.passage import Integers, Mask, Passage, offsets_of, positions, strings

# Bounds memory. Past it, the rarest and stalest of the words without a vector are forgotten.
MAX_WAITING_WORDS = 2_000_000
MAX_SIGHTINGS = 16
# In updates without a use, after which a word has half its claim to a full vocabulary.
HALF_LIFE = 365


def _nothing() -> Integers:
    return np.empty(0, np.int64)


@dataclass
class Lexicon:
    words: pa.Array = field(default_factory=lambda: strings([]))
    counts: Integers = field(default_factory=_nothing)
    last_seen: Integers = field(default_factory=_nothing)
    """The number of the update that last met each word."""
    size: int = 0
    """This many of the first words are the vocabulary; the others wait."""
    sighted_words: Integers = field(default_factory=_nothing)
    sighted_keys: Integers = field(default_factory=_nothing)
    """Pairs of a waiting word and a sentence that holds it, to train when the word enters."""
    inherited: Integers = field(default_factory=_nothing)
    """The part of each count that came with imported vectors, and not from our text."""

    @classmethod
    def inheriting(cls, words: pa.Array, counts: Integers) -> "Lexicon":
        return cls(words, counts, np.zeros_like(counts), len(words), inherited=counts)

    @property
    def vocabulary(self) -> pa.Array:
        return self.words[: self.size]

    @property
    def own_counts(self) -> Longs:
        """The vocabulary's uses in our text, without what came with imported vectors."""
        return np.asarray((self.counts - self.inherited)[: self.size].clip(0), np.int64)

    @property
    def age(self) -> int:
        return int(self.last_seen.max(initial=0))

    def add(self, passage: Passage, update: int, min_count: int, only: Mask | None = None) -> None:
        """Count the passage's words, or `only` some of them."""
        rows = self._rows_for(passage.words)
        uses = passage.counts() if only is None else passage.counts() * only
        self.counts[rows] += uses
        self.last_seen[rows[uses > 0]] = update
        is_rare = (rows >= self.size) & (self.counts[rows] < min(min_count, MAX_SIGHTINGS))
        places = np.flatnonzero((is_rare & (uses > 0))[passage.ids])
        self.sighted_words = np.append(self.sighted_words, rows[passage.ids[places]])
        self.sighted_keys = np.append(self.sighted_keys, passage.keys[passage.sentences_at(places)])
        if len(self.words) > self.size + MAX_WAITING_WORDS:
            self._forget_rarest(min_count)

    def subtract(self, passage: Passage) -> None:
        """Take back the counts of text that a revision replaced."""
        rows = self._rows_for(passage.words)
        self.counts[rows] = np.maximum(self.counts[rows] - passage.counts(), 0)

    def admit(
        self, settings: TrainSettings, pinned: Collection[str], retired: Collection[str] = ()
    ) -> "Admission":
        """Choose the vocabulary anew, most frequent first. `retired` words leave unless pinned."""
        is_imported = self.inherited > 0
        is_pinned = is_imported | (positions(self.words, strings(pinned)) >= 0)
        had_vector = np.arange(len(self.words)) < self.size
        # A word keeps its vector even if revisions took all its uses, and needs a count then.
        self.counts = np.maximum(self.counts, had_vector)
        qualifies = (
            (self.counts >= settings.min_count) | had_vector | (is_pinned & (self.counts > 0))
        )
        qualifies &= is_pinned | (positions(self.words, strings(retired)) < 0)
        limit = settings.max_words + int(is_imported.sum())
        chosen = self._fit(np.flatnonzero(qualifies), is_pinned, limit)
        chosen = chosen[np.argsort(-self.counts[chosen], kind="stable")]
        is_chosen = np.zeros(len(self.words), bool)
        is_chosen[chosen] = True
        admission = Admission(
            previous_rows=np.where(had_vector[chosen], chosen, -1),
            sightings=np.unique(self.sighted_keys[is_chosen[self.sighted_words]]),
        )
        # An evicted word starts again from nothing: one more use could not restore its vector.
        waiting = np.flatnonzero(~is_chosen & ~had_vector & (self.counts > 0))
        self._keep(np.concatenate([chosen, waiting]), len(chosen))
        return admission

    def to_table(self) -> pa.Table:
        order = np.argsort(self.sighted_words, kind="stable")
        offsets = offsets_of(np.bincount(self.sighted_words, minlength=len(self.words)))
        sightings = pa.ListArray.from_arrays(offsets.astype(np.int32), self.sighted_keys[order])
        columns = {"word": self.words, "count": self.counts, "last_seen": self.last_seen}
        imported = {"inherited": self.inherited} if self.inherited.any() else {}
        return pa.table({**columns, "sightings": sightings, **imported})

    @classmethod
    def from_table(cls, table: pa.Table, size: int) -> "Lexicon":
        words, counts, last_seen, sightings, *imported = (c.combine_chunks() for c in table.columns)
        inherited = np.array(imported[0]) if imported else np.zeros(len(words), np.int64)
        sighted_words = np.array(pc.list_parent_indices(sightings))
        keys = np.array(sightings.flatten())
        return cls(
            words, np.array(counts), np.array(last_seen), size, sighted_words, keys, inherited
        )

    def _fit(self, rows: Integers, is_pinned: Mask, limit: int) -> Integers:
        """At the cap, the words to leave are those that are rare and have not been met lately."""
        if len(rows) <= limit:
            return rows
        staleness = self.age - self.last_seen[rows]
        worth = self.counts[rows] * 0.5 ** (staleness / HALF_LIFE)
        is_core = worth >= np.partition(worth, -(limit // 2 + 1))[-(limit // 2 + 1)]
        best_last = np.lexsort((worth, staleness == 0, is_core, is_pinned[rows]))
        return np.sort(rows[best_last[-max(limit, is_pinned[rows].sum()) :]])

    def _rows_for(self, words: pa.Array) -> Integers:
        # Hashing the passage's few words and probing with the lexicon beats the reverse.
        found = positions(self.words, words)
        rows = np.full(len(words), -1)
        rows[found[found >= 0]] = np.flatnonzero(found >= 0)
        unseen = np.flatnonzero(rows < 0)
        rows[unseen] = len(self.words) + np.arange(len(unseen))
        self.words = pa.concat_arrays([self.words, words.take(unseen)])
        self.counts = np.pad(self.counts, (0, len(unseen)))
        self.last_seen = np.pad(self.last_seen, (0, len(unseen)))
        self.inherited = np.pad(self.inherited, (0, len(unseen)))
        return rows

    def _forget_rarest(self, min_count: int) -> None:
        waiting = np.arange(self.size, len(self.words))
        counts = self.counts[waiting]
        best_first = waiting[np.lexsort((-self.last_seen[waiting], -counts))]
        room = max(MAX_WAITING_WORDS * 3 // 4, int((counts >= max(min_count, 2)).sum()))
        self._keep(np.concatenate([np.arange(self.size), np.sort(best_first[:room])]), self.size)

    def _keep(self, rows: Integers, size: int) -> None:
        renumbered = np.full(len(self.words), -1)
        renumbered[rows] = np.arange(len(rows))
        sighted = renumbered[self.sighted_words]
        still_waits = sighted >= size
        self.sighted_words, self.sighted_keys = sighted[still_waits], self.sighted_keys[still_waits]
        self.words, self.size = self.words.take(rows), size
        self.counts, self.last_seen = self.counts[rows], self.last_seen[rows]
        self.inherited = self.inherited[rows]


@dataclass(frozen=True)
class Admission:
    previous_rows: Integers
    """For each word of the new vocabulary, its row in the old one, or -1."""
    sightings: Integers
    """The keys of sentences that hold words which have just entered."""
