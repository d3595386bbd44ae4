"""The third kernel trains skip-gram or CBOW on the passages of a batch of blocks."""

import triton.language as tl

from kotovec.word2vec.gpu.inputs import Tile
from kotovec.word2vec.gpu.jit import inlined, kernel
from kotovec.word2vec.gpu.notes import Notes
from kotovec.word2vec.gpu.passages import Passages
from kotovec.word2vec.gpu.shape import Shape
from kotovec.word2vec.gpu.step import step


@kernel("blocks")
def train_passages(
    input: tl.tensor,
    output: tl.tensor,
    passages: Passages[tl.tensor],
    notes: Notes[tl.tensor],
    tickets: tl.tensor,
    total_loss: tl.tensor,
    blocks: tl.int32,
    shape: Shape,
) -> None:
    """Train until the programs have taken every block."""
    turn = tl.atomic_add(tickets, 1, sem="relaxed")
    while turn < blocks:
        loss = _train_block(input, output, passages, notes, turn, shape)
        tl.atomic_add(total_loss, loss.to(tl.float64), sem="relaxed")
        turn = tl.atomic_add(tickets, 1, sem="relaxed")


@inlined
def _train_block(
    input: tl.tensor,
    output: tl.tensor,
    passages: Passages[tl.tensor],
    notes: Notes[tl.tensor],
    turn: tl.tensor,
    shape: Shape,
) -> tl.tensor:
    row, edges = turn * shape.stride, passages.edges + 3 * turn
    own_end, all_end = row + tl.load(edges + 1), row + tl.load(edges + 2)
    noise, losses = row + shape.span, tl.zeros([shape.outputs], tl.float32)
    for first in range(row + tl.load(edges), own_end, shape.tile):
        end = tl.minimum(first + shape.tile, own_end)
        head, tail = tl.maximum(first - shape.window, row), tl.minimum(end + shape.window, all_end)
        tile = Tile(passages.words, first, end, head, tail)
        for part in range(shape.steps):
            losses += step(input, output, notes, tile, part * shape.trues, noise, shape)
            noise += shape.draws
    return tl.sum(losses)
