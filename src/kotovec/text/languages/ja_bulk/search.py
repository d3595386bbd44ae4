"""The cheapest path through each sentence's lattice, cut into pieces.

A piece is one word, or a run of numerals or of katakana, which Sudachi's plugins may join.
Pieces with the same key give the same tokens wherever they stand.
"""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from kotovec.jit import inlined, kernel
from kotovec.text.languages.ja_bulk.lattice import UNKNOWN, Lattice, at, fill
from kotovec.text.languages.ja_bulk.lexicon import BITS, Bytes, Integers, Lexicon

_NUMERALS, _KATAKANA = BITS["NUMERIC"] | BITS["KANJINUMERIC"], BITS["KATAKANA"]
_COMMA, _POINT = b",."
_NODE_BITS = 24
_NODE = (1 << _NODE_BITS) - 1


class Paths(NamedTuple):
    """All but the first are as long as the lattice has nodes."""

    last_ending: Integers
    """For each place, the last node that ends there."""
    also_ending: Integers
    """The node before it to end at the same place, or -1."""
    best: Integers
    """The cost of the cheapest path to its end, above the bits of the node before it there."""
    rival_contexts: Integers
    rivals: Integers


class Cuts(NamedTuple):
    keys: Integers
    """The word id of a word that no plugin touches; else a negative hash of the nodes."""
    ends: NDArray[np.int32]
    """In bytes."""
    firsts: NDArray[np.int32]
    """For each sentence, the number of its first piece."""


@kernel
def search(
    lexicon: Lexicon,
    lattice: Lattice,
    paths: Paths,
    text: Bytes,
    offsets: NDArray[np.int32],
    cuts: Cuts,
) -> None:
    """Paths are read backwards, so `cuts` fills from its end."""
    piece = cuts.firsts[len(offsets) - 1] = len(cuts.keys)
    for sentence in range(len(offsets) - 2, -1, -1):
        length = fill(lattice, lexicon, text, offsets[sentence], offsets[sentence + 1])
        _connect(lexicon, lattice, paths, length)
        piece = cuts.firsts[sentence] = _cut_path(lattice, paths, text, length, cuts, piece)


@inlined
def _cut_path(
    lattice: Lattice, paths: Paths, text: Bytes, length: int, cuts: Cuts, piece: int
) -> int:
    node, later_plugins = paths.best[lattice.first_node[length]] & _NODE, 0
    while node:
        before = paths.best[node] & _NODE
        start, end = lattice.end[before], lattice.end[node]
        plugins = _plugins(lattice, text, start, end)
        if plugins & later_plugins:
            cuts.keys[piece] = _hash(cuts.keys[piece], lattice, text, node, start)
        else:
            piece -= 1
            cuts.keys[piece], cuts.ends[piece] = lattice.word[node], lattice.bytes_before[end]
            if plugins & _NUMERALS or lattice.word[node] == UNKNOWN:
                cuts.keys[piece] = _hash(0, lattice, text, node, start)
        node, later_plugins = before, plugins
    return piece


@inlined
def _connect(lexicon: Lexicon, lattice: Lattice, paths: Paths, length: int) -> None:
    """Of equally cheap paths the one through the lower node wins, as in Sudachi."""
    for place in range(length + 2):
        paths.last_ending[place] = -1
    paths.last_ending[0], paths.also_ending[0], paths.best[0] = 0, -1, 0
    for place in range(length + 1):
        rivals = _gather_rivals(lattice, paths, place)
        if not rivals:
            continue
        context, best = -1, 0
        for node in range(lattice.first_node[place], lattice.first_node[place + 1]):
            entry, end = lattice.entry[at(node)], at(lattice.end[at(node)])
            if context != entry & 0xFFFF:
                context = entry & 0xFFFF
                best = _cheapest(paths, rivals, lexicon.connections[context])
            paths.best[at(node)] = best + (entry << 16 >> 48 << _NODE_BITS)
            paths.also_ending[at(node)], paths.last_ending[end] = paths.last_ending[end], node


@inlined
def _cheapest(paths: Paths, rivals: int, costs: NDArray[np.int16]) -> int:
    best, done = 1 << 62, 0
    while done < rivals:
        for rival in range(done, done + 4):
            cost = costs[at(paths.rival_contexts[at(rival)])]
            best = min(best, paths.rivals[at(rival)] + (cost << _NODE_BITS))
        done += 4
    return best


@inlined
def _gather_rivals(lattice: Lattice, paths: Paths, place: int) -> int:
    """The nodes that end at `place`, side by side and padded, to be read four at a time."""
    node, count = paths.last_ending[place], 0
    while node >= 0:
        paths.rival_contexts[at(count)] = lattice.entry[at(node)] >> 16 & 0xFFFF
        paths.rivals[at(count)] = paths.best[at(node)] & ~_NODE | node
        node, count = paths.also_ending[at(node)], count + 1
    for padding in range(count, count + 3):
        paths.rival_contexts[at(padding)], paths.rivals[at(padding)] = 0, 1 << 61
    return count


@inlined
def _plugins(lattice: Lattice, text: Bytes, start: int, end: int) -> int:
    """The classes for which a plugin would look at the word."""
    shared, first = -1, text[lattice.bytes_before[start]]
    for place in range(start, end):
        shared &= lattice.classes[at(place)]
    is_numeral = shared & _NUMERALS or (end == start + 1 and first in (_COMMA, _POINT))
    return shared & _KATAKANA | (_NUMERALS if is_numeral else 0)


@inlined
def _hash(key: int, lattice: Lattice, text: Bytes, node: int, start: int) -> int:
    key = _mix(_mix(key, lattice.entry[node]), lattice.word[node])
    for byte in range(lattice.bytes_before[start], lattice.bytes_before[lattice.end[node]]):
        key = _mix(key, text[byte])
    return key | -(1 << 63)


@inlined
def _mix(key: int, value: int) -> int:
    key = (key + value + 1) * 0x2545F4914F6CDD1D
    return key ^ (key >> 29 & 0x7FFFFFFFF)
