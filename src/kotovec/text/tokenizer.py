"""Text to sentences and tokens, the same way for a corpus and for a query."""

from collections.abc import Iterable
from functools import lru_cache
from typing import TYPE_CHECKING

from kotovec.text.languages import load_language
from kotovec.text.normalize import normalize
from kotovec.text.spec import TokenizerSpec
from kotovec.text.user_dictionary import UserWord
from kotovec.text.whole_words import WholeWords

if TYPE_CHECKING:
    import pyarrow as pa

# Without their symbols these would all be the letter C.
_SYMBOL_WORDS = (UserWord("c++", "c++"), UserWord("c#", "c#"))


class Tokenizer:
    def __init__(self, spec: TokenizerSpec) -> None:
        self.spec = spec
        self.language = load_language(spec)
        self._whole_words = WholeWords((*_SYMBOL_WORDS, *spec.user_words), self.language)
        self._stop_tokens = self._spell_as_tokens(spec.stop_words)

    def sentences(self, text: str) -> list[str]:
        return self.language.sentences(normalize(text))

    def tokenize(self, text: str) -> list[str]:
        sentences = map(self.language.fold, self.sentences(text))
        tokens = (token for folded in sentences for token in self._whole_words.tokens(folded))
        return [token for token in tokens if token not in self._stop_tokens]

    def tokenize_many(self, sentences: Iterable[str]) -> "pa.ListArray":
        """For what `sentences` returned."""
        from kotovec.text.token_lists import split_lines  # Queries start faster without Arrow.

        folded = list(map(self.language.fold, sentences))
        lines = self.language.spaced(folded)
        for row, each in enumerate(folded):
            is_worth_a_search = self.spec.user_words or "c++" in each or "c#" in each
            if is_worth_a_search and self._whole_words.occur_in(each):
                lines[row] = " ".join(self._whole_words.tokens(each))
        return split_lines(lines, self._stop_tokens)

    def _spell_as_tokens(self, words: Iterable[str]) -> set[str]:
        """A user writes する or The; the tokens are 為る and the."""
        spellings = set(map(normalize, words))
        split = (self._whole_words.tokens(self.language.fold(word)) for word in spellings)
        return spellings | {tokens[0] for tokens in split if len(tokens) == 1}


@lru_cache(maxsize=8)
def tokenizer(spec: TokenizerSpec) -> Tokenizer:
    return Tokenizer(spec)
