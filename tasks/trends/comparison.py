"""What is compared: the text that one version added to another's, or that of two periods."""

from dataclasses import dataclass
from typing import Self

import numpy as np

from kotovec.errors import KotovecError
from kotovec.model.model import Model
from kotovec.storage.lake import Snapshot
from kotovec.storage.tables import DOCUMENTS
from kotovec.storage.text import Text
from kotovec.tasks.trends.catalogue import (
    MAX_OLDER_DOCUMENTS,
    MIN_COMPARABLE,
    Catalogue,
    text_of,
)
from kotovec.tasks.trends.period import Period, stepped
from kotovec.word2vec.update.compounds import Compound, find_compounds, fragments, is_written_whole
from kotovec.word2vec.update.passage import Integers, Mask, join, regrouped

BASELINE_RATIO = 4
MIN_BASELINE = 1000
MIN_COMPOUND_USES = 10


@dataclass(frozen=True)
class Comparison:
    """Its masks are over the catalogue."""

    before_name: str
    after_name: str
    model: Model
    compounds: tuple[Compound, ...]
    parent: Model | None
    """The earlier version, when two are compared."""
    text: Text
    catalogue: Catalogue
    after: Mask
    before: Mask
    """What a word's spread in `after` is measured against."""
    older: Mask
    """All earlier text. It shows what a word meant if `before` hardly uses it."""

    @classmethod
    def of_versions(cls, snapshot: Snapshot, parent: Model, model: Model) -> Self:
        old, new = parent.manifest, model.manifest
        text = text_of(snapshot, model, frozenset({*old.batches, *new.batches}))
        first_added = min({*new.batches} - {*old.batches}, default=np.inf)
        since = sum(p.rows for p in snapshot.parts(DOCUMENTS) if p.batches[-1] >= first_added)
        catalogue = Catalogue.of(text, model.manifest.language, since + MAX_OLDER_DOCUMENTS)
        older = np.isin(catalogue.batches, old.batches)
        after = ~older
        before = _baseline(catalogue, older, after, in_order=old.kind == "update")
        compounds = _with_names_in(model, text, catalogue.serials[after])
        names = str(old.version), str(new.version)
        return cls(*names, model, compounds, parent, text, catalogue, after, before, older)

    @classmethod
    def of_periods(
        cls, snapshot: Snapshot, model: Model, earlier: Period | None, later: Period
    ) -> Self:
        """Text counts whether or not the model has learned it."""
        if earlier and earlier.overlaps(later):
            raise KotovecError(f"{earlier} and {later} overlap. Choose periods that do not.")
        text = text_of(snapshot, model, frozenset(snapshot.manifest.batches))
        catalogue = Catalogue.of(text, model.manifest.language)
        after = _published_in(catalogue, later)
        if earlier:
            before = _published_in(catalogue, earlier)
        else:
            before = _baseline(catalogue, catalogue.days < later.start, after, in_order=True)
            if not before.any():
                raise KotovecError(f"No document is dated before {later}. Choose a later period.")
            days = catalogue.days[before]
            earlier = Period(days.min(), stepped(days.max(), 1))
        older = ~(catalogue.days >= earlier.end) & ~later.holds(catalogue.days)
        compounds = _with_names_in(model, text, catalogue.serials[after])
        names = str(earlier), str(later)
        return cls(*names, model, compounds, None, text, catalogue, after, before, older)


def _published_in(catalogue: Catalogue, period: Period) -> Mask:
    if (chosen := period.holds(catalogue.days)).any():
        return chosen
    if not len(days := catalogue.days[catalogue.is_dated]):
        raise KotovecError("No document has a date. Compare versions, or ingest dated text.")
    raise KotovecError(f"No document is dated {period}. Dates run {days.min()}..{days.max()}.")


def _with_names_in(model: Model, text: Text, serials: Integers) -> tuple[Compound, ...]:
    """The model's compounds, and any that stand out only in these documents."""
    passage = next(regrouped(text.documents(serials)), join([]))
    found, known = dict(find_compounds(passage, MIN_COMPOUND_USES)), set(model.manifest.compounds)
    unchecked = {name: found[name].examples for name in found.keys() - known - fragments(found)}
    written = text.written(np.array(list(unchecked.values()), np.int64))
    whole = (n for n, keys in unchecked.items() if is_written_whole(n, [written[k] for k in keys]))
    return tuple(sorted(known.union(whole)))


def _baseline(catalogue: Catalogue, earlier: Mask, after: Mask, *, in_order: bool) -> Mask:
    """The latest earlier documents, of the same sections where there are any.

    Undated text that was not learned `in_order` has no latest part, so all of it serves.
    """
    dated = earlier & catalogue.is_dated
    if 2 * (after & catalogue.is_dated).sum() > after.sum() and dated.sum() >= MIN_COMPARABLE:
        earlier = dated  # News is measured against news, not against an encyclopaedia.
        in_order = True
    size = max(BASELINE_RATIO * int(after.sum()), MIN_BASELINE)
    chosen = np.zeros_like(earlier)
    sections, counts = np.unique(catalogue.sections[after], return_counts=True)
    for section, count in zip(sections, counts, strict=True):
        own = earlier & (catalogue.sections == section)
        pool = own if own.sum() >= MIN_COMPARABLE else earlier
        chosen[catalogue.newest(pool, size * count // after.sum() + 1) if in_order else pool] = True
    return chosen
