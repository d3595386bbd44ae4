"""The queries that word vectors answer."""

from collections.abc import Iterable, Sequence
from contextlib import suppress
from dataclasses import replace
from typing import TYPE_CHECKING

import numpy as np

from kotovec.errors import KotovecError
from kotovec.model.arrays import Floats, Longs, cosine, unit
from kotovec.model.neighbours import nearest, nearest_others
from kotovec.model.results import Lookup, Ranking, UnknownWordError, report_missing
from kotovec.model.seen_spellings import SeenSpellings
from kotovec.model.terms import Key, Terms, weighted
from kotovec.model.vocabulary import Vocabulary
from kotovec.model.word_vectors import WordVectors

if TYPE_CHECKING:
    from gensim.models import KeyedVectors


class Model(WordVectors):
    """Queries take raw text, which goes through the model's own tokenizer."""

    def similarity(self, first: str, second: str) -> float:
        return cosine(self.vector(first), self.vector(second))

    def most_similar(
        self,
        positive: Terms = None,
        negative: Terms = None,
        topn: int = 10,
        restrict_vocab: int | None = None,
    ) -> Ranking:
        """The words nearest the sum of the terms, and their cosines, without the terms' words."""
        if isinstance(negative, int):  # most_similar("猫", 5)
            return self.most_similar(positive, topn=negative)
        query = self._combine(weighted(positive, 1) + weighted(negative, -1))
        return self.rank([query], topn, restrict_vocab)[0]

    def most_similar_many(self, queries: Iterable[Terms], topn: int = 10) -> list[Ranking]:
        """Much faster than a loop. A query with nothing to go on gets an empty list."""
        asked, known = list(queries), {}
        for place, terms in enumerate(asked):
            with suppress(UnknownWordError):
                known[place] = self._combine(weighted(terms, 1))
        report_missing(len(asked) - len(known), len(asked), "no words")
        found = dict(zip(known, self.rank(list(known.values()), topn), strict=True))
        return [found.get(place, []) for place in range(len(asked))]

    def analogy(self, a: str, b: str, c: str, topn: int = 10) -> Ranking:
        """What is to `c` as `b` is to `a`."""
        return self.most_similar([b, c], [a], topn)

    def odd_one(self, words: Sequence[str]) -> str:
        """The word furthest from the mean of all."""
        if isinstance(words, str) or len(words) < 3:
            raise KotovecError("Give three or more words to choose the odd one from.")
        directions = unit(np.array([self.vector(word) for word in words]))
        return words[int(np.argmin(directions @ directions.sum(axis=0)))]

    def predict(self, context: str | Iterable[str], topn: int = 10) -> Ranking:
        """The likeliest other words beside those of `context`, and their probabilities."""
        if not len(self.output):
            raise KotovecError(
                "This model has no output matrix to predict with. Use a version that "
                "`kotovec train` made."
            )
        texts = [context] if isinstance(context, str) else list(context)
        ids = [i for text in texts if (found := self.lookup_or_none(text)) for i in found.ids]
        if not ids:
            raise UnknownWordError(" ".join(texts), self.near_spellings)
        scores = self.output @ self.raw[ids].mean(axis=0)
        odds = np.exp(scores - scores.max())
        size = min(max(topn, 0) + len(ids), len(self))
        best = np.argpartition(-scores, size - 1)[:size]
        best = best[np.argsort(-scores[best], kind="stable")]
        return self._named(best, odds[best] / odds.sum(), ids, topn)

    # gensim's names.
    similar_by_word = similar_by_vector = most_similar
    doesnt_match = odd_one
    predict_output_word = predict

    def rank(self, queries: list[Lookup], topn: int, among: int | None = None) -> list[Ranking]:
        """Of the first `among` words, those nearest each lookup, without its own."""
        vectors = np.array([query.vector for query in queries]).reshape(-1, self.dim)
        size = topn + max((len(query.ids) for query in queries), default=0)
        ids, scores = nearest(self.vectors[:among], self.lengths[:among], vectors, size)
        return [self._named(ids[n], scores[n], query.ids, topn) for n, query in enumerate(queries)]

    def nearest(self, queries: Floats, topn: int = 10) -> tuple[Longs, Floats]:
        """The ids nearest each vector and their cosines, both [queries, topn], best first."""
        return nearest(self.vectors, self.lengths, np.asarray(queries, np.float32), topn)

    def neighbours(self, ids: Longs, topn: int = 10) -> tuple[Longs, Floats]:
        """Like `nearest`, for words of the vocabulary, each left out of its own list."""
        return nearest_others(self.vectors, self.lengths, ids, topn)

    def head(self, size: int) -> "Model":
        """The model of the most frequent words only."""
        if size >= len(self):
            return self
        ids = np.arange(len(self))
        return replace(
            self,
            vocabulary=Vocabulary.of(self.words[:size]),
            seen=SeenSpellings.of(self.seen.renumbered(np.where(ids < size, ids, -1))),
            input=self.raw[:size],
            **{name: getattr(self, name)[:size] for name in ("counts", "vectors", "output")},
        )

    def to_gensim(self) -> "KeyedVectors":
        from gensim.models import KeyedVectors

        keyed = KeyedVectors(self.dim)
        keyed.index_to_key = self.keys()
        keyed.key_to_index = dict(zip(keyed.index_to_key, range(len(self)), strict=True))
        keyed.vectors, keyed.expandos["count"] = np.array(self.vectors), np.array(self.counts)
        keyed.next_index = len(self)
        return keyed

    def _combine(self, terms: list[tuple[Key, float]]) -> Lookup:
        """As in gensim, words count by their direction and vectors by their length too."""
        if not terms:
            raise KotovecError("Give at least one word or vector to search by.")
        total, ids = np.zeros(self.dim, np.float32), tuple[int, ...]()
        for key, weight in terms:
            if isinstance(key, str | int | np.integer):
                found = self.lookup(key) if isinstance(key, str) else self._row(int(key))
                key, ids = unit(found.vector), ids + found.ids
            if np.shape(key) != total.shape or not np.isfinite(key).all():
                raise KotovecError(f"A vector for this model must be {self.dim} finite numbers.")
            total += weight * np.asarray(key)
        return Lookup(total, ids, estimated=True)

    def _named(self, ids: Longs, scores: Floats, asked: Sequence[int], topn: int) -> Ranking:
        found = zip(ids.tolist(), scores.tolist(), strict=True)
        keys = self.seen.imported
        return [(keys.get(i) or self.vocabulary[i], s) for i, s in found if i not in asked][:topn]
