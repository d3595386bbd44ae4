import gzip
import json

import pytest
from loopback import LoopbackSite
from news_pages import FLASH, as_html, by_path, links, page, paragraphs, store_pages
from typer.testing import CliRunner

from kotovec.cli.app import app
from kotovec.errors import KotovecError
from kotovec.tasks.clean.cleaning import clean_pages

HTML = page(f"<div id='lead'>{as_html(FLASH)}</div>{as_html(paragraphs(1))}")


def pages(workspace, *arguments):
    command = ["--workspace", str(workspace.root), "--set", "crawl.delay=0", "pages"]
    return CliRunner().invoke(app, [*command, *map(str, arguments)], catch_exceptions=False).stdout


def test_preview_of_a_file_tries_selectors(workspace, tmp_path):
    saved = tmp_path / "記事.html"
    saved.write_bytes(HTML.replace("けが", "\x1bけが").encode("cp932"))
    assert "\n".join(FLASH + paragraphs(1)) in pages(workspace, "preview", saved)
    shown = json.loads(pages(workspace, "preview", saved, "--keep", "#lead", "--json"))
    assert (shown["text"], shown["dropped"]) == ("\n".join(FLASH), None)


def test_preview_of_an_address_stores_nothing(workspace):
    with LoopbackSite({"/": page(links(20))}) as site:
        assert (
            json.loads(pages(workspace, "preview", site.url, "--json"))["dropped"] == "index page"
        )
    assert not workspace.root.exists()


def test_export_writes_the_newest_articles_or_every_page(workspace, tmp_path):
    for html in (page(paragraphs(2)), HTML):
        store_pages(workspace, {"/1": html})
        clean_pages(workspace)
    pages(workspace, "export", tmp_path / "a.jsonl")
    assert json.loads((tmp_path / "a.jsonl").read_bytes())["text"] == "\n".join(
        FLASH + paragraphs(1)
    )
    pages(workspace, "export", tmp_path / "b.jsonl.gz", "--raw", "--source", "minato")
    with gzip.open(tmp_path / "b.jsonl.gz") as file:
        assert [json.loads(line)["html"] for line in file] == [page(paragraphs(2)), HTML]


@pytest.mark.slow
def test_clean_uses_the_stored_pages(workspace, prefect_server):
    store_pages(workspace, {"/1": HTML})
    clean_pages(workspace)
    (workspace.root / "kotovec.yaml").write_text("sites: [{url: minato.example, keep: '#lead'}]")
    pages(workspace, "clean")
    assert by_path(workspace, "documents", "text") == {"/1": "\n".join(FLASH)}


def test_mistakes_are_named(workspace, tmp_path):
    with pytest.raises(KotovecError, match="is no file"):
        pages(workspace, "preview", tmp_path / "missing.html")
    with pytest.raises(KotovecError, match="No pages are stored"):
        pages(workspace, "clean")
    store_pages(workspace, {"/1": HTML})
    with pytest.raises(KotovecError, match="Try minato"):
        pages(workspace, "export", tmp_path / "a.jsonl", "--source", "minto")


@pytest.mark.parametrize("name", ["a.jsonl", "a.jsonl.gz", "a.jsonl.zst"])
def test_export_replaces_only_an_earlier_export(workspace, tmp_path, name):
    store_pages(workspace, {"/1": HTML})
    pages(workspace, "export", path := tmp_path / name)  # It has no articles yet.
    clean_pages(workspace)
    for flags in ([], ["--raw"], []):
        pages(workspace, "export", path, *flags)
    path.write_text(mine := '{"text": "mine"}\n')
    with pytest.raises(KotovecError, match="not an export"):
        pages(workspace, "export", path)
    assert path.read_text() == mine
