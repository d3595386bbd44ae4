"""Takes back the part of each word's move that its earlier uses would have held against.

Replay brings back few of a word's old uses, so the new ones drag it too far along the directions
in which contexts differ most. One rate cannot suit both those directions and the rest.
"""

import numpy as np

from kotovec.model.arrays import Floats
from kotovec.model.model import Model
from kotovec.word2vec.update.passage import Integers
from kotovec.word2vec.weights import ROWS_AT_ONCE

# A word with this many uses keeps half its move along a direction of average strength.
HALVING_USES = 350
CONTEXT_WORDS = 5000


def settle(input: Floats, rows: Integers, parent: Model, parent_rows: Integers) -> None:
    """Changes these `rows` of `input`, which were the `parent_rows` of `parent`."""
    contexts = parent.output[:CONTEXT_WORDS] - parent.output[:CONTEXT_WORDS].mean(axis=0)
    variances, axes = np.linalg.eigh(contexts.T @ contexts)
    strongest = slice(len(axes) * 3 // 4, None)
    strengths, axes = variances[strongest] / (variances.mean() or 1), axes[:, strongest]
    for start in range(0, len(rows), ROWS_AT_ONCE):
        now, then = rows[start : start + ROWS_AT_ONCE], parent_rows[start : start + ROWS_AT_ONCE]
        holds = np.outer(np.sqrt(parent.counts[then] / HALVING_USES, dtype=np.float32), strengths)
        moved = input[now]
        moved -= ((moved - parent.raw[then]) @ axes * holds / (1 + holds)) @ axes.T
        input[now] = moved
