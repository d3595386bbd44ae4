import json
import os
import signal
import sqlite3
import subprocess
from contextlib import ExitStack, closing

import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st
from loopback import LoopbackSite, Reply
from operating import BIN, all_gone, background, configure, eventually, kotovec, write_corpus

from kotovec.config.layers import parse_assignments
from kotovec.flows.launch import overrides
from kotovec.flows.server.examples import forget_examples
from kotovec.storage.workspace import Workspace
from kotovec.tasks.journal import last_runs
from kotovec.web.listening import listen


def history(workspace, sql):
    with (
        closing(sqlite3.connect(workspace.root / "prefect" / "prefect.db")) as connection,
        connection,
    ):
        return [row[0] for row in connection.execute(sql)]


@settings(suppress_health_check=[HealthCheck.function_scoped_fixture], max_examples=25)
@given(
    st.sampled_from(["ja", "en", "ja-nouns-verbs"]),
    st.text(st.characters(codec="utf-8"), min_size=1, max_size=8),
    st.floats(0, 1e-3),
    st.none() | st.integers(1, 9),
)
def test_overrides_travel_unchanged(workspace, preset, name, sample, threads):
    configure(workspace.root, train={"threads": 3})
    layer = {
        "preset": preset,
        "corpora": [{"path": name}],
        "train": {"sample": sample, "threads": threads},
    }
    chosen = Workspace.open(workspace.root, layer)
    assert Workspace.open(workspace.root, parse_assignments(overrides(chosen))) == chosen


def test_settings_in_the_file_stay_out_of_the_parameters(workspace):
    assert overrides(configure(workspace.root, serve={"webhook": "http://127.0.0.1/secret"})) == []


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        (["train"], "no text"),
        (["crawl"], "no sites"),
        (["crawl", "ftp://127.0.0.1/"], "http or https"),
        (["--set", "corpora=[{path: absent.jsonl}]", "run"], "absent.jsonl"),
        (["--set", "serve.update=3:30", "serve"], "cron line"),
        (["--set", "serve.timezone=Tokyo", "serve"], "Asia/Tokyo"),
        (["serve", "--host", "0.0.0.0"], "KOTOVEC_PASSWORD"),
    ],
)
def test_mistakes_are_refused_before_a_server_starts(workspace, arguments, cause):
    result = kotovec(workspace, *arguments)
    assert (result.returncode, len(result.stderr.splitlines())) == (1, 1)
    assert cause in result.stderr
    assert not (workspace.root / "prefect").exists()


def test_a_dry_run_lists_what_is_due_and_does_none_of_it(workspace, tmp_path):
    with LoopbackSite() as site:
        corpora = [{"path": str(write_corpus(tmp_path / "notes.jsonl"))}]
        workspace = configure(workspace.root, corpora=corpora, sites=[site.url])
        rows = json.loads(kotovec(workspace, "run", "--dry-run", "--json").stdout)
    assert [(row["step"], row["source"]) for row in rows[:2]] == [
        ("ingest", "notes"),
        ("crawl", site.host),
    ]
    assert site.log == []
    assert not workspace.lake.manifest_path.exists()


@pytest.mark.slow
def test_commands_at_once_each_serve_themselves_and_share_a_history(workspace, tmp_path):
    workspace = configure(workspace.root / "? %41 $HOME")
    home = tmp_path / "home"
    home.mkdir()
    environment = {**os.environ, "HOME": str(home)}
    del environment["PREFECT_HOME"]
    with ExitStack() as stack:
        # Whatever would leave the machine goes to this proxy.
        proxy = stack.enter_context(LoopbackSite())
        proxy.verify_request = lambda _, client: proxy.log.append(client)
        environment |= {"http_proxy": proxy.url, "https_proxy": proxy.url, "no_proxy": ""}
        commands = [
            stack.enter_context(
                background(
                    *(BIN / "kotovec", "--workspace", workspace.root, "ingest", "--json"),
                    write_corpus(tmp_path / f"{n}.jsonl", [n, n]),
                    env=environment,
                    stdout=subprocess.PIPE,
                )
            )
            for n in range(3)
        ]
        outputs = [json.loads(command.communicate(timeout=120)[0]) for command in commands]
    assert [output[0]["counts"][str(n)]["new"] for n, output in enumerate(outputs)] == [2] * 3
    assert history(workspace, "select state_name from flow_run") == ["Completed"] * 3
    assert history(workspace, "select state_name from task_run") == ["Completed"] * 12
    assert not (home / ".prefect").exists()
    assert proxy.log == []

    database = workspace.root / "prefect" / "prefect.db"
    assert b"Left out" in database.read_bytes()
    forget_examples(workspace)
    assert b"Left out" not in database.read_bytes()
    assert history(workspace, "select json_valid(data) from artifact") == [1] * 6

    history(workspace, "update flow_run set end_time = '2020-01-01 00:00:00.000000'")
    moved = Workspace.open(workspace.root.rename(tmp_path / "moved"))
    assert kotovec(moved, "ingest", tmp_path / "0.jsonl").stderr.endswith("unchanged\n")
    assert history(moved, "select state_name from flow_run") == ["Completed"]
    assert len(history(moved, "select key from artifact")) == 2


@pytest.mark.slow
def test_ctrl_c_cancels_and_a_kill_is_found_by_the_next_command(workspace, tmp_path):
    workspace = configure(workspace.root)
    with LoopbackSite({"/": Reply(wait=25)}) as site:
        command = (BIN / "kotovec", "--workspace", workspace.root, "crawl", site.url)
        for number, state in [(signal.SIGINT, "Cancelled"), (signal.SIGKILL, "Crashed")]:
            site.log.clear()
            with background(*command, stderr=subprocess.PIPE, start_new_session=True) as process:
                eventually(lambda: "/" in site.paths())
                children = process.children(recursive=True)
                (os.killpg if number == signal.SIGINT else os.kill)(process.pid, number)
                said = process.communicate(timeout=60)[1]
                assert "Traceback" not in said
                assert ("Stopped. Run the same command again" in said) == (state == "Cancelled")
                assert process.returncode
                eventually(lambda: all_gone(children), 10)  # noqa: B023
            assert last_runs(workspace)[0].state == state
    assert kotovec(workspace, "ingest", write_corpus(tmp_path / "a.jsonl", [1])).returncode == 0
    states = history(workspace, "select state_name from flow_run order by created")
    assert states == ["Cancelled", "Crashed", "Completed"]
    assert "Running" not in history(workspace, "select state_name from task_run")


@pytest.mark.slow
def test_an_absent_server_is_named(workspace, tmp_path):
    with listen("127.0.0.1", 0) as closed:
        url = f"http://127.0.0.1:{closed.getsockname()[1]}/api"
    corpus = write_corpus(tmp_path / "a.jsonl", [1])
    result = kotovec(workspace, "ingest", corpus, env={**os.environ, "PREFECT_API_URL": url})
    assert (result.returncode, len(result.stderr.splitlines())) == (1, 1)
    assert url in result.stderr
