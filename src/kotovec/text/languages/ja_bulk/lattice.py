"""Every word that Sudachi would consider in a sentence: the dictionary's, and guesses."""

from typing import NamedTuple

import numpy as np

from kotovec.jit import inlined
from kotovec.text.languages.ja_bulk.lexicon import BITS, Bytes, Integers, Lexicon

# At most 53 of the dictionary's words start at one character, and under 100 guesses.
NODES_A_CHARACTER = 256
UNKNOWN = -1

_ALPHABETS = BITS["ALPHA"] | BITS["GREEK"] | BITS["CYRILLIC"]
_BARS_GUESS, _BARS_NEXT_GUESS = BITS["NOOOVBOW"], BITS["NOOOVEOW"]

at = np.uint64
"""An unsigned index, which spares Numba's test for a negative one."""


class Lattice(NamedTuple):
    """Node 0 comes before the sentence. The others are in the order of their starts."""

    bytes_before: Integers
    classes: Integers
    runs: Integers
    """How many characters from each one on share a class."""
    first_node: Integers
    """This and the above are by character; the rest are by node."""
    word: Integers
    entry: Integers
    end: Integers


def empty_lattice(characters: int) -> Lattice:
    nodes = np.empty((3, (characters + 1) * NODES_A_CHARACTER), np.int64)
    return Lattice(*np.empty((4, characters + 2), np.int64), *nodes)


@inlined
def fill(lattice: Lattice, lexicon: Lexicon, text: Bytes, start: int, stop: int) -> int:
    """Returns the sentence's length. The last node follows it."""
    length = _classify(lattice, lexicon, text, start, stop)
    _measure_runs(lattice, length)
    node = _add(lattice, 0, UNKNOWN, 0, 0)
    for place in range(length):
        first = lattice.first_node[place] = node
        node = _add_words(lattice, lexicon, text, place, length, node)
        classes = lattice.classes[place] & (lexicon.guessed_always if node > first else -1)
        if classes and _can_guess(lattice, place):
            node = _add_guesses(lattice, lexicon, place, classes, node)
        if node == first:
            end = place + 1
            while _is_inside_word(lattice, end):
                end += 1
            node = _add(lattice, node, UNKNOWN, lexicon.guesses[0], end)
    lattice.first_node[length] = node
    lattice.first_node[length + 1] = _add(lattice, node, UNKNOWN, 0, length + 1)
    return length


@inlined
def _classify(lattice: Lattice, lexicon: Lexicon, text: Bytes, start: int, stop: int) -> int:
    length = 0
    while start < stop:
        point = text[at(start)] + 0
        size = 1 if point < 0x80 else 2 if point < 0xE0 else 3 if point < 0xF0 else 4
        point &= 0xFF >> size
        for following in range(start + 1, start + size):
            point = point << 6 | text[at(following)] & 63
        lattice.bytes_before[length], lattice.classes[length] = start, lexicon.classes[at(point)]
        start, length = start + size, length + 1
    lattice.bytes_before[length], lattice.classes[length] = stop, 0
    return length


@inlined
def _measure_runs(lattice: Lattice, length: int) -> None:
    start = 0
    while start < length:
        end, shared = start, lattice.classes[start]
        while shared:
            end += 1
            shared &= lattice.classes[end]
        for place in range(start, end):
            lattice.runs[place] = end - place
        start = end


@inlined
def _add_words(
    lattice: Lattice, lexicon: Lexicon, text: Bytes, start: int, length: int, node: int
) -> int:
    state = _offset(lexicon.trie[0])
    for end in range(start + 1, length + 1):
        unit = 0
        for byte in range(lattice.bytes_before[at(end - 1)], lattice.bytes_before[at(end)]):
            state ^= text[at(byte)]
            unit = lexicon.trie[at(state)]
            if unit & 0x800000FF != text[at(byte)]:
                return node
            state ^= _offset(unit)
        if unit & 0x100 and not _is_inside_word(lattice, end):
            count, position = _varint(lexicon.homographs, lexicon.trie[at(state)] & 0x7FFFFFFF)
            word = 0
            for _ in range(count):
                distance, position = _varint(lexicon.homographs, position)
                word += distance
                node = _add(lattice, node, word, lexicon.entries[at(word)], end)
    return node


@inlined
def _add_guesses(lattice: Lattice, lexicon: Lexicon, start: int, classes: int, node: int) -> int:
    run = lattice.runs[start]
    for number in range(len(lexicon.guess_rules)):
        if classes >> number & 1:
            tries_run, longest, first, last = lexicon.guess_rules[number]
            for row in range(first, last):
                for size in range(1 - tries_run, min(longest, run - tries_run) + 1):
                    node = _add(lattice, node, UNKNOWN, lexicon.guesses[row], start + (size or run))
    return node


@inlined
def _add(lattice: Lattice, node: int, word: int, entry: int, end: int) -> int:
    lattice.word[at(node)], lattice.entry[at(node)], lattice.end[at(node)] = word, entry, end
    return node + 1


@inlined
def _can_guess(lattice: Lattice, place: int) -> bool:
    is_barred = place > 0 and lattice.classes[place - 1] & _BARS_NEXT_GUESS
    return not (is_barred or lattice.classes[place] & _BARS_GUESS)


@inlined
def _is_inside_word(lattice: Lattice, place: int) -> bool:
    here = lattice.classes[at(place)]
    return bool(here & _ALPHABETS and here & lattice.classes[at(place - 1)])


@inlined
def _offset(unit: int) -> int:
    return (unit >> 10) << ((unit & 0x200) >> 6)


@inlined
def _varint(data: Bytes, position: int) -> tuple[int, int]:
    value = shift = 0
    while data[at(position)] >= 128:
        value |= (data[at(position)] & 127) << shift
        shift, position = shift + 7, position + 1
    return value | data[at(position)] << shift, position + 1
