"""Japanese, with Sudachi."""

import threading
from collections.abc import Iterator
from functools import cache, cached_property
from typing import TYPE_CHECKING

from sudachipy import Dictionary, Morpheme

from kotovec.errors import KotovecError
from kotovec.text.full_stops import split_at_full_stops
from kotovec.text.language import Span, as_token, tokens_of
from kotovec.text.spec import TokenizerSpec

if TYPE_CHECKING:
    from kotovec.text.languages.ja_bulk.reader import BulkReader

# Sudachi refuses inputs over 48 kB, so longer text is read through a sliding window. Words that
# end in its margin lack their right context, and are read again in the next one.
WINDOW, MARGIN = 2000, 50
# Sudachi reads fewer characters than this in the time that Numba takes to start.
BULK_CHARACTERS = 600_000
# The bulk search follows the rules and reads the files of these very releases.
BULK_RELEASES = {"sudachipy": "0.7.0", "sudachidict-core": "20261015"}

_REMEMBERED_WORDS = 100_000


@cache
def _core_dictionary() -> Dictionary:
    return Dictionary(dict="core")


class Japanese:
    def __init__(self, spec: TokenizerSpec) -> None:
        self._spec = spec
        dictionary = _core_dictionary()
        fields = {"pos"} if spec.form == "surface" else {"pos", f"{spec.form}_form"}
        self._sudachi = dictionary.tokenizer(spec.split_mode, fields)
        self._speller = dictionary.tokenizer("C", {"normalized_form"})
        self._normalizer = dictionary.text_normalizer()
        self._is_wanted = dictionary.pos_matcher(self._wants)
        self._check_parts_of_speech()
        self._tokens: dict[tuple[int, str], str] = {}
        self._characters_read = 0
        self._lock = threading.RLock()  # Sudachi's tokenizers cannot be shared.

    def sentences(self, text: str) -> list[str]:
        return split_at_full_stops(text)

    def fold(self, text: str) -> str:
        return text.lower()

    def spans(self, folded: str) -> list[Span]:
        spans: list[Span] = []
        with self._lock:
            while (start := spans[-1].end if spans else 0) < len(folded):
                spans += self._read_window(folded, start)
        return spans

    def spaced(self, folded: list[str]) -> list[str]:
        self._characters_read += sum(map(len, folded))
        if self._characters_read < BULK_CHARACTERS or not self._bulk:
            return list(map(self._spaced_alone, folded))
        with self._lock:
            usual = iter(self._bulk.spaced([each for each in folded if len(each) <= WINDOW]))
        return [next(usual) if len(each) <= WINDOW else self._spaced_alone(each) for each in folded]

    @cached_property
    def _bulk(self) -> "BulkReader | None":
        from importlib.metadata import version

        from kotovec.text.languages.ja_bulk.reader import BulkReader

        if any(version(package) != release for package, release in BULK_RELEASES.items()):
            return None
        return BulkReader(_core_dictionary(), self._sudachi, self._new_token)

    def _spaced_alone(self, folded: str) -> str:
        return " ".join(tokens_of(folded, self))

    def _read_window(self, text: str, start: int) -> Iterator[Span]:
        is_last = start + WINDOW >= len(text)
        for morpheme in self._sudachi.tokenize(text[start : start + WINDOW]):
            begin, end = morpheme.begin(), morpheme.end()
            if not is_last and begin and end > WINDOW - MARGIN:
                return
            yield Span(start + begin, start + end, self._token(morpheme))

    def _token(self, morpheme: Morpheme) -> str:
        key = morpheme.word_id(), morpheme.surface()
        if key not in self._tokens:
            if len(self._tokens) >= _REMEMBERED_WORDS:
                self._tokens.clear()
            self._tokens[key] = self._new_token(morpheme)
        return self._tokens[key]

    def _new_token(self, morpheme: Morpheme) -> str:
        # Sudachi tags the letters that it does not know, such as 𠮷 and Hangul, as symbols.
        is_kept = self._is_wanted(morpheme) or (
            morpheme.is_oov() and not self._spec.parts_of_speech
        )
        return as_token(self._form(morpheme)) if is_kept else ""

    def _form(self, morpheme: Morpheme) -> str:
        surface: str = self._normalizer.normalize(morpheme.surface())
        if surface.isascii() and surface.islower():
            return self._latin_spelling(surface)
        if self._spec.form == "normalized":
            return str(morpheme.normalized_form())
        return (self._spec.form == "dictionary" and morpheme.dictionary_form()) or surface

    def _latin_spelling(self, word: str) -> str:
        """One letter case whatever the context, and no katakana: Go is not ゴー."""
        spelling: str = self._speller.tokenize(word)[0].normalized_form()
        return spelling if spelling.lower() == word else word

    def _wants(self, part_of_speech: tuple[str, ...]) -> bool:
        chosen = self._spec.parts_of_speech
        is_symbol = part_of_speech[0] in ("補助記号", "空白")
        return not is_symbol and (not chosen or not set(chosen).isdisjoint(part_of_speech[:4]))

    def _check_parts_of_speech(self) -> None:
        known = {name for part_of_speech in self._is_wanted for name in part_of_speech[:4]}
        if unknown := set(self._spec.parts_of_speech) - known:
            raise KotovecError(
                f"Sudachi has no part of speech {min(unknown)!r} for text.parts_of_speech. "
                "Use its names, such as 名詞, 固有名詞, 動詞, 形容詞, 形状詞 and 副詞."
            )
