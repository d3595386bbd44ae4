"""Writes the text of a run as ids of its vocabulary."""

from collections.abc import Iterable, Iterator
from functools import partial
from itertools import chain

import numpy as np

from kotovec.storage.text import is_held_out
from kotovec.storage.workspace import Workspace
from kotovec.tasks.train.plan import Plan
from kotovec.word2vec.corpus import Corpus
from kotovec.word2vec.update.compounds import Compounder
from kotovec.word2vec.update.lexicon import Lexicon
from kotovec.word2vec.update.passage import (
    Integers,
    Mask,
    Passage,
    offsets_of,
    positions,
    ranges,
    regrouped,
)
from kotovec.word2vec.update.rates import Passes, replay_boost
from kotovec.word2vec.update.scratch import Piece, write_corpus

# Thinning out frequent words lets a narrow window reach about this far.
MIN_REACH = 8


def whole_corpus(
    workspace: Workspace, plan: Plan, compounder: Compounder, lexicon: Lexicon
) -> Corpus:
    return write_corpus(_encode(plan.text.passages(), compounder, lexicon), workspace.checkpoints)


def update_corpus(
    workspace: Workspace,
    plan: Plan,
    compounder: Compounder,
    lexicon: Lexicon,
    revisited: Iterable[Passage],
    is_new: Mask,
) -> Corpus:
    """The new text, the new words' earlier uses, and other old text for each pass."""
    settings, encode = workspace.settings, partial(_encode, compounder=compounder, lexicon=lexicon)
    reach = max(MIN_REACH, settings.train.window)
    snippets = [_around(is_new, reach, *piece) for piece in encode(revisited)]
    new_tokens = plan.new_tokens.total() + sum(len(ids) for ids, _ in snippets)
    replay = round(settings.update.replay * replay_boost(new_tokens) * new_tokens)
    passes = Passes.of(lexicon.own_counts, settings.train).update
    old = plan.old.sample(
        passes * replay, np.random.default_rng([settings.train.seed, lexicon.age])
    )
    new = chain(encode(plan.new.passages()), snippets)
    return write_corpus(new, workspace.checkpoints, encode(old), replay)


def _encode(
    passages: Iterable[Passage], compounder: Compounder, lexicon: Lexicon
) -> Iterator[Piece]:
    for passage in map(compounder, regrouped(passages)):
        ids = positions(passage.words, lexicon.vocabulary).take(passage.ids)
        held_out = np.flatnonzero(is_held_out(passage.keys))
        ids[ranges(passage.offsets[held_out], passage.offsets[held_out + 1])] = -1
        yield ids, passage.lengths


def _around(is_new: Mask, reach: int, ids: Integers, lengths: Integers) -> Piece:
    """Only the tokens near a new word: the rest of an earlier sentence has been learned."""
    seen = offsets_of(np.pad(np.append(is_new, False)[ids], reach))
    is_near = seen[2 * reach + 1 :] > seen[: len(ids)]
    offsets = offsets_of(is_near)[offsets_of(lengths)]
    return ids[is_near], offsets[1:] - offsets[:-1]
