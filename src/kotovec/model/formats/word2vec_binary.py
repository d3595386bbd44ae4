"""After the header, each word, a space and its float32 values. A line feed may follow."""

from collections.abc import Iterator
from typing import BinaryIO

import numpy as np

from kotovec.model.formats.incoming import CHUNK_BYTES, Chunk, FormatError
from kotovec.model.formats.outgoing import chunks
from kotovec.model.model import Model

MAX_WORD_BYTES = 10_000


def read(file: BinaryIO, dim: int) -> Iterator[Chunk]:
    rest, size = b"", 4 * dim
    while more := file.read(CHUNK_BYTES):
        data, start = rest + more, 0
        words, rows, last_space = [], [], len(data) - size - 1
        while start <= (space := data.find(b" ", start)) <= last_space:
            words.append(data[start:space].lstrip(b"\n"))
            start = space + 1 + size
            rows.append(data[space + 1 : start])
        rest = data[start:]
        if len(rest) > size + MAX_WORD_BYTES:
            raise FormatError("a word never ends, so it is damaged. Download it again")
        yield Chunk(words, np.frombuffer(b"".join(rows), "<f4").reshape(-1, dim))
    if rest.strip():
        raise EOFError


def write(model: Model, file: BinaryIO) -> None:
    file.write(b"%d %d\n" % model.vectors.shape)
    for words, vectors in chunks(model):
        rows = zip(words, vectors.astype("<f4", copy=False), strict=True)
        file.write(b"".join(b"%b %b\n" % (word.encode(), row.tobytes()) for word, row in rows))
