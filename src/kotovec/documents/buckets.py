"""An encoder for classifiers: the first word, and then a sum for each of several groups of words.

One sum blurs hundreds of words together, and a classifier often needs to find a single one.
So the words are dealt into groups by a hash, and their vectors are whitened to tell them apart.
"""

import zlib
from dataclasses import dataclass
from functools import cached_property
from hashlib import shake_128
from itertools import compress

import numpy as np
from scipy.sparse import csr_array, diags_array, hstack

from kotovec.documents.frequencies import damped_bag
from kotovec.documents.pooling import Known, look_up
from kotovec.model.arrays import Floats, unit
from kotovec.model.model import Model
from kotovec.word2vec.update.passage import Integers, Mask, Passage, offsets_of

DIM = 16_384
TYPICAL_WORDS = 20_000
OPENING_WEIGHT = 0.2
UNSEEN_USES = 5
"""Added to every count, so that a word that the model lacks weighs about as its rarest do."""


@dataclass(frozen=True)
class Dealt:
    """The matrix of some documents' vectors, as its factors, which take far less room."""

    weights: csr_array
    """[documents, words]"""
    vectors: Floats
    """Those of the words, group by group."""
    sizes: Integers
    """The words in each group."""

    @property
    def shape(self) -> tuple[int, int]:
        return self.weights.shape[0], len(self.sizes) * self.vectors.shape[1]

    @property
    def has_words(self) -> Mask:
        return np.asarray(np.diff(self.weights.indptr) > 0)

    def toarray(self) -> Floats:
        uses, groups = self.weights.tocoo(), len(self.sizes)
        rows = uses.row.astype(int) * groups + np.repeat(np.arange(groups), self.sizes)[uses.col]
        apart = csr_array((uses.data, (rows, uses.col)), (self.shape[0] * groups, uses.shape[1]))
        return np.asarray(apart @ self.vectors).reshape(self.shape)

    def times(self, matrix: Floats) -> Floats:
        pairs = zip(self._by_group(self.vectors), np.split(matrix, len(self.sizes)), strict=True)
        return np.asarray(self.weights @ np.vstack([vectors @ rows for vectors, rows in pairs]))

    def transposed_times(self, matrix: Floats) -> Floats:
        by_word = self.weights.T @ matrix
        pairs = zip(self._by_group(self.vectors), self._by_group(by_word), strict=True)
        return np.vstack([vectors.T @ rows for vectors, rows in pairs])

    def _by_group(self, rows: Floats) -> list[Floats]:
        return np.split(rows, np.cumsum(self.sizes)[:-1])


@dataclass(frozen=True)
class Buckets:
    model: Model
    dim: int
    """Rounded down to whole word vectors, of which there are at least two."""

    def encode(self, documents: Passage) -> Floats:
        return self.deal(documents).toarray()

    def deal(self, documents: Passage) -> Dealt:
        words = [word.encode() for word in documents.words.to_pylist()]
        known, count = look_up(self.model, documents.words), max(2, self.dim // self.model.dim)
        groups = 1 + np.fromiter(map(zlib.crc32, words), np.int64) % (count - 1)
        sums = self._weights(documents, known)
        has_words = np.diff(sums.indptr) > 0
        firsts = documents.ids[documents.offsets[:-1][has_words]]
        openers, columns = np.unique(firsts, return_inverse=True)
        entries = np.full(len(firsts), OPENING_WEIGHT, np.float32), columns, offsets_of(has_words)
        openings, order = csr_array(entries, (len(has_words), len(openers))), np.argsort(groups)
        return Dealt(
            hstack([openings, sums[:, order]], format="csr"),
            self._vectors(words, known)[np.concatenate([openers, order])],
            np.append(len(openers), np.bincount(groups, minlength=count)[1:]),
        )

    def _weights(self, documents: Passage, known: Known) -> csr_array:
        """Rare words weigh most. A row has length 1, or no entry if the model knows no word."""
        counts, weights = self.model.counts, damped_bag(documents)
        surprise = np.log1p(counts.sum() / (counts[known.rows] * known.mask + UNSEEN_USES))
        weights.data *= surprise.astype(np.float32)[weights.indices]
        scales = (weights @ known.mask > 0) / np.sqrt(weights.power(2).sum(axis=1) + 1e-12)
        return csr_array(diags_array(scales, dtype=np.float32) @ weights)

    def _vectors(self, words: list[bytes], known: Known) -> Floats:
        """A word that the model lacks, such as a new product's name, gets a hash for a vector."""
        origin, whitening = self._frame
        vectors = (unit(known.vectors) - origin) @ whitening
        hashes = (shake_128(word).digest(self.model.dim) for word in compress(words, ~known.mask))
        vectors[~known.mask] = np.frombuffer(b"".join(hashes), np.int8).reshape(-1, self.model.dim)
        return unit(vectors)

    @cached_property
    def _frame(self) -> tuple[Floats, Floats]:
        frequent = np.argsort(-self.model.counts, kind="stable")[:TYPICAL_WORDS]
        typical = unit(self.model.vectors[frequent])
        origin = typical.mean(axis=0)
        variances, axes = np.linalg.eigh((typical - origin).T @ (typical - origin))
        # The floor keeps a small model's empty directions from being blown up.
        scales = np.maximum(variances, 0.1 * variances.mean() + 1e-12) ** -0.5
        return origin, axes * scales @ axes.T
