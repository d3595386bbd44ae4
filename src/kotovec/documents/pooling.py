"""Encoders that pool a model's word vectors. Words that it does not know are skipped."""

from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

import numpy as np
import pyarrow as pa
from scipy.sparse import csr_array

from kotovec.documents.frequencies import Frequencies, occurrences
from kotovec.model.arrays import Floats, Longs, unit
from kotovec.model.model import Model
from kotovec.model.weighting import rarity
from kotovec.word2vec.update.passage import Mask, Passage


class Known(NamedTuple):
    """For each of some words, what the model has of it. If nothing, zeros and row -1."""

    mask: Mask
    vectors: Floats
    rows: Longs


@dataclass(frozen=True)
class Mean:
    model: Model

    def encode(self, documents: Passage) -> Floats:
        known = look_up(self.model, documents.words)
        return _mean(occurrences(documents), known.vectors, known.mask)


@dataclass(frozen=True)
class Sif:
    """Smooth inverse frequency (Arora et al. 2017), with both of its statistics from the model."""

    model: Model

    def encode(self, documents: Passage) -> Floats:
        known = look_up(self.model, documents.words)
        weighted = known.vectors * self._weights[known.rows, None]
        means = _mean(occurrences(documents), weighted, known.mask)
        return means - np.outer(means @ self._common, self._common)

    @cached_property
    def _weights(self) -> Floats:
        return rarity(self.model.counts)

    @cached_property
    def _common(self) -> Floats:
        """The direction of an average document."""
        return unit((self.model.counts * self._weights).astype(np.float32) @ self.model.vectors)


@dataclass(frozen=True)
class TfidfMean:
    model: Model
    frequencies: Frequencies

    def encode(self, documents: Passage) -> Floats:
        known = look_up(self.model, documents.words)
        return _mean(self.frequencies.tfidf(documents), known.vectors, known.mask)


@dataclass(frozen=True)
class KeywordSum:
    model: Model
    frequencies: Frequencies
    keywords: int

    def encode(self, documents: Passage) -> Floats:
        known = look_up(self.model, documents.words)
        chosen = self.frequencies.strongest(documents, self.keywords, known.mask)
        chosen.data[:] = 1
        return np.asarray(chosen @ known.vectors)


def look_up(model: Model, words: pa.Array) -> Known:
    found = map(model.vocabulary.find, words.to_pylist())
    rows = np.array([-1 if row is None else row for row in found], np.int64)
    mask, vectors = rows >= 0, model.vectors[rows]
    vectors[~mask] = 0
    return Known(mask, vectors, rows)


def _mean(weights: csr_array, vectors: Floats, mask: Mask) -> Floats:
    totals = weights @ mask.astype(np.float32)
    return np.asarray(weights @ vectors / np.maximum(totals, 1e-12)[:, None], np.float32)
