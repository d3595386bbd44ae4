"""Derives the vectors that a model serves from the raw ones that training works on."""

from collections.abc import Sequence

import numpy as np

from kotovec.config.train import TrainSettings
from kotovec.model.arrays import Floats, Longs
from kotovec.model.manifest import VersionManifest
from kotovec.model.model import Model
from kotovec.model.spelling import is_han
from kotovec.model.vocabulary import Vocabulary
from kotovec.model.weighting import reliability
from kotovec.word2vec.frame import fit_frame, in_frame
from kotovec.word2vec.kernels.characters import lean_on_characters
from kotovec.word2vec.weights import Weights


def serve(
    words: Sequence[str],
    counts: Longs,
    weights: Weights,
    settings: TrainSettings,
    manifest: VersionManifest,
    frame: Floats | None = None,
) -> Model:
    """Given a parent's `frame`, the result stays in the parent's coordinates.

    The model shares its raw matrices with `weights`.
    """
    vocabulary, counts = Vocabulary.of(words), np.asarray(counts, np.int64)
    frame = fit_frame(weights.input, counts, settings) if frame is None else np.atleast_2d(frame)
    vectors = in_frame(weights.input, frame)
    if settings.characters:
        _add_characters(vectors, vocabulary, counts, settings.characters)
    return Model(vocabulary, counts, vectors, weights.output, frame, manifest, weights.input)


def _add_characters(
    vectors: Floats, vocabulary: Vocabulary, counts: Longs, strength: float
) -> None:
    points, owners = vocabulary.code_points()
    han = is_han(points)
    distinct, characters = np.unique(points[han], return_inverse=True)
    offsets = np.searchsorted(owners[han], np.arange(len(vocabulary) + 1))
    # A character says less about a long word, and a long word less about the character.
    votes = (reliability(counts) / np.maximum(np.diff(offsets), 1)).astype(np.float32)
    meanings = np.zeros((len(distinct), vectors.shape[1]), np.float32)
    lean_on_characters(vectors, offsets, characters, votes, meanings, _leanings(counts, strength))


def _leanings(counts: Longs, strength: float) -> Floats:
    """The more often a word was seen, the less its spelling has to add."""
    return (strength * (200 / np.maximum(counts, 50)) ** 0.15).astype(np.float32)
