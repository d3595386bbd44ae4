"""What backs up a word's trend: its counts over time, its sources and examples."""

from collections import Counter
from dataclasses import dataclass
from datetime import date

import numpy as np

from kotovec.storage.tables import DOCUMENTS
from kotovec.storage.text import POSITION_BITS, Text
from kotovec.tasks.trends.catalogue import Catalogue
from kotovec.tasks.trends.mentions import Mentions
from kotovec.tasks.trends.period import Days, stepped
from kotovec.word2vec.update.passage import Integers, Mask

MAX_SOURCES = 8
MAX_CHARACTERS = 240
MAX_POINTS = 60


@dataclass(frozen=True)
class Point:
    """A day, week, month or year."""

    start: date
    documents: int
    total: int
    """All documents of that time, with the word or without."""


@dataclass(frozen=True)
class Heading:
    title: str | None
    url: str | None
    """Only ever an http or https address, so that it is safe to link to."""
    source: str
    label: str | None
    published: date | None


@dataclass(frozen=True)
class Example(Heading):
    text: str


@dataclass(frozen=True)
class Timeline:
    starts: Days
    places: Integers
    """For each document of the catalogue, its index in `starts`, or -1."""

    @classmethod
    def of(cls, text: Text, mentions: Mentions, shown: Mask) -> "Timeline":
        """It covers the `shown` documents. If none has a date, the day of arrival serves."""
        days = mentions.catalogue.days
        if np.isnat(days[shown]).all():
            days = _arrivals(text, mentions.catalogue)
        span = np.sort(days[shown & ~np.isnat(days)])
        if not len(span):
            return cls(span, np.full(len(days), -1))
        starts = _starts(span[len(span) // 100], span[-1])  # A few wrong dates must not stretch it.
        is_counted = mentions.searched & (days >= starts[0]) & (days <= span[-1])
        return cls(starts, np.where(is_counted, np.searchsorted(starts, days, "right") - 1, -1))

    def points(self, rows: Integers) -> list[Point]:
        counts, totals = (
            np.bincount(places + 1, minlength=len(self.starts) + 1)[1:].tolist()
            for places in (self.places[rows], self.places)
        )
        return list(map(Point, self.starts.tolist(), counts, totals))


def _arrivals(text: Text, catalogue: Catalogue) -> Days:
    numbers, places = np.unique(catalogue.batches, return_inverse=True)
    days = [text.snapshot.manifest.batches[number].committed_at.date() for number in numbers]
    return np.array(days, "datetime64[D]")[places]


def _starts(first: np.datetime64, last: np.datetime64) -> Days:
    for unit, step, most in (("D", 1, 45), ("D", 7, 45), ("M", 1, MAX_POINTS), ("Y", 1, np.inf)):
        start, end = (day.astype(f"datetime64[{unit}]") for day in (first, last))
        if len(starts := np.arange(start, stepped(end, 1))[::step]) <= most:
            break
    return starts[-MAX_POINTS:].astype("datetime64[D]")


def sources_of(catalogue: Catalogue, rows: Integers) -> dict[str, int]:
    counts = Counter(catalogue.sources[rows].tolist()).most_common(MAX_SOURCES)
    return {catalogue.source_names[source]: count for source, count in counts}


def pick(mentions: Mentions, word: str, among: Mask, count: int) -> Integers:
    """The keys of sentences from documents spread over those that use the word, newest first."""
    chosen = mentions.keys[word][among[mentions.rows(word)]][::-1]
    count = min(count, len(chosen))
    return chosen[np.arange(count) * len(chosen) // max(count, 1)]


def read_examples(text: Text, catalogue: Catalogue, keys: Integers) -> list[Example]:
    sentences = text.written(keys)
    headings = read_headings(text, catalogue, catalogue.rows_of(keys >> POSITION_BITS))
    return [
        Example(**vars(heading), text=_shortened(sentences[key]))
        for heading, key in zip(headings, keys.tolist(), strict=True)
    ]


def read_headings(text: Text, catalogue: Catalogue, rows: Integers) -> list[Heading]:
    serials, headings = catalogue.serials[rows], {}
    days = dict(zip(serials.tolist(), catalogue.days[rows].tolist(), strict=True))
    for part in text.snapshot.parts(DOCUMENTS, catalogue.batches[rows].tolist()):
        stored = text.snapshot.lake.read(part, ["serial", "title", "url", "source", "label"])
        for row in stored.filter(np.isin(stored["serial"], serials)).to_pylist():
            is_on_the_web = (row["url"] or "").lower().startswith(("http://", "https://"))
            headings[row["serial"]] = Heading(
                row["title"] and _shortened(row["title"]),
                row["url"] if is_on_the_web else None,
                row["source"],
                row["label"],
                days[row["serial"]],
            )
    return [headings[serial] for serial in serials.tolist()]


def _shortened(text: str) -> str:
    return text if len(text) <= MAX_CHARACTERS else text[: MAX_CHARACTERS - 1] + "…"
