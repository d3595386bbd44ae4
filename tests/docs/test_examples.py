"""Runs each page's examples in order, as a reader would. CONTRIBUTING.md gives the rules."""

import os
import re
import shlex
import shutil
import subprocess
from contextlib import ExitStack
from pathlib import Path
from urllib.parse import urlsplit

import pytest
import yaml
from example_files import labelled_texts
from loopback import LoopbackSite
from manual import PAGES, blocks
from operating import BIN, background

import kotovec
from kotovec.config.layers import merge, read_file

pytestmark = pytest.mark.slow

# Installs, these tests themselves, and benchmarks, which need their data. See test_pages.py.
NOT_RUN = re.compile(r"(git|uv|pip|pytest|ruff|\.ci/run|(python )?benchmarks/\S+)( |$)")
SERVER = re.compile(r"\bkotovec\b.* (serve|explore)\b")
EXAMPLE_HOST = re.compile(r"(https?://)?(?<![@\w.-])(?:[\w.]*example\.(?:com|org)|[\w.]+\.example)")
WIKIPEDIA = re.compile(r"hf://datasets/\S+[/.](ja|en)\b")
USUAL_ADDRESSES = {"Prefect UI": "127.0.0.1:4200", "Explorer": "127.0.0.1:4300"}


def commands_to_run(block):
    commands = (command.removeprefix("uv run ") for command in block.commands())
    return [command for command in commands if not NOT_RUN.match(command)]


def examples(page):
    for block in blocks(page):
        is_shell = block.language in ("sh", "console")
        runs = commands_to_run(block) if is_shell else block.language in ("python", "sql", "yaml")
        if runs and not block.notes:
            yield block


class Reader:
    def __init__(self, news, samples, servers):
        self._news, self._samples, self._servers = news, samples, servers
        self._addresses = {}
        self._preamble = [
            "set -eo pipefail",
            'kotovec() { command kotovec --set crawl.delay=0 "$@"; }',
        ]
        texts, labels = map(list, zip(*labelled_texts(9), strict=True))
        self._names = {"kotovec": kotovec, "texts": texts, "labels": labels, "text": texts[0]}

    def follow(self, block):
        print(f"\n{block.place}")
        match block.language:
            case "sh" | "console":
                for command in commands_to_run(block):
                    self._type(command)
            case "python":
                exec(compile(self._local(block.text), block.place, "exec"), self._names)
            case "sql":
                self._type(f"kotovec sql {shlex.quote(block.text)}")
            case "yaml":
                path = Path("workspace/kotovec.yaml")
                path.write_text(yaml.safe_dump(merge(read_file(path), yaml.safe_load(block.text))))
                self._type("kotovec run")

    def _type(self, command):
        print(f"$ {command}")
        command = self._local(command)
        if command.startswith("kotovec init") and not any("export" in c for c in self._preamble):
            shutil.rmtree("workspace")
        for path in Path().glob("*/kotovec.yaml"):
            path.write_text(self._local(yaml.safe_dump(dict(read_file(path)))))
        script = "\n".join([*self._preamble, command])
        if command.startswith(("export ", "cd ")):
            self._preamble.append(command)
        elif server := SERVER.search(command):
            self._start(script, server[1])
        else:
            subprocess.run(
                ["bash", "-c", script], check=True, timeout=180, stdin=subprocess.DEVNULL
            )

    def _start(self, script, kind):
        """On free loopback ports, in place of the last server, until the page ends."""
        self._servers.close()
        script = re.sub(r" +#.*$| --(host|port|explorer-port) \S+", "", script) + " --port 0"
        environment = {k: v for k, v in os.environ.items() if k != "PREFECT_API_URL"}
        server = background("bash", "-c", script, stdout=subprocess.PIPE, env=environment)
        output = self._servers.enter_context(server).stdout
        for _ in range(2 if kind == "serve" else 1):
            name, _, url = output.readline().strip().partition(": ")
            assert name in USUAL_ADDRESSES, f"`kotovec {kind}` did not start"
            self._addresses[USUAL_ADDRESSES[name]] = urlsplit(url).netloc

    def _local(self, text):
        """With every address turned into one of this test's own."""
        text = EXAMPLE_HOST.sub(lambda found: "http://" * bool(found[1]) + self._news.host, text)
        text = WIKIPEDIA.sub(lambda found: str(self._samples[found[1]].encyclopaedia), text)
        for usual, actual in self._addresses.items():
            text = text.replace(usual, actual)
        hosts = re.findall(r"(?:\w+://|(?=127\.0\.0\.1:|localhost:))([\w.:-]+)", text)
        assert set(hosts) <= {self._news.host, *self._addresses.values()}, "an outside address"
        return text


@pytest.fixture
def reader(folder, news, samples, monkeypatch):
    monkeypatch.setenv("PATH", str(BIN), prepend=os.pathsep)
    monkeypatch.setenv("HF_HUB_OFFLINE", "1")
    monkeypatch.setenv("no_proxy", "127.0.0.1")
    with LoopbackSite() as dead_end, ExitStack() as servers:
        for name in ("http_proxy", "https_proxy"):
            monkeypatch.setenv(name, dead_end.url)
        yield Reader(news, samples, servers)


# test_readmes.py holds README.ja.md to the examples of README.md.
@pytest.mark.parametrize("page", [p for p in PAGES if any(examples(p)) and p != "README.ja.md"])
def test_the_examples_run(page, reader):
    for block in blocks(page):
        if name := block.notes.get("file"):
            Path(name).parent.mkdir(parents=True, exist_ok=True)
            Path(name).write_text(block.text, encoding="utf-8")
    for block in examples(page):
        reader.follow(block)
