import json

import pytest
import yaml
from models import vector_file
from toy_language import SETTINGS, add, article
from typer.testing import CliRunner

from kotovec.cli.app import app
from kotovec.errors import KotovecError


@pytest.fixture
def ask(trained):
    (trained.root / "kotovec.yaml").write_text(yaml.safe_dump(SETTINGS))

    def run(*words, lines=None):
        arguments = ["--workspace", str(trained.root), *map(str, words), "--json"]
        return json.loads(CliRunner().invoke(app, arguments, lines, catch_exceptions=False).stdout)

    return run


def test_commands_answer_as_the_library_does(trained, ask):
    model = trained.registry.load()

    def ranking(*words):
        return [(row["word"], row["score"]) for row in ask(*words)]

    expected = model.analogy("fruita", "rivera", "fruitb")
    assert dict(ranking("analogy", "fruita", "rivera", "fruitb")) == pytest.approx(dict(expected))
    assert ranking("similar", "rivera", "fruitb", "--negative", "fruita") == expected
    assert ranking("predict", "fruita and fruitb") == model.predict(["fruita", "fruitb"])
    assert ask("odd-one", "fruita", "Metalb", "fruitc") == {"word": "Metalb"}
    [row] = ask("vector", "Fruita")
    assert ranking("similar", "--vector", row["vector"])[0][0] == "fruita"


def test_a_batch_goes_on_past_unknown_words(ask):
    rows = ask("similarity", "--batch", "-", lines="fruita\tfruita\n\nzzzz,fruita\r\n")
    assert [row["score"] for row in rows] == [pytest.approx(1), None]
    rows = ask("similar", "--batch", "-", "-n", 1, lines="fruita\nzzzz\nmetala\n")
    assert [(row["query"], row["word"][:5]) for row in rows] == [
        (["fruita"], "fruit"),
        (["metala"], "metal"),
    ]


def test_a_vector_is_marked_by_where_it_came_from(ask):
    assert [row["status"] for row in ask("vector", "fruita", "fruitas", "zzzz")] == [
        "known",
        "estimated",
        "missing",
    ]
    assert ask("vector", "--tokens", "fruita zzzz")[1]["status"] == "estimated"
    with pytest.raises(KotovecError, match="Did you mean"):
        ask("vector", "frita")


def test_an_export_can_be_imported(trained, ask, tmp_path):
    assert ask("export", tmp_path / "v.gz", "--format", "word2vec-text")["words"] == 156
    imported = ask("import", tmp_path / "v.gz")
    assert (imported["version"], imported["coverage"]) == ("v0002", 1)
    assert ask("similar", "fruita") == ask("similar", "fruita", "--model", "v0001")


def test_synonyms_keep_to_the_words_of_a_source(trained, ask, tmp_path):
    add(trained, [article("own", "river", sentences=20)], "manuals")
    path = tmp_path / "synonyms.txt"
    of_all = ask("export", path, "--format", "synonyms")["rules"]
    assert 0 < ask("export", path, "--format", "synonyms", "--source", "manuals")["rules"] < of_all
    assert "river" in path.read_text()
    assert "metal" not in path.read_text()
    with pytest.raises(KotovecError, match="no source 'typo'"):
        ask("export", path, "--format", "synonyms", "--source", "typo")


def test_a_folder_of_evaluation_sets_is_scored_file_by_file(ask, tmp_path):
    (folder := tmp_path / "sets").mkdir()
    for name in ("b.csv", "a.csv"):
        (folder / name).write_text("fruita,fruitb,9\nfruita,metala,1\n")
    rows = ask("evaluate", folder)
    assert [(row["file"], row["score"]) for row in rows] == [("a.csv", 1), ("b.csv", 1)]


def test_over_an_import_the_stored_words_get_synonyms_first(ask, tmp_path):
    words = [f"foreign{letter}" for letter in "abcdef"] + ["fruita", "fruitb"]
    ask("import", vector_file(tmp_path / "vectors.txt", words))
    path = tmp_path / "synonyms.txt"
    ask("export", path, "--format", "synonyms", "--limit", 2, "--threshold", -1)
    assert "fruita => fruita, " in path.read_text()


def test_synonyms_of_a_source_that_is_not_learned_yet_get_a_warning(trained, ask, tmp_path, caplog):
    add(trained, [article("own", "river", sentences=20)], "manuals")
    command = "export", tmp_path / "synonyms.txt", "--format", "synonyms", "--source"
    ask(*command, "wiki")
    assert "has not learned" not in caplog.text
    ask(*command, "manuals")
    assert "v0001 has not learned all of 'manuals'" in caplog.text
