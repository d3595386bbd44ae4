"""Solr's synonym rules, which Elasticsearch and OpenSearch read too.

Each rule is one-way, from a word's spellings to those and its synonyms': a list of equals would
also equate the synonyms with each other.
"""

import logging
import re
from collections.abc import Iterable, Iterator
from itertools import product

from kotovec.model.model import Model
from kotovec.model.synonyms import is_term

log = logging.getLogger(__name__)

HEADER = "# Review before use: opposites and siblings are neighbours too.\n"
_SPECIAL = re.compile(r"[\\,#=>]")
_ARROW = re.compile("=>|＝＞|[⇒→]")
_COMMA = re.compile(r"(?<!\\)[,;\t、，]")


def rules(model: Model, synonyms: dict[int, list[int]], block: Iterable[str]) -> Iterator[str]:
    words, pairs = _blocked(model, block)
    terms = {index: [] if index in words else _terms(model, index) for index in synonyms}
    for index, others in synonyms.items():
        allowed = [other for other in others if (index, other) not in pairs]
        found = dict.fromkeys(term for each in [index, *allowed] for term in terms[each])
        if terms[index] and len(set(map(str.lower, found))) > 1:
            yield f"{', '.join(terms[index])} => {', '.join(found)}\n"


def _terms(model: Model, index: int) -> list[str]:
    spellings = filter(is_term, model.spellings_at(index))
    terms = (" ".join(spelling.replace("_", " ").split()) for spelling in spellings)
    return [_SPECIAL.sub(r"\\\g<0>", term) for term in terms]


def _blocked(model: Model, lines: Iterable[str]) -> tuple[set[int], set[tuple[int, int]]]:
    """A line lists words to leave out, or with `=>` between two lists, words to keep apart."""
    words, pairs = set[int](), set[tuple[int, int]]()
    for line in lines:
        firsts, *seconds = (_ids(model, side) for side in _ARROW.split(line))
        words.update(() if seconds else firsts)
        for others in seconds:
            pairs.update(product(firsts, others), product(others, firsts))
    return words, pairs


def _ids(model: Model, listed: str) -> set[int]:
    ids = set[int]()
    for cell in filter(None, (cell.strip(' "').replace("\\", "") for cell in _COMMA.split(listed))):
        found = {index for index in map(model.find, (cell, cell.lower())) if index is not None}
        if not found:
            log.warning("%.80r is no word of the model, so it blocks nothing.", cell)
        ids |= found
    return ids
