"""What CBOW adds to a tile: its inputs are the means of four overlapping windows.

Both functions pass once over the rows from `start` to `stop`, which cover all four windows.
"""

from kotovec.jit import inlined
from kotovec.word2vec.kernels.desk import Desk
from kotovec.word2vec.kernels.passage import window_of
from kotovec.word2vec.kernels.simd import LANES, load, prefetch, splat, store
from kotovec.word2vec.kernels.tile import TILE


@inlined
def average_windows(desk: Desk, centre: int, reach: int, start: int, stop: int, ahead: int) -> None:
    """Meanwhile fetches the four rows from `ahead` on: a CBOW tile is too short to fetch all."""
    width, members, means = desk.hidden.shape[1], desk.members, desk.hidden.ctypes.data
    rows = desk.input_rows.addresses[start:stop]
    for k in range(0, width, LANES):
        for i in range(TILE):
            prefetch(desk.input_rows.addresses[ahead + i], k)
        s0 = s1 = s2 = s3 = splat(0)
        for j in range(len(rows)):
            u, m = load(rows[j], k), j * TILE
            s0, s1 = s0 + members[m] * u, s1 + members[m + 1] * u
            s2, s3 = s2 + members[m + 2] * u, s3 + members[m + 3] * u
        store(means, k, s0)
        store(means, k + width, s1)
        store(means, k + 2 * width, s2)
        store(means, k + 3 * width, s3)
    for i in range(TILE):
        first, end = window_of(desk.passage, centre + i, reach)
        share = splat(1 / max(1, end - 1 - first))
        for k in range(i * width, (i + 1) * width, LANES):
            mean = load(means, k) * share
            store(means, k, mean)
            store(means, k + TILE * width, mean)
        desk.tile.inputs.addresses[i] = desk.hidden[i].ctypes.data


@inlined
def spread_changes(desk: Desk, start: int, stop: int) -> None:
    """As in the original word2vec, every word of a window takes the whole change of its mean."""
    width, members = desk.hidden.shape[1], desk.members
    after, before = desk.hidden.ctypes.data, desk.hidden[TILE].ctypes.data
    rows, rates = desk.input_rows.addresses[start:stop], desk.input_rows.rates[start:stop]
    for k in range(0, width, LANES):
        d0 = load(after, k) - load(before, k)
        d1 = load(after, k + width) - load(before, k + width)
        d2 = load(after, k + 2 * width) - load(before, k + 2 * width)
        d3 = load(after, k + 3 * width) - load(before, k + 3 * width)
        for j in range(len(rows)):
            m = j * TILE
            change = (
                members[m] * d0 + members[m + 1] * d1 + members[m + 2] * d2 + members[m + 3] * d3
            )
            store(rows[j], k, load(rows[j], k) + rates[j] * change)
