"""English, in lower case."""

import re

from kotovec.text.language import Span

_WORD = re.compile(
    r"""(
        (?:[a-z]\.){2,}+(?![^\W_])            # u.s.
      | [^\W_]++ (?:
            [-&_][^\W_]++                     # wi-fi, at&t
          | '(?!s\b)[^\W_]++                  # don't
          | (?<=\d)[.,]\d[^\W_]*+             # 3.5, 1,000
        )*+
    )(?:'s\b)?                                # A possessive counts as its noun.
    """,
    re.VERBOSE,
)
# A stop that may end a sentence, and the word after it. A plain first character is found fastest.
_CANDIDATE = re.compile(r"""([.!?](?<![.!?].)[.!?]*+)["'”’)\]]*+\s++(?=["'“‘(\[]*+(\w*+))""")
_LAST_WORD = re.compile(r"(?<![\w.])[\w.]*+$")
_LONGEST_ABBREVIATION = 12
_INITIALS = re.compile(r"(?:[a-z]{1,2}\.)+[a-z]|[a-z]")

_TITLE = re.compile(
    r"mrs?|ms|dr|prof|rev|hon|gen|col|lt|sgt|capt|cmdr|adm|gov|sen|rep|pres|st|mt|ft"
    r"|vs?|cf|e\.g|i\.e|viz|approx|ca"
)
_BEFORE_A_NUMBER = re.compile(
    r"nos?|vol|figs?|pp?|op|art|sec|ch|jan|feb|mar|apr|jun|jul|aug|sept?|oct|nov|dec"
)
# These, like initials, may also be the last word of a sentence.
_AFTER_A_NAME = re.compile(r"jr|sr|inc|ltd|co|corp|bros|dept|univ|ave|blvd|rd|etc|al")
_SENTENCE_OPENER = re.compile(
    r"Th(e|is|at|ese|ose|ere|ey|eir)|Its?|He|His|She|Her|We|You|In|On|At|As|But"
    r"|However|After|When|If"
)


class English:
    def sentences(self, text: str) -> list[str]:
        sentences = []
        for line in text.splitlines():
            ends = [match.end() for match in _CANDIDATE.finditer(line) if _ends_sentence(match)]
            sentences += [line[a:b].strip() for a, b in zip([0, *ends], [*ends, None], strict=True)]
        return list(filter(None, sentences))

    def fold(self, text: str) -> str:
        return " ".join(text.lower().split()).replace("’", "'").replace("‐", "-")

    def spans(self, folded: str) -> list[Span]:
        return [Span(*match.span(1), match[1]) for match in _WORD.finditer(folded)]

    def spaced(self, folded: list[str]) -> list[str]:
        return [" ".join(_WORD.findall(each)) for each in folded]


def _ends_sentence(match: re.Match[str]) -> bool:
    stop, following = match.groups()
    if match[0].rstrip() != ".":
        # "Why?" she asked... and waited.
        return not following[:1].islower() or match[0].rstrip() == stop in ("?", "!")
    before = match.string[max(0, match.start() - _LONGEST_ABBREVIATION) : match.start()]
    word = _LAST_WORD.findall(before)[0].lower()
    if _TITLE.fullmatch(word) or (_BEFORE_A_NUMBER.fullmatch(word) and following[:1].isdigit()):
        return False
    if _AFTER_A_NAME.fullmatch(word) or _INITIALS.fullmatch(word):
        return bool(_SENTENCE_OPENER.fullmatch(following))
    return True
