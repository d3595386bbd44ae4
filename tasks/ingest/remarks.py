"""What the user is told about a corpus, beyond its counts."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field

from kotovec.storage.records import Drop
from kotovec.tasks.ingest.files import File
from kotovec.tasks.ingest.names import split_of
from kotovec.tasks.ingest.problems import SkippedError

MAX_LISTED = 3
MAX_CAUSES = 10


@dataclass
class Remarks:
    _skipped: defaultdict[str, list[str]] = field(default_factory=lambda: defaultdict(list))
    _first: Drop | None = None

    def note(self, drops: Iterable[Drop]) -> None:
        for drop in drops:
            self._first = self._first or drop
            if drop.reason == SkippedError.reason:
                self._skipped[drop.detail].append(drop.url or "")

    def skipped_files(self, corpus: str) -> list[str]:
        return [
            f"Skipped {_some([url.removeprefix(corpus + '/') for url in urls])}: {why}."
            for why, urls in list(self._skipped.items())[:MAX_CAUSES]
        ]

    def why_empty(self, corpus: str) -> str:
        causes = self.skipped_files(corpus)[:MAX_LISTED]
        if not causes and (first := self._first):
            causes = [f"The first record was dropped ({first.reason}). {first.detail}".strip()]
        return " ".join([f"Found no documents in {corpus}.", *causes])


def missing_shards(files: Iterable[File]) -> Iterator[str]:
    shards = (file.url for file in files if split_of(file.path))
    found = Counter(
        match.groups() for url in shards if (match := re.match(r"(.*)-\d+-of-(\d+)", url))
    )
    for (name, total), count in found.items():
        if count < int(total):
            yield f"{name} has only {count} of its {int(total)} shards."


def taken_over(count: int, source: str) -> Iterator[str]:
    if count:
        yield (
            f"{count:,} record(s) became revisions of documents with the same ids from other "
            f"files of {source}. Give unrelated files a --source of their own."
        )


def _some(names: list[str]) -> str:
    listed, more = ", ".join(names[:MAX_LISTED]), len(names) - MAX_LISTED
    return f"{listed} and {more:,} more (see `dropped`)" if more > 0 else listed
