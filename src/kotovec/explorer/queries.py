"""The API for other services: vectors, neighbours, similarity and text embedding."""

from typing import Annotated, Literal

from fastapi import APIRouter, Query
from pydantic import BaseModel, Field

from kotovec.documents.pooling import Mean
from kotovec.documents.tokens import documents_of
from kotovec.explorer.library import Chosen, Models, version_of
from kotovec.model.arrays import cosine
from kotovec.model.model import Model
from kotovec.model.results import Lookup

MAX_WORDS = 1000
MAX_WORD_CHARACTERS = 200
MAX_NEIGHBOURS = 100
MAX_TEXTS = 256
MAX_TEXT_CHARACTERS = 100_000

router = APIRouter(tags=["queries"])

Word = Annotated[str, Field(max_length=MAX_WORD_CHARACTERS)]
WordQuery = Annotated[str, Query(max_length=MAX_WORD_CHARACTERS)]
Count = Annotated[int, Field(ge=1, le=MAX_NEIGHBOURS)]


class Words(BaseModel, extra="forbid"):
    words: list[Word] = Field(max_length=MAX_WORDS)


class WordsAndCount(Words):
    topn: Count = 10


class Pairs(BaseModel, extra="forbid"):
    pairs: list[tuple[Word, Word]] = Field(max_length=MAX_WORDS)


class Texts(BaseModel, extra="forbid"):
    texts: list[Annotated[str, Field(max_length=MAX_TEXT_CHARACTERS)]] = Field(max_length=MAX_TEXTS)
    encoder: Literal["sif", "mean"] = "sif"


class Answer(BaseModel):
    version: str


class Neighbour(BaseModel):
    word: str
    spelling: str
    score: float


class WordNeighbours(Answer):
    estimated: bool
    neighbours: list[Neighbour]


class Neighbours(Answer):
    estimated: list[bool]
    neighbours: list[list[Neighbour] | None]


class Vectors(Answer):
    vectors: list[list[float] | None]


class WordVectors(Vectors):
    estimated: list[bool]


class Similarities(Answer):
    scores: list[float | None]


@router.get("/neighbours")
def neighbours_of_one(model: Chosen, word: WordQuery, topn: Count = 10) -> WordNeighbours:
    """The words nearest a word or phrase, or 404 if the model has nothing to go on."""
    found = model.lookup(word)
    [near] = neighbours_of(model, [found], topn)
    return WordNeighbours(version=version_of(model), estimated=found.estimated, neighbours=near)


@router.post("/neighbours")
def neighbours(model: Chosen, request: WordsAndCount) -> Neighbours:
    """The words nearest each word or phrase. One with nothing to go on gets null."""
    found = list(map(model.lookup_or_none, request.words))
    lists = iter(neighbours_of(model, [each for each in found if each], request.topn))
    return Neighbours(
        version=version_of(model),
        estimated=[bool(each and each.estimated) for each in found],
        neighbours=[next(lists) if each else None for each in found],
    )


@router.post("/vectors")
def vectors(model: Chosen, request: Words) -> WordVectors:
    """Each word's vector, or null. It is `estimated` if it comes from the word's parts."""
    found = list(map(model.lookup_or_none, request.words))
    return WordVectors(
        version=version_of(model),
        estimated=[bool(each and each.estimated) for each in found],
        vectors=[each.vector.tolist() if each else None for each in found],
    )


@router.post("/similarity")
def similarity(model: Chosen, request: Pairs) -> Similarities:
    """The cosine of each pair, or null."""
    found = (map(model.lookup_or_none, pair) for pair in request.pairs)
    scores = [cosine(one.vector, other.vector) if one and other else None for one, other in found]
    return Similarities(version=version_of(model), scores=scores)


@router.post("/embed")
def embed(library: Models, model: Chosen, request: Texts) -> Vectors:
    """A vector for each text, as `kotovec docs embed` gives. One with no known word gets null."""
    encoder = library.encoder(model) if request.encoder == "sif" else Mean(model)
    rows = encoder.encode(documents_of(request.texts, model.manifest.tokenizer))
    embedded = [row.tolist() if row.any() else None for row in rows]
    return Vectors(version=version_of(model), vectors=embedded)


def neighbours_of(model: Model, found: list[Lookup], topn: int) -> list[list[Neighbour]]:
    return [
        [Neighbour(word=word, spelling=model.spelling(word), score=score) for word, score in near]
        for near in model.rank(found, topn)
    ]
