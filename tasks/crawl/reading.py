"""Reads a page and, if it is an article, its later pages. They belong to it whatever the depth."""

import re
from dataclasses import dataclass, field
from datetime import UTC, datetime
from functools import cached_property, partial

from scrapy.http import Response

from kotovec.storage.records import Drop, Fetched
from kotovec.tasks.crawl.fetcher import Fetcher
from kotovec.tasks.crawl.frontier import Frontier
from kotovec.tasks.crawl.headers import header
from kotovec.tasks.crawl.markup import Markup, read_markup
from kotovec.tasks.crawl.messages import Kind, Visit, fingerprint, moment
from kotovec.tasks.crawl.refusals import DeniedError, RefusedError, UnavailableError
from kotovec.tasks.crawl.urls import canonical, page_number


@dataclass
class Reading:
    is_index: bool
    urls: list[str] = field(default_factory=list)
    responses: list[Response] = field(default_factory=list)
    markups: list[Markup] = field(default_factory=list)
    drops: list[Drop] = field(default_factory=list)

    def add(self, response: Response, markup: Markup) -> None:
        self.urls.append(canonical(response.url) or response.url)
        self.responses.append(response)
        self.markups.append(markup)

    @cached_property
    def digest(self) -> int:
        """Of the words, so that a new token or script is no change, nor an index's clock."""
        if self.is_index:
            (markup,) = self.markups
            return fingerprint("\n".join([*sorted(markup.links), re.sub(r"\d+", "", markup.text)]))
        return fingerprint("\n".join(markup.text for markup in self.markups))

    def next_page(self) -> str | None:
        number = len(self.urls) + 1
        links = self.markups[-1].links
        return next((url for url in links if page_number(self.urls[0], url) == number), None)

    def pages(self, visit: Visit, address: str) -> list[Fetched]:
        now, listed = datetime.now(UTC), (visit.listed_title, moment(visit.listed_at))
        return [
            Fetched(url, answer.body, header(answer, "Content-Type"), answer.status, now, *listed)
            for url, answer in zip([address, *self.urls[1:]], self.responses, strict=True)
        ]


async def read_page(
    visit: Visit, response: Response, fetcher: Fetcher, frontier: Frontier
) -> Reading:
    markup = read_markup(response)
    was_index = visit.kind == Kind.INDEX and visit.depth > 0
    reading = Reading(is_index=was_index or (markup.is_index and not visit.listed_at))
    reading.add(response, markup)
    is_front_page = reading.urls[0] == canonical("/", response.url)  # A blog's pager is no article.
    if not (reading.is_index or is_front_page or markup.noindex):
        await _add_later_pages(reading, fetcher, frontier)
    return reading


async def _add_later_pages(reading: Reading, fetcher: Fetcher, frontier: Frontier) -> None:
    on_redirect = partial(_stay_in_article, reading.urls[0], frontier)
    while (url := reading.next_page()) and not frontier.is_forgotten(url):
        frontier.take(url)
        try:
            response = await fetcher.fetch(url, {}, fetcher.max_bytes, on_redirect)
            if (markup := read_markup(response)).noindex:
                raise RefusedError("noindex")
        except RefusedError as refusal:
            if isinstance(refusal, UnavailableError) and not isinstance(refusal, DeniedError):
                raise  # Try the whole article again rather than store it cut short.
            reading.drops.append(Drop(url, refusal.reason, refusal.detail))
            return
        reading.add(response, markup)


def _stay_in_article(first: str, frontier: Frontier, target: str) -> None:
    if not page_number(first, target) or frontier.is_forgotten(target):
        raise RefusedError("redirects out of its article")
