"""A tile's inputs: its centres' rows for skip-gram, and the means of their windows for CBOW."""

from typing import NamedTuple

import triton.language as tl

from kotovec.word2vec.gpu.jit import inlined
from kotovec.word2vec.gpu.notes import Notes
from kotovec.word2vec.gpu.rows import add, read
from kotovec.word2vec.gpu.shape import Shape


class Tile(NamedTuple):
    """Its places are indices into `words` and the notes."""

    words: tl.tensor
    first: tl.tensor
    """Where the centres start."""
    end: tl.tensor
    head: tl.tensor
    """Where their windows start."""
    tail: tl.tensor


@inlined
def read_inputs(
    matrix: tl.tensor, notes: Notes[tl.tensor], tile: Tile, column: tl.tensor, shape: Shape
) -> tl.tensor:
    own = tile.first + tl.arange(0, shape.tile)
    live = own < tile.end
    if shape.cbow:
        sums = tl.zeros([shape.tile, shape.columns], tl.float32)
        for skip in range(0, shape.tile + 2 * shape.window, shape.outputs):
            words, _, members = _members(notes, tile, skip, shape)
            sums = tl.dot(tl.trans(members), read(matrix, words, column, shape), sums)
        sizes = tl.load(notes.before + own, live, 0) + tl.load(notes.after + own, live, 0)
        inputs = (sums * (1.0 / tl.maximum(sizes, 1))[:, None]).to(tl.float16)
    else:
        inputs = read(matrix, tl.load(tile.words + own, live, -1), column, shape)
    return inputs


@inlined
def change_inputs(
    matrix: tl.tensor,
    notes: Notes[tl.tensor],
    tile: Tile,
    column: tl.tensor,
    changes: tl.tensor,
    shape: Shape,
) -> None:
    """As in the original CBOW, every word of a window takes the whole change of its mean."""
    if shape.cbow:
        for skip in range(0, shape.tile + 2 * shape.window, shape.outputs):
            words, rates, members = _members(notes, tile, skip, shape)
            shares = tl.dot(members, changes.to(tl.float16))
            add(matrix, words, column, shares * rates[:, None], shape)
    else:
        own = tile.first + tl.arange(0, shape.tile)
        words = tl.load(tile.words + own, own < tile.end, -1)
        rates = tl.load(notes.input_rates + own, own < tile.end, 0)
        add(matrix, words, column, changes * rates[:, None], shape)


@inlined
def _members(
    notes: Notes[tl.tensor], tile: Tile, skip: tl.tensor, shape: Shape
) -> tuple[tl.tensor, tl.tensor, tl.tensor]:
    """Some of the windows' words, their rates, and [outputs, tile]: 1 for each window of theirs."""
    own = tile.first + tl.arange(0, shape.tile)
    places = tile.head + skip + tl.arange(0, shape.outputs)
    before = tl.load(notes.before + own, own < tile.end, 0)
    after = tl.load(notes.after + own, own < tile.end, 0)
    shifts = places[:, None] - own[None, :]
    members = (shifts >= -before[None, :]) & (shifts <= after[None, :]) & (shifts != 0)
    words = tl.load(tile.words + places, places < tile.tail, -1)
    rates = tl.load(notes.input_rates + places, places < tile.tail, 0)
    return words, rates, members.to(tl.float16)
