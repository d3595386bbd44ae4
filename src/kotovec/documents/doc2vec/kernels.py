"""A document's vector predicts its words: alone (DBOW), or added to each window's mean (DM)."""

from typing import NamedTuple

import numpy as np

from kotovec.jit import inlined, kernel
from kotovec.model.arrays import Floats, Longs
from kotovec.word2vec.kernels.cbow import average_windows, spread_changes
from kotovec.word2vec.kernels.desk import Desk, Recipe
from kotovec.word2vec.kernels.draws import draw
from kotovec.word2vec.kernels.passage import Text, read_passage, sentence_at, window_of
from kotovec.word2vec.kernels.rows import RowList, copy_rows, exchange
from kotovec.word2vec.kernels.simd import LANES, load, store
from kotovec.word2vec.kernels.tile import TILE, step
from kotovec.word2vec.kernels.word2vec import prepare_rows, weigh_pairs


class Group(NamedTuple):
    """Up to four neighbouring words of the passage."""

    first: int
    words: int
    noise: int
    """Where their sampled words start."""


@kernel
def train_documents(
    text: Text, recipe: Recipe, desk: Desk, vectors: Floats, blocks: Longs, rates: Floats, key: int
) -> tuple[float, float]:
    """Each sentence of `text` is a document. Returns the loss and the words predicted."""
    _share_hot_rows(desk, 0)
    loss, words = 0.0, 0.0
    for turn, block in enumerate(blocks):
        start = block * recipe.block
        end = min(start + recipe.block, len(text.tokens))
        while start < end:
            document = sentence_at(text.offsets, start)
            stop = min(end, text.offsets[document + 1])
            learned = _learn(text, recipe, desk, vectors[document], start, stop, key, rates[turn])
            loss, words, start = loss + learned[0], words + learned[1], stop
    _share_hot_rows(desk, 1 / recipe.threads)
    return loss, words


@kernel
def infer_documents(
    text: Text, recipe: Recipe, desk: Desk, vectors: Floats, rows: Longs, rates: Floats, keys: Longs
) -> None:
    """One rate and key an epoch. Draws count from a document's start, so its place is no matter."""
    _share_hot_rows(desk, 0)
    for document in rows:
        first, end = text.offsets[document], text.offsets[document + 1]
        for epoch, rate in enumerate(rates):
            for start in range(first, end, recipe.block):
                stop = min(start + recipe.block, end)
                _learn(
                    text, recipe, desk, vectors[document], start, stop, keys[epoch] - first, rate
                )


@inlined
def _share_hot_rows(desk: Desk, share: float) -> None:
    exchange(desk.input, np.float32(share))
    exchange(desk.output, np.float32(share))


@inlined
def _learn(
    text: Text,
    recipe: Recipe,
    desk: Desk,
    vector: Floats,
    start: int,
    stop: int,
    key: int,
    rate: float,
) -> tuple[float, float]:
    """From a stretch of one document."""
    head, end, tail = read_passage(text, start, stop, key, desk.passage)
    noise_key = draw(key, start)[1] << 31
    prepare_rows(desk, recipe, recipe.aliases, head, tail, end - text.window, noise_key)
    loss = 0.0
    for centre in range(text.window, end, TILE):
        group = Group(
            centre, min(TILE, end - centre), (centre - text.window) // TILE * recipe.draws
        )
        if recipe.cbow and tail - head > 1:  # A lone word has no context.
            reach = 1 + (draw(noise_key, -centre)[0] * text.window >> 31)
            loss += _predict_in_context(desk, recipe, vector, group, reach, rate)
        else:
            loss += _predict_alone(desk, recipe, vector, group, rate)
    return loss, end - text.window


@inlined
def _predict_alone(desk: Desk, recipe: Recipe, vector: Floats, group: Group, rate: float) -> float:
    """The sides are swapped to fill the tile: four words' rows against the one document."""
    desk.tile.outputs.addresses[0], desk.tile.outputs.rates[0] = vector.ctypes.data, 1
    loss, noise_weight = 0.0, -recipe.negatives * group.words / recipe.draws
    for start in range(group.noise, group.noise + recipe.draws, TILE):
        loss += _score_four(desk, recipe, desk.noise_rows, start, TILE, noise_weight, rate)
    return loss + _score_four(desk, recipe, desk.output_rows, group.first, group.words, 1.0, rate)


@inlined
def _score_four(
    desk: Desk, recipe: Recipe, rows: RowList, start: int, count: int, weight: float, rate: float
) -> float:
    tile = desk.tile
    copy_rows(rows, start, TILE, tile.inputs, 0)
    for i in range(TILE):
        tile.weights[i] = weight if i < count else 0
    return step(tile, 1, desk.hidden.shape[1], rate, recipe.max_loss)


@inlined
def _predict_in_context(
    desk: Desk, recipe: Recipe, vector: Floats, group: Group, reach: int, rate: float
) -> float:
    hidden, row, width = desk.hidden, vector.ctypes.data, len(vector)
    start = window_of(desk.passage, group.first, reach)[0]
    stop = window_of(desk.passage, group.first + group.words - 1, reach)[1]
    weigh_pairs(desk, recipe, group.first, reach, start, stop)
    average_windows(desk, group.first, reach, start, stop, stop)
    for i in range(2 * TILE):  # The copies too, by which the change is told.
        for k in range(0, width, LANES):
            store(hidden[i].ctypes.data, k, load(hidden[i].ctypes.data, k) + load(row, k))
    for i in range(TILE):
        desk.tile.inputs.rates[i] = 1  # A lone word may have left its frozen rates here.
    copy_rows(desk.noise_rows, group.noise, recipe.draws, desk.tile.outputs, 0)
    copy_rows(desk.output_rows, group.first, TILE, desk.tile.outputs, recipe.draws)
    loss = step(desk.tile, recipe.draws + TILE, width, rate, recipe.max_loss)
    spread_changes(desk, start, stop)
    for i in range(TILE):
        for k in range(0, width, LANES):
            change = load(hidden[i].ctypes.data, k) - load(hidden[TILE + i].ctypes.data, k)
            store(row, k, load(row, k) + change)
    return loss
