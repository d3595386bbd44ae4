"""Turns a plan into a vocabulary and a corpus of its ids."""

import math
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import compress

import numpy as np

from kotovec.config.settings import Settings
from kotovec.config.train import TrainSettings
from kotovec.errors import KotovecError
from kotovec.model.manifest import VersionManifest
from kotovec.storage.text import Text, superseded_by
from kotovec.storage.versions import load_lexicon
from kotovec.storage.workspace import Workspace
from kotovec.tasks.train.compounds import new_compounds, recent_text
from kotovec.tasks.train.corpus import update_corpus, whole_corpus
from kotovec.tasks.train.plan import Plan
from kotovec.text.spec import compound_joiner
from kotovec.text.tokenizer import tokenizer
from kotovec.word2vec.corpus import Corpus
from kotovec.word2vec.update.compounds import Compound, Compounder
from kotovec.word2vec.update.lexicon import Lexicon
from kotovec.word2vec.update.measures import Learner
from kotovec.word2vec.update.passage import (
    Integers,
    Passage,
    positions,
    regrouped,
    strings,
)


@dataclass(frozen=True)
class Lesson:
    lexicon: Lexicon
    compounds: tuple[Compound, ...]
    parent_rows: Integers
    """For each word of the vocabulary, its row in the parent, or -1."""
    corpus: Corpus

    @property
    def counts(self) -> np.ndarray:
        return self.lexicon.counts[: self.lexicon.size]

    @property
    def inherited(self) -> np.ndarray:
        return self.lexicon.inherited[: self.lexicon.size]


def prepare(workspace: Workspace, plan: Plan) -> Lesson:
    if plan.lineage:
        return _next_lesson(workspace, plan, *plan.lineage)
    return _first_lesson(workspace, plan)


def _first_lesson(workspace: Workspace, plan: Plan) -> Lesson:
    settings, lexicon = workspace.settings, Lexicon()
    compounds: tuple[Compound, ...] = ()
    if plan.parent:
        compounds = plan.parent.model.manifest.compounds + new_compounds(plan, None, settings)
    compounder = Compounder(compounds, plan.spec.language)
    for passage in map(compounder, regrouped(plan.text.passages())):
        lexicon.add(passage, 0, settings.train.min_count)
    lexicon.admit(settings.train, _pinned(plan, settings))
    if lexicon.size < 2:
        raise KotovecError(
            f"There is too little text to train on: {lexicon.size} word(s) reach train.min_count, "
            f"{settings.train.min_count}. Add text, or lower it."
        )
    words = lexicon.vocabulary
    # A compound from forgotten text must not live on in the manifest.
    compounds = tuple(compress(compounds, positions(compounder.names, words) >= 0))
    parent_rows = plan.parent.rows_of(words) if plan.parent else np.full(len(words), -1)
    corpus = whole_corpus(workspace, plan, compounder, lexicon)
    return Lesson(lexicon, compounds, parent_rows, corpus)


def _next_lesson(workspace: Workspace, plan: Plan, parent: Learner, anchor: Learner) -> Lesson:
    settings, manifest = workspace.settings, parent.model.manifest
    lexicon = load_lexicon(workspace.registry.folder(str(manifest.version)), len(parent.model))
    update, min_count = lexicon.age + 1, settings.train.min_count
    recent = recent_text(plan.old, anchor)
    found = new_compounds(plan, recent, settings)
    kept, retired = _without_user_words(plan, parent)
    compounder = Compounder(kept + found, plan.spec.language)

    for passage in map(compounder, regrouped(_replaced(plan))):
        lexicon.subtract(passage)
    for passage in map(compounder, regrouped(plan.new.passages())):
        lexicon.add(passage, update, min_count)

    user_words = plan.spec.user_tokens - (manifest.tokenizer or plan.spec).user_tokens
    joined = strings([*user_words, *compounder.names[len(kept) :].to_pylist()])
    joined = joined.filter(parent.rows_of(joined) < 0)
    earlier = [np.empty(0, np.int64)]
    # Earlier text held these words all along, but in pieces.
    for passage in map(compounder, regrouped(plan.old.passages()) if user_words else [recent]):
        holding = passage.holding(joined)
        lexicon.add(holding, update, min_count, only=positions(holding.words, joined) >= 0)
        earlier.append(holding.keys)

    admission = lexicon.admit(settings.train, _pinned(plan, settings), retired)
    is_new = admission.previous_rows < 0
    if _admits_more(settings.train, manifest):  # Such words waited too long to have sightings.
        entering = lexicon.vocabulary.filter(is_new)
        earlier += [passage.holding(entering).keys for passage in regrouped(plan.old.passages())]
    revisited = plan.old.find(np.concatenate([admission.sightings, *earlier]))
    corpus = update_corpus(workspace, plan, compounder, lexicon, revisited, is_new)
    return Lesson(lexicon, kept + found, admission.previous_rows, corpus)


def _without_user_words(plan: Plan, parent: Learner) -> tuple[tuple[Compound, ...], list[str]]:
    """The parent's compounds, and apart from them the names of those that a user word replaces."""
    manifest, joiner = parent.model.manifest, compound_joiner(plan.spec.language)
    added = set(plan.spec.user_words) - set((manifest.tokenizer or plan.spec).user_words)
    replaced = {tuple(parent.model.tokenize(word.spelling)) for word in added}
    kept = tuple(compound for compound in manifest.compounds if compound not in replaced)
    return kept, list(map(joiner.join, replaced.intersection(manifest.compounds)))


def _admits_more(settings: TrainSettings, parent: VersionManifest) -> bool:
    before = parent.settings.get("train", {})
    has_lower_bar = settings.min_count < before.get("min_count", 0)
    return bool(has_lower_bar or settings.max_words > before.get("max_words", math.inf))


def _replaced(plan: Plan) -> Iterator[Passage]:
    """The revisions that the parent counted and that new ones replace."""
    counted = Text.of(plan.old.snapshot, plan.old.table, plan.old.batches)
    return counted.documents(superseded_by(plan.new.snapshot, plan.new.batches))


def _pinned(plan: Plan, settings: Settings) -> set[str]:
    typed = settings.update.pinned_words
    tokens = [token for word in typed for token in tokenizer(plan.spec).tokenize(word)]
    return {*plan.spec.user_tokens, *typed, *tokens}
