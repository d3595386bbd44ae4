"""Main-text extraction beside trafilatura, and the cost of finding duplicates."""

import gzip
import json
import re
import tempfile
import unicodedata
from collections import Counter
from collections.abc import Callable
from datetime import UTC, datetime
from pathlib import Path
from statistics import harmonic_mean, mean
from typing import Any

import numpy as np
import pyarrow as pa
import trafilatura
from measure import arguments, print_table, stopwatch

from kotovec.config.layers import resolve
from kotovec.storage.intake import add_documents
from kotovec.storage.records import Document, Fetched, document_rows
from kotovec.storage.tables import PAGES
from kotovec.storage.workspace import Workspace
from kotovec.tasks.clean.article import to_document, why_dropped
from kotovec.tasks.clean.cleaning import clean_pages
from kotovec.tasks.clean.page import read_page
from kotovec.tasks.duplicates.mark import mark_duplicates
from kotovec.tasks.duplicates.originals import SIGNATURES, signature_rows
from kotovec.tasks.duplicates.signatures import WIDTH

Gold = dict[str, Any]
GROUPS = {"ja": "Japanese", "zh": "Chinese"}
SETTINGS = {language: resolve({"preset": language}) for language in ("ja", "zh", "en")}


def load_pages(folder: Path) -> list[Gold]:
    pages = [json.loads(line) for line in (folder / "gold.jsonl").read_bytes().splitlines()]
    for page in pages:
        page["body"] = gzip.decompress((folder / page["file"]).read_bytes())
        page["content_type"] = f"text/html; charset={page['encoding']}"
        page["url"] = page["url"] or f"https://saved.example/{page['file']}"
    return pages


def ours(gold: Gold) -> str:
    """All that a page goes through. Only the language check is waived, as the set is mixed."""
    settings = SETTINGS.get(gold["lang"], SETTINGS["en"])
    page = read_page(Fetched(gold["url"], gold["body"], gold["content_type"]), settings)
    drop = why_dropped(page, settings)
    return "" if drop and drop.reason != "other language" else to_document(page, settings).text


def theirs(gold: Gold, *, fast: bool = False) -> str:
    html = gold["body"].decode(gold["encoding"], "replace")
    return trafilatura.extract(html, favor_precision=True, include_comments=False, fast=fast) or ""


def four_grams(text: str, language: str) -> Counter[tuple[str, ...]]:
    if language in GROUPS:
        units = list("".join(unicodedata.normalize("NFKC", text).split()))
    else:
        units = re.findall(r"\w+", text)
    return Counter(zip(*(units[n:] for n in range(4)), strict=False))


def f1(pages: list[tuple[Gold, str]]) -> str:
    precisions, recalls = [], []
    for gold, text in pages:
        found, wanted = four_grams(text, gold["lang"]), four_grams(gold["text"], gold["lang"])
        shared = (found & wanted).total()
        precisions += [shared / found.total()] if found else []
        recalls.append(shared / wanted.total())
    return f"{harmonic_mean([mean(precisions), mean(recalls)]):.3f}"


def compare_extractors(pages: list[Gold]) -> None:
    extractors: dict[str, Callable[[Gold], str]] = {
        "kotovec": ours,
        "trafilatura": theirs,
        "trafilatura, `fast`": lambda gold: theirs(gold, fast=True),
    }
    rows = []
    for name, extract in extractors.items():
        results = [(gold, extract(gold)) for gold in pages]  # Also warms it up.
        with stopwatch() as cost:
            for gold in pages * 2:
                extract(gold)
        groups = (
            [r for r in results if GROUPS.get(r[0]["lang"]) == g] for g in (*GROUPS.values(), None)
        )
        rows.append([name, *map(f1, groups), 2 * len(pages) / cost.cpu_seconds])
    scores = ["F1, Japanese", "F1, Chinese", "F1, other"]
    own, *peers = rows
    rows = [[*own, ""], *([*peer, own[-1] / peer[-1]] for peer in peers)]
    print_table(["Extractor", *scores, "Pages/s a core", "Ratio"], rows)


def time_clean_step(pages: list[Gold], root: Path) -> None:
    rows = []
    for processes in (1, None):
        workspace = Workspace.open(
            root / f"clean-{processes}", {"workers": {"processes": processes}}
        )
        shared = {"source": "pages", "status": 200, "fetched_at": datetime.now(UTC)}
        for copy in range(20):
            stored = [gold | shared | {"url": f"{gold['url']}?copy={copy}"} for gold in pages]
            with workspace.lake.transaction() as transaction:
                batch = transaction.open_batch("pages", "crawl")
                transaction.append(
                    PAGES, pa.Table.from_pylist(stored, PAGES.without("batch")), batch
                )
        with stopwatch() as cost:
            clean_pages(workspace)
        rows.append([processes or "all", 20 * len(pages), 20 * len(pages) / cost.seconds])
    print_table(["Cores for the whole step", "Pages", "Pages/s"], rows)


def time_duplicates(folder: Path, root: Path) -> None:
    workspace = Workspace.open(root / "duplicates")
    lines = (
        line
        for path in sorted(folder.glob("*.zst"))
        for line in pa.input_stream(path).read().splitlines()
    )
    texts = [json.loads(line)["text"] for line in lines]
    rows = [["Japanese Wikipedia", 0, *mark_batch(workspace, "wiki", texts)]]
    rows.append(["One crawl", len(texts), *mark_batch(workspace, "first", texts[:200])])
    # Other documents' signatures are as good as random bytes.
    others = np.random.default_rng(0).integers(1 << 64, size=(10**6, WIDTH), dtype=np.uint64)
    with workspace.lake.transaction() as transaction:
        transaction.append(SIGNATURES, signature_rows(-1 - np.arange(10**6), others), 1)
    known = len(texts) + 10**6
    rows.append(["One crawl", known, *mark_batch(workspace, "second", texts[:200])])
    spam = max(texts, key=len)[:300]
    for size in (10_000, 100_000):
        flood = [f"{spam}{n}" for n in range(size)]
        rows.append(["A flood", 0, *mark_batch(Workspace.open(root / str(size)), "spam", flood)])
    print_table(["Batch", "Stored before", "Documents", "Duplicates", "Seconds"], rows)


def mark_batch(workspace: Workspace, source: str, texts: list[str]) -> tuple[int, int, float]:
    documents = (Document(text, key=str(number)) for number, text in enumerate(texts))
    with workspace.lake.transaction() as transaction:
        add_documents(transaction, source, "ingest", document_rows(source, documents))
    with stopwatch() as cost:
        tally = mark_duplicates(workspace)
    return len(texts), tally.counts[source].total(), cost.seconds


if __name__ == "__main__":
    data = arguments(__doc__).parse_args().data
    gold_pages = load_pages(data / "pages")
    compare_extractors(gold_pages)
    with tempfile.TemporaryDirectory() as scratch:
        time_clean_step(gold_pages, Path(scratch))
        time_duplicates(data / "jawiki", Path(scratch))
