"""The readers. The first that recognises a file reads it, so particular ones come first."""

from collections.abc import Iterator
from pathlib import PurePath
from typing import Protocol

from kotovec.tasks.ingest.entry import Entry
from kotovec.tasks.ingest.formats import (
    delimited,
    json_document,
    json_lines,
    leipzig,
    livedoor,
    markdown,
    mediawiki,
    parquet,
    plain_text,
    saved_page,
    spreadsheet,
    tfds,
    warc,
    wikiextractor,
)
from kotovec.tasks.ingest.names import ABOUT_THE_CORPUS
from kotovec.tasks.ingest.pieces import Piece
from kotovec.tasks.ingest.problems import NotesError, SkippedError


class Reader(Protocol):
    def recognises(self, entry: Entry) -> bool:
        """By its name and first bytes."""

    def split(self, entry: Entry) -> Iterator[Piece]: ...


READERS: tuple[Reader, ...] = (
    parquet,
    tfds,
    spreadsheet,
    warc,
    mediawiki,
    wikiextractor,
    livedoor,
    saved_page,
    markdown,
    json_lines,
    json_document,
    leipzig,
    delimited,
    plain_text,
)


def split(entry: Entry) -> Iterator[Piece]:
    if not entry.head:
        raise SkippedError("empty")
    if not entry.origin.is_named and ABOUT_THE_CORPUS.fullmatch(PurePath(entry.origin.name).name):
        raise NotesError("it is read only when named on its own")
    for reader in READERS:
        if reader.recognises(entry):
            return reader.split(entry)
    raise SkippedError("not a format that kotovec reads, as text, CSV and JSONL are")
