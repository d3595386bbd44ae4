"""Opens compressed files and archives as streams. No member is written under its own name."""

import bz2
import gzip
import lzma
import re
from collections.abc import Callable, Iterator
from dataclasses import replace
from pathlib import PurePosixPath
from typing import Any

from backports import zstd

from kotovec.tasks.ingest.archives import Members, is_tar, is_zip, tar_members, zip_members
from kotovec.tasks.ingest.bzip2 import parallel_chunks
from kotovec.tasks.ingest.entry import Entry, Origin
from kotovec.tasks.ingest.expansion import Budget, check_start
from kotovec.tasks.ingest.formats.known import split
from kotovec.tasks.ingest.names import folder_of, is_hidden, stem, without_compression
from kotovec.tasks.ingest.pieces import Piece
from kotovec.tasks.ingest.problems import FileError, TooLargeError
from kotovec.tasks.ingest.stream import Read

MAX_LAYERS = 6

DECOMPRESSORS: dict[bytes, Callable[[Any], Any]] = {
    rb"\x1f\x8b\x08": gzip.open,
    rb"BZh[1-9][1\x17]": bz2.open,
    rb"\xfd7zXZ\x00": lzma.open,
    rb"\x28\xb5\x2f\xfd|[\x50-\x5f]\x2a\x4d\x18": zstd.open,
}


def unpacked_pieces(entry: Entry, size: int) -> Iterator[tuple[Origin, Piece | FileError]]:
    """All the work in a file of `size` bytes, and whatever stopped a part of it being read."""
    return _walk(entry, Budget(size), 0)


def _walk(entry: Entry, budget: Budget, layers: int) -> Iterator[tuple[Origin, Piece | FileError]]:
    try:
        if layers > MAX_LAYERS:
            raise TooLargeError(f"it is packed more than {MAX_LAYERS} layers deep. Unpack it first")
        if (inner := _contents(entry, budget)) is None:
            yield from ((entry.origin, piece) for piece in split(entry))
            return
        for member in inner:
            yield from _walk(member, budget, layers + 1)
            if budget.is_spent:
                return
    except FileError as error:
        yield entry.origin, error


def _contents(entry: Entry, budget: Budget) -> Iterator[Entry] | None:
    for magic, decompress in DECOMPRESSORS.items():
        if re.match(magic, entry.head):
            check_start(decompress, entry.head)
            origin = replace(entry.origin, name=without_compression(entry.origin.name))
            return iter([Entry(origin, budget.stream(_decompressed(entry, decompress)))])
    if is_tar(entry):
        return _entries(entry.origin, tar_members(entry), budget)
    if is_zip(entry):
        return _entries(entry.origin, zip_members(entry), budget)
    return None


def _decompressed(entry: Entry, decompress: Callable[[Any], Any]) -> Read:
    if decompress is bz2.open and entry.path:
        chunks = parallel_chunks(entry.path, entry.stream, entry.origin.settings.workers.processes)
        return lambda _size: next(chunks, b"")
    read: Read = decompress(entry.stream).read1
    return read


def _entries(archive: Origin, members: Members, budget: Budget) -> Iterator[Entry]:
    for name, read in members:
        path = PurePosixPath(name.lstrip("/"))
        if is_hidden(path):
            continue
        folder = folder_of(path)
        origin = replace(
            archive,
            name=str(path),
            url=f"{archive.url}/{path}",
            is_named=False,
            member=f"{archive.member}/{path}",
            # Packing a folder wraps everything in it, which makes no class.
            folder=archive.folder if folder in (None, stem(archive.name)) else folder,
        )
        yield Entry(origin, budget.stream(read))
