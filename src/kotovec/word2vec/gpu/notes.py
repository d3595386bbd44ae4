"""The second kernel notes all about a passage's words that does not depend on the weights.

It can use the whole GPU, and leaves little to the programs that train, which must be few.
"""

from typing import Generic, NamedTuple

import triton.language as tl

from kotovec.word2vec.gpu.draws import below, draw, draw_words
from kotovec.word2vec.gpu.jit import inlined, kernel
from kotovec.word2vec.gpu.passages import Array, Passages
from kotovec.word2vec.gpu.shape import Shape


class WordTables(NamedTuple, Generic[Array]):
    aliases: Array
    """One table, and then another if the corpus has a replay."""
    rates: Array
    """[words, 2]: the multipliers of the learning rate, for the input and the output."""
    loads: Array
    """[words, 2]: the loads that the rows can expect. See `crowding.py`."""
    max_load: float


class Notes(NamedTuple, Generic[Array]):
    """Laid out as the passages' words."""

    before: Array
    """How many words the window holds on that side."""
    after: Array
    pairs: Array
    """The total weight of the true pairs."""
    input_rates: Array
    output_rates: Array


@kernel("replay_start", "words", "key")
def take_notes(
    passages: Passages[tl.tensor],
    notes: Notes[tl.tensor],
    tables: WordTables[tl.tensor],
    starts: tl.tensor,
    rates: tl.tensor,
    total_pairs: tl.tensor,
    replay_start: tl.int64,
    words: tl.int32,
    key: tl.int64,
    shape: Shape,
) -> None:
    """A program a block. It also draws the sampled words."""
    turn = tl.program_id(0)
    row, edges, rate = turn * shape.stride, passages.edges + 3 * turn, tl.load(rates + turn)
    first, end, tail = tl.load(edges), tl.load(edges + 1), tl.load(edges + 2)
    start = tl.load(starts + turn)
    block_key = (key ^ start) << 20 ^ key
    own_pairs = tl.zeros([128], tl.float32)
    for piece in range(0, tail, 128):
        places = piece + tl.arange(0, 128)
        pairs = _note_windows(passages, notes, row, places, tail, block_key, shape)
        own_pairs += tl.where((places >= first) & (places < end), pairs, 0)
        _note_rates(passages, notes, tables, row, places, tail, rate, shape)
    tl.atomic_add(total_pairs, tl.sum(own_pairs).to(tl.float64), sem="relaxed")

    aliases = tables.aliases + tl.where(start < replay_start, 0, 2 * words)
    draws = tl.cdiv(end - first, shape.tile) * shape.steps * shape.draws
    for piece in range(0, draws, 128):
        counters = piece + tl.arange(0, 128)
        noise = draw_words(aliases, words, block_key, counters)
        at, wanted = row + shape.span + counters, counters < draws
        tl.store(passages.words + at, noise, wanted)
        noise_rates = _bounded(tables, 2 * noise + 1, rate, shape.draw_load)
        tl.store(notes.output_rates + at, noise_rates, wanted)


@inlined
def _note_windows(
    passages: Passages[tl.tensor],
    notes: Notes[tl.tensor],
    row: tl.tensor,
    places: tl.tensor,
    tail: tl.tensor,
    key: tl.tensor,
    shape: Shape,
) -> tl.tensor:
    """As in the native engine, CBOW narrows a window at random, and skip-gram weighs its pairs."""
    at, present = row + places, places < tail
    before = _count_alike(passages.sentences + row, places, tail, -shape.window, 0)
    after = _count_alike(passages.sentences + row, places, tail, 1, shape.window + 1)
    if shape.cbow:
        narrowing, _ = draw(key, -1 - places)
        reach = 1 + below(narrowing, shape.window)
        before, after = tl.minimum(before, reach), tl.minimum(after, reach)
        pairs = (before + after > 0).to(tl.float32)
    else:
        lost = before * (before - 1) + after * (after - 1)
        pairs = before + after - lost * (0.5 / shape.window)
    tl.store(notes.before + at, before, present)
    tl.store(notes.after + at, after, present)
    tl.store(notes.pairs + at, pairs, present)
    return pairs


@inlined
def _note_rates(
    passages: Passages[tl.tensor],
    notes: Notes[tl.tensor],
    tables: WordTables[tl.tensor],
    row: tl.tensor,
    places: tl.tensor,
    tail: tl.tensor,
    rate: tl.tensor,
    shape: Shape,
) -> None:
    at, present = row + places, places < tail
    word = tl.load(passages.words + at, present, 0)
    uses = _count_alike(passages.words + row, places, tail, -(shape.tile // 2), shape.tile // 2)
    uses = tl.maximum(uses, 1)
    input_rates = _bounded(tables, 2 * word, rate, uses * shape.input_load)
    output_rates = _bounded(tables, 2 * word + 1, rate, uses * shape.true_load)
    tl.store(notes.input_rates + at, input_rates, present)
    tl.store(notes.output_rates + at, output_rates, present)


@inlined
def _count_alike(
    values: tl.tensor, places: tl.tensor, tail: tl.tensor, start: tl.constexpr, stop: tl.constexpr
) -> tl.tensor:
    """How many of the values from `start` to `stop` places away equal each place's own."""
    own, count = tl.load(values + places, places < tail, -1), tl.zeros_like(places)
    for nearest in range(start, stop, 8):
        shifts = nearest + tl.arange(0, 8)[:, None]
        others = places[None, :] + shifts
        found = tl.load(values + others, (shifts < stop) & (others >= 0) & (others < tail), -2)
        count += tl.sum((found == own[None, :]).to(tl.int32), 0)
    return count


@inlined
def _bounded(
    tables: WordTables[tl.tensor], entry: tl.tensor, rate: tl.tensor, load: tl.tensor
) -> tl.tensor:
    """The rate of a row that has `load` on it here, besides what it can expect anywhere."""
    limit = tables.max_load / (load + tl.load(tables.loads + entry))
    return rate * tl.minimum(tl.load(tables.rates + entry), limit)
