"""From pages to documents."""

import re
from collections.abc import Iterable, Iterator
from dataclasses import replace

from kotovec.config.settings import Settings
from kotovec.storage.records import Document, Drop, Fetched
from kotovec.tasks.clean.contacts import mask_contacts
from kotovec.tasks.clean.page import Page, read_page
from kotovec.tasks.clean.quality import why_worthless
from kotovec.tasks.crawl.urls import canonical, page_number

_CONTROLS = re.compile("[\x00-\x09\x0b-\x1f\x7f-\x9f]")


def clean_html(
    body: bytes, url: str, content_type: str | None, settings: Settings
) -> Document | Drop:
    """For a page on its own. `url` is its address, or the path of a saved file."""
    page = read_page(Fetched(url, body, content_type), settings)
    if drop := why_dropped(page, settings):
        return drop
    document = to_document(page, settings)
    if not canonical(url):
        document.url = canonical(page.canonical or "") or url
    return document


def join_pages(pages: Iterable[Page]) -> Iterator[Page]:
    """The crawler stores the pages of an article in a row. Each such row becomes one page."""
    article, count = None, 0
    for page in pages:
        if article and _continues(article, page, count + 1):
            known = set(article.lines)
            added = [line for line in page.lines if line not in known]
            article, count = replace(article, lines=article.lines + added), count + 1
            continue
        if article:
            yield article
        article, count = page, 1
    if article:
        yield article


def why_dropped(page: Page, settings: Settings) -> Drop | None:
    if page.drop:
        return page.drop
    fault = why_worthless(page.text, settings.text.language)
    return Drop(page.url, *fault) if fault else None


def to_document(page: Page, settings: Settings) -> Document:
    title = page.title and presentable(page.title, settings)
    return Document(presentable(page.text, settings), page.url, page.url, title, page.published_at)


def presentable(text: str, settings: Settings) -> str:
    text = _CONTROLS.sub("", text)
    return mask_contacts(text) if settings.clean.mask_contacts else text


def _continues(article: Page, page: Page, number: int) -> bool:
    # A last page may be a single line, which by itself looks like an index.
    is_readable = not article.drop and (not page.drop or page.drop.reason == "index page")
    if not is_readable or page_number(article.url, page.url) != number:
        return False
    # Blogs give a second post of the same slug the address of a second page.
    is_ambiguous = page.url.rstrip("/").endswith(f"-{number}")
    return not is_ambiguous or (article.title or "")[:10] in (page.title or "")
