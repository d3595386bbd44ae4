"""MediaWiki's XML dumps and exports, in old and new schemas."""

import html
import re
from collections.abc import Iterator
from dataclasses import dataclass
from functools import partial
from urllib.parse import quote

from kotovec.storage.records import Document, Drop
from kotovec.tasks.ingest.entry import Entry, Origin
from kotovec.tasks.ingest.pieces import Piece, Record, blocks
from kotovec.tasks.ingest.problems import DamagedError
from kotovec.tasks.ingest.wikitext.article import paragraphs

START = re.compile(rb"(?:\xef\xbb\xbf)?\s*(?:<\?xml[^>]*>\s*)?<mediawiki[\s>]")
END = b"</page>"
REDIRECT = re.compile(r"\s*[#＃](?i:redirect|転送|リダイレクト|重定向)")


@dataclass(frozen=True)
class Site:
    base: str | None
    namespaces: frozenset[str]

    def address(self, title: str) -> str | None:
        return self.base and f"{self.base}/{quote(title.replace(' ', '_'), safe='/:(),')}"


def recognises(entry: Entry) -> bool:
    return bool(START.match(entry.head))


def split(entry: Entry) -> Iterator[Piece]:
    header = entry.head.partition(b"<page>")[0].decode(errors="replace")
    base = re.search(r"<base>([^<]*)/", header.replace("</base>", "<"))
    names = map(html.unescape, re.findall(r"<namespace [^<>]*>([^<]+)</", header))
    site = Site(base[1] if base else None, frozenset(names))
    line, block = 1, b""
    for block in blocks(entry.stream.chunks(), END):
        yield Piece(partial(_parse, entry.origin, site, line, block), len(block))
        line += block.count(b"\n")
    if b"</mediawiki>" not in block:
        raise DamagedError("it has no closing </mediawiki>")


def _parse(origin: Origin, site: Site, line: int, block: bytes) -> Iterator[Record]:
    from lxml import etree

    parser = etree.XMLParser(resolve_entities=False, huge_tree=True)
    end = 0
    while (start := block.find(b"<page>", end)) >= 0 and (stop := block.find(END, start)) >= 0:
        end = stop + len(END)
        try:
            page = etree.fromstring(block[start:end], parser)
        except etree.XMLSyntaxError as error:
            yield origin.drop("bad record", line + block.count(b"\n", 0, start), error.msg)
            continue
        title, text = page.findtext("title") or "", page.findtext("revision[last()]/text") or ""
        prefix, colon, _ = title.partition(":")
        url = site.address(title) or origin.url
        # Old schemas have neither <ns> nor <redirect>.
        if page.findtext("ns", "0") != "0" or (colon and prefix in site.namespaces):
            yield Drop(url, "not an article", title)
        elif page.find("redirect") is not None or REDIRECT.match(text):
            yield Drop(url, "redirect", title)
        else:
            key = page.findtext("id") or title
            yield Document.from_paragraphs(paragraphs(text), key=key, url=url, title=title)
