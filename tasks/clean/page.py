"""One HTML page, read: its title, date and the lines of its main text."""

from dataclasses import dataclass, field
from datetime import datetime
from itertools import chain

from w3lib.encoding import html_to_unicode

from kotovec.config.settings import Settings
from kotovec.storage.records import Drop, Fetched
from kotovec.tasks.clean import dates
from kotovec.tasks.clean.body import find_body
from kotovec.tasks.clean.indexes import is_index, is_named_index
from kotovec.tasks.clean.layout import TooDeepError, lay_out, parse
from kotovec.tasks.clean.metadata import choose_title, find_headline, read_metadata
from kotovec.tasks.clean.selectors import Rules, rules_for, select
from kotovec.tasks.clean.walls import what_blocks
from kotovec.tasks.crawl.urls import canonical

MAX_BYTES = 32 << 20


@dataclass
class Page:
    url: str
    fetched_at: datetime
    lines: list[str] = field(default_factory=list)
    title: str | None = None
    published_at: datetime | None = None
    canonical: str | None = None
    drop: Drop | None = None
    """Why it is no article, if it is none."""

    @property
    def text(self) -> str:
        return "\n".join(self.lines)


def read_page(fetched: Fetched, settings: Settings, rules: Rules | None = None) -> Page:
    """`rules` take the place of the site's own."""
    if drop := _why_unreadable(fetched):
        return Page(fetched.url, fetched.fetched_at, drop=drop)
    try:
        return _read(fetched, settings, rules)
    except TooDeepError:
        drop = Drop(fetched.url, "too large", "elements nested over 2,048 deep")
        return Page(fetched.url, fetched.fetched_at, drop=drop)


def _read(fetched: Fetched, settings: Settings, rules: Rules | None) -> Page:
    html = decode(fetched.body, fetched.content_type, fetched.url)
    root = parse(html)
    metadata = read_metadata(root)
    served_at = canonical(fetched.url) or ""  # A saved file has a path instead.
    address = served_at or canonical(metadata.canonical or "") or ""
    layout = lay_out(root, address)
    headline = find_headline(layout.lines, metadata)
    if rules := rules or rules_for(address, settings):
        body = select(html, address, rules, metadata)
    else:
        body = find_body(layout, headline, metadata.summary)
    title = choose_title(None if headline is None else layout.lines[headline], metadata)
    stated = dates.stated_dates(root, metadata, dates.dateline(layout.lines, headline, body))
    listed = fetched.listed_at.isoformat() if fetched.listed_at else ""
    times = chain(stated, [listed, dates.date_in_address(address)])
    is_selected = rules and rules.keep and body and not is_named_index(served_at, title)
    lists_others = not is_selected and is_index(served_at, title, body, layout, metadata)
    reason = what_blocks(title, body) or ("index page" if lists_others else None)
    return Page(
        fetched.url,
        fetched.fetched_at,
        lines=[line.text for line in body],
        title=title or fetched.listed_title,
        published_at=dates.first_believable(times, settings.text.language, fetched.fetched_at),
        canonical=metadata.canonical,
        drop=Drop(fetched.url, reason) if reason else None,
    )


def decode(body: bytes, content_type: str | None, url: str) -> str:
    # Browsers never guess ISO-2022-JP, whose bytes are ASCII. Its escape sequence is its label.
    is_jis = body.isascii() and b"\x1b$B" in body
    return html_to_unicode("charset=iso-2022-jp" if is_jis else content_type, body, url=url)[1]


def _why_unreadable(fetched: Fetched) -> Drop | None:
    kind = (fetched.content_type or "html").partition(";")[0].lower()
    if fetched.status != 200:
        return Drop(fetched.url, "error page", f"status {fetched.status}")
    if "html" not in kind:
        return Drop(fetched.url, "not HTML", kind)
    if len(fetched.body) > MAX_BYTES:
        return Drop(fetched.url, "too large", f"over {MAX_BYTES >> 20} MB")
    return None
