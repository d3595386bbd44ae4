import os
import signal
import subprocess
from contextlib import ExitStack

import httpx
import pytest
from loopback import LoopbackSite, Reply, article_page, index_page
from operating import (
    BIN,
    all_gone,
    background,
    configure,
    english,
    eventually,
    kotovec,
    served,
    write_corpus,
)

from kotovec.storage.views import run_query
from kotovec.tasks.journal import last_runs

pytestmark = pytest.mark.slow

ON_DEMAND = {"crawl": None, "update": None}


def news(word, count=6):
    articles = {
        f"/{word}{n}": article_page(f"{word} {n}", english(f"{word}{n}", word=word))
        for n in range(count)
    }
    return {"/": index_page(*articles), **articles}


def with_base_model(root, tmp_path, **settings):
    workspace = configure(root, **settings)
    assert (
        kotovec(workspace, "ingest", write_corpus(tmp_path / "a.jsonl", range(200))).returncode == 0
    )
    assert kotovec(workspace, "train").returncode == 0
    return workspace


def test_a_scheduled_crawl_and_update_make_a_new_champion(workspace, tmp_path):
    with LoopbackSite(news("quokka")) as site:
        schedules = {"crawl": "10s", "update": "8s"}
        workspace = with_base_model(workspace.root, tmp_path, sites=[site.url], serve=schedules)
        with served(workspace, start_new_session=True, stderr=subprocess.PIPE) as (server, api):
            eventually(lambda: workspace.registry.champion() == "v0002")
            assert "quokka" in workspace.registry.load()
            assert api.ending(last_runs(workspace)[-1].id) == "Completed"
            assert "already served" in kotovec(workspace, "serve").stderr

            children = server.children(recursive=True)
            os.killpg(server.pid, signal.SIGINT)
            assert server.communicate(timeout=60)[1].endswith("Stopped.\n")
            assert server.returncode == 0
            eventually(lambda: all_gone(children), 10)
    assert not (workspace.root / "prefect" / "server.json").exists()
    assert {run.state for run in last_runs(workspace)} <= {"Completed", "Skipped", "Cancelled"}


def test_overlapping_runs_queue_or_skip(workspace, tmp_path):
    with LoopbackSite(news("quokka")) as site:
        workspace = configure(workspace.root, sites=[site.url], serve={**ON_DEMAND, "crawl": "6s"})
        with served(workspace) as (_, api):

            def states(flow):
                return [run.state for run in last_runs(workspace) if run.flow == flow]

            with workspace.lock("crawl"):
                eventually(lambda: "Skipped" in states("crawl"))
                assert states("crawl").count("Running") == 1
                api.post(f"/deployments/{api.deployments()['crawl']['id']}/pause_deployment")
                clicks = [api.start("crawl"), api.start("crawl")]
                eventually(lambda: set(clicks) <= {run.id for run in last_runs(workspace)})
            assert sorted(map(api.ending, clicks)) == ["Completed", "Skipped"]
        assert site.paths().count("/quokka0") == 1


def test_training_survives_a_cancel_a_kill_and_a_restart(workspace, tmp_path):
    def progress(run):
        artifact = api.artifacts(run).get("kotovec-run-progress", {})
        return "Training" in artifact.get("description", "") and artifact["data"] > 0

    def train():
        run = api.start("update")
        eventually(lambda: progress(run))
        return run, server.children(recursive=True)

    def checkpoints():
        return {path.name for path in workspace.checkpoints.glob("*")}

    def open_runs():
        still = {"state": {"type": {"any_": ["PENDING", "RUNNING", "CANCELLING"]}}}
        return api.post("/flow_runs/count", flow_runs=still) + api.post(
            "/task_runs/count", task_runs=still
        )

    corpora = [{"path": str(write_corpus(tmp_path / "a.jsonl", range(200)))}]
    slow = {"epochs": 1500, "sample": 0, "threads": 1}
    with LoopbackSite(news("quokka")) as site:
        settings = {"corpora": corpora, "sites": [site.url], "serve": ON_DEMAND, "train": slow}
        workspace = configure(workspace.root, **settings)
        with served(workspace) as (server, api):
            run, children = train()
            assert api.ending(api.start("crawl")) == "Completed"
            assert api.state(run)["type"] == "RUNNING"
            assert not checkpoints()
            api.cancel(run)
            assert api.ending(run) == "Cancelled"
            eventually(lambda: all_gone(children) and not open_runs(), 30)
            assert checkpoints()
            assert "Crash" not in api.logs(run)

            run, children = train()
            children[0].kill()
            assert api.ending(run) == "Crashed"
            eventually(lambda: not open_runs())

            run, children = train()
            server.kill()
            eventually(lambda: all_gone(children), 10)

    with served(workspace) as (server, api):
        assert api.state(run)["type"] == "CRASHED"
        assert not open_runs()
        run = api.start("update")
        assert api.ending(run) == "Completed"
        assert "Resuming" in api.logs(run)
    assert workspace.registry.versions() == [workspace.registry.champion()] == ["v0001"]
    states = [run.state for run in last_runs(workspace) if run.flow == "run"]
    assert states == ["Completed", "Crashed", "Crashed", "Cancelled"]


def test_a_command_uses_the_running_server_and_can_be_cancelled_there(workspace, tmp_path):
    workspace = with_base_model(workspace.root, tmp_path, serve=ON_DEMAND)
    with LoopbackSite({"/": Reply(wait=25)}) as site, served(workspace) as (_, api):
        command = (BIN / "kotovec", "--workspace", workspace.root, "crawl", site.url)
        with background(*command, stderr=subprocess.PIPE) as process:
            eventually(lambda: "/" in site.paths())
            api.cancel(run := last_runs(workspace)[0].id)
            assert "Error: Cancelled" in process.communicate(timeout=20)[1]
        assert api.ending(run) == "Cancelled"

        assert api.ending(api.start("full-retrain")) == "Completed"
        assert api.ending(api.start("promote", version="v0002", alias="live")) == "Completed"
        assert api.ending(api.start("rollback")) == "Completed"
        assert api.ending(api.start("ingest", workspace="relative")) == "Failed"
    assert workspace.registry.aliases() == {"champion": "v0001", "live": "v0002"}


def test_a_password_guards_the_api_and_commands_know_it(workspace, tmp_path):
    workspace = configure(workspace.root, serve={"timezone": "Asia/Tokyo"})
    with served(workspace, env={**os.environ, "KOTOVEC_PASSWORD": "sesame"}) as (server, api):
        assert httpx.post(f"{api.url}/deployments/filter").status_code == 401
        offered = httpx.post(f"{api.url}/deployments/filter", auth=("admin", "sesame")).json()
        zones = [each["schedule"]["timezone"] for d in offered for each in d["schedules"]]
        assert zones == ["Asia/Tokyo"] * 2
        assert kotovec(workspace, "ingest", write_corpus(tmp_path / "a.jsonl", [1])).returncode == 0
        assert (workspace.root / "prefect" / "server.json").stat().st_mode & 0o077 == 0
        server.terminate()
        assert server.wait(60) == 0


def test_a_command_whose_server_dies_stores_its_work_and_ends(workspace, tmp_path):
    workspace, corpus = configure(workspace.root), write_corpus(tmp_path / "a.jsonl", [1])
    command = (BIN / "kotovec", "--workspace", workspace.root, "ingest", corpus)
    with ExitStack() as stack:
        with workspace.lock("ingest"), served(workspace) as (_, api):
            assert f"served_at: {api.ui}" in kotovec(workspace, "status").stdout
            process = stack.enter_context(background(*command, stderr=subprocess.PIPE))
            [run] = eventually(lambda: last_runs(workspace))
            eventually(lambda: api.artifacts(run.id))
        errors = process.communicate(timeout=60)[1]
    assert errors.splitlines()[-1].startswith("Error: Prefect's server went away")
    assert "Traceback" not in errors
    assert len(run_query(workspace, "from sentences")) == 40


def test_a_command_sits_out_a_restart_which_brings_new_schedules(workspace, tmp_path):
    workspace, corpus = configure(workspace.root), write_corpus(tmp_path / "a.jsonl", [1])
    command = (BIN / "kotovec", "--workspace", workspace.root, "ingest", corpus)
    with ExitStack() as stack:
        with workspace.lock("ingest"):
            with served(workspace) as (_, api):
                process = stack.enter_context(background(*command))
                [run] = eventually(lambda: last_runs(workspace))
                eventually(lambda: api.artifacts(run.id))
            configure(workspace.root, serve={"crawl": None, "update": "5 4 * * *"})
            _, api = stack.enter_context(served(workspace, "--port", httpx.URL(api.url).port))
        assert (process.wait(60), api.ending(run.id)) == (0, "Completed")
        schedules = [each for d in api.deployments().values() for each in d["schedules"]]
        assert [each["schedule"]["cron"] for each in schedules] == ["5 4 * * *"]
