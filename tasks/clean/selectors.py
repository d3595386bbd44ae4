"""A site's own CSS selectors, for where the automatic choice of text is wrong."""

from typing import TYPE_CHECKING, NamedTuple

from kotovec.config.crawl import Site
from kotovec.config.settings import Settings
from kotovec.errors import KotovecError
from kotovec.tasks.clean.body import find_body
from kotovec.tasks.clean.layout import Line, lay_out, parse
from kotovec.tasks.clean.metadata import Metadata, find_headline
from kotovec.tasks.clean.notices import without_notices
from kotovec.tasks.crawl.urls import canonical, host_of, start_of

if TYPE_CHECKING:
    from bs4 import BeautifulSoup, Tag


class Rules(NamedTuple):
    keep: tuple[str, ...]
    remove: tuple[str, ...]


def rules_for(address: str, settings: Settings) -> Rules | None:
    """Of the sites on its host that have selectors, those of the one that it lies under."""
    sites = [site for site in settings.sites if site.keep or site.remove]
    near = [site for site in sites if address and host_of(address) in _hosts(site)]
    site = max(near, key=lambda site: _nearness(start_of(site), address), default=None)
    return Rules(site.keep, site.remove) if site else None


def select(html: str, address: str, rules: Rules, metadata: Metadata) -> list[Line]:
    from bs4 import BeautifulSoup

    soup = BeautifulSoup(html, "lxml")
    kept = _matches(soup, rules.keep)
    for element in _matches(soup, rules.remove):
        element.decompose()
    if not rules.keep:
        layout = lay_out(parse(str(soup)), address)
        return find_body(layout, find_headline(layout.lines, metadata), metadata.summary)
    chosen = set(map(id, kept))
    outermost = (
        f"<div>{element}</div>"
        for element in kept
        if not element.decomposed and chosen.isdisjoint(map(id, element.parents))
    )
    return without_notices(lay_out(parse("".join(outermost)), address).lines)


def _matches(soup: "BeautifulSoup", selectors: tuple[str, ...]) -> list["Tag"]:
    from soupsieve import SelectorSyntaxError

    try:
        return soup.select(", ".join(selectors)) if selectors else []
    except (SelectorSyntaxError, NotImplementedError) as error:
        cause = str(error).partition("\n")[0]
        raise KotovecError(
            f"Not a CSS selector: {', '.join(selectors)} ({cause}). Correct `keep` or `remove`."
        ) from None


def _nearness(start: str, url: str) -> int:
    return len(start) if url.startswith(start) else -len(start)


def _hosts(site: Site) -> set[str]:
    return {host_of(url) for url in map(canonical, (site.url, *site.hosts)) if url}
