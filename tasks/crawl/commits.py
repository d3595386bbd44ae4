"""Commits pages together with the crawl state that goes with them, in few batches."""

import time
from collections import defaultdict
from collections.abc import Iterable
from dataclasses import dataclass, field
from datetime import UTC, datetime

import pyarrow as pa

from kotovec.storage.intake import batches_of, without_forgotten
from kotovec.storage.lake import Lake, Transaction
from kotovec.storage.records import Fetched, drop_rows
from kotovec.storage.tables import DROPPED, PAGES, Table
from kotovec.tasks.crawl.health import Run, record_runs
from kotovec.tasks.crawl.messages import Outcome, Visit, key_of
from kotovec.tasks.crawl.tables import VISITS

STEP = "crawl"


@dataclass
class _Waiting:
    """One source's uncommitted work."""

    outcomes: list[Outcome] = field(default_factory=list)
    pages: int = 0
    size: int = 0
    since: float = field(default_factory=time.monotonic)

    def add(self, outcome: Outcome) -> None:
        self.outcomes.append(outcome)
        self.pages += len(outcome.pages)
        self.size += sum(len(page.body) for page in outcome.pages) + 200 * len(outcome.visits)

    def is_due(self) -> bool:
        # A kill costs a few requests, and yet a usual hour's news is one batch.
        age = time.monotonic() - self.since
        return self.size >= 16 << 20 or age >= (2 if self.pages >= 25 else 300)


class Committer:
    def __init__(self, lake: Lake) -> None:
        self.batches: set[int] = set()
        self._lake = lake
        self._started_at = datetime.now(UTC)
        self._waiting: defaultdict[str, _Waiting] = defaultdict(_Waiting)

    def add(self, outcome: Outcome) -> None:
        self._waiting[outcome.source].add(outcome)
        if self._waiting[outcome.source].is_due():
            self._commit([outcome.source])

    def flush(self) -> None:
        if self._waiting:
            self._commit(list(self._waiting))

    def _commit(self, sources: list[str]) -> None:
        work = {source: self._waiting.pop(source).outcomes for source in sources}
        visits, runs = [], []
        with self._lake.transaction() as transaction:
            for source, outcomes in work.items():
                if transaction.manifest.forgotten.covers(source):
                    continue
                batch = self._add_findings(transaction, source, outcomes)
                visits.append(_visit_rows(transaction, source, outcomes, batch))
                runs += [
                    Run(source, o.start, self._started_at, end.problem, end.resume_at, batch)
                    for o in outcomes
                    if (end := o.ending)
                    and not transaction.manifest.forgotten.covers(source, o.start)
                ]
            if any(map(len, visits)):
                transaction.add(self._lake.write(VISITS, pa.concat_tables(visits)))
            if runs:
                record_runs(transaction, runs)

    def _add_findings(self, transaction: Transaction, source: str, outcomes: list[Outcome]) -> int:
        """Return the batch. A run that found nothing borrows the source's last one."""
        pages = _rows(PAGES, [page for o in outcomes for page in o.pages], source=source)
        drops = drop_rows(source, STEP, [drop for o in outcomes for drop in o.drops])
        if not (pages or drops) and (earlier := batches_of(transaction, source, STEP)):
            return max(earlier)
        number = transaction.open_batch(source, STEP)
        transaction.append(PAGES, without_forgotten(transaction, source, pages), number)
        transaction.append(DROPPED, without_forgotten(transaction, source, drops), number)
        self.batches.add(number)
        return number


def _visit_rows(
    transaction: Transaction, source: str, outcomes: list[Outcome], batch: int
) -> pa.Table:
    latest = {key_of(source, v.url): (o.start, v) for o in outcomes for v in o.visits}
    rows = _rows(
        VISITS,
        [visit for _, visit in latest.values()],
        key=list(latest),
        start=[start for start, _ in latest.values()],
        source=source,
        noted_at=datetime.now(UTC),
    )
    rows = rows.append_column("batch", pa.repeat(batch, len(rows)))
    return without_forgotten(transaction, source, rows)


def _rows(table: Table, records: Iterable[Fetched | Visit], **given: object) -> pa.Table:
    """Each column from the records' attributes, unless given as a list or one value for all."""
    records, schema = list(records), table.without("batch")
    columns = {n: [getattr(r, n) for r in records] for n in schema.names if n not in given}
    columns |= {n: v if isinstance(v, list) else [v] * len(records) for n, v in given.items()}
    return pa.Table.from_pydict(columns, schema)
