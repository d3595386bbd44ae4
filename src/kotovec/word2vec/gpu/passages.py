"""The first kernel reads blocks of the corpus, and packs the words that survive subsampling."""

from typing import Generic, NamedTuple, TypeVar

import triton.language as tl

from kotovec.word2vec.gpu.draws import draw
from kotovec.word2vec.gpu.jit import kernel
from kotovec.word2vec.gpu.shape import Shape

Array = TypeVar("Array")
"""A tensor to Python, and a pointer to a kernel."""


class Text(NamedTuple, Generic[Array]):
    tokens: Array
    openings: Array
    """1 where a token opens a sentence, else 0."""
    origins: Array
    """Where in these two each block of the batch starts. Its margins lie around it."""


class Passages(NamedTuple, Generic[Array]):
    edges: Array
    """[blocks, 3]: where the block's own words start and end, and where all end."""
    words: Array
    """[blocks, stride]: the kept words of a block and its margins; from `span` on, sampled ones."""
    sentences: Array
    """Likewise: a number that only the words of one sentence share."""


@kernel("block", "size", "words", "key")
def read_passages(
    text: Text[tl.tensor],
    passages: Passages[tl.tensor],
    starts: tl.tensor,
    keep: tl.tensor,
    block: tl.int32,
    size: tl.int64,
    words: tl.int32,
    key: tl.int64,
    shape: Shape,
) -> None:
    """A program a block. `starts` are the blocks' places in the corpus, of `size` tokens."""
    turn = tl.program_id(0)
    start, origin = tl.load(starts + turn), tl.load(text.origins + turn)
    first, end, tail, sentence = 0, 0, 0, 0
    for piece in range(0, shape.span, 256):
        offset = piece + tl.arange(0, 256) - shape.margin
        place = start + offset
        inside = (offset < block + shape.margin) & (place >= 0) & (place < size)
        word = tl.load(text.tokens + origin + offset, inside, -1)
        opens = tl.load(text.openings + origin + offset, inside, 0).to(tl.int32)
        chance, _ = draw(key, place)
        kept = chance <= tl.load(keep + word, (word >= 0) & (word < words), -1)
        ones = kept.to(tl.int32)
        target = turn * shape.stride + tail + tl.cumsum(ones, 0) - 1
        tl.store(passages.words + target, word, kept)
        tl.store(passages.sentences + target, sentence + tl.cumsum(opens, 0), kept)
        first += tl.sum(tl.where(offset < 0, ones, 0))
        end += tl.sum(tl.where(offset < block, ones, 0))
        tail += tl.sum(ones)
        sentence += tl.sum(opens)
    tl.store(passages.edges + 3 * turn, first)
    tl.store(passages.edges + 3 * turn + 1, end)
    tl.store(passages.edges + 3 * turn + 2, tail)
