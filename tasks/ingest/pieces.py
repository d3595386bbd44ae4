"""What a reader gives back: a file cut into pieces, always the same ones, for workers to parse."""

from collections.abc import Callable, Iterable, Iterator
from functools import partial
from typing import AnyStr, NamedTuple, TypeVar

from kotovec.storage.records import Document, Drop
from kotovec.tasks.ingest.problems import DamagedError, TooLargeError
from kotovec.tasks.ingest.stream import CHUNK_BYTES

MAX_RECORD_BYTES = 64 << 20

Record = Document | Drop
Item = TypeVar("Item")


class Piece(NamedTuple):
    parse: Callable[[], Iterable[Record]]
    """Must pickle: a `partial` of a module's function."""
    size: int
    """About how many bytes it parses."""


def ready(*records: Record) -> Piece:
    """A piece that needs no more parsing."""
    size = sum(len(record.text) for record in records if isinstance(record, Document))
    return Piece(partial(iter, records), size)


def blocks(chunks: Iterable[AnyStr], end: AnyStr) -> Iterator[AnyStr]:
    """Regroup `chunks` to finish on `end`. The last block is whatever follows the last `end`."""
    rest = end[:0]
    for chunk in chunks:
        rest += chunk
        found = rest.rfind(end, max(0, len(rest) - len(chunk) - len(end)))
        if found >= 0:
            yield rest[: found + len(end)]
            rest = rest[found + len(end) :]
        check_record_size(len(rest))
    if rest:
        yield rest


def bundles(
    items: Iterable[Item], size_of: Callable[[Item], int], size: int = CHUNK_BYTES
) -> Iterator[tuple[list[Item], int]]:
    """Lists of about `size`, each with its size. What came before a break is still yielded."""
    bundle: list[Item] = []
    total = 0
    try:
        for item in items:
            bundle.append(item)
            total += size_of(item) + 64  # Even an empty one costs something.
            if total >= size:
                yield bundle, total
                bundle, total = [], 0
    except DamagedError:
        if bundle:
            yield bundle, total
        raise
    if bundle:
        yield bundle, total


def check_record_size(size: int) -> None:
    if size > MAX_RECORD_BYTES:
        limit = MAX_RECORD_BYTES >> 20
        raise TooLargeError(f"it has a record over the limit of {limit} MB. Split that record")
