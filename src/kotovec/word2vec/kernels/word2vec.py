"""Skip-gram and CBOW over blocks of a corpus, as tiles of four neighbouring words."""

import numpy as np

from kotovec.jit import inlined, kernel
from kotovec.model.arrays import Floats, Ints, Longs
from kotovec.word2vec.kernels.cbow import average_windows, spread_changes
from kotovec.word2vec.kernels.desk import Desk, Recipe
from kotovec.word2vec.kernels.draws import draw, draw_word
from kotovec.word2vec.kernels.passage import Text, read_passage, window_of
from kotovec.word2vec.kernels.rows import copy_rows, exchange, locate
from kotovec.word2vec.kernels.simd import (
    LANES,
    Vector,
    at_most,
    first_four,
    larger,
    load,
    smaller,
    splat,
    store,
    take_ticket,
    total,
)
from kotovec.word2vec.kernels.tile import TILE, step

EXCHANGE_TOKENS = 1 << 16

# Which input and which output each lane of a register of weights belongs to.
_LANE_OUTPUT, _LANE_INPUT = np.array(np.divmod(np.arange(LANES), TILE), np.float32)
_DIAGONAL = np.eye(TILE, dtype=np.float32)


@kernel
def train_blocks(
    text: Text, recipe: Recipe, desk: Desk, blocks: Longs, rates: Floats, key: int, tickets: Longs
) -> tuple[float, float]:
    """Train until the threads have taken every block. Returns the loss and the true pairs."""
    loss, pairs, unshared, share = 0.0, 0.0, EXCHANGE_TOKENS, np.float32(0)
    while True:
        turn = take_ticket(tickets.ctypes.data)
        if unshared >= EXCHANGE_TOKENS or turn >= len(blocks):
            exchange(desk.input, share)
            exchange(desk.output, share)
            unshared, share = 0, np.float32(1 / recipe.threads)
        if turn >= len(blocks):
            return loss, pairs
        start = blocks[turn] * recipe.block
        stop = min(start + recipe.block, len(text.tokens))
        head, end, tail = read_passage(text, start, stop, key, desk.passage)
        noise_key = (key ^ start) << 20 ^ key
        aliases = recipe.aliases if start < recipe.replay_start else recipe.replay_aliases
        prepare_rows(desk, recipe, aliases, head, tail, end - text.window, noise_key)
        for centre in range(text.window, end, TILE):
            narrowed = 1 + (draw(noise_key, -centre)[0] * text.window >> 31)
            reach = narrowed if recipe.cbow else text.window
            tile_loss, tile_pairs = _train_tile(
                desk, recipe, text.window, centre, end, reach, rates[turn]
            )
            loss, pairs = loss + tile_loss, pairs + tile_pairs
        unshared += recipe.block


@inlined
def prepare_rows(
    desk: Desk, recipe: Recipe, aliases: Ints, head: int, tail: int, words: int, key: int
) -> None:
    locate(desk.input, desk.passage.words, head, tail, desk.input_rows)
    locate(desk.output, desk.passage.words, head, tail, desk.output_rows)
    for i in range(TILE):  # The last tile's spare places need some row.
        desk.input_rows.addresses[tail + i] = desk.hidden.ctypes.data
        desk.output_rows.addresses[tail + i] = desk.hidden.ctypes.data
    draws = (words + TILE - 1) // TILE * recipe.draws
    for i in range(draws):
        desk.noise[i] = draw_word(aliases, key, i)
    locate(desk.output, desk.noise, 0, draws, desk.noise_rows)


@inlined
def _train_tile(
    desk: Desk, recipe: Recipe, window: int, centre: int, end: int, reach: int, rate: float
) -> tuple[float, float]:
    """The outputs are the sampled words, then the true ones."""
    tile, draws = desk.tile, recipe.draws
    start = window_of(desk.passage, centre, reach)[0]
    stop = window_of(desk.passage, min(centre + TILE, end) - 1, reach)[1]
    pairs = weigh_pairs(desk, recipe, centre, reach, start, stop)
    if recipe.cbow:
        average_windows(desk, centre, reach, start, stop, centre + TILE + window)
    else:
        copy_rows(desk.input_rows, centre, TILE, tile.inputs, 0)
    first_true, trues = (centre, TILE) if recipe.cbow else (start, stop - start)
    drawn = (centre - window) // TILE * draws
    copy_rows(desk.noise_rows, drawn, draws, tile.outputs, 0)
    copy_rows(desk.output_rows, first_true, trues, tile.outputs, draws)
    _list_upcoming(desk, recipe, window, centre + TILE, drawn + draws)
    loss = step(tile, draws + trues, desk.hidden.shape[1], rate, recipe.max_loss)
    if recipe.cbow and rate > 0:
        spread_changes(desk, start, stop)
    return loss, pairs


@inlined
def weigh_pairs(
    desk: Desk, recipe: Recipe, centre: int, reach: int, start: int, stop: int
) -> float:
    """Fill in the tile's weights, and CBOW's members. Returns the total weight of the true pairs.

    word2vec narrows each window at random. Skip-gram here weighs a pair by its chance of surviving
    that, which has the same mean and less noise.
    """
    weights, noise = desk.tile.weights.ctypes.data, recipe.draws * TILE
    own = centre + load(_LANE_INPUT.ctypes.data, 0)
    first = larger(first_four(load(desk.passage.first.ctypes.data, centre)), own - reach)
    last = smaller(first_four(load(desk.passage.last.ctypes.data, centre)), own + reach)
    if recipe.cbow:
        trues = smaller(last - first, splat(1))
    else:
        trues = _summed_chances(own - first, reach) + _summed_chances(last - own, reach)
    for k in range(0, noise, LANES):
        store(weights, k, trues * (-recipe.negatives / recipe.draws))
    for k in range(0, (stop - start) * TILE, LANES):
        place = start + k // TILE + load(_LANE_OUTPUT.ctypes.data, 0)
        in_window = _within(place, first, last) - _within(place, own, own)
        if recipe.cbow:
            store(desk.members.ctypes.data, k, in_window)
        else:
            chance = (reach + 1 - larger(place - own, own - place)) * (1 / reach)
            store(weights, noise + k, in_window * chance)
    if recipe.cbow:
        for k in range(0, TILE * TILE, LANES):
            store(weights, noise + k, trues * load(_DIAGONAL.ctypes.data, k))
    return float(total(trues)) * TILE / LANES


@inlined
def _summed_chances(words: Vector, window: int) -> Vector:
    return words - words * (words - 1) * (0.5 / window)


@inlined
def _list_upcoming(desk: Desk, recipe: Recipe, window: int, centre: int, drawn: int) -> None:
    """The rows that the tile at `centre` will be the first to use."""
    own, context = desk.input_rows, desk.output_rows
    if recipe.cbow:
        own, context = context, own
    copy_rows(own, centre, TILE, desk.tile.upcoming, 0)
    copy_rows(desk.noise_rows, drawn, recipe.draws, desk.tile.upcoming, TILE)
    copy_rows(context, centre + window, TILE, desk.tile.upcoming, TILE + recipe.draws)


@inlined
def _within(value: Vector, low: Vector, high: Vector) -> Vector:
    return at_most(low, value) * at_most(value, high)
