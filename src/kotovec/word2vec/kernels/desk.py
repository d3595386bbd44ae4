"""What the word2vec kernel is handed."""

from typing import NamedTuple

from kotovec.model.arrays import Floats, Ints
from kotovec.word2vec.kernels.passage import Passage
from kotovec.word2vec.kernels.rows import RowList, Rows
from kotovec.word2vec.kernels.tile import Tile


class Recipe(NamedTuple):
    cbow: bool
    negatives: int
    draws: int
    """Sampled words that a tile shares, weighted to stand for `negatives` a true pair."""
    max_loss: float
    aliases: Ints
    replay_aliases: Ints
    """For the blocks from token `replay_start` on."""
    replay_start: int
    block: int
    threads: int


class Desk(NamedTuple):
    """One thread's working memory."""

    input: Rows
    output: Rows
    passage: Passage
    input_rows: RowList
    """The rows of the passage's words."""
    output_rows: RowList
    noise: Ints
    """The sampled words of the whole passage, drawn ahead so that their rows can be prefetched."""
    noise_rows: RowList
    tile: Tile
    members: Floats
    """Laid out as a tile's weights: 1 where a word is in one of CBOW's four windows."""
    hidden: Floats
    """[2 * TILE, width]: CBOW's mean of each window, then a copy to tell its change by."""
