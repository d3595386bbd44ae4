"""What the page shows of one word, besides its neighbours."""

from dataclasses import dataclass

import numpy as np
import pyarrow.compute as pc
from fastapi import APIRouter

from kotovec.explorer.library import IN_TURN, Chosen, Models, version_of
from kotovec.explorer.queries import Neighbour, WordQuery, neighbours_of
from kotovec.model.arrays import cosine
from kotovec.model.model import Model
from kotovec.tasks.report.card import typical_words
from kotovec.tasks.trends.usage import Usage, usage_of

HISTORY_VERSIONS = 12
HISTORY_NEIGHBOURS = 6
SUGGESTIONS = 12

router = APIRouter(tags=["words"])


@dataclass(frozen=True)
class Suggestions:
    version: str
    words: list[str]


@dataclass(frozen=True)
class Stage:
    version: str
    uses: int
    """0 if the word is not in that version's vocabulary."""
    similarity: float | None
    """Of its vector there to its vector in the version that was asked for."""
    neighbours: list[Neighbour]


@dataclass(frozen=True)
class History:
    version: str
    stages: list[Stage]


@router.get("/suggestions")
def suggestions(model: Chosen, start: WordQuery = "") -> Suggestions:
    """The commonest words that start so. With no start, some typical words."""
    if start:
        rows = np.flatnonzero(pc.starts_with(model.vocabulary.array, start, ignore_case=True))
    else:
        rows = typical_words(model)
    words = [model.spellings_at(row)[0] for row in rows[:SUGGESTIONS]]
    return Suggestions(version_of(model), words)


@router.get("/history", dependencies=IN_TURN)
def history(library: Models, model: Chosen, word: WordQuery) -> History:
    """The word in each of the latest versions, newest first."""
    names = {*library.workspace.registry.versions()[-HISTORY_VERSIONS:], version_of(model)}
    models = map(library.model, sorted(names, key=lambda name: -int(name[1:])))
    return History(version_of(model), [_stage(each, model, word) for each in models])


@router.get("/usage", dependencies=IN_TURN)
def usage(library: Models, model: Chosen, word: WordQuery) -> Usage:
    """Counts over time, sources and example sentences, from the text that the version learned."""
    return usage_of(library.workspace, model, word)


def _stage(model: Model, chosen: Model, word: str) -> Stage:
    found, reference = model.lookup_or_none(word), chosen.lookup_or_none(word)
    if not found or found.estimated:
        return Stage(version_of(model), 0, None, [])
    return Stage(
        version_of(model),
        int(model.counts[found.ids[0]]),
        cosine(found.vector, reference.vector) if reference and model.dim == chosen.dim else None,
        neighbours_of(model, [found], HISTORY_NEIGHBOURS)[0],
    )
