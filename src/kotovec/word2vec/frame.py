"""Centring and whitening: the coordinates that vectors are served in."""

from __future__ import annotations

from typing import TYPE_CHECKING

import numpy as np

from kotovec.model.arrays import Floats, Longs, lengths
from kotovec.model.weighting import reliability

if TYPE_CHECKING:
    from kotovec.config.train import TrainSettings

FRAME_WORDS = 100_000
"""The frame is fitted to this many of the most frequent words."""


def fit_frame(raw: Floats, counts: Longs, settings: TrainSettings) -> Floats:
    """The origin, then the rows of the whitening matrix, if there is one."""
    frequent = np.argsort(-counts, kind="stable")[:FRAME_WORDS]
    rows, trust = raw[frequent], reliability(counts[frequent])
    origin = trust @ rows / trust.sum() * settings.centre
    if not settings.whitening:
        return np.array([origin], np.float32)
    rows -= origin
    rows *= (np.sqrt(trust) / lengths(rows))[:, None]
    variances, axes = np.linalg.eigh(rows.T @ rows)
    # Weak directions are not raised: in a small corpus they hold only noise.
    excess = np.maximum(variances / (variances.mean() or 1), 1)
    return np.vstack(
        [origin, axes * excess ** (-settings.whitening / 2) @ axes.T], dtype=np.float32
    )


def in_frame(raw: Floats, frame: Floats) -> Floats:
    if len(frame) == 1:
        return raw - frame
    vectors = raw @ frame[1:]
    vectors -= frame[0] @ frame[1:]
    return vectors
