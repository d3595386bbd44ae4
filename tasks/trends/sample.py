"""The text of a comparison, in memory and of bounded size."""

from collections.abc import Iterable
from dataclasses import dataclass
from functools import cached_property
from typing import Self

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from scipy.sparse import csr_array

from kotovec.storage.text import POSITION_BITS
from kotovec.tasks.trends.comparison import Comparison
from kotovec.tasks.trends.templates import is_template
from kotovec.word2vec.update.compounds import Compounder
from kotovec.word2vec.update.passage import Integers, Mask, Passage, join, offsets_of

MAX_TOKENS = 4_000_000
"""Of each side. Past it, documents are drawn at random."""
PROBED_DOCUMENTS = 200


@dataclass(frozen=True)
class Sample:
    passage: Passage
    is_original: Mask
    """For each token: it is not part of a template."""
    starts: Integers
    """Where each document starts among the tokens, and where the last one ends."""
    rows: Integers
    """Each document's row in the catalogue."""

    @classmethod
    def of(cls, comparison: Comparison) -> Self:
        sides = [_serials(comparison, side) for side in (comparison.before, comparison.after)]
        return cls.from_passages(comparison, comparison.text.documents(np.concatenate(sides)))

    @classmethod
    def from_passages(cls, comparison: Comparison, passages: Iterable[Passage]) -> Self:
        passage = Compounder(comparison.compounds, comparison.model.manifest.language)(
            join(passages)
        )
        rows = comparison.catalogue.rows_of(passage.keys >> POSITION_BITS)
        firsts = np.flatnonzero(np.diff(rows, prepend=-1))
        is_original = ~is_template(passage, comparison.catalogue.sources[rows])
        starts = np.append(passage.offsets[firsts], len(passage.ids))
        return cls(passage, is_original, starts, rows[firsts])

    @cached_property
    def is_word(self) -> Mask:
        return are_words(self.passage.words)

    @cached_property
    def holds(self) -> csr_array:
        """[documents, words]: 1 where a document uses a word outside templates."""
        starts = offsets_of(self.is_original.view(np.int8))[self.starts]
        ids = self.passage.ids[self.is_original]
        shape = len(self.rows), len(self.passage.words)
        by_word = csr_array((np.ones(len(ids), bool), ids, starts), shape).tocsc()
        by_word.sum_duplicates()
        return by_word.tocsr()

    def spread(self, documents: Mask) -> Integers:
        """For each word, how many of these documents of the catalogue use it."""
        return np.asarray(documents[self.rows].astype(np.float32) @ self.holds, np.int64)

    def shares(self, words: Integers, *sides: Mask) -> list[list[float]]:
        """For each word, the share of each side's documents that use it, templates included."""
        is_wanted = np.isin(np.arange(len(self.passage.words)), words)
        places = np.flatnonzero(is_wanted[self.passage.ids])
        holders, ids = self.rows[self.documents_at(places)], self.passage.ids[places]
        totals = [(side, max(int(side[self.rows].sum()), 1)) for side in sides]
        by_word = (np.unique(holders[ids == word]) for word in words)
        return [[int(side[rows].sum()) / total for side, total in totals] for rows in by_word]

    def documents_at(self, places: Integers) -> Integers:
        return np.searchsorted(self.starts, places, "right") - 1

    def around(self, places: Integers, steps: Integers) -> Integers:
        """[places, steps]: the words that far from each place, or -1 outside its sentence."""
        passage, sentences = self.passage, self.passage.sentences_at(places)[:, None]
        near = places[:, None] + steps
        inside = (near >= passage.offsets[sentences]) & (near < passage.offsets[sentences + 1])
        return np.where(inside, passage.ids.take(near, mode="clip"), -1)


def are_words(words: pa.Array) -> Mask:
    """Numbers and lone letters make no trend."""
    return np.array(pc.match_substring_regex(words, r"\pL.|.\pL|\p{Han}"), bool)


def _serials(comparison: Comparison, side: Mask) -> Integers:
    serials = np.random.default_rng(0).permutation(comparison.catalogue.serials[side])
    probe = serials[:PROBED_DOCUMENTS]
    tokens = sum(len(passage.ids) for passage in comparison.text.documents(probe))
    return serials[: max(1, MAX_TOKENS * len(probe) // max(tokens, 1))]
