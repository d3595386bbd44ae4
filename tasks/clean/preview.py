"""What the cleaner makes of one URL or file, for writing selectors."""

from pathlib import Path
from typing import Any

import pyarrow as pa

from kotovec.config.crawl import Site
from kotovec.config.layers import validate
from kotovec.errors import KotovecError
from kotovec.storage.records import Fetched
from kotovec.storage.workspace import Workspace
from kotovec.tasks.clean.article import join_pages, to_document, why_dropped
from kotovec.tasks.clean.page import MAX_BYTES, read_page
from kotovec.tasks.clean.selectors import Rules


def preview_page(
    workspace: Workspace, target: str, keep: list[str], remove: list[str]
) -> dict[str, Any]:
    """`keep` and `remove` take the place of the site's own selectors."""
    settings = workspace.settings
    rules = Rules(tuple(keep), tuple(remove)) if keep or remove else None
    page = next(join_pages(read_page(each, settings, rules) for each in _load(workspace, target)))
    document, drop = to_document(page, settings), why_dropped(page, settings)
    return {
        "url": page.url,
        "title": document.title,
        "published_at": page.published_at,
        "dropped": drop.reason if drop else None,
        "text": document.text,
    }


def _load(workspace: Workspace, target: str) -> list[Fetched]:
    if "://" in target:
        from kotovec.tasks.crawl.preview import fetch_article

        return fetch_article(workspace.settings.crawl, validate(Site, {"url": target}))
    path = Path(target).expanduser()
    if not path.is_file():
        raise KotovecError(f"{target} is no file. Name a saved page, or a URL with its https://.")
    with pa.input_stream(path) as file:
        return [Fetched(str(path), file.read(MAX_BYTES + 1))]
