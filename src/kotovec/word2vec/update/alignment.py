"""Keeps a new version in the coordinates of the earlier ones."""

import numpy as np

from kotovec.model.arrays import Floats, unit
from kotovec.model.model import Model
from kotovec.word2vec.update.passage import Integers
from kotovec.word2vec.weights import ROWS_AT_ONCE, Weights

LANDMARKS = 20_000
# With fewer landmarks than this for each dimension, a fitted map would mostly follow noise.
LANDMARKS_A_DIMENSION = 60


def align(weights: Weights, served: Model, parent: Model, parent_rows: Integers) -> None:
    """Rotate both matrices alike, which changes no similarity and no prediction.

    `served` derives from `weights`; `parent_rows` has each of its words' row in `parent`, or -1.
    """
    shared = np.flatnonzero(parent_rows >= 0)[:LANDMARKS]
    ours, theirs = unit(served.vectors[shared]), unit(parent.vectors[parent_rows[shared]])
    left, _, right = np.linalg.svd(ours.T.astype(np.float64) @ theirs)
    rotation = (left @ right).astype(np.float32)
    for matrix in (weights.input, weights.output):
        for start in range(0, len(matrix), ROWS_AT_ONCE):
            matrix[start : start + ROWS_AT_ONCE] @= rotation


def steadied_frame(raw: Floats, anchor: Model, anchor_rows: Integers) -> Floats:
    """The frame that serves known words from `raw` as nearly as possible where `anchor` did.

    New text drags all its words the same way. That hardly shows between two words, but it adds
    up in a document's mean, and over many updates it blurs what the words mean.
    """
    shared = np.flatnonzero(anchor_rows >= 0)[:LANDMARKS]
    rows, dim = anchor_rows[shared], anchor.dim
    trust = np.sqrt(anchor.counts[rows], dtype=np.float32)
    trust /= trust.sum()
    origin, *whitening = np.atleast_2d(anchor.frame)
    turn = np.array(whitening) if whitening else np.eye(dim, dtype=np.float32)
    now, then = raw[shared], anchor.raw[rows]
    centre, drift = trust @ now, trust @ (now - then)
    spread = (now - centre) @ turn
    weighted = spread.T * trust
    covariance = (weighted @ spread).astype(np.float64)
    caution = np.trace(covariance) * LANDMARKS_A_DIMENSION / len(shared) + 1e-12
    errors = weighted @ (then - now + drift) @ turn
    correction = np.linalg.solve(covariance + caution * np.eye(dim), errors)
    steadied = turn + turn @ correction
    served_centre = (centre - drift - origin) @ turn
    return np.vstack(
        [centre - np.linalg.solve(steadied.T, served_centre), steadied], dtype=np.float32
    )
