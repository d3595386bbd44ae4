"""One interface over every way of making a document's vector."""

import logging
from collections import deque
from collections.abc import Callable
from importlib.util import find_spec
from pathlib import Path
from tempfile import gettempdir
from typing import Protocol, TypeGuard, get_args

from kotovec.config.documents import DocumentSettings, EncoderName, TrainedName
from kotovec.documents import buckets, pooling
from kotovec.documents.frequencies import Frequencies
from kotovec.documents.learning import Course, Trainer, prepare, with_progress
from kotovec.errors import KotovecError
from kotovec.model.arrays import Arrays, Floats
from kotovec.model.model import Model
from kotovec.word2vec.corpus import Corpus
from kotovec.word2vec.update.passage import Passage

log = logging.getLogger(__name__)


class Encoder(Protocol):
    def encode(self, documents: Passage) -> Floats:
        """A row a document, whatever the others are. Zeros for one with no known word."""


def is_trained(name: str) -> TypeGuard[TrainedName]:
    return name in get_args(TrainedName)


def check_available(name: str) -> None:
    if name not in get_args(EncoderName):
        choices = ", ".join(get_args(EncoderName))
        raise KotovecError(f"There is no encoder {name!r}. Choose from {choices}.")
    if name == "gru" and not find_spec("torch"):
        raise KotovecError("The gru encoder needs PyTorch: pip install torch.")


def fit_encoder(name: str, model: Model, documents: Passage, settings: DocumentSettings) -> Encoder:
    """In memory, with no checkpoints."""
    check_available(name)
    if not is_trained(name):
        return pooled_encoder(name, model, lambda: Frequencies.of([documents]), settings)
    course, corpus = prepare(name, settings, [documents], Path(gettempdir()))
    trainer = new_trainer(course, corpus, model)
    deque(with_progress(trainer.steps(None)), maxlen=0)
    return trained_encoder(course, trainer.weights())


def pooled_encoder(
    name: str, model: Model, frequencies: Callable[[], Frequencies], settings: DocumentSettings
) -> Encoder:
    makers: dict[str, Callable[[], Encoder]] = {
        "mean": lambda: pooling.Mean(model),
        "sif": lambda: pooling.Sif(model),
        "tfidf": lambda: pooling.TfidfMean(model, frequencies()),
        "keywords": lambda: pooling.KeywordSum(model, frequencies(), settings.keywords),
        "buckets": lambda: buckets.Buckets(model, settings.dim or buckets.DIM),
    }
    return makers[name]()


def new_trainer(course: Course, corpus: Corpus, model: Model) -> Trainer:
    if course.name == "gru":
        from kotovec.documents.gru.training import GruTrainer

        return GruTrainer(course, corpus, model)
    from kotovec.documents.doc2vec.training import Doc2VecTrainer

    return Doc2VecTrainer(course, corpus)


def trained_encoder(course: Course, weights: Arrays) -> Encoder:
    if course.name == "gru":
        from kotovec.documents.gru.encoder import GruEncoder

        return GruEncoder(course, weights)
    from kotovec.documents.doc2vec.encoder import Doc2Vec

    return Doc2Vec(course, weights)


def count_blanks(vectors: Floats) -> int:
    return len(vectors) - int(vectors.any(axis=1).sum())


def warn_of_blanks(blanks: int, documents: int) -> None:
    if blanks:
        log.warning(f"{blanks:,} of {documents:,} documents have no known word, so they are zeros.")
