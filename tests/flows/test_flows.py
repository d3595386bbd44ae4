import json
import signal
import threading
import time
from http.server import BaseHTTPRequestHandler, HTTPServer

import pytest
from loopback import LoopbackSite, article_page, index_page
from operating import Api, configure, english, eventually, write_corpus

from kotovec.config.ingest import Corpus
from kotovec.errors import KotovecError
from kotovec.flows.failures import as_one_message
from kotovec.flows.launch import connected, trigger
from kotovec.flows.parameters import kotovec_flow
from kotovec.flows.pipeline import pipeline
from kotovec.storage.workspace import Workspace
from kotovec.tasks.journal import last_runs


@pytest.fixture
def api(prefect_server):
    return Api(prefect_server)


@pytest.fixture
def webhook():
    class Receiver(BaseHTTPRequestHandler):
        def do_POST(self):
            server.bodies.append(json.loads(self.rfile.read(int(self.headers["Content-Length"]))))
            self.send_response(204)
            self.end_headers()

    with HTTPServer(("127.0.0.1", 0), Receiver) as server:
        server.bodies, server.url = [], f"http://127.0.0.1:{server.server_port}/hook"
        threading.Thread(target=server.serve_forever, args=(0.01,)).start()
        yield server
        server.shutdown()


def test_ingest_reports_its_steps_counts_and_drops(api, workspace, tmp_path):
    workspace = configure(workspace.root)
    corpus = write_corpus(tmp_path / "notes.jsonl", range(3))
    with corpus.open("a") as file:
        file.write(json.dumps({"id": "copy", "text": english(0)}) + "\n")

    stages = trigger(workspace, "ingest", corpora=[Corpus(path=str(corpus))])

    assert stages[0].tally.counts["notes"]["new"] == 4
    [run] = last_runs(workspace)
    assert (run.flow, run.state, api.ending(run.id)) == ("ingest", "Completed", "Completed")
    artifacts = api.artifacts(run.id)
    assert artifacts["kotovec-ingest-progress"]["data"] == 100
    assert "| `notes` | 4 new |" in artifacts["kotovec-ingest"]["data"]
    assert "| duplicate | 1 |" in artifacts["kotovec-ingest"]["data"]
    assert " s): 4 new" in api.logs(run.id)
    names = {task["name"] for task in api.of_run("task_runs", run.id)}
    assert names == {"Ingest files", "Mark duplicates", "Build sentences", "Tidy the lake"}


def test_overrides_reach_the_steps(api, workspace, tmp_path):
    configure(workspace.root, corpora=[{"path": str(write_corpus(tmp_path / "notes.jsonl"))}])
    stages = trigger(Workspace.open(workspace.root, {"ingest": {"limit": 2}}), "ingest")
    assert stages[0].tally.counts["notes"]["new"] == 2


def test_a_failure_is_one_message_everywhere(api, workspace, webhook):
    workspace = configure(workspace.root, serve={"webhook": webhook.url})

    with pytest.raises(KotovecError, match="<missing>") as failure:
        trigger(workspace, "ingest", corpora=[Corpus(path="<missing>")])

    [run] = last_runs(workspace)
    assert (run.state, run.message) == ("Failed", str(failure.value))
    assert api.ending(run.id) == "Failed"
    assert "Traceback" not in api.logs(run.id)
    assert "## Failures" in api.artifacts(run.id)["kotovec-ingest"]["data"]
    tasks = {task["name"]: task["run_count"] for task in api.of_run("task_runs", run.id)}
    assert tasks == {"Ingest files": 1, "Tidy the lake": 1}
    [body] = webhook.bodies
    assert (body["id"], body["state"], body["message"]) == (run.id, "Failed", run.message)
    assert "&lt;missing&gt;" in body["text"]


def test_a_passing_fault_is_retried(api, workspace, tmp_path):
    workspace = configure(workspace.root)
    obstacle = workspace.root / "locks" / "ingest"
    obstacle.mkdir(parents=True)

    def attempts():
        runs = last_runs(workspace)
        return runs and [t for t in api.of_run("task_runs", runs[0].id) if t["run_count"]]

    def mend():
        eventually(lambda: any("Retry" in task["state_name"] for task in attempts()))
        obstacle.rmdir()

    threading.Thread(target=mend).start()
    trigger(workspace, "ingest", corpora=[Corpus(path=str(write_corpus(tmp_path / "a.jsonl")))])
    assert max(task["run_count"] for task in attempts()) > 1


@pytest.mark.slow
def test_run_learns_what_arrived_before_it_fails(api, workspace, tmp_path, webhook):
    pages = {"/": index_page("/a"), "/a": article_page("Of quokkas", english(1, word="quokka"))}
    with LoopbackSite(pages) as site:
        (tmp_path / "empty.jsonl").write_text("{}\n")
        corpora = [{"path": str(write_corpus(tmp_path / "notes.jsonl"))}]
        broken = [*corpora, {"path": str(tmp_path / "empty.jsonl")}]
        workspace = configure(
            workspace.root, corpora=broken, sites=[site.url], serve={"webhook": webhook.url}
        )
        with pytest.raises(KotovecError, match="empty"):
            trigger(workspace, "run")

        model = workspace.registry.load()
        assert "quokka" in model
        assert "# v0001" in api.artifacts(model.manifest.flow_run_id)["kotovec-model-card"]["data"]
        assert len(webhook.bodies) == 1

        stages = trigger(configure(workspace.root, corpora=corpora, sites=[site.url]), "run")
    assert "Nothing new" in stages[-1].message
    assert workspace.registry.versions() == ["v0001"]
    assert [run.state for run in last_runs(workspace)] == ["Completed", "Failed"]


@pytest.mark.slow
def test_a_rejected_version_fails_the_run_and_notifies(api, workspace, tmp_path, webhook):
    corpora = [{"path": str(tmp_path / "*.jsonl"), "source": "notes"}]
    unreachable = {"min_neighbours_kept": 1.5}
    workspace = configure(
        workspace.root, corpora=corpora, gate=unreachable, serve={"webhook": webhook.url}
    )
    write_corpus(tmp_path / "a.jsonl", range(200))
    trigger(workspace, "run")
    write_corpus(tmp_path / "b.jsonl", range(200, 220))

    with pytest.raises(KotovecError, match="v0002 was rejected"):
        trigger(workspace, "run")

    assert workspace.registry.champion() == "v0001"
    assert "v0002 was rejected" in webhook.bodies[0]["text"]
    card = api.artifacts(workspace.registry.manifest("v0002").flow_run_id)["kotovec-model-card"]
    assert card["data"] == (workspace.registry.folder("v0002") / "report.md").read_text()


def test_a_signal_that_lands_in_a_finaliser_still_cancels(api, workspace):
    class Unlucky:
        def __del__(self):
            signal.raise_signal(signal.SIGTERM)

    @kotovec_flow
    def unlucky(folder: str):
        with pipeline("unlucky", folder, ()):
            Unlucky()
            time.sleep(20)

    cancelled = pytest.raises(KotovecError, match="Cancelled")
    with cancelled, connected(workspace), as_one_message(workspace):
        unlucky(str(workspace.root))
    assert last_runs(workspace)[0].state == "Cancelled"
