"""Decides which of a source's cleaned pages enter `documents`, and commits them."""

from dataclasses import dataclass

import numpy as np

from kotovec.config.settings import Settings
from kotovec.storage.intake import Intake, add_documents
from kotovec.storage.lake import Snapshot, Transaction
from kotovec.storage.records import Document, Drop, document_rows
from kotovec.storage.tables import DOCUMENTS
from kotovec.storage.workspace import Workspace
from kotovec.tasks.clean import history
from kotovec.tasks.clean.article import to_document, why_dropped
from kotovec.tasks.clean.boilerplate import Boilerplate, line_hashes
from kotovec.tasks.clean.cleaning import STEP
from kotovec.tasks.clean.page import Page
from kotovec.tasks.crawl.urls import canonical
from kotovec.tasks.duplicates import mark
from kotovec.tasks.duplicates.originals import SIGNATURES, find_copies, signature_rows
from kotovec.tasks.duplicates.signatures import Signatures, sign

# A later fetch with less than this share of the text is a teaser or a notice, not an edit.
MIN_REVISION_SHARE = 0.4

Stored = dict[str, history.Accepted]


@dataclass
class Article:
    page: Page
    document: Document
    signature: Signatures


def admit(workspace: Workspace, source: str, pages: list[Page], batches: set[int]) -> Intake:
    """Commit a verdict on each of `pages`, which are all that `batches` hold."""
    with workspace.lock(mark.STEP):
        mark.mark_pending(workspace)  # So that every stored document has its signature.
        with workspace.lake.snapshot() as snapshot:
            stored = history.accepted(snapshot, source, [page.url for page in pages])
            pages, unfit = _newest_good_fetches(pages, stored, workspace.settings)
            articles = _articles(pages, history.recent_lines(snapshot, source), workspace.settings)
            articles, copies = _without_copies(snapshot, source, articles, stored)
            with workspace.lake.transaction() as transaction:
                transaction.mark_done(STEP, batches)
                return _commit(transaction, source, articles, unfit + copies)


def _newest_good_fetches(
    pages: list[Page], stored: Stored, settings: Settings
) -> tuple[list[Page], list[Drop]]:
    best = {url: (known.fetched_at, known.characters) for url, known in stored.items()}
    chosen, drops = {}, []
    for page in sorted(pages, key=lambda page: page.fetched_at):
        fetched_at, characters = best.get(page.url, (page.fetched_at, 0))
        if drop := why_dropped(page, settings):
            drops.append(drop)
        elif page.fetched_at > fetched_at and len(page.text) < MIN_REVISION_SHARE * characters:
            drops.append(Drop(page.url, "cut short", "the fuller revision stays"))
        elif page.fetched_at >= fetched_at:
            chosen[page.url] = page
            best[page.url] = page.fetched_at, len(page.text)
    # The first of several copies is the original: a known article, else one that is no alias.
    ordered = sorted(chosen.values(), key=lambda page: (page.url not in stored, _is_alias(page)))
    return ordered, drops


def _is_alias(page: Page) -> bool:
    return canonical(page.canonical or "", page.url) != page.url


def _articles(pages: list[Page], recent: dict[str, list[int]], settings: Settings) -> list[Article]:
    boilerplate = Boilerplate((recent | {page.url: line_hashes(page) for page in pages}).values())
    documents = [to_document(boilerplate.strip(page), settings) for page in pages]
    return list(map(Article, pages, documents, sign([document.text for document in documents])))


def _without_copies(
    snapshot: Snapshot, source: str, articles: list[Article], stored: Stored
) -> tuple[list[Article], list[Drop]]:
    urls = [article.page.url for article in articles]
    replaced = np.array([stored[url].serial for url in urls if url in stored], np.int64)
    copies = find_copies(snapshot, np.array([article.signature for article in articles]), replaced)
    names = mark.name_originals(snapshot, copies, lambda row: f"{source}:{urls[row]}")
    drops = {
        c.row: Drop(urls[c.row], c.reason, name) for c, name in zip(copies, names, strict=True)
    }
    return [article for row, article in enumerate(articles) if row not in drops], [*drops.values()]


def _commit(
    transaction: Transaction, source: str, articles: list[Article], drops: list[Drop]
) -> Intake:
    rows = document_rows(source, [article.document for article in articles])
    intake = add_documents(transaction, source, STEP, rows, drops)
    if intake.batch is None:
        return intake
    by_url = {article.page.url: article for article in articles}
    for part in transaction.parts(DOCUMENTS, [intake.batch]):
        rows = transaction.lake.read(part, ["serial", "url"])
        serials, added = rows["serial"].to_numpy(), [by_url[url] for url in rows["url"].to_pylist()]
        signatures = signature_rows(serials, np.array([article.signature for article in added]))
        remembered = history.article_rows(serials, [article.page for article in added])
        transaction.append(SIGNATURES, signatures, intake.batch)
        transaction.append(history.ARTICLES, remembered, intake.batch)
    transaction.mark_done(mark.STEP, [intake.batch])
    return intake
