"""One step of gradient descent on a tile, as three matrix products.

Each pair of an output and an input has a weight: positive for a true pair, negative for a sampled
one, zero for none.
"""

import triton.language as tl

from kotovec.word2vec.gpu.inputs import Tile, change_inputs, read_inputs
from kotovec.word2vec.gpu.jit import inlined
from kotovec.word2vec.gpu.notes import Notes
from kotovec.word2vec.gpu.rows import add, read
from kotovec.word2vec.gpu.shape import Shape

MAX_ERROR = tl.constexpr(6.0)
"""A score that is further on the wrong side pulls less, so rows cannot inflate each other."""


@inlined
def step(
    input: tl.tensor,
    output: tl.tensor,
    notes: Notes[tl.tensor],
    tile: Tile,
    skip: tl.tensor,
    noise: tl.tensor,
    shape: Shape,
) -> tl.tensor:
    """Train against the true words after the first `skip`, and the sampled ones from place `noise`.

    Returns each output's loss.
    """
    places, present = _list_outputs(tile, skip, noise, shape)
    words = tl.load(tile.words + places, present, -1)
    rates = tl.load(notes.output_rates + places, present, 0)[:, None]
    weights = _weigh_pairs(notes, tile, places, present, shape)

    # The first columns are read last and kept, so a narrow row is read only once.
    scores = tl.zeros([shape.outputs, shape.tile], tl.float32)
    for column in range(shape.columns, shape.width, shape.columns):
        inputs = read_inputs(input, notes, tile, column, shape)
        scores = tl.dot(read(output, words, column, shape), tl.trans(inputs), scores)
    inputs, outputs = read_inputs(input, notes, tile, 0, shape), read(output, words, 0, shape)
    gradients, losses = _differentiate(tl.dot(outputs, tl.trans(inputs), scores), weights)

    # Both products come before any write, as a product waits for the writes ahead of it.
    changes, output_changes = tl.dot(tl.trans(gradients), outputs), tl.dot(gradients, inputs)
    add(output, words, 0, output_changes * rates, shape)
    change_inputs(input, notes, tile, 0, changes, shape)
    for column in range(shape.columns, shape.width, shape.columns):
        inputs = read_inputs(input, notes, tile, column, shape)
        changes = tl.dot(tl.trans(gradients), read(output, words, column, shape))
        add(output, words, column, tl.dot(gradients, inputs) * rates, shape)
        change_inputs(input, notes, tile, column, changes, shape)
    return losses


@inlined
def _list_outputs(
    tile: Tile, skip: tl.tensor, noise: tl.tensor, shape: Shape
) -> tuple[tl.tensor, tl.tensor]:
    """The place of each lane's word, and whether it has one: sampled words, then true ones."""
    lanes = tl.arange(0, shape.outputs)
    if shape.cbow:
        start, stop = tile.first + skip, tile.end
    else:
        start, stop = tile.head + skip, tile.tail
    places = lanes + tl.where(lanes < shape.draws, noise, start - shape.draws)
    return places, lanes < shape.draws + tl.minimum(tl.maximum(stop - start, 0), shape.trues)


@inlined
def _weigh_pairs(
    notes: Notes[tl.tensor], tile: Tile, places: tl.tensor, present: tl.tensor, shape: Shape
) -> tl.tensor:
    own, sampled = tile.first + tl.arange(0, shape.tile), tl.arange(0, shape.outputs) < shape.draws
    pairs = tl.load(notes.pairs + own, own < tile.end, 0)[None, :]
    shifts = own[None, :] - places[:, None]
    if shape.cbow:
        trues = tl.where((shifts == 0) & present[:, None], pairs, 0)
    else:
        # A centre is in a word's window just if the word is in the centre's.
        before = tl.load(notes.before + places, present & ~sampled, 0)
        after = tl.load(notes.after + places, present & ~sampled, 0)
        after = tl.minimum(after, tile.end - 1 - places)
        paired = (shifts >= -before[:, None]) & (shifts <= after[:, None]) & (shifts != 0)
        chances = 1 + (1 - tl.abs(shifts.to(tl.float32))) * (1 / shape.window)
        trues = tl.where(paired, chances, 0)
    against = pairs * (-shape.negatives / (shape.steps * shape.draws))
    return tl.where(sampled[:, None], against, trues)


@inlined
def _differentiate(scores: tl.tensor, weights: tl.tensor) -> tuple[tl.tensor, tl.tensor]:
    """The gradients, and each output's logistic loss."""
    errors = tl.where(weights > 0, -scores, scores)
    tail = tl.exp2(-1.442695 * tl.abs(errors))
    gradients = weights * tl.where(errors > 0, 1, tail) * _reciprocal(1 + tail)
    gradients *= _reciprocal(tl.maximum(errors * (1 / MAX_ERROR), 1))
    losses = tl.abs(weights) * (tl.maximum(errors, 0) + _log1p(tail))
    return gradients.to(tl.float16), tl.sum(losses, 1)


@inlined
def _reciprocal(x: tl.tensor) -> tl.tensor:
    """For x > 0: two instructions, where a division takes several."""
    root = tl.rsqrt(x)
    return root * root


@inlined
def _log1p(x: tl.tensor) -> tl.tensor:
    """For 0 <= x <= 1, within 1e-4."""
    return x * (0.9974442 + x * (-0.4712839 + x * (0.2256685 + x * -0.0587527)))
