"""Stored sentences as token ids, memory-mapped, so an update reads only what it trains on."""

from collections.abc import Iterator
from dataclasses import dataclass, field, replace
from functools import cached_property
from itertools import starmap

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
import pyarrow.parquet as pq

from kotovec.atomic import atomic
from kotovec.storage.lake import Snapshot
from kotovec.storage.manifest import Part
from kotovec.storage.tables import SUPERSEDED, Table
from kotovec.word2vec.update.passage import (
    Integers,
    Mask,
    Passage,
    join,
    offsets_of,
    passage_of,
    ranges,
)

# A sentence's key is its document's serial, then its position. Compaction changes neither.
POSITION_BITS = 28
HELD_OUT_ONE_IN = 100
PROBED_ROWS = 512


def is_held_out(keys: Integers) -> Mask:
    """These sentences are counted but never trained on, so the gate can judge by them."""
    scrambled = (keys.astype(np.int64) + 1) * 0x1F35A7BD9E3779B1
    return np.asarray((scrambled >> 32) % HELD_OUT_ONE_IN == 0)


@dataclass(frozen=True)
class Text:
    """The sentences of some batches."""

    snapshot: Snapshot
    table: Table
    batches: frozenset[int]
    replaced: Integers
    """The serials of revisions to leave out."""
    _mapped: dict[str, tuple[Passage, Integers]] = field(default_factory=dict)

    @classmethod
    def of(cls, snapshot: Snapshot, table: Table, batches: frozenset[int]) -> "Text":
        """A revision is left out only if its successor is among the batches."""
        return cls(snapshot, table, batches, superseded_by(snapshot, batches))

    def within(self, batches: frozenset[int]) -> "Text":
        return replace(self, batches=self.batches & batches)

    def passages(self, *, newest_first: bool = False) -> Iterator[Passage]:
        for part in reversed(self._parts) if newest_first else self._parts:
            passage, batches = self._open(part)
            yield passage.where(self._is_live(passage.keys, batches))

    def sizes(self) -> Iterator[tuple[Integers, Integers, Integers]]:
        """For each file, its sentences' batches, serials and lengths."""
        for part in self._parts:
            passage, batches = self._open(part)
            live = self._is_live(passage.keys, batches)
            yield batches[live], passage.keys[live] >> POSITION_BITS, passage.lengths[live]

    def sample(self, tokens: int, random: np.random.Generator) -> Iterator[Passage]:
        """About this many tokens of random sentences, or all that there are."""
        if not self._parts or not tokens:
            return
        firsts = offsets_of(np.array([part.rows for part in self._parts]))
        probed = 0
        for passage, rows in self._at(random.integers(firsts[-1], size=PROBED_ROWS), firsts):
            probed += int((passage.offsets[rows + 1] - passage.offsets[rows]).sum())
        size = min(round(tokens * PROBED_ROWS / max(probed, 1)), int(firsts[-1]))
        chosen = random.choice(firsts[-1], size, replace=False, shuffle=False)
        yield from starmap(Passage.take, self._at(chosen, firsts))

    def held_out(self, sentences: int) -> Passage:
        """Up to this many held-out sentences, spread over the files."""
        parts = self._parts[:: len(self._parts) // 64 + 1]
        passages = []
        for part in parts:
            passage, rows = self._live(part, np.flatnonzero(is_held_out(self._open(part)[0].keys)))
            passages.append(passage.take(rows[:: len(rows) * len(parts) // sentences + 1]))
        return join(passages)

    def find(self, keys: Integers) -> Iterator[Passage]:
        """The sentences with these keys."""
        return self._between(np.unique(keys), 1)

    def documents(self, serials: Integers) -> Iterator[Passage]:
        return self._between(np.unique(serials) << POSITION_BITS, 1 << POSITION_BITS)

    def written(self, keys: Integers) -> dict[int, str]:
        """The text of the sentences with these keys."""
        keys, texts = np.unique(keys), dict[int, str]()
        for part, rows in self._ranges(keys, keys + 1):
            found = self.snapshot.lake.read(part, ["text"])["text"].take(rows).to_pylist()
            texts.update(zip(self._open(part)[0].keys[rows].tolist(), found, strict=True))
        return texts

    @cached_property
    def _parts(self) -> list[Part]:
        return self.snapshot.parts(self.table, self.batches)

    @cached_property
    def _batch_numbers(self) -> Integers:
        return np.fromiter(self.batches, np.int64)

    def _is_live(self, keys: Integers, batches: Integers) -> Mask:
        is_replaced = np.isin(keys >> POSITION_BITS, self.replaced)
        return np.isin(batches, self._batch_numbers) & ~is_replaced

    def _at(self, rows: Integers, firsts: Integers) -> Iterator[tuple[Passage, Integers]]:
        groups = np.split(np.sort(rows), np.searchsorted(np.sort(rows), firsts[1:-1]))
        for part, first, group in zip(self._parts, firsts, groups, strict=False):
            if len(group):
                yield self._live(part, group - first)

    def _between(self, firsts: Integers, span: int) -> Iterator[Passage]:
        for part, rows in self._ranges(firsts, firsts + span):
            yield Passage.take(*self._live(part, rows))

    def _ranges(self, lows: Integers, highs: Integers) -> Iterator[tuple[Part, Integers]]:
        for part in self._parts if len(lows) else ():
            keys = self._open(part)[0].keys
            near = slice(np.searchsorted(highs, keys[0]), np.searchsorted(lows, keys[-1], "right"))
            starts, ends = np.searchsorted(keys, lows[near]), np.searchsorted(keys, highs[near])
            if len(rows := ranges(starts, ends)):
                yield part, rows

    def _live(self, part: Part, rows: Integers) -> tuple[Passage, Integers]:
        """The file's sentences, and those of `rows` that belong to this text."""
        passage, batches = self._open(part)
        return passage, rows[self._is_live(passage.keys[rows], batches[rows])]

    def _open(self, part: Part) -> tuple[Passage, Integers]:
        """The file's sentences and the batch of each."""
        if part.name not in self._mapped:
            path = self.snapshot.lake.cache_path(part)
            if not path.exists():
                self._write_cache(part)
            with pa.memory_map(str(path)) as file:
                rows = pa.ipc.open_file(file).get_batch(0)
            passage = passage_of(rows["tokens"], rows["key"].to_numpy())
            self._mapped[part.name] = passage, rows["batch"].to_numpy()
        return self._mapped[part.name]

    def _write_cache(self, part: Part) -> None:
        lake = self.snapshot.lake
        with pq.ParquetFile(lake.path(part), read_dictionary=["tokens.list.element"]) as file:
            stored = file.read(["serial", "position", "batch", "tokens"])
        keys = pc.add(pc.shift_left(stored["serial"], POSITION_BITS), stored["position"])
        rows = pa.table({"key": keys, "batch": stored["batch"], "tokens": stored["tokens"]})
        with atomic(lake.cache_path(part)) as draft, pa.ipc.new_file(draft, rows.schema) as file:
            file.write_table(rows.unify_dictionaries().combine_chunks())


def superseded_by(snapshot: Snapshot, batches: frozenset[int]) -> Integers:
    serials = [np.empty(0, np.int64)]
    for part in snapshot.parts(SUPERSEDED, batches):
        rows = snapshot.lake.read(part)
        serials.append(rows["serial"].to_numpy()[np.isin(rows["batch"].to_numpy(), list(batches))])
    return np.concatenate(serials)
