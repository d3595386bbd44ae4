"""A word and its numbers on each line. fastText's .vec is the same, and GloVe omits the header."""

import re
from collections.abc import Iterator
from typing import BinaryIO

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from kotovec.model.formats.incoming import CHUNK_BYTES, Chunk, FormatError
from kotovec.model.formats.outgoing import as_text, chunks
from kotovec.model.model import Model

# A word may hold spaces, as some of GloVe's do, but one that ends so has a number too many.
_ENDS_IN_VALUE = re.compile(rb"\s-?\d+(\.\d+|(\.\d*)?e[-+]?\d+)$")


def read(file: BinaryIO, dim: int, first_line: int) -> Iterator[Chunk]:
    while data := file.read(CHUNK_BYTES) + file.readline(CHUNK_BYTES):
        lines = data.removesuffix(b"\n").split(b"\n")
        try:
            yield _parse(lines, dim)
        except ValueError:
            raise _first_fault(lines, dim, first_line) from None
        first_line += len(lines)


def write(model: Model, file: BinaryIO) -> None:
    file.write(b"%d %d\n" % model.vectors.shape)
    for words, vectors in chunks(model):
        rows = zip(words, as_text(vectors, " "), strict=True)
        file.write("".join(f"{word} {numbers}\n" for word, numbers in rows).encode())


def _parse(lines: list[bytes], dim: int) -> Chunk:
    filled = pa.array(list(filter(None, map(bytes.rstrip, lines))), pa.binary()).view(pa.string())
    fields = pc.ascii_split_whitespace(filled, max_splits=dim, reverse=True).flatten()
    if len(fields) != len(filled) * (dim + 1):
        raise ValueError
    is_word = np.tile(np.arange(dim + 1) == 0, len(filled))
    words = [word.strip() for word in fields.filter(is_word).view(pa.binary()).to_pylist()]
    if any(map(_ENDS_IN_VALUE.search, words)):
        raise ValueError
    return Chunk(words, fields.filter(~is_word).cast(pa.float32()).to_numpy().reshape(-1, dim))


def _first_fault(lines: list[bytes], dim: int, first_line: int) -> FormatError:
    while len(lines) > 1:
        half = len(lines) // 2
        try:
            _parse(lines[:half], dim)
            lines, first_line = lines[half:], first_line + half
        except ValueError:
            lines = lines[:half]
    return FormatError(
        f"line {first_line:,} is not a word and {dim} numbers between spaces: "
        f"{lines[0][:60].decode(errors='replace')!r}. Correct it, or download the file again"
    )
