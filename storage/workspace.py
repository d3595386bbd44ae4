"""One folder, one language and one line of models."""

import shutil
from contextlib import AbstractContextManager
from dataclasses import dataclass
from pathlib import Path
from typing import Self

from kotovec.config.layers import Layer, read_file, resolve
from kotovec.config.settings import Settings
from kotovec.errors import KotovecError
from kotovec.storage import locks
from kotovec.storage.lake import Lake
from kotovec.storage.registry import Registry

SETTINGS_FILE = "kotovec.yaml"
# Prefect's database needs this much to record a run, and fails obscurely without it.
MIN_FREE_BYTES = 8 << 20


@dataclass(frozen=True)
class Workspace:
    root: Path
    settings: Settings

    @classmethod
    def open(cls, root: str | Path, overrides: Layer | None = None) -> Self:
        """Read the settings. Nothing is created until something is stored."""
        root = Path(root).expanduser().resolve()
        if root.is_file():
            raise KotovecError(f"The workspace {root} is a file. Name a folder with --workspace.")
        _refuse_borrowed_folders(root)
        return cls(root, resolve(read_file(root / SETTINGS_FILE), overrides or {}))

    @property
    def lake(self) -> Lake:
        return Lake(self.root / "lake")

    @property
    def registry(self) -> Registry:
        return Registry.of(self.root)

    @property
    def checkpoints(self) -> Path:
        return self.root / "checkpoints"

    @property
    def is_out_of_space(self) -> bool:
        return self.root.exists() and shutil.disk_usage(self.root).free < MIN_FREE_BYTES

    def locate(self, path: str | Path) -> Path:
        """Paths in the settings are relative to the workspace, so that it can be moved."""
        return self.root / Path(path).expanduser()

    def lock(self, step: str, *, quietly: bool = False) -> AbstractContextManager[None]:
        """Keeps two runs from doing the same step at once."""
        waiting_for = "" if quietly else f"another run's {step} step"
        return locks.hold(self.root / "locks" / step, waiting_for=waiting_for)

    def lock_if_free(self, step: str) -> AbstractContextManager[bool]:
        return locks.hold_if_free(self.root / "locks" / step)

    def is_busy(self, step: str) -> bool:
        return locks.is_held(self.root / "locks" / step)

    def require(self) -> Self:
        """For commands that only read or remove, to which a mistyped folder would look empty."""
        if not self.root.exists():
            raise KotovecError(f"There is no workspace at {self.root}. `kotovec init` makes one.")
        return self


def _refuse_borrowed_folders(root: Path) -> None:
    """Many projects have folders of these names, and a workspace empties its own."""
    for folder in (root / "cache", root / "checkpoints"):
        if not (root / "lake").exists() and any(folder.glob("*")):
            raise KotovecError(
                f"{root} cannot be a workspace: kotovec would delete what is in {folder}. "
                "Name a folder of its own with --workspace."
            )
