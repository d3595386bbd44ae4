"""What the crawling process sends to its parent."""

from collections import Counter
from dataclasses import dataclass, field
from datetime import UTC, datetime
from enum import IntEnum
from hashlib import blake2b

from kotovec.storage.records import Drop, Fetched
from kotovec.tasks.crawl.urls import without_scheme

DAY = 24 * 3600


class Kind(IntEnum):
    ARTICLE = 0
    """Or anything else that is fetched once, or not yet known to be an index."""
    INDEX = 1
    LISTING = 2
    """A feed or sitemap."""


class State(IntEnum):
    QUEUED = 0
    DONE = 1
    UNSETTLED = 2
    """Not queued, but tried again whenever it is linked: robots.txt may change, for one."""


@dataclass(slots=True)
class Visit:
    """All that is remembered of one address. Times are Unix seconds, and 0 is unknown."""

    url: str
    depth: int = 0
    kind: int = Kind.ARTICLE
    state: int = State.QUEUED
    rank: int = 0
    """Its date, or a guess at it. The highest is fetched first."""
    listed_title: str | None = None
    listed_at: int = 0
    changed_at: int = 0
    """When a feed or sitemap last said that it changed."""
    fetched_at: int = 0
    fresh_at: int = 0
    """When a fetch last found it changed."""
    digest: int = 0
    """Of what the last fetch found: its content, or the reason for leaving it out."""
    etag: str | None = None
    last_modified: str | None = None
    failures: int = 0
    barren: int = 0
    """How many pages in a row led here with nothing to offer but more of their kind."""


@dataclass(slots=True)
class Ending:
    problem: str | None
    resume_at: datetime | None
    """Set when the site asked to be left alone for longer than the run could wait."""


@dataclass(slots=True)
class Outcome:
    """Of one step in a site's crawl. It is committed whole or not at all."""

    source: str
    start: str
    visits: list[Visit] = field(default_factory=list)
    pages: list[Fetched] = field(default_factory=list)
    drops: list[Drop] = field(default_factory=list)
    counts: Counter[str] = field(default_factory=Counter)
    ending: Ending | None = None


def fingerprint(content: str | bytes) -> int:
    data = content.encode(errors="replace") if isinstance(content, str) else content
    return int.from_bytes(blake2b(data, digest_size=8).digest(), signed=True)


def key_of(source: str, url: str) -> int:
    return fingerprint(f"{source} {without_scheme(url)}")


def moment(seconds: float) -> datetime | None:
    return datetime.fromtimestamp(seconds, UTC) if seconds else None
