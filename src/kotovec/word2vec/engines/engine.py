"""What `fit` asks of an engine. The engines and all that they import need no pydantic."""

from __future__ import annotations

import time
from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from typing import TYPE_CHECKING, NamedTuple, Protocol, runtime_checkable

import numpy as np
from numpy.typing import NDArray

from kotovec.model.arrays import Floats, Longs
from kotovec.word2vec.corpus import Corpus
from kotovec.word2vec.sampling import noise_odds, replay_odds
from kotovec.word2vec.schedule import Schedule, Stint, block_size
from kotovec.word2vec.weights import Weights

if TYPE_CHECKING:
    from kotovec.config.train import TrainSettings

MAX_FETCH_SHARE = 0.05
"""Of a run's time, spent on fetching the weights from a remote engine."""


@dataclass(frozen=True)
class Job:
    weights: Weights
    corpus: Corpus
    counts: Longs
    settings: TrainSettings
    rates: Floats | None = None
    """Each word's multiplier of the learning rate: [words], or [2, words] for input and output."""

    def __post_init__(self) -> None:
        words = len(self.weights)
        if not words or len(self.counts) != words:
            raise ValueError(f"{len(self.counts)} counts do not fit {words} words.")
        if self.rates is not None and self.rates.shape not in ((words,), (2, words)):
            raise ValueError(f"Rates of shape {self.rates.shape} do not fit {words} words.")

    @property
    def schedule(self) -> Schedule:
        return Schedule(len(self.corpus), self.settings, self.corpus.replay)

    def noise_odds(self) -> tuple[NDArray[np.float64], NDArray[np.float64]]:
        """For the blocks that start before the corpus's replay, and for the others."""
        corpus, odds = self.corpus, noise_odds(self.counts)
        if not (replayed := corpus.epoch_tokens - corpus.replay_start):
            return odds, odds
        return odds, replay_odds(self.counts, corpus.new_uses(len(self.counts)), replayed)


def thread_count(settings: TrainSettings) -> int:
    """By default, the cores that the process's affinity and cgroup allow."""
    if settings.threads:
        return settings.threads
    import loky

    return int(loky.cpu_count())


class Engine(Protocol):
    stint_tokens: int
    """About as many tokens as it trains on in a second, or fewer."""

    def train(self, stint: Stint) -> tuple[float, float]:
        """Returns the summed loss and the number of true pairs."""


@runtime_checkable
class Remote(Protocol):
    """An engine that trains a copy of the weights."""

    def fetch_weights(self) -> None: ...


class Report(NamedTuple):
    blocks: int
    loss: float
    pairs: float
    whole: bool
    """Whether the job's weights hold all that has been learned. The last report's do."""


def run_engine(engine: Engine, job: Job, epoch: int = 0, place: int = 0) -> Iterator[Report]:
    """Train a stint at a time, from `place` in `epoch` to the end of the schedule."""
    schedule, size = job.schedule, max(1, engine.stint_tokens // block_size(len(job.corpus)))
    stints = (
        stint
        for later in range(epoch, schedule.epochs)
        for stint in schedule.stints(later, place if later == epoch else 0, size)
    )
    fetched_at, interval = time.monotonic(), 1.0
    # A GPU would stand idle while the next epoch is shuffled.
    with ThreadPoolExecutor(1) as planner:
        stint = next(stints, None)
        while stint is not None:
            upcoming = planner.submit(next, stints, None)
            blocks, (loss, pairs) = len(stint.blocks), engine.train(stint)
            stint, now, whole = upcoming.result(), time.monotonic(), True
            if isinstance(engine, Remote):
                due = now - fetched_at >= min(interval, job.settings.checkpoint_seconds)
                if whole := due or stint is None:
                    engine.fetch_weights()
                    fetched_at = time.monotonic()
                    interval = max(1, (fetched_at - now) / MAX_FETCH_SHARE)
            yield Report(blocks, loss, pairs, whole)
