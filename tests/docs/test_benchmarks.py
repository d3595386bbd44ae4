"""The benchmarks leave nothing out."""

import inspect
import re
import sys
from importlib import import_module

import pytest
import typer
from manual import ROOT

import kotovec
from kotovec.cli.app import app


@pytest.fixture(autouse=True)
def importable(monkeypatch):
    monkeypatch.syspath_prepend(ROOT / "benchmarks")


def command_names(group):
    for name, command in group.commands.items():
        inner = hasattr(command, "commands")
        yield from [f"{name} {each}" for each in command_names(command)] if inner else [name]


def test_every_command_is_timed():
    commands = import_module("commands")
    lines = [re.sub(r"^--workspace \S+ ", "", s) for s in commands.BUILDING + commands.QUERYING]
    names = command_names(typer.main.get_command(app))
    assert [n for n in names if not any(f"{line} ".startswith(f"{n} ") for line in lines)] == []


def test_every_public_function_is_timed():
    methods = {
        method.__name__ for _, method in inspect.getmembers(kotovec.Model, inspect.isfunction)
    }
    public = {name for name in {*kotovec.__all__, *methods} if not name.startswith("_")}
    called = re.findall(r"\.(\w+)\(", " ".join(import_module("commands").CALLS))
    assert public - set(called) == {"Model", "KotovecError"}


def test_one_command_runs_every_script_and_the_manual_lists_them():
    scripts = {p.stem for p in ROOT.glob("benchmarks/*.py") if '"__main__"' in p.read_text()}
    assert scripts - {"all"} == set(import_module("all").BENCHMARKS)
    page = (ROOT / "docs/benchmarks.md").read_text(encoding="utf-8")
    assert {name for name in scripts - {"all"} if f"`{name}`" not in page} == set()


def test_a_failure_does_not_stop_the_rest(tmp_path, monkeypatch, capsys):
    runner = import_module("all")
    (tmp_path / "ingest.py").write_text("raise SystemExit(1)")
    (tmp_path / "crawl.py").write_text(r"print('| Pages | s | Ratio |\n|-|-|-|\n| 10 | 3 | 2.5 |')")
    monkeypatch.setattr(runner, "HERE", tmp_path)
    monkeypatch.setattr(sys, "argv", ["all", "data", "ingest", "crawl", "--work", str(tmp_path)])
    with pytest.raises(SystemExit) as ending:
        runner.main()
    assert ending.value.code
    summary = capsys.readouterr().out.partition("## Summary")[2]
    assert "| crawl | Pages: 10 | 2.5 |" in summary
    assert re.search(r"ingest .* failed \|\n\| crawl .* done", summary)
