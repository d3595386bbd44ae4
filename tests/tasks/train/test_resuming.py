import logging
import shutil
import signal

import pytest
from toy_language import add, article, articles, open_workspace

from kotovec.storage.checkpoints import Checkpoints
from kotovec.storage.registry import Registry
from kotovec.tasks.train import fitting
from kotovec.tasks.train.training import train

EAGER = {"train": {"checkpoint_seconds": 0}}


def matrices(workspace):
    folder = workspace.registry.folder("champion")
    return [(folder / f"{name}.npy").read_bytes() for name in ("input", "output", "vectors")]


@pytest.fixture
def unbroken(trained, tmp_path, caplog):
    """What an update of `trained` gives when nothing goes wrong."""
    caplog.set_level(logging.INFO, "kotovec")
    add(trained, articles(1, 30, extra="novel"))
    twin = open_workspace(shutil.copytree(trained.root, tmp_path / "twin"))
    train(twin)
    return matrices(twin)


def interrupt(workspace, monkeypatch, steps, full=False):
    """Ctrl-C in the middle of a stint."""
    real = fitting.fit

    def interrupted(*args, **options):
        for step, position in enumerate(real(*args, **options), 1):
            if step == steps:
                signal.raise_signal(signal.SIGINT)
            yield position

    with monkeypatch.context() as patch, pytest.raises(KeyboardInterrupt):  # noqa: PT012
        patch.setattr(fitting, "fit", interrupted)
        train(workspace, full=full)


def test_a_cancelled_run_checkpoints_and_resumes_to_the_same_bytes(
    trained, unbroken, monkeypatch, caplog
):
    interrupt(trained, monkeypatch, 1)
    train(trained)
    assert "Resuming" in caplog.text
    assert matrices(trained) == unbroken
    assert not list(trained.checkpoints.iterdir())


@pytest.mark.parametrize("victim", ["padded_input.npy", "state.json"])
def test_a_damaged_checkpoint_falls_back_to_the_one_before(
    trained, unbroken, monkeypatch, caplog, victim
):
    interrupt(open_workspace(trained.root, **EAGER), monkeypatch, 2)
    path = trained.checkpoints / "000002" / victim
    path.write_bytes(path.read_bytes()[:-40] + bytes(range(40)))
    train(trained)
    assert "Resuming" in caplog.text
    assert matrices(trained) == unbroken


def test_a_checkpoint_of_other_settings_is_not_used(trained, unbroken, monkeypatch, caplog):
    interrupt(open_workspace(trained.root, train={"window": 2}), monkeypatch, 1)
    train(trained)
    assert "other settings" in caplog.text
    assert matrices(trained) == unbroken


@pytest.mark.parametrize(("step", "resumes"), [("ingest", False), ("clean", True)])
def test_only_crawled_text_waits_for_an_interrupted_run(
    trained, unbroken, monkeypatch, step, resumes
):
    interrupt(trained, monkeypatch, 1)
    later = add(trained, [article(2)], step=step)
    train(trained)
    assert (matrices(trained) == unbroken) == resumes
    assert (later in trained.registry.manifest("champion").batches) != resumes


def test_a_version_published_by_a_killed_run_is_promoted_not_repeated(
    trained, unbroken, monkeypatch
):
    def die_once_published(registry):
        if len(registry.versions()) > 1:
            raise KeyboardInterrupt

    with monkeypatch.context() as patch, pytest.raises(KeyboardInterrupt):  # noqa: PT012
        patch.setattr(Registry, "settle", die_once_published)
        train(trained)
    assert train(trained).version is None
    assert matrices(trained) == unbroken


def test_a_run_promotes_only_if_its_parent_is_still_champion(trained, unbroken, monkeypatch):
    train(trained)
    add(trained, [article(2)])
    monkeypatch.setattr(Checkpoints, "save", lambda *_, **__: trained.registry.promote("v0001"))
    outcome = train(open_workspace(trained.root, **EAGER))
    assert "not champion" in outcome.message
    assert trained.registry.champion() == "v0001"


def test_a_killed_rebuild_resumes_although_pages_were_crawled_since(trained, monkeypatch, caplog):
    caplog.set_level(logging.INFO, "kotovec")
    interrupt(trained, monkeypatch, 1, full=True)
    add(trained, [article(2)], step="clean")
    assert train(trained, full=True).version == "v0002"
    assert "Resuming" in caplog.text


def test_a_killed_rebuild_does_not_hold_updates_back(trained, monkeypatch):
    patient = open_workspace(trained.root, train={"min_new_tokens": 500})
    add(patient, [article(1)], step="clean")
    interrupt(patient, monkeypatch, 1, full=True)
    add(patient, articles(2, 10), step="clean")
    assert train(patient).version == "v0002"
