"""Feeds livedoor to a Wikipedia model month by month, and checks the trends and the explorer."""

import random
import re
import subprocess
import sys
import tempfile
import time
from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace
from pathlib import Path

import httpx
import numpy as np
from measure import arguments, print_table, stopwatch
from news import add, by_date, copy
from updates import Study

from kotovec.model.model import Model
from kotovec.storage.records import Document
from kotovec.storage.workspace import Workspace
from kotovec.tasks.ingest.dates import ZONES
from kotovec.tasks.train.training import train
from kotovec.tasks.trends.artifact import render_trends
from kotovec.tasks.trends.report import Trends, report_trends

EVENTS = {"2011-10": "4s", "2012-07": "五輪|オリンピック", "2012-08": "五輪|オリンピック"}
FIRST_MONTH, LAST_MONTH = "2011-08", "2012-08"
PLANTED = 20
NOUN = re.compile(r"[ァ-ヶー一-龠]{2,}")

Row = tuple[object, ...]


def by_month(documents: Sequence[Document]) -> dict[str, list[Document]]:
    """The thin early years make one batch."""
    months = defaultdict(list)
    for document in documents:
        month = f"{document.published_at.astimezone(ZONES['ja']):%Y-%m}"
        months[max(month, FIRST_MONTH)].append(document)
    return {month: months[month] for month in sorted(months) if month <= LAST_MONTH}


def learn(workspace: Workspace, documents: Sequence[Document]) -> Workspace:
    add(workspace, "news", documents)
    workspace.registry.promote(train(workspace).version)
    return workspace


def event_row(month: str, how: str, trends: Trends, cpu_seconds: float) -> Row:
    ranked = enumerate(trends.rising, 1)
    found = (f"{rank} ({t.word})" for rank, t in ranked if re.search(EVENTS[month], t.word, re.I))
    return month, how, next(found, "not listed"), len(trends.rising), cpu_seconds


def events(workspace: Workspace, month: str) -> Iterator[Row]:
    for how, after in (("versions", None), ("periods", month)):
        with stopwatch() as cost:
            trends = report_trends(workspace, after=after)
        yield event_row(month, how, trends, cost.cpu_seconds)


def plant(
    documents: Sequence[Document], model: Model, seed: int
) -> tuple[list[Document], set[str]]:
    """Each of some nouns gives way to an unrelated one, which keeps its own uses as well."""
    spread = Counter(word for each in documents for word in set(model.tokenize(each.text)))
    written = "\n".join(each.text for each in documents)
    chance, swaps = random.Random(seed), dict[str, str]()
    nouns = [word for word in model.words[:10_000] if NOUN.fullmatch(word)]
    nouns = [word for word in chance.sample(nouns, len(nouns)) if model.tokenize(word) == [word]]
    leaving = [w for w in nouns if 20 <= spread[w] <= min(100, written.count(w))][:PLANTED]
    for old in leaving:
        swaps[old] = next(
            new
            for new in nouns
            if new not in {*leaving, *swaps.values()}
            and spread[new] <= spread[old]
            and model.similarity(old, new) < 0.15
        )
    pattern = re.compile("|".join(swaps))
    changed = [replace(d, text=pattern.sub(lambda m: swaps[m[0]], d.text)) for d in documents]
    return changed, set(swaps.values())


def planted_found(
    start: Workspace, documents: Sequence[Document], seed: int, *afters: str | None
) -> list[int]:
    changed, planted = plant(documents, start.registry.load(), seed)
    workspace = learn(copy(start, start.root.with_name("planted")), changed)
    lists = (report_trends(workspace, after=after, top=30).moved for after in afters)
    return [len(planted & {trend.word for trend in moved}) for moved in lists]


def shuffled(base: Workspace, documents: Sequence[Document]) -> Iterator[Row]:
    days = random.Random(0).sample([each.published_at for each in documents], len(documents))
    months = by_month(
        [replace(d, published_at=day) for d, day in zip(documents, days, strict=True)]
    )
    *earlier, last = months.values()
    workspace = copy(base, base.root.with_name("shuffled"))
    learn(learn(workspace, [each for month in earlier for each in month]), last)
    for how, afters in (("versions", [None]), ("periods", list(months)[1:])):
        reports = [report_trends(workspace, after=after) for after in afters]
        lengths = [(len(each.rising), len(each.moved)) for each in reports]
        yield how, len(reports), *np.sum(lengths, axis=0).tolist()


def serving(workspace: Workspace) -> Iterator[Row]:
    """Over HTTP, against `kotovec explore` in its own process."""
    registry = workspace.registry
    versions = registry.versions()
    words = random.Random(0).sample(registry.load(versions[-3]).words, 500)
    command = [
        sys.executable,
        "-m",
        "kotovec",
        "--workspace",
        workspace.root,
        "explore",
        "--port=0",
    ]
    with subprocess.Popen(command, stdout=subprocess.PIPE, text=True) as server:
        address = server.stdout.readline().split()[-1]

        def ask(_: object = None) -> list[tuple[float, httpx.Response]]:
            with httpx.Client(base_url=address, trust_env=False) as client:
                answers = (client.get("/api/neighbours", params={"word": word}) for word in words)
                return [(1000 * each.elapsed.total_seconds(), each) for each in answers]

        try:
            yield latency_row("one client", ask())
            with ThreadPoolExecutor(4) as pool:
                clients, turn = [pool.submit(ask) for _ in range(4)], 0
                while not all(client.done() for client in clients):
                    registry.promote(versions[-1 - (turn := turn + 1) % 3])
                    time.sleep(0.25)
            answers = [answer for client in clients for answer in client.result()]
            yield latency_row(f"four clients, {turn} promotions", answers)
        finally:
            server.terminate()
            registry.promote(versions[-1])


def latency_row(load: str, answers: list[tuple[float, httpx.Response]]) -> Row:
    median, slow = np.percentile([milliseconds for milliseconds, _ in answers], [50, 95])
    versions = {response.json().get("version") for _, response in answers}
    failed = sum(response.status_code != 200 for _, response in answers)
    return load, len(answers), failed, len(versions), median, slow


def feed(base: Workspace, months: dict[str, list[Document]], seeds: range) -> None:
    workspace, found = copy(base, base.root.with_name("fed")), []
    for month, documents in months.items():
        if month == LAST_MONTH:
            news = [planted_found(workspace, documents, seed, None, month) for seed in seeds]
        learn(workspace, documents)
        found += events(workspace, month) if month in EVENTS else []
    print_table(["Month", "Comparing", "Rank of the event", "Rising words", "CPU s"], found)
    with stopwatch() as cost:
        render_trends(workspace, workspace.registry.champion())
    print(f"The last update's artifact takes {cost.cpu_seconds:.2f} CPU s.\n")
    first = [planted_found(base, months[LAST_MONTH], seed, None)[0] for seed in seeds]
    by_versions, by_periods = zip(*news, strict=True)
    rows = [
        ("news after news", "versions", by_versions),
        ("news after news", "periods", by_periods),
        ("news after Wikipedia alone", "versions", tuple(first)),
    ]
    print_table(["New text", "Comparing", f"Of {PLANTED} planted, in the top 30, by seed"], rows)


def main() -> None:
    parser = arguments(__doc__)
    parser.add_argument("--work", type=Path, help="keeps the workspaces, for a later run")
    parser.add_argument(
        "--only", choices=["feed", "shuffled", "serving"], help="serving needs feed"
    )
    parser.add_argument("--seeds", type=int, default=3)
    options = parser.parse_args()
    with tempfile.TemporaryDirectory() as scratch:
        work = options.work or Path(scratch)
        study = Study(options.data, work, "ja")
        base, [documents] = study.base, by_date(study.news, 1)
        if options.only in (None, "feed"):
            feed(base, by_month(documents), range(options.seeds))
        if options.only in (None, "shuffled"):
            header = ["Shuffled dates", "Comparisons", "Rising words in all", "Moved words in all"]
            print_table(header, list(shuffled(base, documents)))
        if options.only in (None, "serving"):
            header = ["Load", "Requests", "Failed", "Versions seen", "Median ms", "95th percentile"]
            print_table(header, list(serving(Workspace.open(work / "fed"))))


if __name__ == "__main__":
    main()
