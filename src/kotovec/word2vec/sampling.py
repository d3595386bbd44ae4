"""How counts decide which words are thinned out and which are drawn as negatives."""

import numpy as np
from numpy.typing import NDArray

from kotovec.model.arrays import Longs

MIN_THINNED_USES = 50
"""In a small corpus every word has a large share, yet none has uses to spare."""
MAX_ADDED_NOISE = 0.03
"""One word drawn many times in a tile, as after a flood of it, would overshoot."""


def sample_share(counts: Longs, sample: float) -> float:
    return sample and max(sample, MIN_THINNED_USES / max(int(counts.sum()), 2 * MIN_THINNED_USES))


def keep_chances(counts: Longs, sample: float) -> NDArray[np.float64]:
    if not sample:
        return np.ones(len(counts))
    scarcity = sample_share(counts, sample) * max(counts.sum(), 1) / np.maximum(counts, 1)
    return np.asarray(np.minimum(np.sqrt(scarcity) + scarcity, 1))


def noise_odds(counts: Longs) -> NDArray[np.float64]:
    """A word that the text never uses, such as an imported one, is never drawn."""
    root = np.sqrt(counts if counts.any() else counts + 1)
    return np.asarray(root * np.sqrt(root))


def replay_odds(counts: Longs, new_uses: Longs, replayed_tokens: int) -> NDArray[np.float64]:
    """The noise for an update's replayed text, which makes up for how much of it is new.

    A word that is met in all its uses must also be drawn as often as a whole run would draw it,
    and one that is hardly met, hardly at all. Else new words end up near every other word.
    """
    odds, new_shares = noise_odds(counts), new_uses / np.maximum(counts, 1)
    excess = new_shares - odds @ new_shares / odds.sum()
    wanted = odds * np.maximum(excess + replayed_tokens / max(counts.sum(), 1), 1e-9)
    usual = odds / odds.sum()
    capped = np.minimum(wanted / wanted.sum(), usual + MAX_ADDED_NOISE)
    return np.asarray(capped + usual * max(1 - capped.sum(), 0))
