"""The ways to train on a lesson: from random weights, from a parent's, or around an import."""

import numpy as np

from kotovec.config.train import TrainSettings
from kotovec.model.arrays import Floats
from kotovec.tasks.train.lesson import Lesson
from kotovec.tasks.train.plan import Lineage, Plan
from kotovec.word2vec.update.growth import grow
from kotovec.word2vec.update.inheritance import Inheritance
from kotovec.word2vec.update.rates import Passes, replay_boost, word_rates
from kotovec.word2vec.update.settling import settle
from kotovec.word2vec.weights import Weights


class Afresh:
    rates: Floats | None = None

    def __init__(self, lesson: Lesson, settings: TrainSettings) -> None:
        self.recipe, self._lesson = settings, lesson

    def start(self) -> Weights:
        return Weights.random(self._lesson.lexicon.size, self.recipe.dim, self.recipe.seed)

    def finish(self, weights: Weights) -> None:
        pass


class FromParent:
    def __init__(self, lesson: Lesson, settings: TrainSettings, lineage: Lineage) -> None:
        (parent, anchor), lexicon = lineage, lesson.lexicon
        self._lesson, self._parent = lesson, parent.model
        passes = Passes.of(lexicon.own_counts, settings)
        # With one seed, every update would draw much the same negatives.
        seed = settings.seed + lexicon.age
        changes = {"dim": parent.model.dim, "epochs": passes.update, "seed": seed}
        self.recipe = settings.model_copy(update=changes)
        self._is_used = lesson.corpus.new_uses(lexicon.size) > 0
        in_parent = np.append(parent.model.counts, 0)[lesson.parent_rows]
        in_anchor = np.append(anchor.model.counts, 0)[anchor.rows_of(lexicon.vocabulary)]
        recent_uses = (lesson.counts - in_anchor) * self._is_used
        is_new = in_parent <= lesson.inherited
        boost = replay_boost(lesson.corpus.replay_start)
        self.rates = word_rates(lexicon.own_counts, recent_uses, is_new, passes, boost)

    def start(self) -> Weights:
        lesson, counts = self._lesson, self._lesson.lexicon.own_counts
        return grow(self._parent, lesson.parent_rows, lesson.corpus, counts, self.recipe)

    def finish(self, weights: Weights) -> None:
        parent_rows = self._lesson.parent_rows
        rows = np.flatnonzero(self._is_used & (parent_rows >= 0))
        settle(weights.input, rows, self._parent, parent_rows[rows])


class AroundImport(FromParent):
    def __init__(self, lesson: Lesson, settings: TrainSettings, lineage: Lineage) -> None:
        super().__init__(lesson, settings, lineage)
        self._inheritance = Inheritance(self._parent.raw)
        self.rates = self._inheritance.rates(self.rates, lesson.inherited)

    def start(self) -> Weights:
        weights = super().start()
        self._inheritance.scale_for_training(weights)
        return weights

    def finish(self, weights: Weights) -> None:
        self._inheritance.scale_back(weights)


def choose_approach(plan: Plan, lesson: Lesson, settings: TrainSettings) -> Afresh | FromParent:
    if not (lineage := plan.lineage):
        return Afresh(lesson, settings)
    is_imported = lineage.parent.model.manifest.imported
    return (AroundImport if is_imported else FromParent)(lesson, settings, lineage)
