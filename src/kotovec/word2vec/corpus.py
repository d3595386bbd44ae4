from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from kotovec.model.arrays import Ints, Longs

TOKENS_AT_ONCE = 1 << 22


class Replay(NamedTuple):
    """Old text at the end of an update's corpus. Each epoch trains on another part of it."""

    start: int
    tokens: int
    """In an epoch."""


@dataclass(frozen=True)
class Corpus:
    """Sentences as word ids. Both arrays may be read-only memory maps."""

    tokens: Ints
    """Ids outside the vocabulary, such as -1, are skipped."""
    offsets: Longs
    """Where each sentence starts, and then where the last one ends."""
    replay: Replay | None = None

    def __post_init__(self) -> None:
        # The kernels check no bounds.
        if self.tokens.dtype != np.int32 or self.offsets.dtype != np.int64:
            raise TypeError("A corpus takes int32 tokens and int64 offsets.")
        if self.offsets[0] != 0 or self.offsets[-1] != len(self.tokens):
            raise ValueError("A corpus's offsets must run from 0 to its number of tokens.")
        if (self.offsets[1:] < self.offsets[:-1]).any():
            raise ValueError("A corpus's offsets must not fall.")

    def __len__(self) -> int:
        return len(self.tokens)

    @property
    def replay_start(self) -> int:
        return self.replay.start if self.replay else len(self)

    @property
    def epoch_tokens(self) -> int:
        return min(sum(self.replay), len(self)) if self.replay else len(self)

    def new_uses(self, words: int) -> Longs:
        """Each word's count in the text before the replay."""
        uses, new = np.zeros(words + 1, np.int64), self.tokens[: self.replay_start]
        for start in range(0, len(new), TOKENS_AT_ONCE):
            ids = np.minimum(new[start : start + TOKENS_AT_ONCE].view(np.uint32), words)
            uses += np.bincount(ids, minlength=words + 1)
        return uses[:words]
