import signal

import pytest
from labelled import SMALL, labelled
from toy_language import add, articles, learn, open_workspace

from kotovec.documents.doc2vec.engine import DocumentEngine
from kotovec.errors import KotovecError
from kotovec.storage.encoders import StoredEncoder
from kotovec.tasks.documents.encoding import Encoding
from kotovec.tasks.documents.queries import keywords, search
from kotovec.tasks.documents.shelf import open_shelf
from kotovec.tasks.documents.training import train_encoder
from kotovec.tasks.forget.forgetting import forget


@pytest.fixture
def stocked(trained):
    add(trained, labelled())
    return open_workspace(trained.root, documents=SMALL)


def train(workspace, name="dbow"):
    return train_encoder(workspace, name, "champion", "news")


def nearest(workspace, text, name="dbow", version="champion"):
    with open_shelf(workspace, version) as shelf:
        return search(Encoding.of(shelf, name), text, 1)[0]


def interrupt(workspace, monkeypatch):
    real = DocumentEngine.train

    def cancelled(engine, stint):
        signal.raise_signal(signal.SIGINT)
        return real(engine, stint)

    with monkeypatch.context() as patch, pytest.raises(KeyboardInterrupt):  # noqa: PT012
        patch.setattr(DocumentEngine, "train", cancelled)
        train(workspace)


@pytest.mark.parametrize("name", ["dbow", pytest.param("gru", marks=pytest.mark.slow)])
def test_a_stored_encoder_finds_documents_that_came_later(name, stocked):
    if name == "gru":
        pytest.importorskip("torch")
    assert "from 60 documents" in train(stocked, name)
    assert "up to date" in train(stocked, name)
    assert nearest(stocked, labelled()[7].text, name)["id"] == "news:7"
    later = labelled(5, "later")
    add(stocked, later, "later")
    found = nearest(stocked, later[3].text, name)
    assert (found["id"], found["score"]) == ("later:3", pytest.approx(1, abs=1e-5))


def test_a_cancelled_run_resumes_to_the_same_encoder(stocked, monkeypatch, caplog):
    caplog.set_level("INFO")
    stored = StoredEncoder(stocked.registry, "v0001", "dbow")
    interrupt(stocked, monkeypatch)
    assert not stored.path.exists()
    train(stocked)
    assert "Resuming from a checkpoint, 12% done" in caplog.text
    assert not list(stocked.checkpoints.iterdir())
    resumed = stored.load()[2]["output"]
    stored.path.unlink()
    train(stocked)
    assert (stored.load()[2]["output"] == resumed).all()


@pytest.mark.parametrize("change", ["damage", "text"])
def test_an_unfit_checkpoint_is_not_used(change, stocked, monkeypatch, caplog):
    caplog.set_level("INFO")
    interrupt(stocked, monkeypatch)
    if change == "damage":
        path = stocked.checkpoints / "dbow/000001/output.npy"
        path.write_bytes(path.read_bytes()[:999] + b"damage" + path.read_bytes()[1005:])
    else:
        add(stocked, articles("more", 3))
    assert "now has" in train(stocked)
    assert "so it is not used" in caplog.text


def test_a_damaged_encoder_is_reported_and_trained_again(stocked):
    train(stocked)
    StoredEncoder(stocked.registry, "v0001", "dbow").path.write_bytes(b"PK\x03\x04")
    with pytest.raises(KotovecError, match="cannot be read"):
        nearest(stocked, "fruita")
    assert "now has" in train(stocked)


def test_an_encoder_belongs_to_its_version_and_goes_with_it(stocked):
    learn(stocked, articles("second", 20))
    train(stocked)
    learn(stocked, articles("third", 20))
    with pytest.raises(KotovecError, match=r"v0003 has no dbow encoder.*--model v0002"):
        nearest(stocked, "fruita")
    assert nearest(stocked, labelled()[7].text, version="v0002")["id"] == "news:7"
    assert stocked.registry.prune(1) == ["v0002"]
    assert not StoredEncoder(stocked.registry, "v0002", "dbow").path.exists()


def test_forgetting_leaves_no_token_or_vector_of_a_document(stocked, monkeypatch):
    [secret] = articles("secret", 1, extra="hushhush", key="private")
    add(stocked, [secret], "diary")
    train(stocked)
    assert nearest(stocked, secret.text)["id"] == "diary:private"
    with open_shelf(stocked, "champion") as shelf:
        assert keywords(shelf, secret.text, 1)[0][0] == "hushhush"
    interrupt(open_workspace(stocked.root, documents={**SMALL, "seed": 2}), monkeypatch)
    forget(stocked, ["diary"])
    assert not [*stocked.root.glob("cache/documents-*"), *stocked.root.glob("checkpoints/*")]
    assert not any(b"hushhush" in path.read_bytes() for path in stocked.root.glob("cache/*"))
    assert nearest(stocked, secret.text)["id"] != "diary:private"


def test_cached_vectors_follow_revisions_and_versions(stocked):
    def score(text):
        return nearest(stocked, text, "sif")["score"]

    [revised] = articles("revised", 1, key="7")
    assert score(revised.text) < 0.9999
    add(stocked, [revised])
    assert score(revised.text) == pytest.approx(1, abs=1e-5)
    learn(stocked, articles("second", 20))
    assert score(revised.text) == pytest.approx(1, abs=1e-5)
