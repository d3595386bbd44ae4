"""Runs an engine over a corpus, under one learning-rate schedule."""

import math
from collections.abc import Iterator

from kotovec.config.train import TrainSettings
from kotovec.errors import KotovecError
from kotovec.model.arrays import Floats, Longs
from kotovec.word2vec.corpus import Corpus
from kotovec.word2vec.engines.cuda_check import check_engine
from kotovec.word2vec.engines.engine import Engine, Job, run_engine
from kotovec.word2vec.engines.native import NativeEngine
from kotovec.word2vec.position import Position
from kotovec.word2vec.weights import Weights

DIVERGED = 10
"""A loss this many times that of guessing means that the vectors are running away."""


def fit(
    weights: Weights,
    corpus: Corpus,
    counts: Longs,
    settings: TrainSettings,
    *,
    rates: Floats | None = None,
    resume: Position | None = None,
    engine: Engine | None = None,
) -> Iterator[Position]:
    """Train `weights` in place. They are whole and at rest at every yield.

    They may then be read, but not changed: a GPU trains its own copy.
    `rates` multiplies each word's learning rate: [words] for both matrices, or [2, words] for the
    input and the output. `engine` stands in for the one that the settings name.
    """
    job, at = Job(weights, corpus, counts, settings, rates), resume or Position()
    schedule = job.schedule
    for report in run_engine(engine or _engine(job), job, at.epoch, at.place):
        _check_loss(report.loss, report.pairs, settings)
        at = at.after(schedule, report.blocks, report.loss, report.pairs)
        if report.whole:
            yield at


def _engine(job: Job) -> Engine:
    if job.settings.engine == "gensim":
        from kotovec.word2vec.engines.reference import GensimEngine

        return GensimEngine(job)
    if job.settings.engine == "cuda":
        check_engine(job.settings)
        from kotovec.word2vec.engines.cuda import CudaEngine

        return CudaEngine(job)
    return NativeEngine(job)


def _check_loss(loss: float, pairs: float, settings: TrainSettings) -> None:
    guessing = (1 + settings.negatives) * math.log(2)
    if not loss <= DIVERGED * guessing * pairs:
        raise KotovecError(
            f"Training diverged: the loss is {loss / max(pairs, 1):.3g}, where guessing gives "
            f"{guessing:.3g}. Lower train.learning_rate, now {settings.learning_rate:g}."
        )
