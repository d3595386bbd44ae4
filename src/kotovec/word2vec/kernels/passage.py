"""Reads one block of the corpus: the words that survive subsampling, and their windows."""

from typing import NamedTuple

import numpy as np

from kotovec.jit import inlined
from kotovec.model.arrays import Floats, Ints, Longs
from kotovec.word2vec.kernels.draws import draw
from kotovec.word2vec.kernels.simd import LANES, splat, store
from kotovec.word2vec.kernels.tile import TILE


class Text(NamedTuple):
    tokens: Ints
    offsets: Longs
    keep: Ints
    """A use of a word is kept if its draw is at most this."""
    window: int


class Passage(NamedTuple):
    """The block's words start at index `window`. Around them lie the contexts that they need."""

    words: Ints
    first: Floats
    """Where each word's sentence starts. Floats, as the tile's weights are computed from them."""
    last: Floats
    """Where it ends, inclusive."""


def new_passage(block: int, window: int) -> Passage:
    size = block + 2 * window + 2 * LANES
    return Passage(np.zeros(size, np.int32), *np.zeros((2, size), np.float32))


@inlined
def read_passage(
    text: Text, start: int, stop: int, key: int, passage: Passage
) -> tuple[int, int, int]:
    """Returns the index of the first word, of the end of the block's own, and of the end of all."""
    window, words = text.window, passage.words
    sentence = sentence_at(text.offsets, start)
    head, place = window, start - 1
    while head > 0 and place >= text.offsets[sentence]:
        words[head - 1] = text.tokens[place]
        head -= _is_kept(text, place, key)
        place -= 1

    opening, end, tail = head, window, window
    while start < stop:
        closing, begin = text.offsets[sentence + 1], end
        for place in range(start, min(stop, closing)):
            words[end] = text.tokens[place]
            end += _is_kept(text, place, key)
        tail, place = end, stop
        while tail < end + window and place < closing:
            words[tail] = text.tokens[place]
            tail += _is_kept(text, place, key)
            place += 1
        for i in range(begin, end, LANES):
            store(passage.first.ctypes.data, i, splat(opening))
            store(passage.last.ctypes.data, i, splat(tail - 1))
        start, opening, sentence = closing, end, sentence + 1

    for i in range(end, end + TILE):  # The last tile's spare places get empty windows.
        passage.first[i] = passage.last[i] = i
    return head, end, tail


@inlined
def window_of(passage: Passage, i: int, reach: int) -> tuple[int, int]:
    return max(int(passage.first[i]), i - reach), min(int(passage.last[i]), i + reach) + 1


@inlined
def _is_kept(text: Text, place: int, key: int) -> bool:
    word = np.uint32(text.tokens[place])  # Unsigned, a negative id is beyond the vocabulary too.
    return bool(word < len(text.keep) and draw(key, place)[0] <= text.keep[word])


@inlined
def sentence_at(offsets: Longs, place: int) -> int:
    low, high = 0, len(offsets) - 1
    while high - low > 1:
        middle = (low + high) >> 1
        low, high = (middle, high) if offsets[middle] <= place else (low, middle)
    return low
