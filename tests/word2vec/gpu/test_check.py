import sys

import pytest
from toy_language import add, article, open_workspace

import kotovec
from kotovec.config.train import TrainSettings
from kotovec.errors import KotovecError
from kotovec.tasks.train import version
from kotovec.tasks.train.training import train
from kotovec.word2vec.engines.cuda_check import check_engine


@pytest.fixture
def no_extra(monkeypatch):
    monkeypatch.setitem(sys.modules, "triton", None)


def test_without_the_extra_no_sentence_is_read(no_extra):
    sentences = iter([["猫", "犬"]])
    with pytest.raises(KotovecError, match=r"pip install torch triton.*native"):
        kotovec.train(sentences, engine="cuda", min_count=1)
    assert list(sentences)


def test_without_the_extra_the_train_step_prepares_nothing(no_extra, tmp_path, monkeypatch):
    workspace = open_workspace(tmp_path, train={"engine": "cuda"})
    add(workspace, [article(1)])
    monkeypatch.setattr(version, "make_version", None)
    with pytest.raises(KotovecError, match=r"pip install torch triton"):
        train(workspace)


@pytest.mark.parametrize(
    ("build", "found", "message"),
    [
        (None, False, "has no CUDA"),
        ("13.0", False, "no NVIDIA GPU"),
        ("13.0", True, "T4 is too old"),
    ],
)
def test_each_obstacle_is_named(build, found, message, monkeypatch):
    torch, _ = pytest.importorskip("torch"), pytest.importorskip("interpreter")
    pytest.importorskip("triton")
    monkeypatch.delenv("TRITON_INTERPRET")
    monkeypatch.setattr(torch.version, "cuda", build)
    monkeypatch.setattr(torch.cuda, "is_available", lambda: found)
    monkeypatch.setattr(torch.cuda, "get_device_capability", lambda: (7, 5))
    monkeypatch.setattr(torch.cuda, "get_device_name", lambda: "Tesla T4")
    with pytest.raises(KotovecError, match=message):
        check_engine(TrainSettings(engine="cuda"))
