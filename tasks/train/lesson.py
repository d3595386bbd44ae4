"""Turns a plan into a vocabulary and a corpus of its ids."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from itertools import chain, compress

import numpy as np

from kotovec.config.settings import Settings
from kotovec.errors import KotovecError
from kotovec.storage.text import Text, is_held_out, superseded_by
from kotovec.storage.versions import load_lexicon
from kotovec.storage.workspace import Workspace
from kotovec.tasks.train.compounds import new_compounds, recent_text
from kotovec.tasks.train.plan import Plan
from kotovec.text.tokenizer import tokenizer
from kotovec.word2vec.corpus import Corpus
from kotovec.word2vec.schedule import epochs_for
from kotovec.word2vec.update.compounds import Compound, Compounder
from kotovec.word2vec.update.lexicon import Lexicon
from kotovec.word2vec.update.measures import Learner
from kotovec.word2vec.update.passage import Integers, Passage, positions, ranges, regrouped, strings
from kotovec.word2vec.update.rates import update_epochs
from kotovec.word2vec.update.scratch import Piece, write_corpus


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
    if plan.parent and plan.anchor and plan.kind == "update":
        return _next_lesson(workspace, plan, plan.parent, plan.anchor)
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
    corpus = write_corpus(_encode(plan.text.passages(), compounder, lexicon), workspace.checkpoints)
    return Lesson(lexicon, compounds, parent_rows, corpus)


def _next_lesson(workspace: Workspace, plan: Plan, parent: Learner, anchor: Learner) -> Lesson:
    settings, manifest = workspace.settings, parent.model.manifest
    lexicon = load_lexicon(workspace.registry.folder(str(manifest.version)), len(parent.model))
    update, min_count = lexicon.age + 1, settings.train.min_count
    recent = recent_text(plan.old, anchor)
    found = new_compounds(plan, recent, settings)
    compounder = Compounder(manifest.compounds + found, plan.spec.language)

    for passage in map(compounder, regrouped(_replaced(plan))):
        lexicon.subtract(passage)
    for passage in map(compounder, regrouped(plan.new.passages())):
        lexicon.add(passage, update, min_count)

    # Words that earlier text held all along, but in pieces.
    user_words = plan.spec.user_tokens - (manifest.tokenizer or plan.spec).user_tokens
    joined = strings([*user_words, *compounder.names[len(manifest.compounds) :].to_pylist()])
    joined = joined.filter(parent.rows_of(joined) < 0)
    earlier = [np.empty(0, np.int64)]
    for passage in map(compounder, regrouped(plan.old.passages()) if user_words else [recent]):
        holding = passage.holding(joined)
        lexicon.add(holding, update, min_count, only=positions(holding.words, joined) >= 0)
        earlier.append(holding.keys)

    admission = lexicon.admit(settings.train, _pinned(plan, settings))
    revisited = plan.old.find(np.concatenate([admission.sightings, *earlier]))
    random = np.random.default_rng([settings.train.seed, update])
    replay = round(settings.update.replay * (plan.new_tokens.total() + len(revisited.ids)))
    epochs = update_epochs(epochs_for(int(lexicon.own_counts.sum()), settings.train))
    new = _encode(chain(plan.new.passages(), [revisited]), compounder, lexicon)
    old = _encode(plan.old.sample(epochs * replay, random), compounder, lexicon)
    corpus = write_corpus(new, workspace.checkpoints, old, replay)
    return Lesson(lexicon, manifest.compounds + found, admission.previous_rows, corpus)


def _replaced(plan: Plan) -> Iterator[Passage]:
    """The revisions that the parent counted and that new ones replace."""
    counted = Text.of(plan.old.snapshot, plan.old.table, plan.old.batches)
    return counted.documents(superseded_by(plan.new.snapshot, plan.new.batches))


def _pinned(plan: Plan, settings: Settings) -> set[str]:
    typed = settings.update.pinned_words
    tokens = [token for word in typed for token in tokenizer(plan.spec).tokenize(word)]
    return {*plan.spec.user_tokens, *typed, *tokens}


def _encode(
    passages: Iterable[Passage], compounder: Compounder, lexicon: Lexicon
) -> Iterator[Piece]:
    for passage in map(compounder, regrouped(passages)):
        ids = positions(passage.words, lexicon.vocabulary).take(passage.ids)
        held_out = np.flatnonzero(is_held_out(passage.keys))
        ids[ranges(passage.offsets[held_out], passage.offsets[held_out + 1])] = -1
        yield ids, passage.lengths
