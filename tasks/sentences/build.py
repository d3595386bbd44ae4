"""Tokenises the documents that have no sentences yet under the workspace's tokenizer."""

from functools import partial
from itertools import accumulate
from sys import maxsize

from kotovec.progress import progress
from kotovec.storage.lake import Snapshot
from kotovec.storage.manifest import Part
from kotovec.storage.tables import DOCUMENTS, sentences_table
from kotovec.storage.workspace import Workspace
from kotovec.tasks.sentences.plan import STEP, Shard, plan_shards
from kotovec.tasks.sentences.shard import tokenize_shard
from kotovec.tasks.sentences.user_words import WordLists, refresh_part
from kotovec.tasks.tally import Tally
from kotovec.tasks.workers import parallel_map
from kotovec.text.spec import TokenizerSpec

MIN_SHARDS_FOR_WORKERS = 8


def build_sentences(workspace: Workspace) -> Tally:
    spec = TokenizerSpec.from_settings(workspace.settings.text, workspace.root)
    word_lists = WordLists(workspace.root / "dictionaries")
    with workspace.lock(STEP), workspace.lake.snapshot() as snapshot:
        word_lists.prune({part.stamp for part in snapshot.manifest.parts} | {spec.stamp})
        word_lists.keep(spec)
        _refresh_stale_parts(workspace, snapshot, spec, word_lists)
        tally = _tokenize_pending(workspace, snapshot, spec)
        if snapshot.batches(DOCUMENTS) and snapshot.manifest.tokenizer != spec.fingerprint:
            with workspace.lake.transaction() as transaction:
                transaction.manifest.tokenizer = spec.fingerprint
    return tally


def _tokenize_pending(workspace: Workspace, snapshot: Snapshot, spec: TokenizerSpec) -> Tally:
    table = sentences_table(spec.fingerprint)
    pending = snapshot.pending(DOCUMENTS, table.name) & snapshot.done("duplicates")
    shards = plan_shards(snapshot, pending)
    work = partial(tokenize_shard, spec)
    results = parallel_map(work, shards, workspace.settings.workers, MIN_SHARDS_FOR_WORKERS)
    tally = Tally()
    parts: list[Part] = []
    batches: set[int] = set()
    with progress("Tokenising", sum(shard.size for shard in shards), "B") as advance:
        for shard, later, written in zip(shards, _lowest_later(shards), results, strict=True):
            parts += written.parts
            batches |= shard.batches
            for source, counts in written.counts.items():
                tally.counts[source] += counts
            if max(batches) < later:  # Whole batches only, and in order.
                with workspace.lake.transaction() as transaction:
                    transaction.add(*parts)
                    transaction.mark_done(table.name, batches)
                    # After a change, the views keep the old sentences until the new are complete.
                    manifest = transaction.manifest
                    manifest.tokenizer = manifest.tokenizer or spec.fingerprint
                tally.batches |= batches
                parts, batches = [], set()
            advance(shard.size)
    return tally


def _lowest_later(shards: list[Shard]) -> list[int]:
    """For each shard, the lowest batch of those after it."""
    lowest = accumulate((min(shard.batches) for shard in reversed(shards)), min, initial=maxsize)
    return list(lowest)[::-1][1:]


def _refresh_stale_parts(
    workspace: Workspace, snapshot: Snapshot, spec: TokenizerSpec, word_lists: WordLists
) -> None:
    stored = snapshot.parts(sentences_table(spec.fingerprint))
    stale = [part for part in stored if part.stamp != spec.stamp]
    if not stale:
        return
    changes = {stamp: word_lists.changes(stamp, spec) for stamp in {part.stamp for part in stale}}
    jobs = ((part, changes[part.stamp]) for part in stale)
    results = parallel_map(
        partial(refresh_part, workspace.lake, spec), jobs, workspace.settings.workers
    )
    successors = {}
    with progress("Applying user words", sum(part.rows for part in stale), " sentences") as advance:
        for part, successor in zip(stale, results, strict=True):
            successors[part] = successor
            advance(part.rows)
    with workspace.lake.transaction() as transaction:
        manifest = transaction.manifest
        manifest.parts = [successors.get(part, part) for part in manifest.parts]
