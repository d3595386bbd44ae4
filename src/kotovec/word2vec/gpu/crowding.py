"""Keeps many programs at once from overshooting on the rows that they share.

Programs that read a row before any of them has changed it all make the same correction, and the
corrections add up. A row's load is the total weight of the pairs that are on it at one time. Its
learning rate starts at `BOUND / load` at most, which slows only words that have uses to spare.
"""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from kotovec.model.arrays import Floats
from kotovec.word2vec.engines.engine import Job
from kotovec.word2vec.gpu.shape import Shape
from kotovec.word2vec.sampling import keep_chances
from kotovec.word2vec.schedule import block_size

BOUND = 3.0
MIN_TURNS = 4000
"""Programs learn from each other only between tiles, so each needs this many in a run."""
MAX_USES_AT_ONCE = 256
"""Of the most frequent word. More would hold its rate too low to follow the others."""
SURVEYED_TOKENS = 1 << 16

Shares = NDArray[np.float64]


class Crowd(NamedTuple):
    programs: int
    loads: Floats
    """[2, words]: what the programs together are expected to put on each input and output row."""
    max_load: float
    """A row with more learns that much more slowly."""


def plan_crowd(job: Job, shape: Shape, odds: Sequence[Shares], max_programs: int) -> Crowd:
    """`odds` are the job's, for the noise."""
    corpus, schedule = job.corpus, job.schedule
    uses = _survey(job) * block_size(len(corpus))
    tiles = np.ceil(max(uses.sum(), 1) / shape.tile)
    uses /= tiles
    turns = schedule.epochs * schedule.blocks * tiles
    allowed = min(turns / MIN_TURNS, MAX_USES_AT_ONCE / max(uses.max(), 1e-9), max_programs)
    programs = max(int(allowed), 1)
    new = corpus.replay_start / max(corpus.epoch_tokens, 1)
    noise = odds[0] * (new / odds[0].sum()) + odds[1] * ((1 - new) / odds[1].sum())
    drawn = noise * (uses.sum() / shape.tile * shape.draws)
    loads = [uses * shape.input_load, uses * shape.true_load + drawn * shape.draw_load]
    max_load = BOUND / job.settings.learning_rate
    return Crowd(programs, programs * np.array(loads, np.float32), max_load)


def _survey(job: Job) -> Shares:
    """The share of an epoch's tokens that are kept uses of each word.

    The counts will not do: an update's text has favourites of its own.
    """
    corpus, words = job.corpus, len(job.counts)
    size = min(SURVEYED_TOKENS, 16 * len(corpus))
    places = np.random.default_rng(0).random(size) * corpus.epoch_tokens
    start = corpus.replay_start
    places = np.interp(places, [0, start, corpus.epoch_tokens], [0, start, len(corpus)])
    tokens = corpus.tokens.take(places.astype(np.int64), mode="clip")
    found = np.bincount(tokens[(tokens >= 0) & (tokens < words)], minlength=words)
    return found * keep_chances(job.counts, job.settings.sample) / max(size, 1)
