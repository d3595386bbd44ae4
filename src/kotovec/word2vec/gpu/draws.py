"""The random choices of `kernels/draws.py`, for many counters at once."""

import triton.language as tl

from kotovec.word2vec.gpu.jit import inlined


@inlined
def draw(key: tl.tensor, counters: tl.tensor) -> tuple[tl.tensor, tl.tensor]:
    z = (key + counters.to(tl.int64)).to(tl.uint64) * 0x9E3779B97F4A7C15
    z = (z ^ (z >> 30)) * 0xBF58476D1CE4E5B9
    z = (z ^ (z >> 27)) * 0x94D049BB133111EB
    return (z >> 33).to(tl.int32), ((z >> 2) & 0x7FFFFFFF).to(tl.int32)


@inlined
def below(drawn: tl.tensor, limit: tl.tensor) -> tl.tensor:
    return (drawn.to(tl.int64) * limit >> 31).to(tl.int32)


@inlined
def draw_words(
    aliases: tl.tensor, words: tl.tensor, key: tl.tensor, counters: tl.tensor
) -> tl.tensor:
    column, height = draw(key, counters)
    word = below(column, words)
    return tl.where(height < tl.load(aliases + 2 * word), word, tl.load(aliases + 2 * word + 1))
