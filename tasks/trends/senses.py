"""What a word means in some text, estimated from the words around it there.

This is the à la carte method (Khodak et al. 2018): a linear map, fitted over all words, turns the
mean vector of a word's contexts into the word's own vector. An update moves a well-known word very
little, but this estimate follows the new text alone.
"""

from dataclasses import dataclass
from functools import cached_property

import numpy as np
from scipy.sparse import csr_array

from kotovec.model.arrays import Floats, unit
from kotovec.model.model import Model
from kotovec.model.weighting import rarity
from kotovec.tasks.trends.uses import STEPS, Uses
from kotovec.word2vec.update.passage import Integers, Mask

REACHES = (2, 5)
"""The nearest words show a word's part in a sentence, and the others its topic."""
RIDGE = 0.3


@dataclass(frozen=True)
class Senses:
    """A mention is one word in one document, however often it is used there."""

    model: Model
    uses: Uses
    words: Integers
    """Rows of the model, ascending."""
    mention_words: Integers
    """For each mention, an index into `words`. It ascends."""
    mention_documents: Integers
    use_mentions: Integers

    @classmethod
    def of(cls, model: Model, uses: Uses) -> "Senses":
        keys = uses.words.astype(np.int64) << 32 | uses.documents
        mentions, use_mentions = np.unique(keys, return_inverse=True)
        words, mention_words = np.unique(mentions >> 32, return_inverse=True)
        return cls(model, uses, words, mention_words, mentions & 0xFFFFFFFF, use_mentions)

    @cached_property
    def known(self) -> Floats:
        """The model's own vectors of the words, centred."""
        vectors = unit(self.model.vectors[self.words])
        return np.asarray(vectors - vectors.mean(axis=0))

    def estimate(self, is_after: Mask) -> Floats:
        """[words, before and after, two halves of the mentions, dim], given each mention's side."""
        sides = 2 * self.mention_words + is_after
        turns = np.where(is_after, np.cumsum(is_after), np.cumsum(~is_after))
        cells = (2 * sides + turns % 2)[self.use_mentions]
        means = np.hstack([self._mean_contexts(cells, reach) for reach in REACHES])
        by_side = means.reshape(len(self.words), 2, 2, -1)
        by_side -= by_side.mean(axis=(0, 2), keepdims=True)  # What all words share is only style.
        spread = means.T @ means
        spread[np.diag_indices_from(spread)] += RIDGE * spread.diagonal().mean() + 1e-9
        mapping = np.linalg.solve(spread, by_side.sum(axis=(1, 2)).T @ self.known)
        return np.asarray(means @ mapping, np.float32).reshape(len(self.words), 2, 2, -1)

    def _mean_contexts(self, cells: Integers, reach: int) -> Floats:
        """Square roots keep one document, one set phrase or a particle from ruling the mean."""
        contexts, vectors, rarities = self._contexts
        counted = (contexts >= 0) & (np.abs(STEPS) <= reach)
        sizes = counted.sum(axis=1)
        weights = np.bincount(self.use_mentions).astype(np.float32)[self.use_mentions] ** -0.5
        entries = np.repeat(weights, sizes), (np.repeat(cells, sizes), contexts[counted])
        company = csr_array(entries, (4 * len(self.words), len(vectors)))
        company.data = np.sqrt(company.data * rarities[company.indices])
        return np.asarray(company @ vectors / np.maximum(company.sum(axis=1), 1e-9)[:, None])

    @cached_property
    def _contexts(self) -> tuple[Integers, Floats, Floats]:
        """The contexts renumbered, so that only the vectors in use are read."""
        is_used = np.zeros(len(self.model) + 1, bool)
        is_used[self.uses.contexts] = True
        rows, numbers = np.flatnonzero(is_used[:-1]), np.cumsum(is_used, dtype=np.int32) - 1
        numbers[-1] = -1
        rarities = rarity(self.model.counts)[rows]
        return numbers[self.uses.contexts], unit(self.model.vectors[rows]), rarities
