from pathlib import Path
from typing import Literal

from pydantic import Field, NonNegativeFloat, NonNegativeInt, PositiveFloat, PositiveInt

from kotovec.config.section import Section


class TrainSettings(Section):
    """How vectors are trained."""

    algorithm: Literal["skipgram", "cbow"] = "skipgram"
    """Predict a word from each neighbour (skipgram) or from their mean (cbow)."""
    engine: Literal["native", "cuda", "gensim"] = "native"
    """native runs on the CPU and cuda on an NVIDIA GPU; gensim is the slower reference."""
    dim: PositiveInt = Field(default=128, le=2048)
    """Numbers in a vector."""
    window: PositiveInt = Field(default=7, le=100)
    """Words on each side that count as context."""
    epochs: PositiveInt | None = None
    """Passes over the text. Empty makes more of them the smaller the corpus is."""
    negatives: PositiveInt = Field(default=5, le=100)
    """Random words contrasted with each true one."""
    draws: PositiveInt | None = Field(default=None, le=4000)
    """Random words that four neighbours share as their negatives. More is slower and less noisy."""
    sample: NonNegativeFloat = 1e-3
    """Words above this share of the text are thinned out. 0 keeps them all."""
    learning_rate: PositiveFloat = 0.025
    """The rate at the start; it falls linearly."""
    centre: bool = True
    """Subtract what all words have in common from the served vectors."""
    whitening: float = Field(default=0.4, ge=0, le=1)
    """How far the strongest directions of the served vectors are evened out, from 0 to 1."""
    characters: NonNegativeFloat = 0
    """How far a served vector leans towards the words that share its kanji or hanzi."""
    min_count: PositiveInt = 5
    """Uses that a word needs, over all runs, to get a vector."""
    max_words: PositiveInt = 1_000_000
    """The vocabulary's cap."""
    threads: PositiveInt | None = None
    """Empty uses every core. One thread and one seed give identical vectors."""
    seed: NonNegativeInt = 1
    """Seeds every random choice."""
    min_new_tokens: NonNegativeInt = 1000
    """An update waits until there is this much new text."""
    checkpoint_seconds: NonNegativeFloat = 300
    """Time between checkpoints."""
    evaluation_files: tuple[Path, ...] = ()
    """Word pairs or analogies to score for every version."""
