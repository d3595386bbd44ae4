"""Words or documents on a plane, with similar ones close together."""

from dataclasses import dataclass, replace
from functools import partial

import numpy as np
from fastapi import APIRouter

from kotovec.errors import KotovecError
from kotovec.explorer.library import IN_TURN, Chosen, Library, Models, version_of
from kotovec.explorer.queries import WordQuery
from kotovec.model.arrays import Floats
from kotovec.model.model import Model
from kotovec.model.weighting import function_words
from kotovec.storage.text import POSITION_BITS
from kotovec.tasks.documents.mapping import MIN_POINTS, layout
from kotovec.tasks.documents.wording import whole_documents
from kotovec.tasks.trends.catalogue import Catalogue, text_of
from kotovec.tasks.trends.evidence import MAX_CHARACTERS, read_headings
from kotovec.tasks.trends.sample import are_words
from kotovec.tasks.trends.uses import rows_in
from kotovec.word2vec.update.passage import Integers, Mask, join

POINTS = 600
NEARBY_POINTS = 200
NEIGHBOURS = 5

router = APIRouter(tags=["maps"])


@dataclass(frozen=True)
class Spot:
    label: str
    group: str
    """Spots of a group share a colour."""
    detail: str
    url: str | None = None
    x: float = 0
    y: float = 0


@dataclass(frozen=True)
class Map:
    version: str
    spots: list[Spot]
    """The most important first. Both coordinates run from 0 to 1."""


@router.get("/map/words", dependencies=IN_TURN)
def word_map(library: Models, model: Chosen, word: WordQuery = "") -> Map:
    """The words around `word`; without one, common words and those that the version added."""
    return library.remembered((version_of(model), word), partial(_word_map, library, model, word))


@router.get("/map/documents", dependencies=IN_TURN)
def document_map(library: Models, model: Chosen) -> Map:
    """A sample of each source's documents that the version learned."""
    return library.remembered(version_of(model), partial(_document_map, library, model))


def _word_map(library: Library, model: Model, word: str) -> Map:
    is_new = _is_new(library, model)
    if word:
        rows = model.nearest(model.vector(word)[None], NEARBY_POINTS)[0][0]
    else:
        rows = np.flatnonzero(are_words(model.vocabulary.array))
        rows = rows[function_words(len(model)) :]
        new, known = rows[is_new[rows]][: POINTS // 6], rows[~is_new[rows]]
        rows = np.concatenate([new, known])[:POINTS]

    def spelled(row: int) -> str:
        return model.spellings_at(row)[0]

    spots = [
        Spot(
            spelled(row),
            f"new in {version_of(model)}" if is_new[row] else "established",
            f"{model.counts[row]:,} uses. Near {', '.join(map(spelled, near))}",
        )
        for row, near in zip(rows, model.neighbours(rows, NEIGHBOURS)[0], strict=True)
    ]
    return _placed(model, spots, model.vectors[rows])


def _is_new(library: Library, model: Model) -> Mask:
    if (parent := model.manifest.parent) not in library.workspace.registry.versions():
        return np.zeros(len(model), bool)
    return rows_in(library.model(str(parent)), model.vocabulary.array) < 0


def _document_map(library: Library, model: Model) -> Map:
    with library.workspace.lake.snapshot() as snapshot:
        text = text_of(snapshot, model)
        catalogue = Catalogue.of(text, model.manifest.language)
        documents = whole_documents(join(text.documents(_drawn(catalogue))))
        keys = documents.keys
        rows = catalogue.rows_of(keys >> POSITION_BITS)
        headings = read_headings(text, catalogue, rows)
        openings = text.written(keys[np.array([not each.title for each in headings], bool)])
    spots = [
        Spot(
            heading.title or openings[key][:MAX_CHARACTERS],
            heading.label or heading.source,
            ", ".join(
                str(fact) for fact in (heading.source, heading.label, heading.published) if fact
            ),
            heading.url,
        )
        for heading, key in zip(headings, keys.tolist(), strict=True)
    ]
    return _placed(model, spots, library.encoder(model).encode(documents))


def _drawn(catalogue: Catalogue) -> Integers:
    """Each source has the same chance, so that a small one is not lost in an encyclopaedia."""
    sizes = np.bincount(catalogue.sources)[catalogue.sources]
    return catalogue.serials[
        np.argsort(np.random.default_rng(0).random(len(sizes)) * sizes)[:POINTS]
    ]


def _placed(model: Model, spots: list[Spot], vectors: Floats) -> Map:
    if len(spots) < MIN_POINTS:
        raise KotovecError(f"A map needs {MIN_POINTS} points, and there are {len(spots)}.")
    places = zip(spots, layout(vectors, seed=0).tolist(), strict=True)
    return Map(version_of(model), [replace(spot, x=x, y=y) for spot, (x, y) in places])
