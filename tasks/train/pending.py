"""What stands between the stored text and the champion. Light enough for `status`."""

from kotovec.config.train import TrainSettings
from kotovec.model.manifest import VersionManifest
from kotovec.storage.lake import Snapshot
from kotovec.storage.tables import sentences_table
from kotovec.storage.workspace import Workspace
from kotovec.text.spec import TokenizerSpec

# Updates keep the base's matrices and its coordinates.
FIXED_BY_THE_BASE = {"dim", "algorithm", "centre", "whitening"}


def learnable(workspace: Workspace, snapshot: Snapshot, spec: TokenizerSpec) -> frozenset[int]:
    """The batches that have their sentences and are not in quarantine."""
    ready = snapshot.done(sentences_table(spec.fingerprint).name)
    return frozenset(ready - set(workspace.registry.quarantined()))


def required_rebuild(
    manifest: VersionManifest, spec: TokenizerSpec, settings: TrainSettings
) -> str:
    """Why the champion cannot be updated under these settings, if it cannot."""
    before, now = dict(manifest.tokenizer or spec), dict(spec)
    del now["user_words"]
    if not manifest.imported:
        before.update(manifest.settings["train"])
        now.update(settings.model_dump(include=FIXED_BY_THE_BASE))
    changes = [f"{key} {before[key]} is now {now[key]}" for key in now if before[key] != now[key]]
    if not changes:
        return ""
    return (
        f"{manifest.version} was trained with other settings: {'; '.join(changes)}. Restore them, "
        "or rebuild from the stored text with `kotovec train --full`."
    )
