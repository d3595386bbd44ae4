"""Markdown: its prose by section, without code, images or front matter."""

import html
import re
from collections.abc import Iterator
from functools import partial
from typing import TYPE_CHECKING

import yaml

from kotovec.storage.records import Document, Paragraph
from kotovec.tasks.ingest.dates import parse_date
from kotovec.tasks.ingest.entry import Entry, Origin
from kotovec.tasks.ingest.pieces import Piece, Record

if TYPE_CHECKING:
    from markdown_it.token import Token

FRONT_MATTER = re.compile(r"---[ \t]*\n(\w[\w-]*:.{0,20000}?)\n---[ \t]*\n", re.DOTALL)
TAG = re.compile(r"<[^<>]*>")
NO_PROSE = ("<!--", "<script", "<style", "<pre")


def recognises(entry: Entry) -> bool:
    return entry.suffix in (".md", ".markdown", ".mdx")


def split(entry: Entry) -> Iterator[Piece]:
    text = entry.whole_text()
    yield Piece(partial(_parse, entry.origin, text), 10 * len(text))


def _parse(origin: Origin, text: str) -> Iterator[Record]:
    from markdown_it import MarkdownIt

    facts, text = _front_matter(text)
    tokens = MarkdownIt("commonmark").enable(["table", "strikethrough"]).parse(text)
    title, section, paragraphs = facts.get("title"), None, []
    for before, token in zip([None, *tokens], tokens, strict=False):
        if not (words := _words(token, " " if origin.language == "en" else "")):
            continue
        if not before or before.type != "heading_open":
            paragraphs.append(Paragraph(section, words))
        elif before.tag == "h1" and not (title or paragraphs):
            title = words
        else:
            section = words
    yield Document.from_paragraphs(
        paragraphs,
        key=origin.name,
        url=facts.get("url"),
        title=title,
        published_at=parse_date(facts.get("date", ""), origin.language),
        label=facts.get("label") or origin.folder or facts.get("category"),
    )


def _front_matter(text: str) -> tuple[dict[str, str], str]:
    if not (found := FRONT_MATTER.match(text)):
        return {}, text
    try:
        facts = yaml.load(found[1], yaml.BaseLoader).items()
    except (yaml.YAMLError, RecursionError, AttributeError):
        return {}, text
    return {k.lower(): value for k, value in facts if isinstance(value, str)}, text[found.end() :]


def _words(token: "Token", wrap: str) -> str:
    """`wrap` is what a line break inside a paragraph stands for."""
    if token.type == "html_block" and not token.content.lstrip().startswith(NO_PROSE):
        return html.unescape(TAG.sub("", token.content)).strip()
    breaks = {"softbreak": wrap, "hardbreak": "\n"}
    return "".join(
        child.content if child.type in ("text", "code_inline") else breaks.get(child.type, "")
        for child in token.children or ()
    ).strip()
