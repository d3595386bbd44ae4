"""What a worker does with a job. It imports little, so that workers start quickly."""

from dataclasses import dataclass, field

import pyarrow as pa

from kotovec.storage.records import Document, Drop, document_rows
from kotovec.tasks.ingest.encoding import is_decoded
from kotovec.tasks.ingest.entry import Origin
from kotovec.tasks.ingest.pieces import Piece
from kotovec.tasks.ingest.problems import FileError


@dataclass
class Parcel:
    """What goes with a piece to a worker, and comes back with what it found."""

    file: int
    """Its index in the listing."""
    position: int
    """How many bytes of that file have been read."""
    origin: Origin
    is_last: bool = False
    documents: int = 0
    drops: list[Drop] = field(default_factory=list)


Job = list[tuple[Parcel, Piece]]


def parse(source: str, job: Job) -> tuple[list[Parcel], pa.Table]:
    documents: list[Document] = []
    done = []
    for parcel, piece in job:
        before, drops = len(documents), []
        try:
            for record in piece.parse():
                if isinstance(checked := _check(record, parcel.origin), Drop):
                    drops.append(checked)
                else:
                    documents.append(checked)
        except FileError as error:
            drops.append(Drop(parcel.origin.url, error.reason, str(error)))
        parcel.documents, parcel.drops = len(documents) - before, drops
        done.append(parcel)
    return done, document_rows(source, documents)


def _check(record: Document | Drop, origin: Origin) -> Document | Drop:
    if isinstance(record, Drop):
        detail = record.detail.encode(errors="replace").decode()
        return Drop(record.url, record.reason, detail)
    if not is_decoded(record.text, record.key, record.url, record.title, record.label):
        return origin.undecodable()
    record.url = record.url or origin.url
    if not record.text or record.text.isspace():
        return Drop(record.url, "no text", record.title or "")
    return record
