"""What a version says about itself, in manifest.json."""

from datetime import UTC, datetime
from pathlib import Path
from typing import Any, Literal

from pydantic import BaseModel, Field

from kotovec.model.format import read_versioned
from kotovec.text.spec import TokenizerSpec

FORMAT = 1
MANIFEST_FILE = "manifest.json"


class VersionManifest(BaseModel, frozen=True):
    format: int = FORMAT
    version: str | None = None
    """None for a model that is not in a workspace."""
    parent: str | None = None
    anchor: str | None = None
    """The fixed earlier version that the gate also compared it with."""
    kind: Literal["base", "update", "full", "import"] = "base"
    imported: bool = False
    """It stems from another tool's vectors, whose text the lake does not hold."""
    created_at: datetime = Field(default_factory=lambda: datetime.now(UTC))
    flow_run_id: str | None = None
    tokenizer: TokenizerSpec | None = None
    """None for a model trained on ready-made tokens, whose queries are looked up as they are."""
    compounds: tuple[tuple[str, ...], ...] = ()
    """Runs of tokens that, joined, are a word of their own."""
    settings: dict[str, Any] = Field(default_factory=dict)
    batches: tuple[int, ...] = ()
    """Every batch that it has learned, its ancestors' included."""
    metrics: dict[str, float] = Field(default_factory=dict)
    losses: tuple[float, ...] = ()
    """The mean loss of each epoch."""
    rejections: tuple[str, ...] = ()
    """Why the gate refused it. Empty if it passed."""
    suspects: tuple[int, ...] = ()
    """The batches that the gate blames."""

    @property
    def language(self) -> str:
        """Empty without a tokenizer."""
        return self.tokenizer.language if self.tokenizer else ""

    @property
    def anchor_of_children(self) -> str:
        # Promoting a rejected version by hand accepts it as the new standard.
        inherits = self.kind == "update" and not self.rejections
        return (self.anchor if inherits else None) or self.version or ""


def read_manifest(folder: Path) -> VersionManifest:
    return read_versioned(folder / MANIFEST_FILE, VersionManifest, FORMAT)
