"""The Numba kernels, on every core."""

from __future__ import annotations

from concurrent.futures import ThreadPoolExecutor
from typing import TYPE_CHECKING, Any

import numpy as np
from numpy.typing import NDArray

from kotovec.model.arrays import Floats, Longs
from kotovec.word2vec.engines.engine import Job, thread_count
from kotovec.word2vec.kernels.desk import Desk, Recipe
from kotovec.word2vec.kernels.draws import RANGE, alias_table
from kotovec.word2vec.kernels.passage import Text, new_passage
from kotovec.word2vec.kernels.rows import Rows, new_row_list
from kotovec.word2vec.kernels.tile import TILE, new_tile
from kotovec.word2vec.kernels.word2vec import train_blocks
from kotovec.word2vec.sampling import keep_chances
from kotovec.word2vec.schedule import Stint, block_size
from kotovec.word2vec.weights import aligned_rows

if TYPE_CHECKING:
    from kotovec.config.train import TrainSettings

MAX_TILE_LOSS = {"skipgram": 120.0, "cbow": 16.0}
"""About twice the usual loss of a tile at the classic settings."""
MAX_STINT_TOKENS = 1 << 22
MIN_THREAD_TOKENS = 20_000
"""With less text than this each, more threads only get in each other's way."""
MIN_THREAD_WORDS = 500
HOT_SHARE = 2e-4
"""A word above this share of the kept text is often in use by several threads at once."""
HOT_USES = 2000
"""Averaging slows a word's learning, so each thread alone must meet it this often."""


class NativeEngine:
    def __init__(self, job: Job) -> None:
        settings, corpus = job.settings, job.corpus
        busy = min(corpus.epoch_tokens // MIN_THREAD_TOKENS, len(job.counts) // MIN_THREAD_WORDS)
        threads = max(1, min(thread_count(settings), busy))
        chances = keep_chances(job.counts, settings.sample)
        self._text = Text(
            read_only(corpus.tokens),
            read_only(corpus.offsets),
            (chances * (RANGE - 1)).astype(np.int32),
            settings.window,
        )
        aliases, replay_aliases = map(alias_table, job.noise_odds())
        self._recipe = Recipe(
            cbow=settings.algorithm == "cbow",
            negatives=settings.negatives,
            draws=tile_draws(settings),
            max_loss=MAX_TILE_LOSS[settings.algorithm],
            aliases=aliases,
            replay_aliases=replay_aliases,
            replay_start=corpus.replay_start,
            block=block_size(len(corpus)),
            threads=threads,
        )
        hot_words = _hot_words(job, chances, threads)
        self._desks = new_desks(job, self._recipe, hot_words)
        work = job.weights.padded_input.shape[1] * (self._recipe.draws + settings.window + TILE)
        self.stint_tokens = threads * min(10**10 // work, MAX_STINT_TOKENS)

    def train(self, stint: Stint) -> tuple[float, float]:
        tickets = np.zeros(1, np.int64)

        def work(desk: Desk) -> tuple[float, float]:
            return train_blocks(
                self._text, self._recipe, desk, stint.blocks, stint.rates, stint.key, tickets
            )

        with ThreadPoolExecutor(len(self._desks)) as pool:
            losses, pairs = zip(*pool.map(work, self._desks), strict=True)
        return sum(losses), sum(pairs)


def tile_draws(settings: TrainSettings) -> int:
    if settings.algorithm == "cbow":
        return settings.draws or round(1.2 * settings.negatives)
    return settings.draws or round(2.4 * settings.negatives * max(1, settings.window / 7))


def _hot_words(job: Job, chances: NDArray[np.float64], threads: int) -> Longs:
    if threads == 1:
        return np.zeros(0, np.int64)
    kept = job.counts * chances
    tokens_each = job.corpus.epoch_tokens * job.schedule.epochs / threads
    uses_each = kept * (tokens_each / max(job.counts.sum(), 1))
    return np.flatnonzero((kept > HOT_SHARE * kept.sum()) & (uses_each > HOT_USES))


def new_desks(job: Job, recipe: Recipe, hot_words: Longs) -> list[Desk]:
    weights, window = job.weights, job.settings.window
    width = weights.padded_input.shape[1]
    slots = np.full(len(weights), -1, np.int16)
    slots[hot_words] = np.arange(len(hot_words))
    given = np.zeros(0) if job.rates is None else job.rates
    input_rates, output_rates = np.broadcast_to(given, (2, given.shape[-1])).astype(np.float32, "C")

    def rows(matrix: Floats, rates: Floats) -> Rows:
        private, borrowed = (aligned_rows(len(hot_words), width) for _ in range(2))
        return Rows(matrix, hot_words, slots, private, borrowed, rates)

    def desk() -> Desk:
        passage = new_passage(recipe.block, window)
        noise = (recipe.block // TILE + 2) * recipe.draws
        tile = new_tile(recipe.draws + 2 * window + TILE)
        return Desk(
            input=rows(weights.padded_input, input_rates),
            output=rows(weights.padded_output, output_rates),
            passage=passage,
            input_rows=new_row_list(len(passage.words)),
            output_rows=new_row_list(len(passage.words)),
            noise=np.zeros(noise, np.int32),
            noise_rows=new_row_list(noise),
            tile=tile,
            members=np.zeros_like(tile.weights),
            hidden=aligned_rows(2 * TILE, width),
        )

    return [desk() for _ in range(recipe.threads)]


def read_only(array: NDArray[Any]) -> NDArray[Any]:
    """Numba would compile again for each mix of writable and read-only arguments."""
    view = np.ascontiguousarray(array).view()
    view.flags.writeable = False
    return view
