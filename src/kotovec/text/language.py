"""What a language must provide."""

from typing import NamedTuple, Protocol


class Span(NamedTuple):
    start: int
    end: int
    token: str
    """Empty for what is no token, such as a symbol or a filtered part of speech."""


class Language(Protocol):
    """Every method takes normalised text, and may be called from several threads."""

    def sentences(self, text: str) -> list[str]: ...

    def fold(self, text: str) -> str:
        """Remove the differences that never tell words apart, such as letter case."""

    def spans(self, folded: str) -> list[Span]:
        """The words and their places, in order."""

    def spaced(self, folded: list[str]) -> list[str]:
        """Each one's tokens between spaces, as fast as can be: a corpus goes through this."""


def tokens_of(folded: str, language: Language) -> list[str]:
    return [span.token for span in language.spans(folded) if span.token]


def as_token(word: str) -> str:
    """Empty for symbols and blanks. White space inside a word would break word2vec files."""
    if word.isalnum():
        return word
    return "_".join(word.split()) if any(map(str.isalnum, word)) else ""
