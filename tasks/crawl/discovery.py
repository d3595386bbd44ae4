"""Which of the addresses on a page, feed or sitemap join the queue, and with what rank."""

import re
import time
from collections.abc import Iterable, Iterator
from itertools import islice

from kotovec.tasks.crawl.fetcher import Fetcher
from kotovec.tasks.crawl.frontier import Frontier
from kotovec.tasks.crawl.markup import Markup
from kotovec.tasks.crawl.messages import DAY, Kind, Visit
from kotovec.tasks.crawl.robots import Robots
from kotovec.tasks.crawl.urls import canonical

MAX_SITEMAP_NESTING = 4
# Ends calendars and pagers that go on for ever, however deep the crawl may go.
MAX_BARREN_STEPS = 20

_PAGER_LINKS = 4  # A month and a year, each way.
_NUMBER = re.compile(r"-?\d+")


def linked_pages(visit: Visit, markup: Markup, fetcher: Fetcher, frontier: Frontier) -> list[Visit]:
    links = [url for url in markup.links if fetcher.is_on_site(url)]
    barren = _barren_steps(visit, markup, filter(frontier.is_new, links))
    # Without a date, guess that each step away from the start page is a day older.
    rank = max(min(visit.rank, int(time.time())) - DAY, 1)
    return [Visit(url, visit.depth + 1, rank=rank, barren=barren) for url in links]


def advertised_feeds(markup: Markup) -> list[Visit]:
    return [Visit(url, 1, Kind.LISTING, rank=int(time.time())) for url in markup.feeds]


def advertised_sitemaps(robots: Robots, start: str) -> list[Visit]:
    urls = filter(None, (canonical(url, start) for url in robots.rules.sitemaps))
    now = int(time.time())
    return [Visit(url, 1, Kind.LISTING, rank=now - DAY * ("news" not in url)) for url in urls]


def listed_pages(listing: Visit, entries: list[Visit]) -> Iterator[Visit]:
    """An entry counts as linked from the start page. A sitemap's depth is its nesting."""
    for entry in entries:
        entry.depth = listing.depth + 1 if entry.kind == Kind.LISTING else 1
        if entry.depth <= MAX_SITEMAP_NESTING:
            yield entry


def _barren_steps(visit: Visit, markup: Markup, new_links: Iterable[str]) -> int:
    """A step is barren when a page says little, and all that is new on it is `next` or the like."""
    if not markup.is_index and len("".join(markup.text.split())) >= 100:
        return 0
    onward = list(islice(new_links, _PAGER_LINKS + 1))
    shapes = {_NUMBER.sub("", url) for url in (visit.url, *onward)}
    return visit.barren + 1 if len(shapes) == 1 and len(onward) <= _PAGER_LINKS else 0
