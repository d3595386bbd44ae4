"""Tells a file's format from its first bytes, and reads it a chunk at a time."""

import codecs
import lzma
import re
import zlib
from collections.abc import Iterator
from gzip import BadGzipFile
from pathlib import Path
from typing import BinaryIO

from kotovec.model.formats import gensim_pickle, word2vec_binary, word2vec_text
from kotovec.model.formats.compression import open_to_read
from kotovec.model.formats.incoming import MAX_DIM, Chunk, FormatError

HEAD_BYTES = 1 << 20
REFUSALS = {
    rb"PK\x03\x04|.{257}ustar": "it is an archive. Unpack it, and import the vectors inside",
    rb"\xba\x16\x4f\x2f": "it is a whole fastText model. Import the .vec file that goes with it",
    rb"\xff\xfe|\xfe\xff": "it is UTF-16 text. Save it as UTF-8",
    rb"\s*$": "it is empty",
}
_PICKLE = re.compile(rb"\x80[\x02-\x05]")
_HEADER = re.compile(rb"\s*(\d{1,12})[ \t]+(\d{1,12})[ \t\r]*\n")
_CONTROL = re.compile(rb"[\x00-\x08\x0e-\x1f]")
_DECIMAL = re.compile(rb"[-+]?[\d.]+([eE][-+]?\d+)?|-?(nan|inf)")


def read_vectors(path: Path, allow_pickle: bool) -> Iterator[Chunk]:
    try:
        with open_to_read(path) as file:
            head = file.read(HEAD_BYTES)
            _refuse_other_files(head, allow_pickle)
            yield from gensim_pickle.read(path) if _PICKLE.match(head) else _read_rows(file, head)
    except (EOFError, BadGzipFile, zlib.error, lzma.LZMAError) as error:
        raise FormatError("it is cut short or damaged. Download it again") from error


def _refuse_other_files(head: bytes, allow_pickle: bool) -> None:
    for pattern, reason in REFUSALS.items():
        if re.match(pattern, head, re.DOTALL):
            raise FormatError(reason)
    if _PICKLE.match(head) and not allow_pickle:
        raise FormatError(
            "it is a pickle, which can run any code when it is loaded. If it is a gensim file "
            "from someone you trust, add --allow-pickle"
        )


def _read_rows(file: BinaryIO, head: bytes) -> Iterator[Chunk]:
    start = len(codecs.BOM_UTF8) if head.startswith(codecs.BOM_UTF8) else 0
    if not (header := _HEADER.match(head, start)):
        file.seek(start)
        yield from word2vec_text.read(file, _checked(_numbers_on_first_line(head[start:])), 1)
        return
    promised, dim, body = int(header[1]), _checked(int(header[2])), head[header.end() :]
    file.seek(header.end())
    is_text = _numbers_on_first_line(body) and not _CONTROL.search(body, 0, 1024)
    found = 0
    for chunk in word2vec_text.read(file, dim, 2) if is_text else word2vec_binary.read(file, dim):
        found += len(chunk.words)
        yield chunk
    if found != promised:
        raise FormatError(
            f"its first line promises {promised:,} words, but it holds {found:,}. "
            "Download it again, or correct that line"
        )


def _numbers_on_first_line(text: bytes) -> int:
    fields = text.lstrip().partition(b"\n")[0].split()[1:]
    return sum(bool(_DECIMAL.fullmatch(field)) for field in fields)


def _checked(dim: int) -> int:
    if not 1 < dim <= MAX_DIM:
        raise FormatError(
            f"it does not begin like a word2vec, fastText .vec or GloVe file: a word and 2 to "
            f"{MAX_DIM:,} numbers between spaces on each line. Check the path"
        )
    return dim
