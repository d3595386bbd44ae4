"""Where a word's row lies for one thread: in the shared matrix, or in the thread's own copy."""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from kotovec.jit import inlined
from kotovec.model.arrays import Floats, Ints, Longs
from kotovec.word2vec.kernels.simd import LANES, load, store


class Rows(NamedTuple):
    shared: Floats
    hot_words: Longs
    """Words so frequent that threads would fight over their rows."""
    slots: NDArray[np.int16]
    """Each word's index in `hot_words`, or -1."""
    private: Floats
    """This thread's copies of the hot rows."""
    borrowed: Floats
    """What those were when copied."""
    rates: Floats
    """Each word's multiplier of the learning rate. Empty means 1."""


class RowList(NamedTuple):
    addresses: Longs
    rates: Floats


def new_row_list(size: int) -> RowList:
    """With room to read and write whole registers past the end."""
    return RowList(np.zeros(size + LANES, np.int64), np.ones(size + LANES, np.float32))


@inlined
def locate(rows: Rows, words: Ints, start: int, stop: int, found: RowList) -> None:
    shared, private = np.int64(rows.shared.ctypes.data), np.int64(rows.private.ctypes.data)
    stride = rows.shared.strides[0]
    for i in range(max(start, 0), stop):
        word = np.uint32(words[i])
        slot = rows.slots[word] if len(rows.hot_words) else -1
        found.addresses[i] = shared + word * stride if slot < 0 else private + slot * stride
        if len(rows.rates):
            found.rates[i] = rows.rates[word]


@inlined
def copy_rows(source: RowList, start: int, count: int, target: RowList, at: int) -> None:
    """Whole registers at a time, so it overwrites some entries past the end."""
    for i in range(0, count, LANES // 2):
        addresses = load(source.addresses.ctypes.data, 2 * (start + i))
        store(target.addresses.ctypes.data, 2 * (at + i), addresses)
        store(target.rates.ctypes.data, at + i, load(source.rates.ctypes.data, start + i))


@inlined
def exchange(rows: Rows, share: np.float32) -> None:
    """Hand `share` of what this thread learned to the shared hot rows, and copy them afresh.

    Each thread takes a frequent word's row most of the way to its optimum, so the threads' changes
    are averaged: their sum would overshoot.
    """
    for slot, word in enumerate(rows.hot_words):
        shared, private, borrowed = rows.shared[word], rows.private[slot], rows.borrowed[slot]
        for k in range(len(shared)):
            value = shared[k] + share * (private[k] - borrowed[k])
            shared[k] = private[k] = borrowed[k] = value
