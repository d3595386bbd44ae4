import json
import re
import subprocess
import sys
from datetime import UTC, datetime, timedelta

import pytest
import yaml
from toy_language import SETTINGS, add, article, learn
from typer.testing import CliRunner

from kotovec.cli.app import app
from kotovec.storage.records import Document
from kotovec.tasks.journal import RunRecord, recording
from kotovec.tasks.train.training import train


@pytest.fixture
def kotovec(trained):
    (trained.root / "kotovec.yaml").write_text(yaml.safe_dump(SETTINGS))
    return lambda *words: CliRunner().invoke(app, ["--workspace", str(trained.root), *words])


def test_json_results_have_the_documented_shape(trained, kotovec):
    learn(trained, [article(1)])
    versions = json.loads(kotovec("models", "--json").stdout)
    assert [(v["version"], v["parent"], v["aliases"]) for v in versions] == [
        ("v0001", None, []),
        ("v0002", "v0001", ["champion"]),
    ]
    [nearest] = json.loads(kotovec("similar", "Fruita", "-n", "1", "--json").stdout)
    assert nearest["word"].startswith("fruit")
    assert 0 < nearest["score"] <= 1
    sql = (
        "select sum(1::bigint) as n, 'nan'::float as x, max(metrics.words::double) as w from models"
    )
    assert json.loads(kotovec("sql", sql, "--json").stdout) == [{"n": 2, "x": None, "w": 156}]


def test_a_long_result_is_whole_and_keeps_columns_of_one_name(kotovec):
    sql = "select range as n, -range as n from range(5000)"
    rows = json.loads(kotovec("sql", sql, "--json").stdout)
    assert [list(row.values()) for row in rows] == [[n, -n] for n in range(5000)]
    assert kotovec("sql", sql).stdout.splitlines()[-1].split() == ["4999", "-4999"]


def test_status_lists_the_quarantine_that_release_ends(trained, kotovec):
    learn(trained, [article(1)])
    assert kotovec("models", "rollback", "1").exit_code == 0
    [row] = json.loads(kotovec("status", "--json").stdout)["quarantine"]
    assert row == {"source": "news", "why": "v0002 was rolled back", "batches": [2]}
    assert "7 is not in quarantine" in str(kotovec("models", "release", "2", "7").exception)
    assert kotovec("models", "release", "2").exit_code == 0
    assert trained.registry.quarantined() == {}


def test_status_check_fails_from_a_failed_update_until_the_next_run(trained, kotovec):
    for number, (state, exit_code) in enumerate([("Failed", 1), ("Skipped", 1), ("Completed", 0)]):
        record = RunRecord(id=str(number), flow="run", name="", deployment="update")
        with recording(trained, record):
            record.state, record.message = state, "a.csv is missing."
        result = kotovec("status", "--check")
        assert (result.exit_code, "failed. a.csv" in result.stdout) == (exit_code, bool(exit_code))


@pytest.mark.parametrize("command", ["status", "sql from(dropped)", "forget a", "models prune"])
def test_a_mistyped_workspace_is_named_and_not_made(tmp_path, command):
    result = CliRunner().invoke(app, ["--workspace", str(tmp_path / "typo"), *command.split()])
    assert "no workspace" in str(result.exception)
    assert not list(tmp_path.iterdir())


@pytest.mark.parametrize("folder", ["cache", "checkpoints"])
def test_a_project_with_a_folder_that_would_be_emptied_is_no_workspace(tmp_path, folder):
    (tmp_path / folder).mkdir()
    (tmp_path / folder / "mine.arrow").touch()
    result = CliRunner().invoke(app, ["--workspace", str(tmp_path), "init"])
    assert "would delete" in str(result.exception)
    assert not (tmp_path / "kotovec.yaml").exists()


def test_forget_names_a_way_back_that_keeps_imported_vectors(trained, kotovec, tmp_path):
    vectors = str(tmp_path / "vectors.txt")
    assert kotovec("export", vectors, "--format", "word2vec-text").exit_code == 0
    assert kotovec("import", vectors).exit_code == 0
    assert "secret" in learn(trained, [article(1, extra="secret")], "office")

    advice = kotovec("forget", "office").stderr.splitlines()[-1]
    *commands, last = re.findall("`kotovec (.+?)`", advice)
    assert [kotovec(*command.split()).exit_code for command in commands] == [0, 0]
    assert last == "train"
    train(trained)
    model = trained.registry.load()
    assert (model.manifest.imported, "secret" in model) == (True, False)


def test_stored_text_cannot_command_the_terminal(trained, kotovec):
    add(trained, [Document("some \x1b[2J text here", "a")])
    output = kotovec("sql", "select text from documents where id = 'news:a'").stdout
    assert output.splitlines() == ["text", "some  [2J text here"]


def test_status_check_fails_once_text_has_waited_too_long(trained, kotovec):
    batch = add(trained, [article(1)])
    assert json.loads(kotovec("status", "--json").stdout)["pending"]["documents_to_learn"] == 1
    assert kotovec("status", "--check").exit_code == 0
    with trained.lake.transaction() as transaction:
        batches, then = transaction.manifest.batches, datetime.now(UTC) - timedelta(days=3)
        batches[batch] = batches[batch]._replace(committed_at=then)
    assert "stale" in str(kotovec("status", "--check").exception)


def test_init_never_overwrites_settings(kotovec):
    assert "exists already" in str(kotovec("init").exception)


def test_a_failure_is_one_line_and_a_non_zero_exit(tmp_path):
    command = [sys.executable, "-m", "kotovec", "similar", "猫"]
    result = subprocess.run(command, cwd=tmp_path, capture_output=True, text=True, check=False)
    assert (result.returncode, result.stdout) == (1, "")
    [line] = result.stderr.splitlines()
    assert "kotovec train" in line
    assert not list(tmp_path.iterdir())


def test_querying_a_model_imports_nothing_heavy(trained):
    script = """import sys, kotovec
kotovec.load(sys.argv[1]).most_similar("Fruita")
print(*{"prefect", "scrapy", "numba", "gensim", "sklearn"}.intersection(sys.modules))"""
    assert subprocess.check_output([sys.executable, "-c", script, trained.root]).strip() == b""


def test_an_unknown_word_gets_an_estimate_or_an_error_but_not_both(kotovec):
    assert kotovec("similar", "fruitas").stderr == "Not in the vocabulary, so estimated: fruitas.\n"
    result = kotovec("similar", "zzzz")
    assert (result.stderr, "knows neither" in str(result.exception)) == ("", True)


def test_shared_options_may_follow_the_command(tmp_path):
    words = ["--set", "train.dim=64", "init", "--set=train.window=7", "--workspace", str(tmp_path)]
    assert CliRunner().invoke(app, words).exit_code == 0
    settings = yaml.safe_load((tmp_path / "kotovec.yaml").read_text())["train"]
    assert (settings["dim"], settings["window"]) == (64, 7)


def test_a_shared_option_needs_its_value_and_is_text_after_two_dashes(kotovec):
    assert "requires an argument" in kotovec("status", "--set").stderr
    rows = json.loads(kotovec("vector", "--json", "--", "--set", "fruita").stdout)
    assert [row["word"] for row in rows] == ["--set", "fruita"]
