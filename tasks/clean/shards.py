"""Stored pages in pieces that a worker can read by itself."""

from collections import Counter, defaultdict
from collections.abc import Iterator
from dataclasses import dataclass, field, fields
from pathlib import Path

import pyarrow.compute as pc
import pyarrow.parquet as pq

from kotovec.config.settings import Settings
from kotovec.storage.lake import Snapshot
from kotovec.storage.records import Fetched
from kotovec.storage.tables import PAGES
from kotovec.tasks.clean.page import Page, read_page

# A round's text is held in memory, and its boilerplate is learned together.
ROUND_PAGES = 2000


@dataclass(frozen=True)
class Shard:
    path: Path
    row_group: int
    batch: int


@dataclass
class Round:
    """Whole batches of one source."""

    source: str
    shards: list[Shard] = field(default_factory=list)
    pages: int = 0


def plan_rounds(snapshot: Snapshot, batches: set[int]) -> list[Round]:
    shards = defaultdict(list)
    for shard, pages in _shards(snapshot, batches):
        shards[shard.batch].append((shard, pages))
    rounds: list[Round] = []
    latest: dict[str, Round] = {}
    for batch in sorted(shards):
        source = snapshot.manifest.batches[batch].source
        if source not in latest or latest[source].pages >= ROUND_PAGES:
            latest[source] = Round(source)
            rounds.append(latest[source])
        for shard, pages in shards[batch]:
            latest[source].shards.append(shard)
            latest[source].pages += pages
    return rounds


def read_shard(settings: Settings, shard: Shard) -> list[Page]:
    with pq.ParquetFile(shard.path) as file:
        rows = file.read_row_group(shard.row_group).filter(pc.field("batch") == shard.batch)
    columns = [column.name for column in fields(Fetched)]
    return [read_page(Fetched(**row), settings) for row in rows.select(columns).to_pylist()]


def _shards(snapshot: Snapshot, batches: set[int]) -> Iterator[tuple[Shard, int]]:
    for path in map(snapshot.lake.path, snapshot.parts(PAGES, batches)):
        with pq.ParquetFile(path) as file:
            for group in range(file.num_row_groups):
                counts = Counter(file.read_row_group(group, ["batch"])["batch"].to_pylist())
                for batch in counts.keys() & batches:
                    yield Shard(path, group, batch), counts[batch]
