"""A text in 136 bytes: a one-permutation MinHash of its 5-character shingles, and a checksum.

Signatures are stored, so a change to anything here makes old and new documents incomparable.
"""

import unicodedata
from collections.abc import Sequence
from functools import cache
from zlib import crc32

import numpy as np
from numpy.typing import NDArray

Signatures = NDArray[np.uint64]
"""A row a text: 16 bands of 8 one-byte minima, then the checksum and length."""

BINS = 128
BANDS = BINS // 8
WIDTH = BANDS + 1
SHINGLE = 5
EMPTY = np.iinfo(np.uint32).max
MIX = np.uint64(0x9E3779B97F4A7C15)
# Small enough for every array of a pass to stay in the processor's cache.
PASS_CHARACTERS = 1 << 16


def sign(texts: Sequence[str]) -> Signatures:
    minima = np.full((len(texts), BINS), EMPTY, np.uint32)
    signatures = np.empty((len(texts), WIDTH), np.uint64)
    ends = np.cumsum([len(text) + BINS for text in texts])
    starts = np.unique(ends // PASS_CHARACTERS, return_index=True)[1].tolist()
    for start, stop in zip(starts, [*starts[1:], len(texts)], strict=False):
        letters, sizes = _letters(texts[start:stop])
        _take_minima(letters, sizes, minima[start:stop].reshape(-1))
        pieces = np.split(letters, np.cumsum(sizes)[:-1])
        signatures[start:stop, BANDS] = [crc32(piece.data) << 32 | len(piece) for piece in pieces]
    _fill_empty_bins(minima)
    signatures[:, :BANDS] = (minima >> 8).astype(np.uint8).view(np.uint64)
    return signatures


def lengths(signatures: Signatures) -> NDArray[np.uint32]:
    return signatures[:, BANDS].astype(np.uint32)


def similarity(left: Signatures, right: Signatures) -> NDArray[np.float64]:
    """Row by row, an estimate of the share of shingles in common (Jaccard)."""
    agree = left.view(np.uint8)[:, :BINS] == right.view(np.uint8)[:, :BINS]
    return np.asarray(np.count_nonzero(agree, axis=1) / BINS)


def _letters(texts: Sequence[str]) -> tuple[NDArray[np.uint16], NDArray[np.int64]]:
    """The texts' folded UTF-16 units, end to end, and how many each text has."""
    # The padding gives even the shortest text a shingle.
    encoded = [(text + "_" * SHINGLE).encode("utf-16-le", "replace") for text in texts]
    units = _folding().take(np.frombuffer(b"".join(encoded), np.uint16))
    ends = np.cumsum([len(text) // 2 for text in encoded])
    spaces = np.searchsorted(np.flatnonzero(units == 0), ends)
    return units[units != 0], np.diff(ends - spaces, prepend=0)


@cache
def _folding() -> NDArray[np.uint16]:
    """Copies of one article differ in width, case and spacing. What is skipped maps to 0."""
    table = np.arange(1 << 16, dtype=np.uint16)
    for unit in (*range(0x100), *range(0x2000, 0x2070), 0x3000, *range(0xFEFF, 0xFFA0)):
        letter = unicodedata.normalize("NFKC", chr(unit)).lower()[0]
        table[unit] = ord(letter) if letter.isprintable() and letter != " " else 0
    return table


def _take_minima(
    letters: NDArray[np.uint16], sizes: NDArray[np.int64], minima: NDArray[np.uint32]
) -> None:
    count = len(letters) - SHINGLE + 1
    hashes = np.ndarray(count, np.uint64, letters.data, strides=2) * MIX
    hashes ^= hashes >> np.uint64(29)
    hashes += letters[SHINGLE - 1 :]
    hashes *= MIX
    slots = np.repeat(np.arange(len(sizes)) * BINS, sizes)[:count]
    slots += (hashes >> np.uint64(57)).view(np.int64)
    values = (hashes >> np.uint64(25)).astype(np.uint32)
    spanning_two_texts = np.cumsum(sizes)[:-1, None] - np.arange(1, SHINGLE)
    values[spanning_two_texts.ravel()] = EMPTY
    np.minimum.at(minima, slots, values)


def _fill_empty_bins(minima: NDArray[np.uint32]) -> None:
    """Each borrows from the first filled bin in an order of its own (Shrivastava 2017)."""
    filled = minima.reshape(-1).copy()
    empty = np.flatnonzero(filled == EMPTY)
    for lenders in _borrowing_orders():
        if not len(empty):
            break
        borrowed = filled.take(empty ^ lenders.take(empty & (BINS - 1)))
        minima.put(empty, borrowed)
        empty = empty[borrowed == EMPTY]


@cache
def _borrowing_orders() -> NDArray[np.intp]:
    # NumPy promises that this generator's stream never changes.
    return np.random.RandomState(0).rand(BINS, BINS).argsort(axis=0)
