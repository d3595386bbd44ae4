"""A model's words and vectors, and how raw text finds them."""

from collections.abc import Iterable
from dataclasses import dataclass, field
from functools import cached_property

import numpy as np

from kotovec.model.arrays import Floats, Longs, lengths
from kotovec.model.estimates import Estimator
from kotovec.model.manifest import VersionManifest
from kotovec.model.results import Lookup, Lookups, UnknownWordError
from kotovec.model.seen_spellings import SeenSpellings
from kotovec.model.vocabulary import Vocabulary
from kotovec.text.spec import compound_joiner


@dataclass(frozen=True, eq=False, repr=False)
class WordVectors:
    vocabulary: Vocabulary
    counts: Longs
    vectors: Floats
    """The served vectors, [words, dim]."""
    output: Floats
    """The raw output matrix. It has no rows in a bundle, or if an imported file had none."""
    frame: Floats
    """How raw vectors became served ones. Versions that share it share their coordinates."""
    manifest: VersionManifest
    input: Floats | None = None
    """The raw input matrix, if the served vectors are not that themselves."""
    seen: SeenSpellings = field(default_factory=SeenSpellings)

    def __repr__(self) -> str:
        return f"<Model {self.manifest.version or 'unsaved'}: {len(self):,} words x {self.dim}>"

    def __len__(self) -> int:
        return len(self.vocabulary)

    def __contains__(self, text: object) -> bool:
        return isinstance(text, str) and self.find(text) is not None

    def __getitem__(self, texts: str | Iterable[str]) -> Floats:
        return self.vector(texts) if isinstance(texts, str) else self.lookup_many(texts).vectors

    @property
    def words(self) -> list[str]:
        return self.vocabulary.words

    @property
    def dim(self) -> int:
        return int(self.vectors.shape[1])

    @property
    def raw(self) -> Floats:
        return self.vectors if self.input is None else self.input

    @cached_property
    def lengths(self) -> Floats:
        return lengths(self.vectors)

    def keys(self) -> list[str]:
        """The words as results and exports name them: an imported one keeps its own key."""
        return [self.seen.imported.get(index, word) for index, word in enumerate(self.words)]

    def tokenize(self, text: str) -> list[str]:
        if self.manifest.tokenizer is None:
            return text.split()
        from kotovec.text.tokenizer import tokenizer

        return tokenizer(self.manifest.tokenizer).tokenize(text)

    def find(self, text: str) -> int | None:
        """The id of the word that `text` spells, if it has one."""
        index = self._find_as_written(text)
        if index is not None or self.manifest.tokenizer is None:
            return index
        joiner = compound_joiner(self.manifest.tokenizer.language)
        tokens = self.tokenize(text)
        return self.vocabulary.find(joiner.join(tokens)) if tokens else None

    def spellings(self, text: str) -> list[str]:
        """The ways in which the word is written, the usual one first."""
        if (index := self.find(text)) is None:
            return [text]
        return self.spellings_at(index)

    def spellings_at(self, index: int) -> list[str]:
        # One that would be taken for another word is no name for this one.
        seen = (each for each in self.seen.of_word(index) if self._find_as_written(each) == index)
        return list(dict.fromkeys([*seen, self.vocabulary[index]]))

    def spelling(self, text: str) -> str:
        return self.spellings(text)[0]

    def lookup(self, text: str) -> Lookup:
        """Raises KeyError if there is nothing to go on."""
        if found := self.lookup_or_none(text):
            return found
        raise UnknownWordError(text, self.near_spellings)

    def lookup_or_none(self, text: str) -> Lookup | None:
        if (index := self.find(text)) is not None:
            return self._row(index)
        tokens = self.tokenize(text)
        ids = [self.vocabulary.find(token) for token in tokens]
        return _estimated(self._estimator.phrase(tokens, ids), ids)

    def lookup_many(self, texts: Iterable[str]) -> Lookups:
        words = [texts] if isinstance(texts, str) else list(texts)
        return Lookups.of(words, [self.lookup_or_none(word) for word in words], self.dim)

    def lookup_tokens(self, sentence: str) -> Lookups:
        """An unknown token is estimated from its characters and the known words around it."""
        tokens = self.tokenize(sentence)
        ids = [self.vocabulary.find(token) for token in tokens]
        found = [
            _estimated(self._estimator.token(tokens, ids, place)) if i is None else self._row(i)
            for place, i in enumerate(ids)
        ]
        return Lookups.of(tokens, found, self.dim)

    def near_spellings(self, text: str) -> list[str]:
        near = self._estimator.near_spellings("".join(self.tokenize(text)) or text)
        return list(map(self.spelling, near))

    def vector(self, text: str) -> Floats:
        return self.lookup(text).vector

    @cached_property
    def _estimator(self) -> Estimator:
        return Estimator(self.vocabulary, self.counts, self.vectors)

    def _find_as_written(self, text: str) -> int | None:
        index = self.vocabulary.find(text)
        return self.seen.find(text) if index is None else index

    def _row(self, index: int) -> Lookup:
        return Lookup(np.array(self.vectors[index]), (index,), estimated=False)


def _estimated(vector: Floats | None, ids: Iterable[int | None] = ()) -> Lookup | None:
    known = tuple(index for index in ids if index is not None)
    return None if vector is None else Lookup(vector, known, estimated=True)
