"""The three lists of a comparison."""

from collections.abc import Callable
from dataclasses import dataclass
from itertools import compress, starmap

import numpy as np

from kotovec.model.arrays import Floats
from kotovec.model.model import Model
from kotovec.model.neighbours import nearest
from kotovec.tasks.trends.comparison import Comparison
from kotovec.tasks.trends.mentions import Mentions
from kotovec.tasks.trends.moved import Meanings, compare_meanings
from kotovec.tasks.trends.rising import rising_words
from kotovec.tasks.trends.sample import Sample, are_words
from kotovec.tasks.trends.uses import rows_in
from kotovec.word2vec.update.passage import positions, strings

NEIGHBOURS = 6
COMMON_WORDS = 20_000
"""An estimated vector lies near many rare words by chance, so only these are its neighbours."""


@dataclass(frozen=True)
class Finding:
    word: str
    spelling: str
    """How the word is usually written."""
    score: float
    """For a new word, its documents. Otherwise in standard deviations."""
    share_before: float
    share_after: float
    """Of the documents on that side, the share that use it."""
    neighbours_before: list[str]
    neighbours_after: list[str]


def find_trends(comparison: Comparison, top: int) -> dict[str, list[Finding]]:
    """Under "new", "rising" and "moved", the strongest first."""
    sample, rising, meanings = Sample.of(comparison), dict[int, float](), Meanings()
    is_after = comparison.after[sample.rows]
    if is_after.any() and not is_after.all():
        rising = rising_words(comparison, sample)
        meanings = compare_meanings(comparison, sample, rising)
    risen = dict(zip(_words(sample, list(rising)), rising.values(), strict=True))
    if comparison.parent:
        new = _learned(comparison, sample, comparison.parent, top)
    else:
        new = _unseen(comparison, sample, list(rising))
    lists = {"new": new, "rising": risen, "moved": meanings.moved}
    best = {name: list(scores.items())[:top] for name, scores in lists.items()}
    words = list(dict.fromkeys(word for scores in best.values() for word, _ in scores))
    describe = _describer(comparison, sample, meanings, words)
    return {name: list(starmap(describe, scores)) for name, scores in best.items()}


def _words(sample: Sample, ids: list[int]) -> list[str]:
    return list(sample.passage.words.take(np.array(ids, np.int64)).to_pylist())


def _learned(comparison: Comparison, sample: Sample, parent: Model, top: int) -> dict[str, float]:
    """The words that only the later version has, the most widespread first."""
    vocabulary = comparison.model.vocabulary.array.cast("string")
    words = vocabulary.filter((rows_in(parent, vocabulary) < 0) & are_words(vocabulary))
    spread = np.append(sample.spread(comparison.after), 0)[positions(words, sample.passage.words)]
    best = np.argsort(-spread, kind="stable")[:top]
    return dict(zip(words.take(best).to_pylist(), spread[best].tolist(), strict=True))


def _unseen(comparison: Comparison, sample: Sample, rising: list[int]) -> dict[str, float]:
    """The rising words that no earlier document uses."""
    before, after = sample.spread(comparison.before), sample.spread(comparison.after)
    ids = sorted((word for word in rising if not before[word]), key=lambda word: -after[word])
    spread = dict(zip(_words(sample, ids), after[ids].tolist(), strict=True))
    mentions = mentions_of(comparison, list(spread))
    return {
        word: n for word, n in spread.items() if not comparison.older[mentions.rows(word)].any()
    }


def mentions_of(comparison: Comparison, words: list[str]) -> Mentions:
    language = comparison.model.manifest.language
    return Mentions.find(
        comparison.text, comparison.catalogue, words, comparison.compounds, language
    )


def _describer(
    comparison: Comparison, sample: Sample, meanings: Meanings, words: list[str]
) -> Callable[[str, float], Finding]:
    """The text and the models are each searched once, for all of `words`."""
    model, parent = comparison.model, comparison.parent
    ids = positions(strings(words), sample.passage.words)
    shares = dict(zip(words, sample.shares(ids, comparison.before, comparison.after), strict=True))
    earlier, later = (_known_neighbours(each, words) for each in (parent, model))

    def describe(word: str, score: float) -> Finding:
        before, after = earlier.get(word, []), later.get(word, [])
        # A version's own neighbours cannot tell: it barely moves a word, and has no periods.
        if word in meanings.estimates and (word in meanings.moved or not parent):
            by_use = _neighbours_by_use(parent or model, word, meanings.estimates[word])
            before, after = before or by_use[0], by_use[1]
        before, after = (list(map(model.spelling, near[:NEIGHBOURS])) for near in (before, after))
        share_before, share_after = shares[word]
        spelling = model.spelling(word)
        return Finding(word, spelling, float(score), share_before, share_after, before, after)

    return describe


def _known_neighbours(model: Model | None, words: list[str]) -> dict[str, list[str]]:
    if model is None:
        return {}
    rows = rows_in(model, strings(words))
    found, _ = model.neighbours(rows[rows >= 0], NEIGHBOURS)
    named = ([model.vocabulary[row] for row in near] for near in found)
    return dict(zip(compress(words, rows >= 0), named, strict=True))


def _neighbours_by_use(model: Model, word: str, estimates: Floats) -> list[list[str]]:
    common = slice(COMMON_WORDS)
    rows, _ = nearest(model.vectors[common], model.lengths[common], estimates, NEIGHBOURS + 1)
    return [[model.vocabulary[i] for i in near if model.vocabulary[i] != word] for near in rows]
