"""Tells whether a file is what an export in some format writes."""

import re
from collections.abc import Callable
from pathlib import Path

import pyarrow.parquet as pq

from kotovec.model.formats import synonyms
from kotovec.model.formats.compression import open_to_read
from kotovec.model.formats.reading import HEAD_BYTES

_FIRST_WORD = re.compile(rb"\d+ (\d{1,6})\n\S+ ")


def _head(path: Path) -> bytes:
    with open_to_read(path) as file:
        return file.read(HEAD_BYTES)


def _is_word2vec(path: Path, value: bytes) -> bool:
    if not (start := _FIRST_WORD.match(head := _head(path))):
        return False
    return bool(re.match(rb"(?s)(%b){%b}\n" % (value, start[1]), head[start.end() :]))


def _is_gensim(path: Path) -> bool:
    return bool(re.match(rb"(?s)\x80.{0,16}gensim\.models\.keyedvectors", _head(path)))


def _is_parquet(path: Path) -> bool:
    with path.open("rb") as file:
        return bool(pq.read_schema(file).names == ["word", "spelling", "count", "vector"])


IS_EXPORT: dict[str, Callable[[Path], bool]] = {
    "word2vec-text": lambda path: _is_word2vec(path, rb"[-+.\de]++ ?"),
    "word2vec-binary": lambda path: _is_word2vec(path, rb"...."),
    "gensim": _is_gensim,
    "parquet": _is_parquet,
    "synonyms": lambda path: _head(path).startswith(synonyms.HEADER.rstrip().encode()),
}
