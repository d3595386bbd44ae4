"""Turns one address into an outcome: pages to store, what to remember and what was left out."""

import asyncio
import time
from collections.abc import Iterable
from dataclasses import dataclass
from functools import partial

from scrapy.http import HtmlResponse, Response

from kotovec.storage.records import Drop
from kotovec.tasks.crawl import discovery
from kotovec.tasks.crawl.aliases import admit_redirect, canonical_address, note_aliases
from kotovec.tasks.crawl.fetcher import Fetcher
from kotovec.tasks.crawl.frontier import Frontier
from kotovec.tasks.crawl.headers import conditions, header, keep_validators
from kotovec.tasks.crawl.listings import read_listing, unpack
from kotovec.tasks.crawl.messages import Kind, Outcome, State, Visit, fingerprint
from kotovec.tasks.crawl.reading import Reading, read_page
from kotovec.tasks.crawl.refusals import BarredError, RefusedError, StoppedError, UnavailableError

MAX_FAILED_RUNS = 3
LISTING_SIZE_FACTOR = 5
"""Sitemaps may be 50 MB, five times the usual limit on a page."""


@dataclass
class Visitor:
    visit: Visit
    outcome: Outcome
    fetcher: Fetcher
    frontier: Frontier
    max_depth: int

    async def run(self) -> RefusedError | None:
        """Nothing is queued until the last request is answered, so outcomes stay in order."""
        refusal = None
        try:
            await self._fetch()
        except RefusedError as error:
            refusal = error
        except StoppedError:
            raise
        except Exception as error:  # One page that upsets a parser must not end every crawl.
            refusal = RefusedError("unreadable", ascii(error)[:300])
        if refusal:
            self._refuse(refusal)
        self.outcome.visits.append(self.frontier.note(self.visit))
        return refusal

    async def _fetch(self) -> None:
        visit = self.visit
        if visit.barren > discovery.MAX_BARREN_STEPS:
            raise RefusedError("endless pager")
        may_list = visit.kind == Kind.LISTING or visit.depth == 0
        max_bytes = self.fetcher.max_bytes * (LISTING_SIZE_FACTOR if may_list else 1)
        on_redirect = partial(admit_redirect, self.frontier, visit)
        response = await self.fetcher.fetch(visit.url, conditions(visit), max_bytes, on_redirect)
        self.outcome.counts["fetched"] += visit.kind != Kind.LISTING
        if response.status == 304:
            self.outcome.counts["unchanged"] += visit.kind != Kind.LISTING
            self._settle(visit.digest)
        elif not await self._take_listing(response, max_bytes):
            self.fetcher.check_size(response)
            await self._take_page(response)

    async def _take_listing(self, response: Response, max_bytes: int) -> bool:
        visit = self.visit
        # The start page may link a feed. Deeper down, a feed is some article's comments.
        is_linked_feed = visit.depth == 1 and not isinstance(response, HtmlResponse)
        if not (visit.kind == Kind.LISTING or visit.depth == 0 or is_linked_feed):
            return False
        body, content_type = unpack(response.body, max_bytes), header(response, "Content-Type")
        # A long one takes seconds, in which other sites' requests would time out.
        entries = await asyncio.to_thread(read_listing, body, response.url, content_type)
        if entries is None:
            if visit.kind == Kind.LISTING and visit.depth:
                raise RefusedError("not a feed or sitemap")
            return False
        visit.kind = Kind.LISTING
        keep_validators(visit, response)
        self._settle(fingerprint(body))
        self._offer(discovery.listed_pages(visit, entries))
        return True

    async def _take_page(self, response: Response) -> None:
        visit = self.visit
        reading = await read_page(visit, response, self.fetcher, self.frontier)
        first = reading.markups[0]
        if first.noindex:
            self._drop("noindex")
        elif visit.kind == Kind.INDEX and visit.depth > 0 and first.is_index:
            self._settle(reading.digest)  # Hourly copies of every section would fill the lake.
        elif reading.is_index:
            self._store(reading, reading.urls[0])
        else:
            address = await canonical_address(self.fetcher, self.frontier, visit, reading)
            self._store(reading, address)
        visit.kind = Kind.INDEX if reading.is_index else Kind.ARTICLE
        visit.etag = visit.last_modified = None
        # Not at the depth limit, or a 304 would hide its links once the limit is raised.
        if visit.depth < self.max_depth and (reading.is_index or visit.depth == 0):
            keep_validators(visit, response)
        if visit.depth == 0:
            self._offer(discovery.advertised_feeds(first))
        if visit.depth < self.max_depth:
            for markup in reading.markups:
                self._offer(discovery.linked_pages(visit, markup, self.fetcher, self.frontier))

    def _store(self, reading: Reading, address: str) -> None:
        visit, outcome, digest = self.visit, self.outcome, reading.digest
        seen = self.frontier.seen(address)
        if not seen or seen.digest != digest:
            outcome.pages = reading.pages(visit, address)
            outcome.drops += reading.drops
            outcome.counts.update(
                stored=len(outcome.pages), articles=not reading.is_index, dropped=len(reading.drops)
            )
        elif address != visit.url and visit.digest != digest:
            outcome.drops.append(Drop(visit.url, "duplicate", f"of {address}"))
            outcome.counts["dropped"] += 1
        else:
            outcome.counts["unchanged"] += len(reading.urls)
        outcome.counts["fetched"] += len(reading.urls) - 1
        self._settle(digest)
        outcome.visits += note_aliases(self.frontier, visit, {address, *reading.urls})

    def _offer(self, found: Iterable[Visit]) -> None:
        self.outcome.visits += filter(None, map(self.frontier.offer, found))

    def _settle(self, digest: int) -> None:
        visit, now = self.visit, int(time.time())
        visit.fresh_at = visit.fresh_at if visit.fresh_at and digest == visit.digest else now
        visit.state, visit.digest, visit.fetched_at, visit.failures = State.DONE, digest, now, 0

    def _drop(self, reason: str, detail: str = "") -> None:
        if self.visit.digest != fingerprint(reason):  # Say it once, not every run.
            self.outcome.drops.append(Drop(self.visit.url, reason, detail))
            self.outcome.counts["dropped"] += 1
        self._settle(fingerprint(reason))

    def _refuse(self, refusal: RefusedError) -> None:
        visit, failures = self.visit, self.visit.failures + 1
        self._drop(refusal.reason, refusal.detail)
        visit.etag = visit.last_modified = None
        if isinstance(refusal, UnavailableError) and failures < MAX_FAILED_RUNS:
            visit.state, visit.failures = State.QUEUED, failures
        elif isinstance(refusal, BarredError) or visit.kind != Kind.ARTICLE:
            visit.state = State.UNSETTLED
