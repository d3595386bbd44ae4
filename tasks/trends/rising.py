"""Words that more documents use than chance explains."""

from dataclasses import dataclass
from typing import Self

import numpy as np
from scipy.sparse import csr_array
from scipy.special import betainc, ndtri

from kotovec.model.arrays import Doubles
from kotovec.tasks.trends.catalogue import MIN_COMPARABLE
from kotovec.tasks.trends.comparison import Comparison
from kotovec.tasks.trends.sample import Sample
from kotovec.tasks.trends.significance import discoveries
from kotovec.word2vec.update.passage import Integers, Mask

MIN_DOCUMENTS = 3
MIN_RATIO = 2
MAX_CHANCE = 3e-3
FIXED_SHARE = 0.8


def rising_words(comparison: Comparison, sample: Sample) -> dict[int, float]:
    """Ids in the sample with their z-scores, the highest first.

    A section that joins, or merely publishes more, must start no trend. So a word has to rise
    within sections, or still rise without the section that uses it most.
    """
    is_after, sections = comparison.after[sample.rows], comparison.catalogue.sections[sample.rows]
    has_past = np.bincount(sections, ~is_after)[sections] >= MIN_COMPARABLE
    if 2 * (is_after & has_past).sum() < is_after.sum():  # Most of the later text has no past.
        sections = np.zeros_like(sections)
    tally = _Tally.of(sample, is_after, sections)
    overall, can_pass = _chances(sample, *tally.overall())
    within, elsewhere = (
        _chances(sample, *counts)[0] for counts in (tally.within(), tally.elsewhere())
    )
    confirming = np.minimum(within, elsewhere)
    chances = np.array([np.minimum(overall, confirming), confirming])
    found = np.flatnonzero(discoveries(chances[0], int(can_pass.sum())) & (confirming < MAX_CHANCE))
    found = np.setdiff1d(found, _in_a_fixed_phrase(comparison, sample, found))
    scores = -ndtri(np.maximum(chances[:, found], np.finfo(float).tiny)).mean(axis=0)
    order = np.argsort(-scores, kind="stable")
    return dict(zip(found[order].tolist(), scores[order].tolist(), strict=True))


@dataclass(frozen=True)
class _Tally:
    """Its methods give each word's later and earlier documents, and the later ones' due share.

    That share goes by the length of the text, since longer documents hold more words.
    """

    after: csr_array
    before: csr_array
    """[sections, words]: the documents that use the word."""
    length_after: Doubles
    length: Doubles
    """For each section."""

    @classmethod
    def of(cls, sample: Sample, is_after: Mask, sections: Integers) -> Self:
        places, lengths = (sections, np.arange(len(sections))), np.diff(sample.holds.indptr)
        after, before = (
            csr_array((side.astype(float), places)) @ sample.holds for side in (is_after, ~is_after)
        )
        later, whole = (
            np.bincount(sections, n).astype(float) for n in (lengths * is_after, lengths)
        )
        return cls(after, before, later, whole)

    def overall(self) -> tuple[Doubles, Doubles, Doubles]:
        share = self.length_after.sum() / max(self.length.sum(), 1)
        return self.after.sum(axis=0), self.before.sum(axis=0), np.asarray(share)

    def within(self) -> tuple[Doubles, Doubles, Doubles]:
        shares = self.length_after / np.maximum(self.length, 1)
        is_counted = ((shares > 0) & (shares < 1)).astype(float)
        after, before = is_counted @ self.after, is_counted @ self.before
        expected = (is_counted * shares) @ (self.after + self.before)
        return after, before, expected / np.maximum(after + before, 1)

    def elsewhere(self) -> tuple[Doubles, Doubles, Doubles]:
        # SciPy's argmax loops in Python.
        entries, keenest = self.after.tocoo(), np.zeros(self.after.shape[1], np.int64)
        order = np.argsort(entries.data, kind="stable")
        keenest[entries.col[order]] = entries.row[order]
        after, before = (
            np.bincount(n.col, n.data * (n.row != keenest[n.col]), len(keenest)).astype(float)
            for n in (entries, self.before.tocoo())
        )
        later, whole = (n.sum() - n[keenest] for n in (self.length_after, self.length))
        return after, before, later / np.maximum(whole, 1)


def _chances(
    sample: Sample, after: Doubles, before: Doubles, share: Doubles
) -> tuple[Doubles, Mask]:
    """Each word's p-value, and whether it is common enough for that to be small at all."""
    is_large = (after >= MIN_DOCUMENTS) & (after * (1 - share) >= MIN_RATIO * before * share)
    chances = betainc(after, before + 1, share)  # The binomial's upper tail.
    can_pass = sample.is_word & (share ** (after + before) < MAX_CHANCE)
    return np.where(is_large & can_pass, chances, 1), can_pass


def _in_a_fixed_phrase(comparison: Comparison, sample: Sample, words: Integers) -> Integers:
    """Those that nearly always stand between the same two words, as in a by-line."""
    is_wanted = np.isin(np.arange(len(sample.passage.words)), words)
    places = np.flatnonzero(is_wanted[sample.passage.ids] & sample.is_original)
    places = places[comparison.after[sample.rows[sample.documents_at(places)]]]
    left, word, right = sample.around(places, np.array([-1, 0, 1])).T.astype(np.int64)
    phrases = np.unique(left << 32 ^ right + 1, return_inverse=True)[1]
    uses = csr_array((np.ones(len(word)), (word, phrases)), (len(is_wanted), len(word) + 1))
    is_fixed = uses.max(axis=1).toarray().ravel() >= FIXED_SHARE * uses.sum(axis=1)
    return np.asarray(words[is_fixed[words]])
