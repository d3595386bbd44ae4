"""Trains on a lesson, with checkpoints, from where an earlier try stopped."""

import zlib
from functools import partial
from pathlib import Path

import psutil

from kotovec.config.train import TrainSettings
from kotovec.errors import KotovecError
from kotovec.progress import progress
from kotovec.storage.checkpoints import Checkpoints
from kotovec.storage.manifest import digest
from kotovec.tasks.checkpointing import checkpointed
from kotovec.tasks.train.approach import choose_approach
from kotovec.tasks.train.lesson import Lesson
from kotovec.tasks.train.plan import Plan
from kotovec.word2vec.fit import fit
from kotovec.word2vec.position import Position
from kotovec.word2vec.schedule import epochs_for
from kotovec.word2vec.weights import Weights

CONTAINER_LIMIT = Path("/sys/fs/cgroup/memory.max")


def learn(
    plan: Plan, lesson: Lesson, settings: TrainSettings, checkpoints: Checkpoints
) -> tuple[Weights, Position]:
    approach = choose_approach(plan, lesson, settings)
    recipe, rates = approach.recipe, approach.rates
    _check_memory(lesson.lexicon.size, recipe.dim)
    run, corpus = _identify_run(plan, lesson, recipe), lesson.corpus
    restored = checkpoints.restore(run, lesson.lexicon.size, recipe.dim)
    position, weights = restored or (Position(), approach.start())
    steps = fit(weights, corpus, lesson.lexicon.own_counts, recipe, rates=rates, resume=position)
    total = corpus.epoch_tokens * epochs_for(len(corpus), recipe)
    save = partial(checkpoints.save, run, plan.new.batches, weights=weights)
    with progress("Training", int(total * (1 - position.fraction)), "token") as advance:
        for reached in checkpointed(steps, save, recipe.checkpoint_seconds):
            advance(int(total * (reached.fraction - position.fraction)))
            position = reached
    approach.finish(weights)
    return weights, position


def _identify_run(plan: Plan, lesson: Lesson, recipe: TrainSettings) -> str:
    harmless = {"engine", "threads", "checkpoint_seconds", "min_new_tokens", "evaluation_files"}
    arrays = (lesson.corpus.tokens, lesson.corpus.offsets, lesson.counts)
    return digest(
        plan.kind,
        plan.parent and plan.parent.model.manifest.version,
        plan.spec.fingerprint,
        recipe.model_dump_json(exclude=harmless),
        lesson.corpus.epoch_tokens,
        *(zlib.crc32(array.data) for array in arrays),
    )


def _check_memory(words: int, dim: int) -> None:
    needed = 3 * words * dim * 4  # The input, output and served matrices.
    available = psutil.virtual_memory().available
    if CONTAINER_LIMIT.exists() and (limit := CONTAINER_LIMIT.read_text().strip()).isdigit():
        available = min(available, max(int(limit) - psutil.Process().memory_info().rss, 0))
    if needed > available:
        raise KotovecError(
            f"{words:,} words of {dim:,} dimensions need {needed / 1e9:.1f} GB of memory, and "
            f"{available / 1e9:.1f} GB are free. Lower train.dim or train.max_words."
        )
