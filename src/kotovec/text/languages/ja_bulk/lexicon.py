"""The data files of Sudachi and its core dictionary, as arrays. Both packages are pinned."""

from collections.abc import Iterator
from importlib.resources import files
from itertools import count, takewhile
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray
from sudachipy import Dictionary

Integers = NDArray[np.int64]
Bytes = NDArray[np.uint8]

CLASSES = (
    "DEFAULT", "SPACE", "KANJI", "SYMBOL", "NUMERIC", "ALPHA", "HIRAGANA", "KATAKANA",
    "KANJINUMERIC", "GREEK", "CYRILLIC",
)  # fmt: skip
# Sudachi's two classes that bar unknown words are named for "out of vocabulary".
BITS = {name: 1 << number for number, name in enumerate((*CLASSES, "NOOOVBOW", "NOOOVEOW"))}
BITS["ALL"] = (1 << len(CLASSES)) - 1


class Lexicon(NamedTuple):
    trie: NDArray[np.uint32]
    """A double array over UTF-8 bytes, whose leaves point into `homographs`."""
    homographs: Bytes
    """Varints: a count, then each word id's distance from the one before."""
    entries: Integers
    """By word id, 16 bits each: left context, right context, cost and part of speech."""
    connections: NDArray[np.int16]
    """The cost, by a word's left context and the right context of the word before it."""
    classes: NDArray[np.uint16]
    """The `BITS` of each code point."""
    guessed_always: int
    """The classes at which unknown words are tried even if a known one starts there."""
    guess_rules: Integers
    """By class: 1 to try its whole run, the longest other length, and its range of `guesses`."""
    guesses: Integers
    """The entries of unknown words. The first is also the last resort."""


def read_lexicon(dictionary: Dictionary) -> Lexicon:
    data = np.asarray(np.memmap(str(files("sudachidict_core") / "resources/system.dic"), mode="r"))
    matrix = _section(data, b"ConnMatrix").view(np.int16)
    characters, unknown = _rows("char.def", None), _rows("unk.def", ",")
    rules = {row[0]: list(map(int, row[1:])) for row in characters if row[0] in CLASSES}
    owners = [row[0] for row in unknown]
    spans = {n: (owners.index(n), owners.index(n) + owners.count(n)) for n in CLASSES}
    parts_of_speech = list(takewhile(bool, map(dictionary.pos_of, count())))
    guesses = [[*map(int, row[1:4]), parts_of_speech.index(tuple(row[4:]))] for row in unknown]
    return Lexicon(
        trie=_section(data, b"TrieIndex").view(np.uint32),
        homographs=_section(data, b"WordPointers"),
        entries=_section(data, b"Entries").view(np.int64),
        connections=matrix[2:].reshape(matrix[1], matrix[0]),
        classes=_classes([row for row in characters if row[0] not in CLASSES]),
        guessed_always=sum(BITS[name] for name in CLASSES if rules[name][0]),
        guess_rules=np.array([[*rules[name][1:], *spans[name]] for name in CLASSES]),
        guesses=np.array(guesses, np.int16).view(np.int64).ravel(),
    )


def _section(data: Bytes, name: bytes) -> Bytes:
    numbers = _varints(data[:4096].tobytes().partition(name)[2])
    start, size = next(numbers), next(numbers)
    return data[start : start + size]


def _varints(data: bytes) -> Iterator[int]:
    value = shift = 0
    for byte in data:
        value, shift = value | (byte & 127) << shift, shift + 7
        if byte < 128:
            yield value
            value = shift = 0


def _rows(resource: str, separator: str | None) -> list[list[str]]:
    lines = (files("sudachipy") / "resources" / resource).read_text("utf-8").splitlines()
    return [row.split(separator) for line in lines if (row := line.partition("#")[0].strip())]


def _classes(ranges: list[list[str]]) -> NDArray[np.uint16]:
    classes = np.zeros(0x110000, np.uint16)
    for points, *names in ranges:
        first, _, last = points.partition("..")
        classes[int(first, 16) : int(last or first, 16) + 1] |= sum(BITS[name] for name in names)
    classes[classes == 0] = BITS["DEFAULT"]
    return classes
