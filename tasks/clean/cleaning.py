"""The clean step: stored pages become documents."""

from functools import partial
from itertools import islice

import pyarrow.compute as pc

from kotovec.errors import KotovecError
from kotovec.progress import progress
from kotovec.storage.lake import Snapshot
from kotovec.storage.tables import DROPPED, PAGES
from kotovec.storage.workspace import Workspace
from kotovec.tasks.tally import Tally
from kotovec.tasks.workers import parallel_map

STEP = "clean"
MIN_SHARDS_FOR_WORKERS = 8


def clean_pages(workspace: Workspace) -> Tally:
    with workspace.lock(STEP), workspace.lake.snapshot() as snapshot:
        pending = snapshot.pending(PAGES, STEP)
        return _clean(workspace, snapshot, pending) if pending else Tally()


def reopen_pages(workspace: Workspace, source: str | None = None) -> None:
    """Make stored pages due for cleaning again."""
    with workspace.lake.snapshot() as snapshot:
        sources = crawled_sources(snapshot, source)
    with workspace.lock(STEP), workspace.lake.transaction() as transaction:
        known = transaction.manifest.batches
        own = {number for number, batch in known.items() if batch.source in sources}
        transaction.done(STEP).difference_update(own)
        # The new verdicts take the place of the old.
        verdicts = [number for number in own if known[number].step == STEP]
        is_old = pc.field("batch").isin(verdicts) & (pc.field("stage") == STEP)
        for part in transaction.parts(DROPPED, verdicts):
            rest = workspace.lake.read(part).filter(~is_old)
            kept = [workspace.lake.write(DROPPED, rest, part.stamp)] if len(rest) else []
            transaction.replace([part], kept)


def crawled_sources(snapshot: Snapshot, only: str | None) -> set[str]:
    sources = {snapshot.manifest.batches[batch].source for batch in snapshot.batches(PAGES)}
    if not sources:
        raise KotovecError("No pages are stored. Run `kotovec crawl` first.")
    if only is not None and only not in sources:
        raise KotovecError(f"No pages of {only} are stored. Try {', '.join(sorted(sources))}.")
    return sources if only is None else {only}


def _clean(workspace: Workspace, snapshot: Snapshot, pending: set[int]) -> Tally:
    from kotovec.tasks.clean.admission import admit
    from kotovec.tasks.clean.article import join_pages
    from kotovec.tasks.clean.shards import plan_rounds, read_shard

    tally, rounds = Tally(), plan_rounds(snapshot, pending)
    shards = [shard for each in rounds for shard in each.shards]
    read = partial(read_shard, workspace.settings)
    results = parallel_map(read, shards, workspace.settings.workers, MIN_SHARDS_FOR_WORKERS)
    with progress("Cleaning", sum(each.pages for each in rounds), "pages") as advance:
        for each in rounds:
            pages = []
            for result in islice(results, len(each.shards)):
                pages += result
                advance(len(result))
            batches = {shard.batch for shard in each.shards}
            intake = admit(workspace, each.source, list(join_pages(pages)), batches)
            tally.counts[each.source] += intake.counts
            if intake.batch is not None:
                tally.batches.add(intake.batch)
    return tally
