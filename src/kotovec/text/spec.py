"""Everything that decides which tokens a text becomes. It travels with each version."""

from hashlib import blake2b
from pathlib import Path
from typing import Self

from pydantic import BaseModel

from kotovec.config.text import Form, LanguageCode, SplitMode, TextSettings
from kotovec.text.languages import load_language
from kotovec.text.user_dictionary import Entry, UserWord, read_user_dictionary

# Raise it when a change in this package gives other sentences or tokens for the same text.
REVISION = 1

DICTIONARY_PACKAGES = {"ja": ("sudachidict-core",), "zh": ("rjieba", "opencc"), "en": ()}


class TokenizerSpec(BaseModel, frozen=True):
    language: LanguageCode = "ja"
    split_mode: SplitMode = "C"
    form: Form = "normalized"
    parts_of_speech: tuple[str, ...] = ()
    stop_words: tuple[str, ...] = ()
    min_tokens: int = 3
    dictionary: str = ""
    """The packages that hold the language's dictionary, with their versions."""
    revision: int = REVISION
    user_words: tuple[UserWord, ...] = ()

    @classmethod
    def from_settings(cls, settings: TextSettings, workspace: Path) -> Self:
        from importlib.metadata import version  # Slow to import, and queries never get here.

        packages = DICTIONARY_PACKAGES[settings.language]
        spec = cls(
            **settings.model_dump(include={"language", "split_mode", "form", "min_tokens"}),
            parts_of_speech=tuple(sorted(set(settings.parts_of_speech))),
            stop_words=tuple(sorted(set(settings.stop_words))),
            dictionary=", ".join(f"{name} {version(name)}" for name in packages),
        )
        if not settings.user_dictionary:
            return spec
        path = workspace / settings.user_dictionary.expanduser()
        entries = read_user_dictionary(path, settings.language)
        return spec.model_copy(update={"user_words": _user_words(entries, spec)})

    @property
    def fingerprint(self) -> str:
        """Equal for specs whose tokens may be mixed. A new user word is an ordinary update."""
        return f"{self.language}-{_digest(self.model_dump_json(exclude={'user_words'}))}"

    @property
    def stamp(self) -> str:
        """Equal for specs with the same user words."""
        return _digest(self.model_dump_json(include={"user_words"})) if self.user_words else ""

    @property
    def user_tokens(self) -> frozenset[str]:
        return frozenset(word.token for word in self.user_words)


def _user_words(entries: list[Entry], spec: TokenizerSpec) -> tuple[UserWord, ...]:
    fold = load_language(spec).fold
    tokens = {}
    for spelling, normal_form in sorted(entries, reverse=True):
        word = spelling if spec.form == "surface" else normal_form
        # Japanese tokens have letter case, as in 生成AI. The other languages' are folded.
        tokens[fold(spelling)] = "_".join((word if spec.language == "ja" else fold(word)).split())
    return tuple(UserWord(*pair) for pair in sorted(tokens.items()))


def _digest(text: str) -> str:
    return blake2b(text.encode(), digest_size=5).hexdigest()


def compound_joiner(language: str) -> str:
    """What stands between the parts of a compound in the vocabulary."""
    return "_" if language == "en" else ""
