"""What a reader is given: one file, as bytes or as text."""

import codecs
import io
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path, PurePosixPath
from tempfile import NamedTemporaryFile

from kotovec.config.ingest import IngestSettings
from kotovec.config.settings import Settings
from kotovec.storage.records import Drop
from kotovec.tasks.ingest.encoding import MARK_ERRORS
from kotovec.tasks.ingest.pieces import MAX_RECORD_BYTES, blocks, check_record_size
from kotovec.tasks.ingest.stream import Stream
from kotovec.text.encoding import detect_encoding

HEAD_BYTES = 256 << 10


@dataclass(frozen=True)
class Origin:
    """Where records come from, and how to read them."""

    name: str
    """The file's path inside its corpus."""
    url: str
    folder: str | None
    """The subfolder that it lies in, which is the label of documents that have none."""
    options: IngestSettings
    settings: Settings
    is_named: bool
    """The user named this very file."""
    member: str = ""
    """Its path inside the archives that hold it."""

    @property
    def language(self) -> str:
        return self.settings.text.language

    def drop(self, reason: str, line: int, detail: object = "") -> Drop:
        return Drop(self.url, reason, f"line {line}: {detail}"[:200].removesuffix(": "))

    def undecodable(self, line: int = 1) -> Drop:
        return self.drop("bad encoding", line, "name the file's encoding with --encoding")


@dataclass
class Entry:
    """One file, taken out of its archive and decompressed."""

    origin: Origin
    stream: Stream
    path: Path | None = None
    """Where these very bytes lie on disk, if they do."""

    @cached_property
    def suffix(self) -> str:
        return PurePosixPath(self.origin.name).suffix.lower()

    @cached_property
    def head(self) -> bytes:
        return self.stream.peek(HEAD_BYTES)

    @cached_property
    def encoding(self) -> str:
        return self.origin.options.encoding or detect_encoding(self.head, self.origin.language)

    @cached_property
    def opening(self) -> str:
        """The first text, for recognising a format by."""
        return self._decoder().decode(self.head).lstrip("\ufeff \t\n")

    def texts(self) -> Iterator[str]:
        """The text in chunks, with \\n for line ends and a surrogate for each undecodable byte."""
        decoder = self._decoder()
        yield decoder.decode(self.stream.read()).removeprefix("\ufeff")
        yield from map(decoder.decode, self.stream.chunks())
        yield decoder.decode(b"", final=True)

    def numbered_blocks(self, end: str = "\n") -> Iterator[tuple[int, str]]:
        """Runs of whole records, each with the number of its first line."""
        line = 1
        for block in blocks(self.texts(), end):
            yield line, block
            line += block.count("\n")

    def whole(self) -> bytes:
        check_record_size(len(self.stream.peek(MAX_RECORD_BYTES + 1)))
        return b"".join(self.stream.chunks())

    def whole_text(self) -> str:
        check_record_size(len(self.stream.peek(MAX_RECORD_BYTES + 1)))
        return "".join(self.texts())

    @contextmanager
    def on_disk(self) -> Iterator[Path]:
        """For formats that cannot be read front to back."""
        if self.path:
            yield self.path
            return
        with NamedTemporaryFile(suffix=self.suffix[:16]) as copy:
            copy.writelines(self.stream.chunks())
            copy.flush()
            yield Path(copy.name)

    def _decoder(self) -> io.IncrementalNewlineDecoder:
        decoder = codecs.getincrementaldecoder(self.encoding)(MARK_ERRORS)
        return io.IncrementalNewlineDecoder(decoder, translate=True)
