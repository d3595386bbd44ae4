"""Keeps many programs at once from overshooting on the rows that they share.

Programs that read a row before any of them has changed it all make the same correction, and the
corrections add up. A row's load is the total weight of the pairs that are on it at one time. Its
learning rate starts at `BOUND / load` at most, which slows only words that have uses to spare.
"""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from kotovec.model.arrays import Floats
from kotovec.word2vec.engines.engine import Job
from kotovec.word2vec.gpu.shape import Shape
from kotovec.word2vec.sampling import keep_chances, noise_odds
from kotovec.word2vec.schedule import block_size, epochs_for

BOUND = 2.0
MIN_TURNS = 4000
"""Programs learn from each other only between tiles, so each needs this many in a run."""
MAX_USES_AT_ONCE = 256
"""Of the most frequent word. More would hold its rate too low to follow the others."""
SURVEYED_TOKENS = 1 << 16


class Crowd(NamedTuple):
    programs: int
    loads: Floats
    """[2, words]: what the programs together are expected to put on each input and output row."""
    max_load: float
    """A row with more learns that much more slowly."""


def plan_crowd(job: Job, shape: Shape, max_programs: int) -> Crowd:
    block = block_size(len(job.corpus))
    uses = _uses_in_a_block(job, block)
    kept = max(float(uses.sum()), 1)
    tiles = np.ceil(kept / shape.tile)
    uses /= tiles
    turns = len(job.corpus) / block * tiles * epochs_for(len(job.corpus), job.settings)
    allowed = min(turns / MIN_TURNS, MAX_USES_AT_ONCE / max(uses.max(), 1e-9), max_programs)
    programs = max(int(allowed), 1)
    odds = noise_odds(job.counts)
    drawn = odds * (uses.sum() / shape.tile * shape.draws / odds.sum())
    loads = [uses * shape.input_load, uses * shape.true_load + drawn * shape.draw_load]
    max_load = BOUND / job.settings.learning_rate
    return Crowd(programs, programs * np.array(loads, np.float32), max_load)


def _uses_in_a_block(job: Job, block: int) -> NDArray[np.float64]:
    """After subsampling. The counts will not do: an update's text has favourites of its own."""
    tokens, words = job.corpus.tokens, len(job.counts)
    if len(tokens) > SURVEYED_TOKENS:
        tokens = tokens[np.random.default_rng(0).integers(len(tokens), size=SURVEYED_TOKENS)]
    found = np.bincount(tokens[(tokens >= 0) & (tokens < words)], minlength=words)
    return found * keep_chances(job.counts, job.settings.sample) * (block / max(len(tokens), 1))
