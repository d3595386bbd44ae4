from kotovec.storage.lake import Snapshot
from kotovec.storage.tables import sentences_table
from kotovec.storage.views import write_catalog
from kotovec.storage.workspace import Workspace
from kotovec.tasks.tidy.compaction import compact
from kotovec.text.spec import TokenizerSpec


def tidy(workspace: Workspace) -> None:
    if not workspace.lake.manifest_path.exists():
        return
    # The sentences step and `forget` also replace files. A later run can tidy instead.
    with workspace.lock_if_free("sentences") as is_free, workspace.lake.snapshot() as snapshot:
        if is_free:
            _drop_unused_sentences(workspace, snapshot)
            compact(snapshot)
    write_catalog(workspace)
    workspace.lake.sweep()


def _drop_unused_sentences(workspace: Workspace, snapshot: Snapshot) -> None:
    """Those of a tokenizer that neither the settings nor the champion use can be made again."""
    tables = {step for step in snapshot.manifest.done if step.startswith("sentences/")}
    if len(tables) < 2:
        return
    specs = [TokenizerSpec.from_settings(workspace.settings.text, workspace.root)]
    if workspace.registry.champion():
        specs.append(workspace.registry.manifest("champion").tokenizer or specs[0])
    used = {snapshot.manifest.tokenizer, *(spec.fingerprint for spec in specs)}
    if unused := tables - {sentences_table(fingerprint).name for fingerprint in used}:
        with snapshot.lake.transaction() as transaction:
            transaction.discard(part for part in transaction.manifest.parts if part.table in unused)
            for table in unused:
                del transaction.manifest.done[table]
