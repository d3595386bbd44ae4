"""Works out from storage what a training run should learn, and from which version."""

import logging
from collections import Counter
from dataclasses import dataclass
from functools import partial
from typing import Literal, NamedTuple

import numpy as np

from kotovec.errors import KotovecError
from kotovec.storage.checkpoints import Checkpoints
from kotovec.storage.lake import Snapshot
from kotovec.storage.tables import DOCUMENTS, sentences_table
from kotovec.storage.text import Text
from kotovec.storage.versions import load_learner
from kotovec.storage.workspace import Workspace
from kotovec.tasks.train.pending import learnable, required_rebuild
from kotovec.text.spec import TokenizerSpec
from kotovec.word2vec.update.measures import Learner

log = logging.getLogger(__name__)


class Lineage(NamedTuple):
    parent: Learner
    anchor: Learner


@dataclass(frozen=True)
class Plan:
    kind: Literal["base", "update", "full"]
    spec: TokenizerSpec
    parent: Learner | None
    anchor: Learner | None
    """The version that the parent's line of updates began with."""
    text: Text
    """All that the new version will have learned."""
    old: Text
    new: Text
    new_tokens: Counter[int]
    """By batch."""
    new_documents: Counter[str]
    """By source."""

    @property
    def lineage(self) -> Lineage | None:
        """What an update builds on. Other runs start afresh."""
        if self.parent and self.anchor and self.kind == "update":
            return Lineage(self.parent, self.anchor)
        return None

    def source_of(self, batch: int) -> str:
        return self.text.snapshot.manifest.batches[batch].source


def make_plan(workspace: Workspace, snapshot: Snapshot, full: bool) -> Plan | str:
    """A plan, or the reason why there is nothing to do."""
    settings, registry = workspace.settings, workspace.registry
    spec = TokenizerSpec.from_settings(settings.text, workspace.root)
    champion = registry.champion()
    parent = load_learner(registry.folder(champion)) if champion else None
    if (
        parent
        and not full
        and (change := required_rebuild(parent.model.manifest, spec, settings.train))
    ):
        raise KotovecError(change)
    # A full retrain would throw imported vectors away, so there `forget` names another way.
    is_imported = bool(parent and parent.model.manifest.imported)
    if champion in snapshot.manifest.forgotten.learners and not (full or is_imported):
        log.info("%s learned text that was forgotten since, so this run starts afresh.", champion)
        full = True
    learned = frozenset(parent.model.manifest.batches if parent else ())
    plan_for = partial(_plan, workspace, snapshot, spec, parent, learned, full)
    waiting = learnable(workspace, snapshot, spec) - learned
    resumed = _resumable(workspace, snapshot, waiting)
    if resumed is not None and isinstance(plan := plan_for(resumed), Plan):
        return plan
    return plan_for(waiting)


def _plan(
    workspace: Workspace,
    snapshot: Snapshot,
    spec: TokenizerSpec,
    parent: Learner | None,
    learned: frozenset[int],
    full: bool,
    waiting: frozenset[int],
) -> Plan | str:
    registry = workspace.registry
    text = Text.of(snapshot, sentences_table(spec.fingerprint), learned | waiting)
    tokens, documents = _measure(text.within(waiting))
    kind: Literal["base", "update", "full"] = "full" if parent else "base"
    anchor = None
    if parent and not full:
        if reason := _reason_to_wait(workspace, parent, spec, tokens.total()):
            return reason
        first = parent.model.manifest.anchor_of_children
        # After a rollback, the champion's anchor may have been pruned.
        anchor = load_learner(registry.folder(first)) if first in registry.versions() else parent
        # With more new text than old, starting afresh is better and costs no more.
        dwarfs = tokens.total() > parent.model.counts.sum() and not parent.model.manifest.imported
        kind = "full" if dwarfs else "update"
    elif not snapshot.parts(text.table, text.batches):
        raise KotovecError(_why_empty(workspace, snapshot))
    old, new = text.within(learned), text.within(waiting)
    return Plan(kind, spec, parent, anchor, text, old, new, tokens, documents)


def _resumable(
    workspace: Workspace, snapshot: Snapshot, waiting: frozenset[int]
) -> frozenset[int] | None:
    """Hourly crawls must not cost a killed run its checkpoint: they wait for the next update."""
    interrupted = Checkpoints(workspace.checkpoints).batches()
    if interrupted is None or not interrupted <= waiting:
        return None
    only_news = all(snapshot.manifest.batches[b].step == "clean" for b in waiting - interrupted)
    return interrupted if only_news else None


def _measure(text: Text) -> tuple[Counter[int], Counter[str]]:
    tokens, documents = Counter[int](), Counter[str]()
    for batches, serials, lengths in text.sizes():
        numbers, starts = np.unique(batches, return_index=True)
        for number, rows in zip(
            numbers.tolist(), np.split(np.arange(len(batches)), starts[1:]), strict=False
        ):
            tokens[number] += int(lengths[rows].sum())
            source = text.snapshot.manifest.batches[number].source
            documents[source] += int(np.count_nonzero(np.diff(serials[rows]))) + 1
    return tokens, documents


def _reason_to_wait(workspace: Workspace, parent: Learner, spec: TokenizerSpec, tokens: int) -> str:
    needed, manifest = workspace.settings.train.min_new_tokens, parent.model.manifest
    if tokens >= max(needed, 1) or (manifest.tokenizer and manifest.tokenizer.stamp != spec.stamp):
        return ""
    if tokens:
        return (
            f"Waiting for more text: {tokens:,} new tokens, and train.min_new_tokens is {needed:,}."
        )
    return f"Nothing new to learn: {manifest.version} stays champion.{_quarantine_note(workspace)}"


def _why_empty(workspace: Workspace, snapshot: Snapshot) -> str:
    if note := _quarantine_note(workspace):
        return f"There is no text to train on.{note}"
    if snapshot.parts(DOCUMENTS):
        return "No document has a usable sentence. `kotovec sql 'from dropped'` gives the reasons."
    return (
        "There is no text to train on. Add some with `kotovec ingest PATH` or `kotovec crawl URL`."
    )


def _quarantine_note(workspace: Workspace) -> str:
    count = len(workspace.registry.quarantined())
    return f" {count} batch(es) are in quarantine until `kotovec models release`." if count else ""
