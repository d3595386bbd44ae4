"""What the crawler needs from a page: where it points, and whether it is an index."""

import re
from collections.abc import Iterable, Iterator
from dataclasses import dataclass

from lxml import etree
from scrapy.http import Response, TextResponse
from scrapy.linkextractors import IGNORED_EXTENSIONS

from kotovec.tasks.crawl.headers import header
from kotovec.tasks.crawl.refusals import RefusedError
from kotovec.tasks.crawl.robots import AGENT
from kotovec.tasks.crawl.urls import canonical

LONGEST_TEASER = 600
"""In bytes of UTF-8, which carry about as much in every language."""

_NOT_A_PAGE = re.compile(
    rf"[^?]*\.({'|'.join(map(re.escape, {*IGNORED_EXTENSIONS, 'js'} - {'rss'}))})(\?|$)", re.I
)
_FEED_TYPE = re.compile(r"application/(rss|atom|rdf)\+xml", re.IGNORECASE)
_REFRESH = re.compile(r"\s*\d\s*[;,]\s*url\s*=\s*['\"]?([^'\"]+)", re.IGNORECASE)
_FURNITURE = ("script", "style", "noscript", "template", "nav", "aside", "footer", "select")
_HEADINGS = {"h2", "h3", "h4"}
_PARSER = etree.HTMLParser(encoding="utf-8", remove_comments=True, remove_pis=True)

Element = etree._Element


@dataclass
class Markup:
    links: list[str]
    feeds: list[str]
    canonical: str | None
    noindex: bool
    is_index: bool
    text: str


def read_markup(response: Response) -> Markup:
    content_type = header(response, "Content-Type") or "html"
    if not isinstance(response, TextResponse) or "html" not in content_type.lower():
        raise RefusedError("not HTML", content_type)
    root = etree.fromstring(response.text.encode(errors="replace") or b" ", _PARSER)
    root = etree.Element("html") if root is None else root
    tags = list(root.iter("a", "area", "base", "link", "meta"))
    metas = [tag for tag in tags if tag.tag == "meta"]
    base = next((tag.get("href", "") for tag in tags if tag.tag == "base"), "")
    base = canonical(base, response.url) or response.url if base else response.url
    rules = _robot_rules(response, metas)
    may_follow = rules.isdisjoint({"nofollow", "none"})
    links = _addresses(_hrefs(tags), base) if may_follow else []
    links = [link for link in links if not _NOT_A_PAGE.match(link)]
    heads = [tag for tag in tags if tag.tag == "link"]
    feeds = [tag.get("href", "") for tag in heads if may_follow and _is_feed(tag)]
    declared = _addresses((t.get("href", "") for t in heads if "canonical" in _rel(t)), base)
    etree.strip_elements(root, *_FURNITURE, with_tail=False)
    return Markup(
        links=links,
        feeds=_addresses(feeds, base),
        canonical=next(iter(declared), None),
        noindex=not rules.isdisjoint({"noindex", "none"}),
        is_index=_is_index(root),
        text=etree.tostring(root, method="text", encoding=str),
    )


def _robot_rules(response: TextResponse, metas: list[Element]) -> set[str]:
    values = [m.get("content", "") for m in metas if m.get("name", "").lower() in ("robots", AGENT)]
    for line in response.headers.getlist("X-Robots-Tag"):
        text = line.decode(errors="replace").lower()
        if not re.match(rf"\s*(?!{AGENT}|max-|unavailable)[\w-]+\s*:", text):  # Another robot's.
            values.append(text.replace(f"{AGENT}:", ""))
    # `max-image-preview: none` is not the rule `none`.
    return set(re.split(r"[,;\s]+", re.sub(r":\s+", ":", ",".join(values).lower())))


def _hrefs(tags: list[Element]) -> Iterator[str]:
    for tag in tags:
        if tag.tag in ("a", "area") or "next" in _rel(tag):
            if "nofollow" not in _rel(tag):
                yield tag.get("href", "")
        elif tag.get("http-equiv", "").lower() == "refresh":
            yield from _REFRESH.findall(tag.get("content", ""))


def _addresses(hrefs: Iterable[str], base: str) -> list[str]:
    return list(dict.fromkeys(url for href in hrefs if href and (url := canonical(href, base))))


def _rel(tag: Element) -> list[str]:
    return tag.get("rel", "").lower().replace(",", " ").split()


def _is_feed(link: Element) -> bool:
    return "sitemap" in _rel(link) or bool(_FEED_TYPE.match(link.get("type", "")))


def _is_index(root: Element) -> bool:
    """An index has no stretch of text longer than a teaser between its free-standing links."""
    articles = root.findall(".//article")
    if len(articles) == 1 and articles[0].find(".//h1") is not None:
        root = articles[0]
    stretch = longest = linked = headlines = 0
    for element in root.iter():
        if element.tag == "a" and _stands_alone(element):
            size = _size("".join(map(str, element.itertext())))
            stretch, linked = (0 if size else stretch), linked + size
            headlines += _is_headline(element)
        elif element.tag != "title" and next(element.iterancestors("a"), None) is None:
            stretch += _size(element.text) + _size(element.tail)
            longest = max(longest, stretch)
            if longest > LONGEST_TEASER:
                return False
    return linked > longest or headlines >= 2


def _stands_alone(link: Element) -> bool:
    parent = link.getparent()
    return parent is None or parent.tag != "p" or not (_size(link.tail) or _size(parent.text))


def _is_headline(link: Element) -> bool:
    parent = link.getparent()
    around = [*link.iter(*_HEADINGS), *([] if parent is None else [parent])]
    return any(element.tag in _HEADINGS for element in around)


def _size(text: str | None) -> int:
    return len(text.strip().encode()) if text else 0
