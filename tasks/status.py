"""The state of a workspace at a glance."""

import os
from collections import defaultdict
from contextlib import suppress
from datetime import UTC, datetime, timedelta
from pathlib import Path
from typing import Any

from kotovec.errors import DISK_FULL
from kotovec.storage.lake import Snapshot
from kotovec.storage.sql import Batches, query
from kotovec.storage.tables import DOCUMENTS, PAGES, SUPERSEDED, sentences_table
from kotovec.storage.views import follow_move
from kotovec.storage.workspace import Workspace
from kotovec.tasks.crawl.health import site_health
from kotovec.tasks.crawl.urls import start_of
from kotovec.tasks.journal import RunRecord, last_runs
from kotovec.tasks.train.pending import required_rebuild
from kotovec.text.spec import TokenizerSpec

_RUN_FIELDS = ("started_at", "flow", "deployment", "state", "message")


def read_status(workspace: Workspace) -> dict[str, Any]:
    follow_move(workspace)
    runs = last_runs(workspace)
    with workspace.lake.snapshot() as snapshot:
        return {
            "workspace": str(workspace.root),
            "champion": _champion(workspace),
            "sources": _sources(snapshot),
            "pending": pending_work(workspace, snapshot),
            "quarantine": _quarantine(workspace, snapshot),
            "runs": [{name: getattr(run, name) for name in _RUN_FIELDS} for run in runs[:5]],
            "disk_mb": {
                folder: round(_bytes_under(workspace.root / folder) / 1e6, 1)
                for folder in ("lake", "cache", "models", "checkpoints", "prefect")
            },
            "problems": [
                *([DISK_FULL] if workspace.is_out_of_space else []),
                *_model_problems(workspace, snapshot),
                *_site_problems(workspace, snapshot),
                *_update_problems(workspace, runs),
            ],
        }


def pending_work(workspace: Workspace, snapshot: Snapshot) -> dict[str, int]:
    spec = TokenizerSpec.from_settings(workspace.settings.text, workspace.root)
    untokenised = snapshot.pending(DOCUMENTS, sentences_table(spec.fingerprint).name)
    backlogs = {
        "pages_to_clean": Batches(PAGES, snapshot.pending(PAGES, "clean")),
        "documents_to_tokenise": Batches(DOCUMENTS, untokenised),
        "documents_to_learn": Batches(DOCUMENTS, _unlearned(workspace, snapshot)),
    }
    sql = "select " + ", ".join(f"(select count(*) from {name}) as {name}" for name in backlogs)
    counts = query(snapshot, sql, **backlogs).to_pylist()[0]
    return {**counts, "batches_in_quarantine": len(workspace.registry.quarantined())}


def _unlearned(workspace: Workspace, snapshot: Snapshot) -> set[int]:
    registry = workspace.registry
    learned = registry.manifest("champion").batches if registry.champion() else ()
    return snapshot.batches(DOCUMENTS).difference(learned, registry.quarantined())


def _champion(workspace: Workspace) -> dict[str, Any] | None:
    if not workspace.registry.champion():
        return None
    manifest = workspace.registry.manifest("champion")
    words = int(manifest.metrics.get("words", 0))
    return {"version": manifest.version, "created_at": manifest.created_at, "words": words}


def _sources(snapshot: Snapshot) -> list[dict[str, Any]]:
    rows = query(
        snapshot,
        """select source, count(*) as documents, max(published_at) as newest, max(batch) as batch
           from documents where serial not in (select serial from superseded)
           group by source order by source""",
        documents=DOCUMENTS,
        superseded=SUPERSEDED,
    ).to_pylist()
    for row in rows:
        row["last_added"] = snapshot.manifest.batches[row.pop("batch")].committed_at
    return list(rows)


def _quarantine(workspace: Workspace, snapshot: Snapshot) -> list[dict[str, Any]]:
    groups = defaultdict(list)
    for batch, why in sorted(workspace.registry.quarantined().items()):
        groups[snapshot.manifest.batches[batch].source, why].append(batch)
    return [{"source": key[0], "why": key[1], "batches": group} for key, group in groups.items()]


def _model_problems(workspace: Workspace, snapshot: Snapshot) -> list[str]:
    settings, registry = workspace.settings, workspace.registry
    if not registry.champion():
        return ["There is no champion yet. `kotovec run` makes one from the sources."]
    champion, newest = registry.manifest("champion"), registry.manifest(registry.versions()[-1])
    spec = TokenizerSpec.from_settings(settings.text, workspace.root)
    problems = [required_rebuild(champion, spec, settings.train)]
    if newest.rejections and newest.version != champion.version:
        problems.append(f"The gate rejected {newest.version}: {'; '.join(newest.rejections)}.")
    waiting = [snapshot.manifest.batches[b].committed_at for b in _unlearned(workspace, snapshot)]
    # News should bring an update now and then; a fixed corpus need not.
    since = champion.created_at if settings.sites else min(waiting, default=datetime.now(UTC))
    if datetime.now(UTC) - since > timedelta(hours=settings.update.stale_hours):
        problems.append(f"The champion is stale: it was made on {champion.created_at:%Y-%m-%d}.")
    return list(filter(None, problems))


def _site_problems(workspace: Workspace, snapshot: Snapshot) -> list[str]:
    configured = {start_of(site) for site in workspace.settings.sites}
    sites = site_health(snapshot, workspace.settings.crawl.quiet_runs)
    return [
        s.warning
        for s in sites
        if s.failing and s.warning and (s.url in configured or not configured)
    ]


def _update_problems(workspace: Workspace, runs: list[RunRecord]) -> list[str]:
    """Nobody watches the scheduled update, and it alone reads the corpora."""
    ended = (r for r in runs if r.flow == "run" and r.state in ("Completed", "Failed", "Crashed"))
    last = next(ended, None)
    if not last or not last.deployment or last.state == "Completed":
        return []
    if any(m.rejections and m.created_at > last.started_at for m in workspace.registry.manifests()):
        return []  # That is a problem of its own, until somebody overrules the gate.
    return [f"The last update {last.state.lower()}. {last.message}"]


def _bytes_under(folder: Path) -> int:
    total = 0
    for parent, _, names in os.walk(folder):
        for name in names:
            with suppress(FileNotFoundError):  # A run may be replacing it.
                total += os.lstat(f"{parent}/{name}").st_size
    return total
