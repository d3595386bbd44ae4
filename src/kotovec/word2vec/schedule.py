"""The order of the work and its learning rates, which every engine shares."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import dataclass
from typing import TYPE_CHECKING

import numpy as np

from kotovec.model.arrays import Floats, Longs

if TYPE_CHECKING:
    from kotovec.config.train import TrainSettings
from kotovec.word2vec.corpus import Replay

FINAL_RATE = 0.004
"""The learning rate ends at this share of its start."""


def epochs_for(tokens: int, settings: TrainSettings) -> int:
    """`train.epochs`, or if that is empty, more passes the smaller the corpus is."""
    if settings.epochs is not None:
        return settings.epochs
    return int(np.clip(round(20 * (16e6 / max(tokens, 1)) ** 0.4), 3, 60))


def block_size(tokens: int) -> int:
    """Tokens that stay together in the shuffle. Windows reach across the edges of a block."""
    return int(np.clip(tokens // 1024, 32, 512))


@dataclass(frozen=True)
class Stint:
    """Blocks to train on between two chances to stop, all from one epoch."""

    blocks: Longs
    rates: Floats
    """The learning rate of each block."""
    key: int
    """Seeds the epoch's random choices."""


class Schedule:
    def __init__(self, tokens: int, settings: TrainSettings, replay: Replay | None = None) -> None:
        block, (start, replayed) = block_size(tokens), replay or (tokens, 0)
        self._settings, self._new_blocks = settings, -(-start // block)
        old_blocks = np.arange(self._new_blocks, -(-tokens // block))
        self._old_blocks = np.random.default_rng(settings.seed).permutation(old_blocks)
        self.epochs = epochs_for(tokens, settings)
        self.blocks = self._new_blocks + min(-(-replayed // block), len(old_blocks))
        """In an epoch."""

    def stints(self, epoch: int, place: int, size: int) -> Iterator[Stint]:
        """What is left of `epoch` after `place` blocks, `size` blocks at a time."""
        random = np.random.default_rng([self._settings.seed, epoch])
        key, order = int(random.integers(1 << 62)), random.permutation(self._blocks_of(epoch))
        for start in range(place, self.blocks, size):
            blocks = order[start : start + size]
            done = self.fraction(epoch, start) + np.arange(len(blocks)) * self.fraction(0, 1)
            rates = self._settings.learning_rate * (1 - (1 - FINAL_RATE) * done)
            yield Stint(blocks, rates.astype(np.float32), key)

    def fraction(self, epoch: int, place: int) -> float:
        return (epoch * self.blocks + place) / (self.epochs * self.blocks)

    def _blocks_of(self, epoch: int) -> Longs:
        """All the new text, and the old text that has waited longest."""
        share = self.blocks - self._new_blocks
        old = self._old_blocks.take(epoch * share + np.arange(share), mode="wrap")
        return np.concatenate([np.arange(self._new_blocks), old])
