"""Trains an encoder on the lake's documents, from where an earlier try stopped."""

import zlib
from contextlib import closing, suppress

from kotovec.atomic import remove
from kotovec.config.documents import TrainedName
from kotovec.documents.encoders import check_available, new_trainer
from kotovec.documents.learning import Course, Trainer, prepare, with_progress
from kotovec.errors import KotovecError
from kotovec.storage.checkpoints import Checkpoints
from kotovec.storage.encoders import StoredEncoder
from kotovec.storage.manifest import digest
from kotovec.storage.workspace import Workspace
from kotovec.tasks.checkpointing import checkpointed
from kotovec.tasks.documents.shelf import open_shelf
from kotovec.word2vec.corpus import Corpus
from kotovec.word2vec.position import Position


def train_encoder(workspace: Workspace, name: TrainedName, version: str, source: str | None) -> str:
    """Returns a sentence on what happened."""
    check_available(name)
    # The train lock keeps the version from being pruned, and `forget` from missing the checkpoint.
    with workspace.lock("train"):
        with open_shelf(workspace, version, source) as shelf:
            shelf.require_documents()
            settings = workspace.settings.documents
            course, corpus = prepare(name, settings, shelf, workspace.checkpoints)
        stored = StoredEncoder(workspace.registry, shelf.version, name)
        run = _identify_run(shelf.version, course, corpus)
        with suppress(KotovecError):
            if stored.load()[0] == run:
                return f"The {name} encoder of {shelf.version} is up to date."
        trainer = new_trainer(course, corpus, shelf.model)
        checkpoints = Checkpoints(workspace.checkpoints / name)
        _train(trainer, run, checkpoints, workspace.settings.train.checkpoint_seconds)
        stored.save(run, course, trainer.weights())
        remove(checkpoints.root)
    return (
        f"{shelf.version} now has a {name} encoder of {len(course.words):,} words, "
        f"from {len(shelf):,} documents."
    )


def _train(trainer: Trainer, run: str, checkpoints: Checkpoints, checkpoint_seconds: float) -> None:
    position = Position()
    if saved := checkpoints.restore_arrays(run):
        position, state = saved
        trainer.restore(state)

    def save(reached: Position) -> None:
        checkpoints.save_arrays(run, reached, trainer.state())

    with closing(with_progress(trainer.steps(position), position.fraction)) as steps:
        for _ in checkpointed(steps, save, checkpoint_seconds):
            pass


def _identify_run(version: str, course: Course, corpus: Corpus) -> str:
    return digest(
        version,
        course.name,
        course.settings.model_dump_json(exclude={"threads", "keywords"}),
        course.words.to_pylist(),
        *(zlib.crc32(array.data) for array in (corpus.tokens, corpus.offsets)),
    )
