"""When a host may be asked again: the delay, Retry-After and back-off."""

import asyncio
import time
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager

from kotovec.tasks.crawl.headers import http_time
from kotovec.tasks.crawl.messages import DAY
from kotovec.tasks.crawl.refusals import StoppedError

PARALLEL_WITHOUT_DELAY = 8
MAX_ABANDONED_IN_A_ROW = 8
LONGEST_WAIT = 120
"""A Retry-After beyond this ends the site's turn, and later runs keep to it."""
LONGEST_PAUSE = 7 * DAY


class Pace:
    def __init__(self, delay: float) -> None:
        self.delay = delay
        self.paused_until = 0.0
        """The Unix time that Retry-After named."""
        self._failures = self._abandoned = 0
        self._answered_at = float("-inf")
        self._alone = asyncio.Lock()

    @property
    def has_given_up(self) -> bool:
        return self._abandoned >= MAX_ABANDONED_IN_A_ROW

    @asynccontextmanager
    async def turn(self, deadline: float) -> AsyncIterator[None]:
        """Make one request inside. The delay runs from the end of the last."""
        if not self._gap() and self.paused_until <= time.time():
            yield
            self._answered_at = time.monotonic()
            return
        async with self._alone:
            await self._wait(deadline)
            try:
                yield
            finally:
                self._answered_at = time.monotonic()

    def succeeded(self) -> None:
        self._failures = self._abandoned = 0

    def failed(self, retry_after: str | None = None) -> None:
        self._failures += 1
        self._answered_at = time.monotonic()
        if retry_after:
            now = time.time()
            until = now + float(retry_after) if retry_after.isdecimal() else http_time(retry_after)
            self.paused_until = max(self.paused_until, min(until or 0, now + LONGEST_PAUSE))

    def abandoned(self) -> None:
        self._abandoned += 1

    def _gap(self) -> float:
        if not self._failures:
            return self.delay
        return max(self.delay, 0.1) * 2.0 ** min(self._failures, 3)

    async def _wait(self, deadline: float) -> None:
        while True:
            now, pause = time.monotonic(), self.paused_until - time.time()
            wait = max(self._answered_at + self._gap() - now, pause, 0)
            if self.has_given_up or pause > LONGEST_WAIT or now + wait >= deadline:
                raise StoppedError
            if not wait:
                return
            await asyncio.sleep(wait)
