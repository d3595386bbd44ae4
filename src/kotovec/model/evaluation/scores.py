from collections.abc import Iterable, Iterator
from itertools import chain
from pathlib import Path
from typing import NamedTuple

import numpy as np

from kotovec.model.arrays import cosine, unit
from kotovec.model.evaluation.ranks import spearman
from kotovec.model.evaluation.sets import Analogies, Pairs, read_set
from kotovec.model.model import Model

RESAMPLES = 1000


class Score(NamedTuple):
    file: str
    measure: str
    """The rating's column, or `accuracy` for analogies."""
    score: float
    """Over all items. A pair without a vector has cosine 0; such an analogy is wrong."""
    low: float
    """With `high`, the 95% bootstrap interval."""
    high: float
    items: int
    coverage: float
    """The share of items whose words are all in the vocabulary."""
    estimated: float
    """The share scored with a vector estimated from a word's parts."""

    @property
    def name(self) -> str:
        return f"{Path(self.file).stem}/{self.measure}"


def evaluate_files(model: Model, paths: Iterable[Path]) -> list[Score]:
    scores: list[Score] = []
    for path in map(Path, paths):
        items = read_set(path)
        if isinstance(items, Pairs):
            scores += _score_pairs(model, path.name, items)
        else:
            scores.append(_score_analogies(model, path.name, items))
    return scores


def _score_pairs(model: Model, file: str, pairs: Pairs) -> Iterator[Score]:
    found = {word: model.lookup_or_none(word) for word in set(chain(*pairs.words))}
    size = len(pairs.words)
    cosines, known, estimated = np.zeros(size), 0, 0
    for i, (first, second) in enumerate(map(found.get, pair) for pair in pairs.words):
        if first and second:
            cosines[i] = cosine(first.vector, second.vector)
            guessed = first.estimated or second.estimated
            known, estimated = known + (not guessed), estimated + guessed
    for measure, values in pairs.ratings.items():
        ratings, random = np.array(values), np.random.default_rng(0)
        samples = (random.integers(size, size=size) for _ in range(RESAMPLES))
        low, high = _interval([spearman(cosines[s], ratings[s]) for s in samples])
        score = spearman(cosines, ratings)
        yield Score(file, measure, score, low, high, size, known / size, estimated / size)


def _score_analogies(model: Model, file: str, analogies: Analogies) -> Score:
    """3CosAdd over the whole vocabulary, with the three given words left out."""
    ids = {word: model.find(word) for word in set(chain(*analogies.questions))}
    rows = [[ids[word] for word in words] for words in analogies.questions]
    known = np.array([row for row in rows if None not in row], np.int64).reshape(-1, 4)
    a, b, c = (unit(model.vectors[known[:, i]]) for i in range(3))
    answers, _ = model.nearest(b - a + c, 4)
    allowed = (answers[:, :, None] != known[:, None, :3]).all(axis=2)
    first_allowed = allowed & (allowed.cumsum(axis=1) == 1)
    size = len(rows)
    accuracy = int((first_allowed & (answers == known[:, 3:])).sum()) / size
    low, high = _interval(np.random.default_rng(0).binomial(size, accuracy, RESAMPLES) / size)
    return Score(file, "accuracy", accuracy, low, high, size, len(known) / size, 0.0)


def _interval(samples: Iterable[float]) -> tuple[float, float]:
    low, high = np.quantile(list(samples), [0.025, 0.975])
    return float(low), float(high)
