import pyarrow.parquet as pq
import pytest
from toy_language import add, article, count, learn

from kotovec.errors import KotovecError
from kotovec.storage.views import run_query
from kotovec.tasks.duplicates.mark import mark_duplicates
from kotovec.tasks.forget.forgetting import allow, forget
from kotovec.tasks.sentences.build import build_sentences
from kotovec.tasks.train.training import train

URL = "http://127.0.0.1/private"


def secret(revision):
    return article(revision, extra="secret", key="memo", url=URL)


def on_disk(workspace, text):
    tables = (
        str(pq.ParquetFile(p).read().to_pylist()) for p in workspace.lake.root.rglob("*.parquet")
    )
    caches = (str(path.read_bytes()) for path in workspace.root.glob("cache/*"))
    return any(text in stored for stored in (*tables, *caches))


@pytest.mark.parametrize("name", ["office", "office:memo", URL + "?utm_source=x#top"])
def test_what_is_forgotten_leaves_the_disk_and_stays_out(trained, name):
    learn(trained, [secret(1)], "office")
    learn(trained, [secret(2)], "office")
    assert on_disk(trained, "secret")
    removal = forget(trained, [name])
    assert (removal.documents, removal.versions) == (1, ["v0002", "v0003"])
    assert not on_disk(trained, "secret")
    assert add(trained, [secret(3)], "office") is None
    assert len(run_query(trained, "from documents")) == 400

    assert not train(trained, full=True).rejected
    assert "secret" not in trained.registry.load()
    allow(trained, [name])
    assert add(trained, [secret(3)], "office")


def test_the_next_run_unlearns_it_so_that_its_return_counts_once(trained):
    uses = count(learn(trained, [secret(1)], "office"), "secret")
    forget(trained, ["office"])
    train(trained)
    assert "secret" not in trained.registry.load()
    assert train(trained).version is None

    trained.registry.rollback()
    allow(trained, ["office"])
    assert count(learn(trained, [secret(1)], "office"), "secret") == uses


def test_other_records_of_the_same_file_stay(trained):
    add(trained, [article(n, key=str(n), url="/data/a.csv") for n in range(2)], "file")
    forget(trained, ["file:0"])
    rows = run_query(
        trained, "select distinct document_id from sentences where document_id ^@ 'file'"
    )
    assert rows == [{"document_id": "file:1"}]


def test_a_copy_takes_the_place_of_its_forgotten_original(trained):
    add(trained, [article(1, key="a")], "first")
    add(trained, [article(1, key="a")], "second")
    forget(trained, ["first"])
    mark_duplicates(trained)
    build_sentences(trained)
    assert len(run_query(trained, "from sentences where document_id = 'second:a'")) == 10


def test_a_name_that_matches_nothing_is_refused(trained):
    with pytest.raises(KotovecError, match="wikki"):
        forget(trained, ["wiki", "wikki"])
    assert len(run_query(trained, "from documents")) == 400


def test_a_sites_address_is_not_mistaken_for_its_articles(trained):
    add(trained, [secret(1)], "office")
    with pytest.raises(KotovecError, match="kotovec forget office"):
        forget(trained, ["http://127.0.0.1"])


def test_a_full_retrain_keeps_no_compound_of_forgotten_text(trained):
    assert learn(trained, [article(1, extra="top secret")], "office").manifest.compounds
    forget(trained, ["office"])
    train(trained, full=True)
    assert trained.registry.manifest("champion").compounds == ()
