"""Sentences cut into pieces, with one example of each distinct piece."""

from collections.abc import Container, Iterator
from typing import NamedTuple

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from kotovec.text.languages.ja_bulk.lattice import empty_lattice
from kotovec.text.languages.ja_bulk.lexicon import Lexicon
from kotovec.text.languages.ja_bulk.search import Cuts, Paths, search


class Example(NamedTuple):
    key: int
    before: bytes
    text: bytes
    after: bytes


class Pieces:
    def __init__(self, sentences: list[str], lexicon: Lexicon) -> None:
        _, offsets, text = pa.array(sentences, pa.string()).buffers()
        self._text, self._offsets = text.to_pybytes(), np.frombuffer(offsets, np.int32)
        lattice = empty_lattice(max(map(len, sentences), default=0))
        paths = Paths(*np.empty((len(Paths._fields), len(lattice.word)), np.int64))
        cuts = Cuts(
            np.empty(len(text), np.int64), np.empty(len(text), np.int32), self._offsets.copy()
        )
        search(lexicon, lattice, paths, np.frombuffer(self._text, np.uint8), self._offsets, cuts)
        unused = cuts.firsts[0]
        self._firsts, self._bounds = cuts.firsts - unused, np.insert(cuts.ends[unused:], 0, 0)
        encoded = pc.dictionary_encode(pa.array(cuts.keys[unused:]))
        self._numbers = encoded.indices
        self._keys: list[int] = encoded.dictionary.to_numpy().tolist()
        self._examples = np.empty(len(self._keys), np.int64)
        self._examples[self._numbers.to_numpy()] = np.arange(len(encoded))

    def examples(self, known: Container[int], context: int) -> Iterator[Example]:
        """Of those not `known`, each with up to `context` pieces of its sentence either side."""
        new = [number for number, key in enumerate(self._keys) if key not in known]
        places = self._examples[new]
        rows = self._firsts.searchsorted(places, "right")
        lows = np.maximum(places - context, self._firsts[rows - 1])
        highs = np.minimum(places + 1 + context, self._firsts[rows])
        edges, text = self._bounds[[lows, places, places + 1, highs]].tolist(), self._text
        for number, low, start, end, high in zip(new, *edges, strict=True):
            yield Example(self._keys[number], text[low:start], text[start:end], text[end:high])

    def spaced(self, tokens: dict[int, str]) -> list[str]:
        spelled = pa.array(map(tokens.__getitem__, self._keys), pa.string()).take(self._numbers)
        lines = pc.binary_join(pa.ListArray.from_arrays(self._firsts, spelled), " ")
        return list(lines.to_pylist())
