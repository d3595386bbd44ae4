"""The forms that one token takes in some sentences."""

from collections import Counter
from collections.abc import Iterable
from typing import NamedTuple

from kotovec.text.language import Span
from kotovec.text.spec import TokenizerSpec, compound_joiner
from kotovec.text.tokenizer import tokenizer

_INFLECTING = tuple("うくぐすつぬぶむるい")
# A token that tokenising does not find again is not worth more tries.
MAX_FAILURES = 2


class Form(NamedTuple):
    surface: str
    """What to look for in a sentence."""
    spelling: str
    """Without inflection."""


def count_forms(
    token: str, sentences: Iterable[str], known: Iterable[Form], spec: TokenizerSpec
) -> Counter[Form]:
    """Only a sentence that holds no form known so far is tokenised again."""
    found, failures = Counter[Form](), 0
    forms = _longest_first([Form(stem(token), token), *known])
    for sentence in sentences:
        form = next((form for form in forms if form.surface in sentence), None)
        if form is None and failures < MAX_FAILURES:
            form = _read_form(token, sentence, spec)
            forms = _longest_first([*forms, form]) if form else forms
            failures += form is None
        if form:
            found[form] += 1
    return found


def stem(word: str) -> str:
    """What stays of a Japanese verb or adjective when it inflects, if that is telling."""
    return word[:-1] if word.endswith(_INFLECTING) and (len(word) > 3 or word[0] > "ー") else word


def uncapitalised(sentence: str) -> str:
    """A capital that only begins a sentence is no spelling."""
    return sentence if sentence[1:2].isupper() else sentence[0].lower() + sentence[1:]


def _longest_first(forms: list[Form]) -> list[Form]:
    return sorted(forms, key=lambda form: -len(form.surface))


def _read_form(token: str, sentence: str, spec: TokenizerSpec) -> Form | None:
    language = tokenizer(spec).language
    folded = language.fold(sentence)
    span = _locate(token, language.spans(folded), compound_joiner(spec.language))
    if span is None or len(folded) != len(sentence):
        return None
    surface = sentence[span.start : span.end]
    if spec.language != "ja" or not token.endswith(_INFLECTING):
        return Form(surface, surface)
    lemmas = tokenizer(spec.model_copy(update={"form": "dictionary"})).language.spans(folded)
    lemma = next((each.token for each in lemmas if each.start == span.start), "") or surface
    return Form(stem(lemma) if surface.startswith(stem(lemma)) else surface, lemma)


def _locate(token: str, spans: list[Span], joiner: str) -> Span | None:
    """Where the token stands whole or else, as a compound does, in parts."""
    if whole := next((span for span in spans if span.token == token), None):
        return whole
    words = [span for span in spans if span.token]
    for first, opening in enumerate(words):
        joined, last = opening.token, first
        while token.startswith(joined) and joined != token and last + 1 < len(words):
            last += 1
            joined += joiner + words[last].token
        if joined == token:
            return Span(opening.start, words[last].end, token)
    return None
