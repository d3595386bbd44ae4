import os
import signal
import subprocess
import sys
import threading
from concurrent.futures import ThreadPoolExecutor

import httpx
import numpy as np
import pytest
import toy_language as toy
from operating import BIN, background, configure, eventually, served
from typer.testing import CliRunner

from kotovec.cli.app import app
from kotovec.documents.pooling import Sif
from kotovec.documents.tokens import documents_of
from kotovec.errors import KotovecError
from kotovec.explorer.app import exploring
from kotovec.web import peers
from kotovec.web.listening import listen

NOTHING = "!!!"


@pytest.fixture(scope="module")
def api(explorer):
    with httpx.Client(base_url=f"{explorer}/api", timeout=60) as client:
        yield client


@pytest.fixture(scope="module")
def model(two_versions):
    return two_versions.registry.load()


def test_neighbours_are_the_models_own(api, model):
    words = ["Fruita", NOTHING, "fruita riverb"]
    answer = api.post("/neighbours", json={"words": words, "topn": 3}).json()
    word, nothing, phrase = answer["neighbours"]
    assert [each["word"] for each in word] == [w for w, _ in model.most_similar("fruita", topn=3)]
    assert (nothing, len(phrase), answer["estimated"]) == (None, 3, [False, False, True])
    assert {"fruita", "riverb"}.isdisjoint(each["word"] for each in phrase)
    one = api.get("/neighbours", params={"word": "Fruita", "topn": 3}).json()["neighbours"]
    assert [each["word"] for each in one] == [each["word"] for each in word]
    unknown = api.get("/neighbours", params={"word": NOTHING})
    assert (unknown.status_code, unknown.json()["version"]) == (404, "v0002")


def test_vectors_similarity_and_embedding_are_the_models_own(api, model):
    vectors = api.post("/vectors", json={"words": ["fruita", NOTHING]}).json()["vectors"]
    assert vectors == [model.vector("fruita").tolist(), None]
    pairs = [["fruita", "fruitb"], ["fruita", NOTHING]]
    scores = api.post("/similarity", json={"pairs": pairs}).json()["scores"]
    assert scores == [pytest.approx(model.similarity("fruita", "fruitb")), None]
    texts = ["Fruita and riverb.", ""]
    embedded, blank = api.post("/embed", json={"texts": texts}).json()["vectors"]
    assert np.allclose(
        embedded, Sif(model).encode(documents_of(texts, model.manifest.tokenizer))[0]
    )
    assert blank is None


def test_every_answer_names_its_version(api, explorer):
    bodies = {"similarity": {"pairs": []}, "embed": {"texts": []}}
    paths = httpx.get(f"{explorer}/openapi.json").json()["paths"]
    assert {method for methods in paths.values() for method in methods} == {"get", "post"}
    for path, methods in paths.items():
        name = path.removeprefix("/api/")
        for method in methods if name != "versions" else ():
            body = bodies.get(name, {"words": []}) if method == "post" else None
            query = {"version": "v0001", "word": "fruita", "before": "v0002"}
            assert api.request(method, name, params=query, json=body).json()["version"] == "v0001"
    assert api.get("/versions").json()["version"] == "v0002"


def test_a_word_has_its_history_and_usage(api):
    now, then = api.get("/history", params={"word": "Gadget"}).json()["stages"]
    assert (now["uses"], then["uses"], now["similarity"]) == (40, 0, pytest.approx(1))
    usage = api.get("/usage", params={"word": "Gadget"}).json()
    assert (usage["documents"], usage["searched"], usage["sources"]) == (20, 600, {"news": 20})
    assert api.get("/usage", params={"word": "every story"}).json()["documents"] == 300
    assert api.get("/usage", params={"word": "hostile"}).json()["examples"][0]["url"] is None


@pytest.mark.parametrize(
    ("path", "options", "status", "message"),
    [
        ("/vectors", {"json": {"words": ["a"] * 1001}}, 422, "at most 1000"),
        ("/vectors", {"json": {"words": ["a" * 201]}}, 422, "at most 200"),
        ("/vectors", {"json": {"word": ["a"]}}, 422, "body.word"),
        ("/neighbours", {"json": {"words": ["a"], "topn": 101}}, 422, "topn"),
        ("/embed", {"json": {"texts": ["a"] * 257}}, 422, "at most 256"),
        ("/embed", {"json": {"texts": ["a" * 100_000] * 41}}, 413, "4,000,000 bytes"),
        ("/embed", {"content": [b"{", b"}"]}, 411, "Content-Length"),
        ("/vectors?version=../v0001", {"json": {"words": []}}, 400, "no version"),
    ],
)
def test_bad_and_outsize_requests_are_refused(api, path, options, status, message):
    response = api.post(path, **options)
    assert (response.status_code, message in response.json()["detail"]) == (status, True)


@pytest.mark.parametrize("headers", [{"Host": "other.example"}, {"Origin": "http://other.example"}])
def test_other_sites_are_refused(api, headers):
    assert api.get("/versions", headers=headers).status_code == 403


@pytest.mark.skipif(sys.platform != "linux", reason="Only Linux tells who connects.")
def test_another_user_of_the_machine_needs_a_password(two_versions, monkeypatch):
    monkeypatch.setattr(peers, "user_of", lambda *_: os.geteuid() + 1)
    for password, status in ((None, 403), ("sesame", 200)):
        with exploring(two_versions, listen("127.0.0.1", 0), password) as address:
            answer = httpx.get(f"{address}/api/versions", auth=("anyone", "sesame"))
            assert answer.status_code == status


def test_a_password_guards_the_page_and_the_api(two_versions):
    with exploring(two_versions, listen("127.0.0.1", 0), "合言葉:1") as address:
        for url in (address, f"{address}/api/versions"):
            assert httpx.get(url, auth=("anyone", "合言葉:1")).status_code == 200
            assert httpx.get(url, auth=("anyone", "合言葉")).status_code == 401
            assert httpx.get(url, headers={"Authorization": "Basic ="}).status_code == 401
            assert httpx.get(url).headers["www-authenticate"].startswith("Basic")


def test_any_address_but_loopback_needs_a_password(two_versions):
    command = ["--workspace", str(two_versions.root), "explore", "--host", "0.0.0.0"]
    with pytest.raises(KotovecError, match="KOTOVEC_PASSWORD"):
        CliRunner().invoke(app, command, env={"KOTOVEC_PASSWORD": ""}, catch_exceptions=False)


def test_new_champions_are_served_without_a_failed_request(own_two_versions):
    workspace = toy.open_workspace(own_two_versions.root, retention={"versions": 1})
    seen, done = set(), threading.Event()

    def ask():
        with httpx.Client(base_url=address) as client:
            while not done.is_set():
                seen.add(
                    client.get("/api/neighbours?word=fruita").raise_for_status().json()["version"]
                )

    with (
        exploring(workspace, listen("127.0.0.1", 0), None) as address,
        ThreadPoolExecutor() as pool,
    ):
        clients = [pool.submit(ask) for _ in range(2)]
        try:
            eventually(lambda: "v0002" in seen)
            workspace.registry.promote("v0001")
            eventually(lambda: "v0001" in seen)
            toy.learn(workspace, toy.articles("more", 20))  # This also prunes v0002.
            eventually(lambda: "v0003" in seen)
        finally:
            done.set()
        assert [client.exception() for client in clients] == [None, None]


def test_forgotten_text_is_no_longer_shown(own_two_versions):
    with exploring(own_two_versions, listen("127.0.0.1", 0), None) as address:
        url = httpx.get(f"{address}/api/trends").json()["rising"][0]["examples_after"][0]["url"]
        command = ["--workspace", str(own_two_versions.root), "forget", url]
        assert CliRunner().invoke(app, command, catch_exceptions=False).exit_code == 0
        assert f'"{url}"' not in httpx.get(f"{address}/api/trends").raise_for_status().text


@pytest.mark.slow
def test_the_command_serves_until_it_is_stopped(two_versions):
    command = BIN / "kotovec", "--workspace", two_versions.root, "explore", "--port", 0
    with background(*command, stdout=subprocess.PIPE) as process:
        address = process.stdout.readline().strip().removeprefix("Explorer: ")
        assert address.startswith("http://127.0.0.1:")
        assert "<title>kotovec" in httpx.get(address).text
        process.send_signal(signal.SIGTERM)
        assert process.wait(30) == 0


@pytest.mark.slow
def test_serve_starts_it_and_an_update_publishes_its_trends(own_two_versions):
    workspace = configure(
        own_two_versions.root, **toy.SETTINGS, serve={"crawl": None, "update": None}
    )
    toy.add(workspace, toy.articles("more", 30, extra="widget"))
    with served(workspace) as (process, prefect):
        address = process.stdout.readline().strip().removeprefix("Explorer: ")
        run = prefect.start("full-retrain")
        assert prefect.ending(run) == "Completed"
        assert "| `widget` |" in prefect.artifacts(run)["kotovec-trends"]["data"]
        assert httpx.get(f"{address}/api/neighbours?word=widget").json()["version"] == "v0003"
