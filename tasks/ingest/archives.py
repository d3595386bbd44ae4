"""The files inside tar and zip archives."""

import struct
import tarfile
import zipfile
import zlib
from collections.abc import Iterator
from functools import partial
from typing import Any, Self

from kotovec.tasks.ingest.entry import Entry
from kotovec.tasks.ingest.expansion import check_expansion
from kotovec.tasks.ingest.problems import DamagedError, SkippedError
from kotovec.tasks.ingest.stream import CHUNK_BYTES, Read, Stream
from kotovec.text.encoding import detect_encoding

Members = Iterator[tuple[str, Read]]

ZIP_MAGIC = b"PK\x03\x04"
ZIP_HEADER = struct.Struct("<6xHH8xI4xHH")
UTF8_NAME = 0x800


def is_tar(entry: Entry) -> bool:
    return entry.head[257:262] == b"ustar"


def is_zip(entry: Entry) -> bool:
    """Office files are zips too, so the name counts."""
    return entry.head.startswith(ZIP_MAGIC) and entry.suffix in (".zip", "")


class _WholeHeader(tarfile.TarInfo):
    """tarfile takes a missing header for the end of the archive."""

    @classmethod
    def fromtarfile(cls, tar: Any) -> Self:
        if len(tar.fileobj.peek(tarfile.BLOCKSIZE)) < tarfile.BLOCKSIZE:
            raise DamagedError
        try:
            return super().fromtarfile(tar)
        except tarfile.InvalidHeaderError as error:  # type: ignore[attr-defined]
            raise DamagedError(error) from None


def tar_members(entry: Entry) -> Members:
    stream: Any = entry.stream
    try:
        with tarfile.TarFile(fileobj=stream, tarinfo=_WholeHeader, encoding="utf-8") as tar:
            while member := tar.next():
                tar.members.clear()  # type: ignore[attr-defined]  # It would keep every header.
                if member.isfile():
                    name = member.name.encode(errors="surrogateescape")
                    yield _decode(name, entry), stream.section(member.size)
    except tarfile.TarError as error:
        raise DamagedError(error) from None
    for _ in stream.chunks():  # The checksum of a compressed archive comes last.
        pass


def zip_members(entry: Entry) -> Members:
    with entry.on_disk() as path, path.open("rb") as file:
        try:
            archive = zipfile.ZipFile(file)
        except (zipfile.BadZipFile, OSError, ValueError, NotImplementedError):
            file.seek(0)
            yield from _salvage(Stream(file.read), entry)
            raise DamagedError("its index is missing") from None
        members = sorted(archive.infolist(), key=lambda member: member.filename)
        check_expansion(path.stat().st_size, sum(member.file_size for member in members))
        for member in members:
            if not member.is_dir():
                assumed = "utf-8" if member.flag_bits & UTF8_NAME else "cp437"
                yield _decode(member.orig_filename.encode(assumed), entry), _open(archive, member)


def _open(archive: zipfile.ZipFile, member: zipfile.ZipInfo) -> Read:
    check_expansion(member.compress_size, member.file_size)
    try:
        content: Any = archive.open(member)
    except (zipfile.BadZipFile, OSError, ValueError) as error:
        raise DamagedError(error) from None
    except RuntimeError:
        raise SkippedError("it needs a password or a rare method. Unpack it first") from None
    read: Read = content.read1
    return read


def _salvage(stream: Stream, entry: Entry) -> Members:
    """zipfile needs the index at the end, but each member also has a header of its own."""
    # A few bytes of checksum and sizes may follow a member.
    while (gap := stream.peek(32).find(ZIP_MAGIC)) >= 0:
        stream.read(gap)
        _, method, size, *lengths = ZIP_HEADER.unpack(stream.read_exactly(ZIP_HEADER.size))
        name, _ = map(stream.read_exactly, lengths)
        inflate = partial(_inflate, stream, zlib.decompressobj(-zlib.MAX_WBITS))
        if method not in (zipfile.ZIP_DEFLATED, zipfile.ZIP_STORED):
            return
        content = Stream(inflate if method else stream.section(size))
        if not name.endswith(b"/"):
            yield _decode(name, entry), content.read
        for _ in content.chunks():
            pass


def _inflate(stream: Stream, inflater: Any, _size: int) -> bytes:
    data = b""
    while not data and not inflater.eof:
        packed = stream.peek(CHUNK_BYTES >> 6)
        if not packed:
            raise DamagedError
        data = inflater.decompress(packed)
        stream.read(len(packed) - len(inflater.unused_data))
    return data


def _decode(name: bytes, entry: Entry) -> str:
    encoding = "ascii" if name.isascii() else detect_encoding(name, entry.origin.language)
    return name.decode(encoding, errors="backslashreplace").replace("\\", "/")
