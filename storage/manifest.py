"""The one file that says what is in the lake. Replacing it is the commit."""

from datetime import datetime
from hashlib import blake2b
from typing import NamedTuple

from pydantic import BaseModel, Field

FORMAT = 1


def digest(*texts: object) -> str:
    joined = "\0".join(map(str, texts))
    return blake2b(joined.encode(errors="replace"), digest_size=12).hexdigest()


class Part(BaseModel, frozen=True):
    """One immutable Parquet file of a table."""

    table: str
    name: str
    batches: tuple[int, ...]
    rows: int
    stamp: str = ""
    """What its writer needs to tell whether it is stale. Compaction never mixes stamps."""


class Batch(NamedTuple):
    """A tuple, since a year of crawls makes tens of thousands, and every step reads them all."""

    source: str
    step: str
    committed_at: datetime


class Forgotten(BaseModel):
    """What must not come back. Addresses and ids are kept as digests, as they may be private."""

    sources: set[str] = Field(default_factory=set)
    digests: set[str] = Field(default_factory=set)
    undone: int = 0
    """Counts the times that something was allowed back, after which files must be read again."""
    learners: set[str] = Field(default_factory=set)
    """The versions that had learned some of it. Training does not build on them."""

    def covers(self, source: str, *urls_or_ids: str | None) -> bool:
        if source in self.sources:
            return True
        return bool(self.digests) and any(digest(name) in self.digests for name in urls_or_ids)


class Manifest(BaseModel):
    format: int = FORMAT
    next_serial: int = 0
    batches: dict[int, Batch] = Field(default_factory=dict)
    parts: list[Part] = Field(default_factory=list)
    done: dict[str, set[int]] = Field(default_factory=dict)
    """For each step, the batches that it has dealt with."""
    tokenizer: str = ""
    """The fingerprint of the sentences that the views show."""
    forgotten: Forgotten = Field(default_factory=Forgotten)
