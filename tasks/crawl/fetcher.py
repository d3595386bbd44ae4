"""The one way to the network. Every hop stays on the site, obeys robots.txt and waits its turn."""

import asyncio
import string
import time
from collections.abc import Awaitable, Callable, Mapping
from urllib.parse import quote, urljoin, urlsplit

from scrapy import Request
from scrapy.exceptions import DownloadCancelledError, IgnoreRequest
from scrapy.http import Response

from kotovec.tasks.crawl.headers import header
from kotovec.tasks.crawl.pace import Pace
from kotovec.tasks.crawl.plan import Plan, SitePlan
from kotovec.tasks.crawl.refusals import (
    BarredError,
    DeniedError,
    RefusedError,
    StoppedError,
    TooLargeError,
    UnavailableError,
)
from kotovec.tasks.crawl.robots import Robots, read_robots
from kotovec.tasks.crawl.urls import canonical, host_of, start_of

MAX_REDIRECTS = 5
TRIES = 3

Download = Callable[[Request], Awaitable[Response]]


class Host:
    """Shared by the sites that it serves."""

    def __init__(self, delay: float) -> None:
        self.pace = Pace(delay)
        self.robots: dict[str, asyncio.Task[Robots]] = {}


class Fetcher:
    def __init__(
        self, download: Download, hosts: Mapping[str, Host], site_plan: SitePlan, plan: Plan
    ) -> None:
        site = site_plan.site
        own = [start_of(site), *filter(None, map(canonical, site.hosts))]
        self._hosts = {name: hosts[name] for name in map(host_of, own)}
        self._deadline = time.monotonic() + plan.settings.max_seconds
        self._download = download
        self._timeout = plan.settings.timeout
        self.max_bytes = max(1, int(plan.settings.max_megabytes * 1e6))
        self.pace = self._host(start_of(site)).pace
        if site_plan.resume_at:
            self.pace.paused_until = site_plan.resume_at.timestamp()

    async def fetch(
        self,
        url: str,
        headers: Mapping[str, str],
        max_bytes: int,
        on_redirect: Callable[[str], None],
    ) -> Response:
        """A 200 or a 304. `on_redirect` sees each canonical target first, and may refuse it."""

        async def admit(target: str, is_redirect: bool) -> None:
            (await self.robots(target)).check(target)
            if is_redirect:
                on_redirect(canonical(target) or target)

        response = await self._follow(url, headers, max_bytes, TRIES, admit)
        if response.status == 200 or (response.status == 304 and headers):
            return response
        error = DeniedError if response.status in (401, 403) else RefusedError
        raise error(f"HTTP {response.status}")

    async def robots(self, url: str) -> Robots:
        host = self._host(url)
        address = f"{url.partition(':')[0]}://{urlsplit(url).netloc}/robots.txt"
        if address not in host.robots:
            answer = self._follow(address, {}, self.max_bytes + (1 << 20), tries=2)
            host.robots[address] = asyncio.create_task(read_robots(answer))
        robots = await host.robots[address]
        host.pace.delay = max(host.pace.delay, robots.delay)
        return robots

    def is_on_site(self, canonical_url: str) -> bool:
        return host_of(canonical_url) in self._hosts

    def check_size(self, response: Response) -> None:
        if len(response.body) > self.max_bytes:
            raise TooLargeError(self.max_bytes)

    def _host(self, url: str) -> Host:
        address = canonical(url)
        if not address or not self.is_on_site(address):
            raise BarredError("off-site", f"{url[:200]} is not on one of the site's `hosts`")
        return self._hosts[host_of(address)]

    async def _follow(
        self,
        url: str,
        headers: Mapping[str, str],
        max_bytes: int,
        tries: int,
        admit: Callable[[str, bool], Awaitable[None]] | None = None,
    ) -> Response:
        for hop in range(MAX_REDIRECTS + 1):
            if admit:
                await admit(url, hop > 0)
            response = await self._persist(url, headers, max_bytes, tries)
            if response.status not in (301, 302, 303, 307, 308):
                return response
            url = _redirect_target(response)
        raise RefusedError("too many redirects")

    async def _persist(
        self, url: str, headers: Mapping[str, str], max_bytes: int, tries: int
    ) -> Response:
        pace = self._host(url).pace
        for _ in range(tries):
            async with pace.turn(self._deadline):
                try:
                    response = await self._request(url, headers, max_bytes)
                except UnavailableError as error:
                    pace.failed()
                    failure = error
                    continue
                if response.status < 500 and response.status not in (408, 429):
                    pace.succeeded()
                    return response
                pace.failed(header(response, "Retry-After"))
                failure = UnavailableError(f"HTTP {response.status}")
        pace.abandoned()
        raise failure

    async def _request(self, url: str, headers: Mapping[str, str], max_bytes: int) -> Response:
        timeout = min(self._timeout, self._deadline - time.monotonic())
        if timeout <= 0:
            raise StoppedError
        limits = {"download_timeout": timeout, "download_maxsize": max_bytes}
        try:
            return await self._download(Request(url, headers=dict(headers), meta=limits))
        except (DownloadCancelledError, IgnoreRequest):  # As sent, and once decompressed.
            raise TooLargeError(max_bytes) from None
        except Exception as error:  # Twisted, OpenSSL and Scrapy share no base class.
            if time.monotonic() >= self._deadline:
                raise StoppedError from None
            raise UnavailableError("no response", _root_cause(error)) from None


def _root_cause(error: BaseException) -> str:
    if wrapped := getattr(error.__cause__, "reasons", None):  # Twisted hides TLS errors here.
        error = wrapped[0].value
    return f"{type(error).__name__}: {error}"[:300].rstrip(".: ")


def _redirect_target(response: Response) -> str:
    """As the server spelled it: it may insist on a parameter that `canonical` removes."""
    location = quote(response.headers.get("Location") or b"", safe=string.punctuation)
    try:
        parts = urlsplit(urljoin(response.url, location))
    except ValueError:
        raise RefusedError("bad redirect", location[:200]) from None
    return parts._replace(netloc=parts.netloc.rpartition("@")[2], fragment="").geturl()
