import shutil
from concurrent.futures import ThreadPoolExecutor

import duckdb
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from kotovec.errors import KotovecError
from kotovec.storage.intake import add_documents
from kotovec.storage.records import Document, Drop, Paragraph, document_rows
from kotovec.storage.tables import DOCUMENTS
from kotovec.storage.views import run_query, write_catalog
from kotovec.storage.workspace import Workspace


def store(workspace, *documents, drops=()):
    with workspace.lake.transaction() as transaction:
        return add_documents(transaction, "s", "ingest", document_rows("s", documents), drops)


def texts(workspace):
    return {row["id"]: row["text"] for row in run_query(workspace, "from documents")}


@settings(max_examples=10)
@given(st.lists(st.lists(st.tuples(st.sampled_from("abc"), st.sampled_from("xyz"))), max_size=4))
def test_views_show_the_newest_revision_of_each_id(tmp_path_factory, batches):
    workspace = Workspace.open(tmp_path_factory.mktemp("lake"))
    for batch in batches:
        store(workspace, *(Document(text, key) for key, text in batch))
    rows = [(row["id"], row["text"]) for row in run_query(workspace, "from documents")]
    expected = {f"s:{key}": text for batch in batches for key, text in batch}
    assert sorted(rows) == sorted(expected.items())


def test_a_rerun_adds_nothing(workspace):
    batches = [store(workspace, Document("a"), drops=[Drop("u", "bad")]).batch for _ in range(2)]
    assert batches == [1, None]
    assert len(run_query(workspace, "from dropped")) == 1


def test_a_failed_transaction_leaves_the_old_state_and_its_files_are_swept(workspace):
    store(workspace, Document("kept", "a"))
    with pytest.raises(ZeroDivisionError), workspace.lake.transaction() as transaction:  # noqa: PT012
        add_documents(transaction, "s", "ingest", document_rows("s", [Document("lost", "a")]))
        raise ZeroDivisionError
    assert texts(workspace) == {"s:a": "kept"}
    workspace.lake.sweep()
    assert len(list(workspace.lake.root.rglob("*.parquet"))) == 1


def test_a_snapshot_keeps_its_files_until_it_closes(workspace):
    store(workspace, Document("a"))
    with workspace.lake.snapshot() as snapshot:
        [part] = snapshot.parts(DOCUMENTS)
        with workspace.lake.transaction() as transaction:
            transaction.discard([part])
        workspace.lake.sweep()
        assert len(workspace.lake.read(part)) == 1
    workspace.lake.sweep()
    assert not workspace.lake.path(part).exists()


def test_concurrent_writers_lose_nothing_and_duplicate_nothing(workspace):
    with ThreadPoolExecutor(4) as pool:
        list(pool.map(lambda n: store(workspace, Document(f"text {n % 6}")), range(12)))
    assert sorted(texts(workspace).values()) == [f"text {n}" for n in range(6)]


def test_paragraphs_keep_their_sections_and_line_breaks(workspace):
    paragraphs = [Paragraph(None, "序😀文"), Paragraph("歴史", "一行目\n二行目")]
    store(workspace, Document.from_paragraphs(paragraphs, key="a"), Document("甲\r\n\r\n乙", "b"))
    rows = run_query(
        workspace, "select position, section, text from paragraphs order by document_id, 1"
    )
    assert [tuple(row.values()) for row in rows] == [
        (0, None, "序😀文"),
        (1, "歴史", "一行目\n二行目"),
        (0, None, "甲"),
        (1, None, "乙"),
    ]


def test_an_open_catalog_blocks_nothing_and_follows_a_move(tmp_path):
    workspace = Workspace.open(tmp_path / "元 'a' [b]")
    store(workspace, Document("a"))
    write_catalog(workspace)
    with duckdb.connect(workspace.root / "catalog.duckdb"):
        store(workspace, Document("b"))
        write_catalog(workspace)
    moved = Workspace.open(shutil.move(workspace.root, tmp_path / "先"))
    assert len(texts(moved)) == 2
    with duckdb.connect(moved.root / "catalog.duckdb", read_only=True) as catalog:
        assert catalog.execute("select count(*) from documents").fetchone() == (2,)


def test_an_empty_workspace_has_empty_views_and_a_bad_query_a_clear_error(workspace):
    for view in ("pages", "documents", "paragraphs", "sentences", "dropped", "models"):
        assert run_query(workspace, f"from {view}") == []
    with pytest.raises(KotovecError, match="nowhere"):
        run_query(workspace, "from nowhere")


def test_a_sweep_leaves_other_peoples_files(trained):
    files = [trained.root / "cache" / "notes.txt", trained.lake.root / "export.parquet"]
    for file in files:
        file.write_text("mine")
    trained.lake.sweep()
    assert [file.read_text() for file in files] == ["mine", "mine"]
