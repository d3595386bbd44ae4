"""Every release must open the workspaces of every earlier format. Mend the code, not these."""

import json
import re
import shutil
from pathlib import Path

import pyarrow.parquet as pq
import pytest
from example_files import labelled_texts
from typer.testing import CliRunner

from kotovec.cli.app import app
from kotovec.model import manifest as version_manifest
from kotovec.storage import manifest as lake_manifest

HERE = Path(__file__).parent


@pytest.fixture(params=sorted(path.parent.name for path in HERE.glob("*/answers.json")))
def stored(request):
    return HERE / request.param


@pytest.fixture
def ask(stored, workspace):
    shutil.copytree(stored / "workspace", workspace.root)

    def ask(*words, as_json=True):
        arguments = ["--workspace", str(workspace.root), *words, *["--json"] * as_json]
        result = CliRunner().invoke(app, arguments, catch_exceptions=False)
        assert result.exit_code == 0, result.output
        return json.loads(result.stdout) if as_json else None

    return ask


def holds(answer, recorded):
    """A later release may add fields, and another processor may round differently."""
    match recorded:
        case dict():
            return all(holds(answer.get(key), value) for key, value in recorded.items())
        case list():
            return len(answer) == len(recorded) and all(map(holds, answer, recorded))
        case float():
            return answer == pytest.approx(recorded, abs=1e-3)
    return answer == recorded


def test_todays_format_has_a_stored_workspace():
    newest = max(lake_manifest.FORMAT, version_manifest.FORMAT)
    assert (HERE / str(newest) / "answers.json").exists()


def test_it_gives_the_recorded_answers(stored, ask):
    for case in json.loads((stored / "answers.json").read_bytes()):
        answer = ask(*case["command"])
        assert holds(answer, case["answer"]), (case, answer)


def test_no_finished_work_is_taken_for_undone(ask):
    pending = ask("status")["pending"]
    assert pending.pop("batches_in_quarantine") == 1
    assert not any(pending.values())


def test_it_names_no_folder_of_the_machine_that_made_it(stored):
    for path in filter(Path.is_file, stored.rglob("*")):
        is_table = path.suffix == ".parquet"
        text = str(pq.read_table(path).to_pydict() if is_table else path.read_bytes())
        assert not re.search(r"/(tmp|home|root|var|Users|work)/", text), path


@pytest.mark.slow
@pytest.mark.usefixtures("prefect_server")
def test_it_can_be_taken_further(ask, workspace):
    def versions():
        return [(row["parent"], row["aliases"]) for row in ask("models")]

    # The corpus is known, its forgotten article stays out, and the news is in quarantine.
    documents = ask("sql", "select id from documents order by id")
    ask("run")
    assert ask("sql", "select id from documents order by id") == documents
    assert {"id": "encyclopaedia:ピアノ"} not in documents
    assert versions() == [(None, ["champion"]), ("v0001", ["candidate"])]

    ask("models", "release", as_json=False)
    ask("train")
    assert versions()[2:] == [("v0001", ["champion"])]
    assert ask("vector", "生成AI")[0]["status"] == "known"

    # An update of a stored update, with a word that only the new text has.
    ask("models", "promote", "candidate", as_json=False)
    (more := workspace.root / "more.txt").write_text(
        "\n".join(text for text, _ in labelled_texts(1, 30)), encoding="utf-8"
    )
    ask("ingest", str(more))
    ask("train")
    assert versions()[3:] == [("v0002", ["champion"])]
    assert ask("vector", "すだち")[0]["status"] == "known"

    ask("pages", "clean")
    ask("train", "--full")
    assert ask("models", "show")["kind"] == "full"
