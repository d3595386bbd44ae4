"""The sizes that the kernels are compiled for. None depends on the corpus."""

from __future__ import annotations

import sys
from typing import TYPE_CHECKING, NamedTuple

from kotovec.word2vec.engines.native import tile_draws
from kotovec.word2vec.schedule import block_size

if TYPE_CHECKING:
    from kotovec.config.train import TrainSettings

MAX_BLOCK = block_size(sys.maxsize)
TILE = 64
OUTPUTS = 128
MAX_COLUMNS = 128
MIN_MARGIN = 64
DRAWS_FACTOR = 4
"""A tile draws this many times as many words as the native engine's tile of four."""


class Shape(NamedTuple):
    cbow: bool
    window: int
    negatives: int
    margin: int
    """Tokens on each side of a block among which its windows find their words."""
    span: int
    """The largest block with both margins."""
    stride: int
    """Room for a span and for the words that its tiles draw."""
    width: int
    """Of a padded row."""
    columns: int
    """The part of a row that is held at once."""
    tile: int
    """Neighbouring words that are trained together."""
    steps: int
    """A tile with more output rows than are held at once takes several."""
    outputs: int
    """Rows held in a step: the true words, the sampled ones, and spare places."""
    trues: int
    draws: int
    input_load: float
    """The weight of the pairs that one use of a word puts on its input row in a step."""
    true_load: float
    """Likewise, on its output row."""
    draw_load: float
    """Likewise, for being sampled."""


def shape_for(settings: TrainSettings, width: int) -> Shape:
    cbow, margin = settings.algorithm == "cbow", max(MIN_MARGIN, 4 * settings.window)
    trues = TILE if cbow else TILE + 2 * settings.window
    draws = DRAWS_FACTOR * tile_draws(settings)
    steps = -(-(trues + draws) // OUTPUTS)
    trues = min(-(-trues // steps), OUTPUTS - 1)
    draws = min(-(-draws // steps), OUTPUTS - trues)
    neighbours = settings.window + 1
    true_load = (1 if cbow else neighbours) / steps
    return Shape(
        cbow=cbow,
        window=settings.window,
        negatives=settings.negatives,
        margin=margin,
        span=MAX_BLOCK + 2 * margin,
        stride=MAX_BLOCK + 2 * margin + MAX_BLOCK // TILE * steps * draws,
        width=width,
        columns=min(1 << (width - 1).bit_length(), MAX_COLUMNS),
        tile=TILE,
        steps=steps,
        outputs=OUTPUTS,
        trues=trues,
        draws=draws,
        input_load=neighbours * (1 + settings.negatives) / steps,
        true_load=true_load,
        draw_load=true_load * settings.negatives * TILE / draws,
    )
