"""The cuda engine under `fit` and under the train step."""

import logging
import shutil
import signal

import interpreter  # noqa: F401
import numpy as np
import pytest
import torch
from topics import corpus_of, topic_ids
from toy_language import add, article, open_workspace, topic_of

from kotovec.config.train import TrainSettings
from kotovec.errors import KotovecError
from kotovec.tasks.train import fitting
from kotovec.tasks.train.training import train
from kotovec.word2vec.engines import engine
from kotovec.word2vec.engines.cuda import CudaEngine
from kotovec.word2vec.fit import fit
from kotovec.word2vec.gpu.device import Device
from kotovec.word2vec.weights import Weights

CORPUS = corpus_of(topic_ids(3, 2, 5))
COUNTS = np.bincount(CORPUS.tokens)


def run(weights, resume=None, corpus=CORPUS, **changes):
    settings = TrainSettings(engine="cuda", dim=8, window=2, epochs=3, sample=0, **changes)
    return fit(weights, corpus, COUNTS, settings, resume=resume)


def fresh():
    return Weights.random(len(COUNTS), 8, seed=1)


def test_the_weights_are_fetched_for_each_yield_and_for_nothing_else(monkeypatch):
    weights = fresh()
    saved = [
        (position, Weights.of(weights.input, weights.output))
        for position in run(weights, checkpoint_seconds=0)
    ]
    assert len(saved) == 3

    fetches, fetch = [], CudaEngine.fetch_weights
    monkeypatch.setattr(CudaEngine, "fetch_weights", lambda self: fetches.append(fetch(self)))
    monkeypatch.setattr(engine.time, "monotonic", lambda: 0)
    position, copy = saved[0]
    assert list(run(copy, position)) == [saved[-1][0]]
    assert len(fetches) == 1
    assert np.array_equal([copy.input, copy.output], [weights.input, weights.output])


def test_an_empty_corpus_changes_nothing():
    assert list(run(fresh(), corpus=corpus_of([]))) == []


@pytest.mark.filterwarnings("ignore::RuntimeWarning")
def test_weights_that_overflow_are_an_error():
    weights = fresh()
    weights.input[:] = 1e6
    with pytest.raises(KotovecError, match="diverged"):
        list(run(weights))


def test_a_model_too_large_for_the_gpu_is_an_error_that_names_the_settings(monkeypatch):
    def refuse(*_):
        raise torch.OutOfMemoryError

    monkeypatch.setattr(Device, "empty", refuse)
    with pytest.raises(KotovecError, match=r"GPU's free memory.*train\.dim"):
        list(run(fresh()))


def interrupt(workspace, monkeypatch):
    def interrupted(*arguments, **options):
        for position in fit(*arguments, **options):
            signal.raise_signal(signal.SIGINT)
            yield position

    with monkeypatch.context() as patch, pytest.raises(KeyboardInterrupt):  # noqa: PT012
        patch.setattr(fitting, "fit", interrupted)
        train(workspace)


@pytest.mark.slow
@pytest.mark.parametrize("engines", [("native", "cuda"), ("cuda", "native")])
def test_an_update_begun_by_one_engine_is_finished_by_the_other(
    trained, engines, tmp_path, monkeypatch, caplog
):
    caplog.set_level(logging.INFO, "kotovec")
    add(trained, [article(1, "metal", extra="novel", sentences=12)])
    twin = open_workspace(shutil.copytree(trained.root, tmp_path / "twin"))
    train(twin)
    first, second = (
        open_workspace(trained.root, train={"engine": name, "checkpoint_seconds": 0})
        for name in engines
    )

    interrupt(first, monkeypatch)
    outcome = train(second)

    assert "Resuming" in caplog.text
    assert outcome.version == trained.registry.champion() == "v0002"
    model, unbroken = trained.registry.load(), twin.registry.load()
    assert topic_of(model, "novel") == "metal"
    assert model.manifest.losses == pytest.approx(unbroken.manifest.losses, rel=0.1)
