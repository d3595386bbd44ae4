"""Reads and changes some columns of a matrix's rows. A word of -1 stands for no row."""

import triton.language as tl

from kotovec.word2vec.gpu.jit import inlined
from kotovec.word2vec.gpu.shape import Shape


@inlined
def read(matrix: tl.tensor, words: tl.tensor, column: tl.tensor, shape: Shape) -> tl.tensor:
    """As float16, for the tensor cores."""
    cells, inside = _cells(matrix, words, column, shape)
    # Past the multiprocessor's own cache, which never learns of the others' changes.
    values = tl.load(cells, inside, cache_modifier=".cg").to(tl.float16)
    # Were `load` to fill in the zeros, Triton would pass the rows around as float32.
    return tl.where(inside, values, 0)


@inlined
def add(
    matrix: tl.tensor, words: tl.tensor, column: tl.tensor, changes: tl.tensor, shape: Shape
) -> None:
    cells, inside = _cells(matrix, words, column, shape)
    tl.atomic_add(cells, changes, inside, sem="relaxed")


@inlined
def _cells(
    matrix: tl.tensor, words: tl.tensor, column: tl.tensor, shape: Shape
) -> tuple[tl.tensor, tl.tensor]:
    columns = column + tl.arange(0, shape.columns)
    cells = matrix + words.to(tl.int64)[:, None] * shape.width + columns[None, :]
    return cells, (words >= 0)[:, None] & (columns < shape.width)[None, :]
