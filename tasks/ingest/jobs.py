"""Cuts files into jobs and has them parsed, in order."""

from collections.abc import Generator, Iterator, Mapping
from functools import partial
from itertools import islice
from pathlib import PurePath

import pyarrow as pa

from kotovec.config.settings import Settings
from kotovec.storage.records import Drop
from kotovec.tasks.ingest.entry import Entry, Origin
from kotovec.tasks.ingest.listing import Listing
from kotovec.tasks.ingest.names import folder_of
from kotovec.tasks.ingest.parsing import Parcel, parse
from kotovec.tasks.ingest.pieces import Piece, bundles, ready
from kotovec.tasks.ingest.problems import FileError
from kotovec.tasks.ingest.stream import Stream
from kotovec.tasks.ingest.unpack import unpacked_pieces
from kotovec.tasks.workers import parallel_map

JOB_BYTES = 2 << 20
# Smaller files, even if compressed, are read sooner than workers start.
MIN_BYTES_FOR_WORKERS = 8 << 20


def parse_files(
    listing: Listing, pieces_done: Mapping[int, int], settings: Settings
) -> Generator[tuple[list[Parcel], pa.Table], None, None]:
    """`pieces_done` says, for each file to read, how many of its pieces an earlier run stored."""
    work = (
        p for file, done in pieces_done.items() for p in _parcels(listing, file, done, settings)
    )
    jobs = (job for job, _ in bundles(work, lambda item: item[1].size, JOB_BYTES))
    workers = settings.workers
    if sum(listing.files[file].size for file in pieces_done) < MIN_BYTES_FOR_WORKERS:
        workers = workers.model_copy(update={"processes": 1})
    yield from parallel_map(partial(parse, listing.source), jobs, workers)


def _parcels(
    listing: Listing, index: int, skip: int, settings: Settings
) -> Iterator[tuple[Parcel, Piece]]:
    file = listing.files[index]
    folder, path = folder_of(PurePath(file.name)), file.fetch()
    top = Origin(file.name, file.url, folder, listing.options, settings, listing.is_named)
    with path.open("rb") as data:
        entry = Entry(top, Stream(data.read), path)
        for origin, piece in islice(unpacked_pieces(entry, file.size), skip, None):
            if isinstance(piece, FileError):
                piece = ready(Drop(origin.url, piece.reason, str(piece)))
            yield Parcel(index, entry.stream.tell(), origin), piece
    yield Parcel(index, file.size, top, is_last=True), ready()
