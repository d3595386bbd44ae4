"""One step of gradient descent on a tile: four input rows against any number of output rows.

Every model reduces to this. Each pair of rows has a weight: positive for a true pair, negative
for a sampled one, zero for none. Rows are given by address, so they may lie in any matrix.
"""

from typing import NamedTuple

import numpy as np

from kotovec.jit import inlined
from kotovec.model.arrays import Floats
from kotovec.word2vec.kernels.rows import RowList, new_row_list
from kotovec.word2vec.kernels.simd import (
    LANES,
    Vector,
    copysign,
    fold,
    larger,
    load,
    prefetch,
    splat,
    store,
    total,
)

TILE = 4


class Tile(NamedTuple):
    inputs: RowList
    outputs: RowList
    weights: Floats
    """[outputs, TILE], flattened."""
    scores: Floats
    """Likewise: the dot products, and then the gradients."""
    upcoming: RowList
    """Rows to fetch into the cache meanwhile: one for each output."""


def new_tile(outputs: int) -> Tile:
    weights, scores = np.zeros((2, outputs * TILE + 2 * LANES), np.float32)
    upcoming = new_row_list(outputs + TILE)
    return Tile(new_row_list(TILE), new_row_list(outputs), weights, scores, upcoming)


@inlined
def step(tile: Tile, outputs: int, width: int, rate: float, max_loss: float) -> float:
    """Train on the first `outputs` output rows and return the loss. Rate 0 writes to no row.

    Above `max_loss` the step is shortened. Its pairs all see the same stale rows, so a wide window
    or a repeated word would otherwise overshoot where pair-by-pair descent does not.
    """
    store(tile.weights.ctypes.data, outputs * TILE, splat(0))
    _score(tile, outputs, width)
    loss = _differentiate(tile, outputs)
    if rate > 0:
        _update(tile, outputs, width, np.float32(rate * max_loss / max(loss, max_loss)))
    return loss


@inlined
def _score(tile: Tile, outputs: int, width: int) -> None:
    """Eight dot products at a time: as many as keep the multipliers busy and fit in registers."""
    rows, targets = tile.inputs.addresses, tile.outputs.addresses
    for j in range(0, outputs, 2):
        first, second = targets[j], targets[np.uint64(min(j + 1, outputs - 1))]
        a0 = a1 = a2 = a3 = b0 = b1 = b2 = b3 = splat(0)
        for k in range(0, width, LANES):
            prefetch(tile.upcoming.addresses[j], k)
            prefetch(tile.upcoming.addresses[j + 1], k)
            a, b = load(first, k), load(second, k)
            u0, u1, u2, u3 = load(rows[0], k), load(rows[1], k), load(rows[2], k), load(rows[3], k)
            a0, a1, a2, a3 = a0 + a * u0, a1 + a * u1, a2 + a * u2, a3 + a * u3
            b0, b1, b2, b3 = b0 + b * u0, b1 + b * u1, b2 + b * u2, b3 + b * u3
        sums = fold(fold(fold(a0, a1), fold(a2, a3)), fold(fold(b0, b1), fold(b2, b3)))
        store(tile.scores.ctypes.data, j * TILE, fold(sums, sums) if LANES == 16 else sums)


@inlined
def _differentiate(tile: Tile, outputs: int) -> float:
    """Turn scores into gradients. Returns the logistic loss."""
    scores, weights = tile.scores.ctypes.data, tile.weights.ctypes.data
    zero, one = splat(0), splat(1)
    loss = zero
    for k in range(0, outputs * TILE, LANES):
        weight = load(weights, k)
        error = load(scores, k) * copysign(one, zero - weight)
        tail = _exp(copysign(error, splat(-1)))
        sigmoid = 0.5 + copysign(1 / (1 + tail) - 0.5, error)
        store(scores, k, weight * sigmoid)
        loss += copysign(weight, one) * (larger(error, zero) + _log1p(tail))
    return float(total(loss))


@inlined
def _exp(x: Vector) -> Vector:
    """For x <= 0, within 1e-5: a Taylor series at x / 16, squared four times."""
    x = larger(x, splat(-16)) * (1 / 16)
    y = 1 + x * (1 + x * (1 / 2 + x * (1 / 6 + x * (1 / 24))))
    y = y * y
    y = y * y
    y = y * y
    return y * y


@inlined
def _log1p(x: Vector) -> Vector:
    """For 0 <= x <= 1, within 2e-5."""
    return x * (
        0.99949556 + x * (-0.49190896 + x * (0.28947478 + x * (-0.13606275 + x * 0.03215845)))
    )


@inlined
def _update(tile: Tile, outputs: int, width: int, rate: np.float32) -> None:
    """Walk the dimension a register at a time, so that each row is read and written once."""
    (rows, rates), gradients = tile.inputs, tile.scores
    for k in range(0, outputs * TILE, LANES):
        store(gradients.ctypes.data, k, rate * load(gradients.ctypes.data, k))
    r0, r1, r2, r3 = rows[0], rows[1], rows[2], rows[3]
    for k in range(0, width, LANES):
        u0, u1, u2, u3 = load(r0, k), load(r1, k), load(r2, k), load(r3, k)
        d0 = d1 = d2 = d3 = splat(0)
        for j in range(outputs):
            row, g = tile.outputs.addresses[j], j * TILE
            v = load(row, k)
            g0, g1, g2, g3 = gradients[g], gradients[g + 1], gradients[g + 2], gradients[g + 3]
            d0, d1, d2, d3 = d0 + g0 * v, d1 + g1 * v, d2 + g2 * v, d3 + g3 * v
            store(row, k, v + tile.outputs.rates[j] * (g0 * u0 + g1 * u1 + g2 * u2 + g3 * u3))
        # Read again: two inputs may be the same word.
        store(r0, k, load(r0, k) + rates[0] * d0)
        store(r1, k, load(r1, k) + rates[1] * d1)
        store(r2, k, load(r2, k) + rates[2] * d2)
        store(r3, k, load(r3, k) + rates[3] * d3)
