"""Names that the dictionary splits, such as 新NISA, found by how tightly their parts cling."""

import re
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace
from itertools import combinations
from typing import NamedTuple

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from kotovec.text.spec import compound_joiner
from kotovec.word2vec.update.passage import Integers, Mask, Passage, positions, strings

Compound = tuple[str, ...]

MAX_PARTS = 4
# The share of its rarest part's uses that a compound must account for.
MIN_CLING = 0.3
# Normalised mutual information of its two ends: 0 is chance, and 1 is never apart.
MIN_NPMI = 0.5
EXAMPLES = 5
# Hiragana marks particles and inflection, so a token that has any is not part of a name.
_PART = r"^[\p{Han}\p{Katakana}\p{Latin}0-9ー]+$"
_JOINERS = tuple(" ・=-")
# A Latin word or model number must not be cut in the middle.
_MIDWORD = re.compile(r"(?<=[a-z0-9])(?:[a-z0-9]|[.-]\d)")
_HASH_BASE = 0x1F35A7BD9E3779B1


class Candidate(NamedTuple):
    uses: int
    examples: Integers
    """The keys of some sentences to check its spelling in."""


def find_compounds(passage: Passage, min_count: int) -> Iterator[tuple[Compound, Candidate]]:
    counts, total = passage.counts(), len(passage.ids)
    is_part = np.array(pc.match_substring_regex(passage.words, _PART)) & (counts >= min_count)
    is_number = np.array(pc.utf8_is_digit(passage.words))
    starts = np.flatnonzero((is_part & ~is_number)[passage.ids])
    for length, places, hashes in _runs(passage, starts, is_part, np.arange(len(counts))):
        order = np.argsort(hashes, kind="stable")
        _, firsts, uses = np.unique(hashes[order], return_index=True, return_counts=True)
        firsts, uses = firsts[uses >= min_count], uses[uses >= min_count]
        parts = passage.ids[places[order[firsts], None] + np.arange(length)]
        lift = uses * total / (counts[parts[:, 0]] * counts[parts[:, -1]])
        clings = uses >= MIN_CLING * counts[parts].min(axis=1)
        chosen = clings & (np.log(lift) >= MIN_NPMI * np.log(total / uses))
        spread = (uses[chosen, None] - 1) * np.arange(EXAMPLES) // (EXAMPLES - 1)
        keys = passage.keys[passage.sentences_at(places[order[firsts[chosen, None] + spread]])]
        words = passage.words.take(parts[chosen].ravel()).to_pylist()
        for index, candidate in enumerate(map(Candidate, uses[chosen].tolist(), keys)):
            yield tuple(words[index * length : (index + 1) * length]), candidate


def fragments(found: Mapping[Compound, Candidate]) -> set[Compound]:
    """Those that hardly occur but inside a longer one."""
    return {
        inner
        for compound, candidate in found.items()
        for start, end in combinations(range(len(compound) + 1), 2)
        if (inner := compound[start:end]) != compound
        and inner in found
        and candidate.uses >= 0.8 * found[inner].uses
    }


def is_written_whole(compound: Compound, sentences: Sequence[str]) -> bool:
    """Tokens omit punctuation, so only the text tells a name from a list or a template."""
    parts = [part.lower() for part in compound]
    return sum(_is_written_in(text.lower(), parts) for text in set(sentences)) >= 3


def _is_written_in(text: str, parts: Sequence[str]) -> bool:
    """By hand, as compiling a pattern for each candidate would cost more than finding them all."""
    start = -1
    while (start := text.find(parts[0], start + 1)) >= 0:
        end = start + len(parts[0])
        for part in parts[1:]:
            end += text.startswith(_JOINERS, end)
            if not text.startswith(part, end):
                break
            end += len(part)
        else:
            if not (_MIDWORD.match(text, start) or _MIDWORD.match(text, end)):
                return True
    return False


class Compounder:
    """Puts each compound after its parts, so that all of them learn from the sentence."""

    def __init__(self, compounds: Sequence[Compound], language: str) -> None:
        separator = compound_joiner(language)
        self.names = strings(separator.join(compound) for compound in compounds)
        parts = strings(part for compound in compounds for part in compound).dictionary_encode()
        self._parts = parts.dictionary
        lengths = np.array([len(compound) for compound in compounds], np.int64)
        ids, starts = parts.indices.to_numpy(), np.cumsum(lengths) - lengths
        self._first_parts = ids[starts]
        hashes = np.zeros(len(compounds), np.int64)
        for place in range(MAX_PARTS):
            longer = lengths > place
            hashes[longer] = _extend(hashes[longer], ids[starts[longer] + place])
        self._order = np.argsort(hashes)
        self._hashes = hashes[self._order]

    def __call__(self, passage: Passage) -> Passage:
        if not len(self.names):
            return passage
        part_ids = positions(passage.words, self._parts)
        starts = np.flatnonzero(np.isin(part_ids, self._first_parts).take(passage.ids))
        ends, matches = [], []
        for length, places, hashes in _runs(passage, starts, part_ids >= 0, part_ids):
            at = np.searchsorted(self._hashes, hashes) % len(self._hashes)
            is_match = self._hashes[at] == hashes
            ends.append(places[is_match] + length)
            matches.append(self._order[at[is_match]])
        after = np.concatenate(ends)
        words = pa.concat_arrays([passage.words, self.names]).dictionary_encode()
        name_ids = words.indices.to_numpy()[len(passage.words) :]
        return replace(
            passage,
            words=words.dictionary,
            ids=np.insert(passage.ids, after, name_ids[np.concatenate(matches)]),
            offsets=passage.offsets + np.searchsorted(np.sort(after), passage.offsets, "right"),
        )


def _runs(
    passage: Passage, starts: Integers, is_part: Mask, numbers: Integers
) -> Iterator[tuple[int, Integers, Integers]]:
    """For each length, where runs of that many parts start, and hashes of their `numbers`."""
    starts = starts[is_part[passage.ids.take(starts + 1, mode="clip")]]
    room = passage.offsets[passage.sentences_at(starts) + 1] - starts
    hashes = _extend(np.zeros(len(starts), np.int64), numbers[passage.ids[starts]])
    for length in range(2, MAX_PARTS + 1):
        last = passage.ids.take(starts + length - 1, mode="clip")
        goes_on = (room >= length) & is_part[last]
        starts, room = starts[goes_on], room[goes_on]
        hashes = _extend(hashes[goes_on], numbers[last[goes_on]])
        yield length, starts, hashes


def _extend(hashes: Integers, ids: Integers) -> Integers:
    return hashes * _HASH_BASE + ids + 1
