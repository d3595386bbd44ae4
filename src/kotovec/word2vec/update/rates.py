"""How long an update trains, and how far it lets each word move.

A pace of 1 gives each use of a word as much learning as a full run would, whatever the number of
passes. The paces and exponents were fitted with benchmarks/updates.py.
"""

from typing import NamedTuple, Self

import numpy as np

from kotovec.config.train import TrainSettings
from kotovec.model.arrays import Floats, Longs
from kotovec.word2vec.schedule import epochs_for
from kotovec.word2vec.update.passage import Mask

# A new word's, and the most for any. Below 1, as a full run spends its first passes on contexts
# that have no meaning yet.
FULL_PACE = 0.5
# Of a word with 1,000 uses, all of them recent, after five passes or fewer.
NEWS_PACE = 0.27
# Of a word with 100 uses, likewise.
UNFINISHED_PACE = 0.25
# Output rows take up what is particular to the new text, and so spare the served vectors.
OUTPUT_LEAD = 1.5
SMALL_UPDATE_TOKENS = 120_000
MAX_BOOST = 5


class Passes(NamedTuple):
    full: int
    update: int
    """Fewer, as the known words teach the new ones from the first pass."""

    @classmethod
    def of(cls, counts: Longs, settings: TrainSettings) -> Self:
        full = epochs_for(int(counts.sum()), settings)
        return cls(full, max(min(full, 3), round(0.3 * full)))


def replay_boost(new_tokens: int) -> float:
    """A small update leans harder on its few topics, and more replay costs it little."""
    return min(max(SMALL_UPDATE_TOKENS / max(new_tokens, 1), 1), MAX_BOOST)


def word_rates(
    counts: Longs, recent_uses: Longs, is_new: Mask, passes: Passes, boost: float
) -> Floats:
    """[2, words]: multipliers of the learning rate, for the input and the output rows.

    The rarer a word is, and the more of its uses are recent, the further it may move. Neither
    depends on how the text is cut into updates, so many small ones learn as much as one large.
    """
    uses = np.maximum(counts, 1).astype(np.float32)
    rawness = 5 / max(passes.full, 5)
    recent_shares = (recent_uses / uses).clip(0, 1)
    news = NEWS_PACE * (1000 / uses) ** 0.25 * recent_shares**0.55 * rawness**0.25
    # A few passes leave rare words unfinished, and replay goes on teaching them.
    unfinished = UNFINISHED_PACE * (100 / uses) ** 0.6 * rawness**3
    known = np.maximum([news, OUTPUT_LEAD * news], unfinished / boost).clip(max=FULL_PACE)
    paces = np.where(is_new, FULL_PACE, known)
    return np.asarray(paces * passes.full / passes.update, np.float32)
