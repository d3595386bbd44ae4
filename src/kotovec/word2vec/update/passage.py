"""Sentences as arrays, so that no step loops over tokens in Python."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from numpy.typing import NDArray

Integers = NDArray[np.signedinteger[Any]]
Mask = NDArray[np.bool_]

# Each passage costs a pass over the vocabulary, so small ones are joined up to this size.
PASSAGE_TOKENS = 4_000_000


@dataclass(frozen=True)
class Passage:
    words: pa.Array
    """The passage's own dictionary, without repeats."""
    ids: Integers
    """Every token, as an index into `words`."""
    offsets: Integers
    """Where each sentence starts in `ids`, and where the last one ends."""
    keys: Integers
    """What finds each sentence again."""

    @property
    def lengths(self) -> Integers:
        return np.diff(self.offsets)

    def counts(self) -> Integers:
        return np.bincount(self.ids, minlength=len(self.words))

    def sentences_at(self, places: Integers) -> Integers:
        """The sentences that hold the tokens at `places`."""
        return np.searchsorted(self.offsets, places, side="right") - 1

    def take(self, rows: Integers) -> "Passage":
        """These sentences. Only they are read from a memory map."""
        starts, ends = self.offsets[rows], self.offsets[rows + 1]
        ids = self.ids.take(ranges(starts, ends))
        is_used = np.zeros(len(self.words), bool)
        is_used[ids] = True
        renumbered = np.cumsum(is_used, dtype=np.int32) - 1
        words = self.words.take(np.flatnonzero(is_used))
        return Passage(words, renumbered.take(ids), offsets_of(ends - starts), self.keys[rows])

    def where(self, keep: Mask) -> "Passage":
        return self if keep.all() else self.take(np.flatnonzero(keep))

    def holding(self, words: pa.Array) -> "Passage":
        """The sentences that hold any of `words`."""
        is_wanted = positions(self.words, words) >= 0
        places = np.flatnonzero(is_wanted[self.ids]) if is_wanted.any() else np.empty(0, np.int64)
        return self.take(np.unique(self.sentences_at(places)))


def positions(words: pa.Array, among: pa.Array) -> Integers:
    """Where each of `words` is in `among`, or -1."""
    return np.array(pc.index_in(words, among).fill_null(-1))


def offsets_of(lengths: Integers | Mask) -> Integers:
    return np.concatenate([[0], np.cumsum(lengths, dtype=np.int64)])


def ranges(starts: Integers, ends: Integers) -> Integers:
    """Every number from each start up to its end."""
    offsets = offsets_of(ends - starts)
    numbers = np.repeat(starts - offsets[:-1], ends - starts)
    numbers += np.arange(offsets[-1])
    return numbers


def strings(words: Iterable[str]) -> pa.Array:
    return pa.array(words, pa.string())


def join(passages: Iterable[Passage]) -> Passage:
    nothing = np.empty(0, np.int32)
    parts = list(passages) or [Passage(strings([]), nothing, offsets_of(nothing), nothing)]
    if len(parts) == 1:
        return parts[0]
    words = pa.concat_arrays([part.words for part in parts]).dictionary_encode()
    numbers = np.split(words.indices.to_numpy(), np.cumsum([len(part.words) for part in parts]))
    return Passage(
        words.dictionary,
        np.concatenate([new.take(part.ids) for part, new in zip(parts, numbers, strict=False)]),
        offsets_of(np.concatenate([part.lengths for part in parts])),
        np.concatenate([part.keys for part in parts]),
    )


def regrouped(passages: Iterable[Passage]) -> Iterator[Passage]:
    waiting: list[Passage] = []
    tokens = 0
    for passage in passages:
        waiting.append(passage)
        tokens += len(passage.ids)
        if tokens >= PASSAGE_TOKENS:
            yield join(waiting)
            waiting, tokens = [], 0
    if tokens:
        yield join(waiting)


def passage_of(sentences: pa.ListArray, keys: Sequence[int] | Integers) -> Passage:
    """From lists of tokens, plain or dictionary-encoded; the latter are not copied."""
    tokens = sentences.values.dictionary_encode()
    return Passage(
        tokens.dictionary, tokens.indices.to_numpy(), sentences.offsets.to_numpy(), np.asarray(keys)
    )
