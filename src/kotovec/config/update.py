from pydantic import NonNegativeFloat, NonNegativeInt, PositiveFloat, PositiveInt

from kotovec.config.section import Section


class UpdateSettings(Section):
    """How a model learns new text."""

    replay: NonNegativeFloat = 1.5
    """Old text to mix in, as a multiple of the new. It keeps old meanings from fading."""
    pinned_words: tuple[str, ...] = ()
    """Words that never leave a full vocabulary. The user dictionary's words are pinned too."""
    compound_min_count: NonNegativeInt = 10
    """Uses in recent text that make a split name, such as 新NISA, a word. 0 finds none."""
    stale_hours: PositiveFloat = 48
    """`status --check` fails if text has waited this long, or sites gave no update in this time."""


class GateSettings(Section):
    """What a version may lose, against its parent, and still become champion."""

    max_accuracy_loss: NonNegativeFloat = 0.01
    """In telling true contexts from random ones, on held-out text."""
    min_neighbours_kept: NonNegativeFloat = 0.5
    """The share of well-known words' ten nearest neighbours that must stay."""
    max_score_loss: NonNegativeFloat = 0.02
    """On each of train.evaluation_files."""


class RetentionSettings(Section):
    """What is kept on disk."""

    versions: PositiveInt = 10
    """The newest versions to keep, besides those with an alias and the gate's anchor."""
