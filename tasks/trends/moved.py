"""Words whose meaning changed by more than is usual at their frequency."""

from collections.abc import Collection
from dataclasses import dataclass, field

import numpy as np
from scipy.special import stdtr

from kotovec.model.arrays import Doubles, Floats, unit
from kotovec.model.model import Model
from kotovec.tasks.trends.comparison import Comparison
from kotovec.tasks.trends.sample import Sample
from kotovec.tasks.trends.senses import Senses
from kotovec.tasks.trends.significance import discoveries
from kotovec.tasks.trends.uses import Uses, older_uses, rows_in

MIN_DOCUMENTS = 6
"""On each side."""
MIN_WORDS = 50
"""Fewer do not show what is usual."""
WORDS_A_BAND = 150
MAX_BANDS = 12
FREEDOM = 20
"""Chance makes more outliers than a normal distribution has, about as many as this t does."""
MIN_CHANGE = 0.15
MIN_SCORE = 1.5
GROWTH_WEIGHT = 0.6
SOFTENING = 0.3
"""Keeps a word whose contexts say little about it from seeming to change a lot."""


@dataclass(frozen=True)
class Meanings:
    moved: dict[str, float] = field(default_factory=dict)
    """With their scores, the highest first."""
    estimates: dict[str, Floats] = field(default_factory=dict)
    """For each tested word, its vector before and after. If it moved, only what is new after."""


def compare_meanings(comparison: Comparison, sample: Sample, rising: Collection[int]) -> Meanings:
    model = comparison.parent or comparison.model
    senses = Senses.of(model, _uses(comparison, sample, model, rising))
    if len(senses.words) < MIN_WORDS:
        return Meanings()
    is_after = comparison.after[senses.mention_documents]
    before, after = (np.bincount(senses.mention_words, side) for side in (~is_after, is_after))
    noise = np.sqrt(1 / before + 1 / after)
    # Dealing each word's documents to the two sides at random shows what chance alone does.
    shuffled = np.argsort(senses.mention_words + np.random.default_rng(0).random(len(is_after)))
    estimates, dealt = senses.estimate(is_after), senses.estimate(is_after[shuffled])
    change, by_chance = _change(estimates, senses.known), _change(dealt, senses.known)
    is_real = discoveries(stdtr(FREEDOM, -_standardised(change, noise, by_chance)), len(change))

    scores = _standardised(change, noise, change)
    found = np.flatnonzero(is_real & (scores > MIN_SCORE) & (change > MIN_CHANGE))
    # A word that gains a sense gains uses too.
    in_baseline = np.bincount(senses.mention_words, comparison.before[senses.mention_documents])
    growth = np.log(after / (in_baseline + 1))
    scores += GROWTH_WEIGHT * np.clip(growth - np.median(growth), -1.5, 1)
    words = model.vocabulary.array.take(senses.words).to_pylist()
    moved = {words[index]: float(scores[index]) for index in found[np.argsort(-scores[found])]}
    means = estimates.mean(axis=2)
    means[found, 1] = _beyond(means[found, 1], unit(means[found, 0]))
    return Meanings(moved, dict(zip(words, means, strict=True)))


def _beyond(after: Floats, before: Floats) -> Floats:
    """The old sense usually lives on, and would hide the new one."""
    return np.asarray(after - np.maximum(np.vecdot(after, before), 0)[:, None] * before)


def _uses(comparison: Comparison, sample: Sample, model: Model, rising: Collection[int]) -> Uses:
    """Those of the words that enough documents on each side use."""
    words = sample.passage.words
    is_current = sample.is_word & (sample.spread(comparison.after) >= MIN_DOCUMENTS)
    is_current &= rows_in(model, words) >= 0
    # Only for a rising word is it more than chance that the baseline hardly has it.
    is_scarce = np.isin(np.arange(len(words)), list(rising))
    is_scarce &= sample.spread(comparison.before) < 3 * MIN_DOCUMENTS
    uses = Uses.of(comparison, sample, model, words.filter(is_current))
    uses += older_uses(comparison, model, words.filter(is_current & is_scarce))
    sides = 2 * uses.words.astype(np.int64) + comparison.after[uses.documents]
    mentions = np.sort(sides << 32 | uses.documents)
    spread = np.bincount(
        mentions[np.diff(mentions, prepend=-1) > 0] >> 32, minlength=2 * len(model)
    )
    return uses.where((spread.reshape(-1, 2).min(axis=1) >= MIN_DOCUMENTS)[uses.words])


def _change(estimates: Floats, known: Floats) -> Doubles:
    """About 0 for no change and 1 for an unrelated meaning: the mean of three measures.

    The two halves of a side have independent noise, so their product measures the signal alone.
    """
    before, after = estimates[:, 0].mean(axis=1), estimates[:, 1].mean(axis=1)
    lost = _share_lost(np.vecdot(estimates[:, 0, 0], estimates[:, 0, 1]), np.vecdot(before, after))
    misfit = _share_lost(np.vecdot(before, known), np.vecdot(after, known))
    directions = unit(estimates)
    agreement = np.maximum(np.vecdot(directions[:, :, 0], directions[:, :, 1]), 0)
    within = np.sqrt(agreement.prod(axis=1))
    across = np.vecdot(directions[:, 0].mean(axis=1), directions[:, 1].mean(axis=1))
    turn = (within - across) / (within + SOFTENING)
    return np.asarray((lost + misfit + turn) / 3, np.float64)


def _share_lost(before: Floats, after: Floats) -> Floats:
    floor = SOFTENING * np.abs(np.median(before)) + 1e-12
    return np.asarray((before - after) / (np.maximum(before, 0) + floor))


def _standardised(values: Doubles, noise: Doubles, yardstick: Doubles) -> Doubles:
    """How far above the median of words with as much noise, in the yardstick's deviations.

    Quantiles keep the words that did change from widening the scale.
    """
    bands = np.array_split(np.argsort(noise), min(MAX_BANDS, len(noise) // WORDS_A_BAND + 1))
    centres, usual = ([np.median(each[band]) for band in bands] for each in (noise, values))
    deviations = [np.ptp(np.quantile(yardstick[band], [0.5, 0.84])) + 1e-6 for band in bands]
    usual_here, deviation = (np.interp(noise, centres, each) for each in (usual, deviations))
    return np.asarray((values - usual_here) / deviation)
