"""What can be checked without running it: links, and the commands and settings that pages name."""

import configparser
import json
import re
import shlex
import tomllib
from typing import get_args
from urllib.parse import unquote, urlsplit

import pytest
import typer
import yaml
from manual import PAGES, ROOT, blocks, inline, tokens

from kotovec.cli.app import app
from kotovec.config.layers import parse_assignments, resolve
from kotovec.config.settings import Settings

pytestmark = pytest.mark.parametrize("page", PAGES)

COMMAND = typer.main.get_command(app)
EXTRAS = tomllib.loads((ROOT / "pyproject.toml").read_text())["project"]["optional-dependencies"]
# documents.csv is a file, and documents.text a column.
NOT_SETTINGS = ("csv", "json", "jsonl", "md", "parquet", "py", "txt", "text")


def anchors(page):
    """As GitHub names them."""
    found = tokens(page)
    headings = (found[n + 1].content for n, t in enumerate(found) if t.type == "heading_open")
    return {re.sub(r"[^\w -]", "", heading.lower()).replace(" ", "-") for heading in headings}


def test_links_resolve(page):
    for span in inline(page, "link_open", "image"):
        link = urlsplit(span.attrs.get("href") or span.attrs["src"])
        if not link.scheme:
            target = (ROOT / page).parent / unquote(link.path) if link.path else ROOT / page
            assert target.exists(), link.path
            assert not link.fragment or unquote(link.fragment) in anchors(target), link.geturl()


def test_blocks_parse(page):
    for block in blocks(page):
        match block.language:
            case "sh" | "console":
                for command in block.commands():
                    check_command(command.replace("\\\n", "").splitlines()[0])
            case "python":
                compile(block.text, block.place, "exec")
            case "yaml":
                resolve(yaml.safe_load(block.text))
            case "json":
                json.loads(block.text)
            case "ini":
                unit = configparser.ConfigParser(strict=False)
                unit.read_string(block.text)
                check_command(unit["Service"]["ExecStart"].rpartition("/bin/")[2])
            case other:
                assert other in ("sql", "text", "mermaid"), f"{block.place}: name its language"


def test_commands_and_settings_in_the_text_exist(page):
    for span in inline(page, "code_inline"):
        check_command(span.content)
        if key := re.fullmatch(r"(\w+)\.([a-z_]+)([:=].*)?", span.content):
            check_setting(key[1], key[2])


def check_setting(section, name):
    field = Settings.model_fields.get(section)
    if field and not get_args(field.annotation) and name not in NOT_SETTINGS:
        assert name in field.annotation.model_fields, f"{section}.{name}"


def check_command(line):
    for extras in re.findall(r"(?:kotovec|\.)\[([a-z,]+)\]|--extra (\w+)", line):
        assert set("".join(extras).split(",")) <= set(EXTRAS), line
    if found := re.search(r"(benchmarks/[a-z_]+\.py)(.*)", line):
        source = (ROOT / found[1]).read_text() + (ROOT / "benchmarks/measure.py").read_text()
        assert all(f'"{flag}"' in source for flag in re.findall(r"--[\w-]+", found[2])), line
    if found := re.match(r"(?:uv run |\w+=\S+ )*kotovec ([^|<>;&]+)", line):
        check_arguments(shlex.split(found[1], comments=True))


def check_arguments(words):
    command, words = COMMAND, (re.sub(r"^\[(--[\w-]+)\]?$", r"\1", word) for word in words)
    for word in words:
        options = {name: each for each in command.params for name in each.opts}
        name, equals, _ = word.partition("=")
        if name.startswith("--") and name != "--help":
            assert name in options, f"{command.name or 'kotovec'} has no {name}"
            value = "" if equals or options[name].is_flag else next(words, "")
            if name == "--set" and not value.isupper():
                resolve(parse_assignments([value]))
        elif hasattr(command, "commands") and word.islower() and word != "--help":
            command = command.commands[word]
