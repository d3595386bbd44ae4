"""Pieces become tokens. Sudachi itself is asked about each distinct piece, once."""

from collections.abc import Callable, Iterable

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from sudachipy import Dictionary, Morpheme, Tokenizer

from kotovec.text.languages.ja_bulk.lexicon import read_lexicon
from kotovec.text.languages.ja_bulk.pieces import Example, Pieces

REMEMBERED_PIECES = 400_000
WHOLE_SENTENCE = 1 << 16
# All that Sudachi might rewrite before it reads: readings, repeated dashes and rare characters.
_REWRITTEN = r"\([ぁ-ヿ]{1,4}\)|[-ー〜〰]{2}|[^ -~、-ゖァ-ー一-鿿]"


class BulkReader:
    def __init__(
        self, dictionary: Dictionary, sudachi: Tokenizer, token_of: Callable[[Morpheme], str]
    ) -> None:
        self._dictionary, self._sudachi, self._token_of = dictionary, sudachi, token_of
        self._normalizer = dictionary.text_normalizer()
        self._lexicon = read_lexicon(dictionary)
        self._tokens: dict[int, str] = {}

    def spaced(self, folded: list[str]) -> list[str]:
        if len(self._tokens) > REMEMBERED_PIECES:
            self._tokens.clear()
        pieces = self._cut(folded)
        # Sudachi is quicker over an excerpt, in which a run usually keeps its key.
        excerpts = []
        for example in pieces.examples(self._tokens, context=1):
            if example.key >= 0:
                self._learn(example)
            else:
                excerpts.append(b"".join(example[1:]).decode())
        for each in (self._cut(excerpts), pieces):
            for example in each.examples(self._tokens, WHOLE_SENTENCE):
                self._learn(example)
        return pieces.spaced(self._tokens)

    def _cut(self, folded: list[str]) -> Pieces:
        sentences = folded.copy()
        is_odd = pc.match_substring_regex(pa.array(folded, pa.string()), _REWRITTEN)
        for row in np.flatnonzero(is_odd):
            sentences[row] = self._normalizer.normalize(folded[row])
        return Pieces(sentences, self._lexicon)

    def _learn(self, example: Example) -> None:
        morphemes = self._word(example) if example.key >= 0 else self._run(example)
        self._tokens[example.key] = " ".join(map(self._token_of, morphemes))

    def _word(self, example: Example) -> Iterable[Morpheme]:
        homographs = self._dictionary.lookup(example.text.decode())
        word = next(word for word in homographs if word.word_id() == example.key)
        return list(word.split(self._sudachi.mode)) or [word]

    def _run(self, example: Example) -> Iterable[Morpheme]:
        before, text, after = (part.decode() for part in example[1:])
        morphemes = self._sudachi.tokenize(before + text + after)
        return (word for word in morphemes if 0 <= word.begin() - len(before) < len(text))
