"""How long an update trains, and how far it lets each word move.

A pace of 1 gives each use of a word as much learning as a full run would, whatever the number of
passes. The constants were chosen with benchmarks/updates.py.
"""

import numpy as np

from kotovec.model.arrays import Floats, Longs
from kotovec.word2vec.update.passage import Mask

# A new word's, and the most for any. Below 1, as a full run spends its first passes on contexts
# that have no meaning yet.
FULL_PACE = 0.5
# Output rows take up what is particular to the new text, and so spare the served vectors.
OUTPUT_LEAD = 1.5


def update_epochs(full_epochs: int) -> int:
    """Fewer than a full run's, as the known words teach the new ones from the first pass."""
    return max(min(full_epochs, 3), round(0.35 * full_epochs))


def word_rates(counts: Longs, recent_uses: Longs, is_new: Mask, full_epochs: int) -> Floats:
    """[2, words]: multipliers of the learning rate, for the input and the output rows.

    The rarer a word is, and the more of its uses are recent, the further it may move. Neither
    depends on how the text is cut into updates, so many small ones learn as much as one large.
    """
    counts = np.maximum(counts, 1).astype(np.float32)
    news = 0.25 * (1000 / counts) ** 0.25 * (recent_uses / counts).clip(0, 1) ** 0.55
    # A few passes leave rare words unfinished, and replay goes on teaching them.
    unfinished = 0.17 * (100 / counts) ** 0.7 * (5 / max(full_epochs, 5)) ** 2
    known = np.maximum([news, OUTPUT_LEAD * news], unfinished).clip(max=FULL_PACE)
    paces = np.where(is_new, FULL_PACE, known)
    return np.asarray(paces * full_epochs / update_epochs(full_epochs), np.float32)
