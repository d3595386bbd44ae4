"""Model versions, which never change, and the aliases that move between them."""

import json
import re
from collections.abc import Collection, Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING, Any, Self

from kotovec.atomic import UNFINISHED, remove, write_atomically
from kotovec.errors import KotovecError
from kotovec.storage import locks

if TYPE_CHECKING:
    from kotovec.model.manifest import VersionManifest
    from kotovec.model.model import Model

CHAMPION = "champion"
_VERSION = re.compile(r"v\d{4,}")


@dataclass
class Decisions:
    """What the gate and the user have decided, in decisions.json."""

    quarantined: dict[str, str]
    """For each batch that training must leave alone, why."""
    settled: str | None
    """The newest version whose verdict took effect. A newer one was published by a killed run."""


@dataclass(frozen=True)
class Registry:
    root: Path

    @classmethod
    def of(cls, workspace: Path) -> Self:
        return cls(workspace / "models")

    def versions(self) -> list[str]:
        """Oldest first."""
        names = (path.name for path in self.root.glob("v*"))
        return sorted(filter(_VERSION.fullmatch, names), key=lambda name: int(name[1:]))

    def next_version(self) -> str:
        versions = self.versions()
        return f"v{int(versions[-1][1:]) + 1 if versions else 1:04}"

    def aliases(self) -> dict[str, str]:
        return self._read("aliases.json")

    def champion(self) -> str | None:
        return self.aliases().get(CHAMPION)

    def quarantined(self) -> dict[int, str]:
        return {int(batch): why for batch, why in self._decisions().quarantined.items()}

    def resolve(self, name: str) -> str:
        aliases, versions = self.aliases(), self.versions()
        if not versions:
            raise KotovecError(
                f"There is no model in {self.root.parent}. Run `kotovec train`, "
                "or name another folder with --workspace."
            )
        number = re.fullmatch(r"[vV]?(\d{1,9})", name)
        version = aliases.get(name, f"v{int(number[1]):04}" if number else name)
        if version not in versions:
            is_old = number and 0 < int(number[1]) < int(versions[-1][1:])
            cause = f"{version} was pruned" if is_old else f"There is no version or alias {name!r}"
            raise KotovecError(f"{cause}. Try one of {', '.join([*aliases, *versions[-5:]])}.")
        return version

    def folder(self, name: str) -> Path:
        return self.root / self.resolve(name)

    def manifest(self, name: str) -> "VersionManifest":
        from kotovec.model.manifest import read_manifest

        return read_manifest(self.folder(name))

    def manifests(self) -> Iterator["VersionManifest"]:
        from kotovec.model.manifest import read_manifest

        for version in self.versions():
            with suppress(FileNotFoundError):  # Pruned meanwhile.
                yield read_manifest(self.root / version)

    def load(self, name: str = CHAMPION) -> "Model":
        from kotovec.model.files import load_model

        return load_model(self.folder(name))

    def promote(self, name: str, alias: str = CHAMPION) -> str:
        """Point `alias` at a version, and say what happened."""
        if not re.fullmatch(r"\w[\w.-]*", alias) or _VERSION.fullmatch(alias):
            raise KotovecError(f"{alias!r} cannot be an alias. Use a word such as production.")
        with self._deciding() as decisions:
            version = self.resolve(name)
            if alias == CHAMPION:
                return self._crown(version, decisions)
            self._write("aliases.json", {**self.aliases(), alias: version})
        return f"{version} is now {alias}."

    def rollback(self, to: str | None = None) -> str:
        with self._deciding() as decisions:
            target = to or self.manifest(CHAMPION).parent
            if target is None:
                raise KotovecError(f"{self.champion()} has no parent to roll back to.")
            return self._crown(self.resolve(target), decisions)

    def unalias(self, alias: str) -> None:
        with self._deciding():
            aliases = self.aliases()
            if alias == CHAMPION or aliases.pop(alias, None) is None:
                raise KotovecError(f"{alias!r} is not an alias that can be removed.")
            self._write("aliases.json", aliases)

    def release(self, batches: Collection[int] | None = None) -> list[int]:
        with self._deciding() as decisions:
            released = sorted(set(batches or self.quarantined()))
            if others := [str(batch) for batch in released if batch not in self.quarantined()]:
                raise KotovecError(
                    f"Batch {', '.join(others)} is not in quarantine. `kotovec status` lists those "
                    "that are."
                )
            for batch in released:
                del decisions.quarantined[str(batch)]
        return released

    def settle(self) -> None:
        """Give effect to the gate's verdict on the newest version, if that is still to do."""
        versions = self.versions()
        if not versions or self._decisions().settled == versions[-1]:
            return
        with self._deciding() as decisions:
            if decisions.settled == versions[-1]:
                return
            newest = self.manifest(versions[-1])
            why = f"the gate rejected {newest.version}"
            decisions.quarantined.update(dict.fromkeys(map(str, newest.suspects), why))
            if not newest.rejections and newest.parent == self.champion():
                self._write("aliases.json", {**self.aliases(), CHAMPION: newest.version})
            decisions.settled = newest.version

    def prune(self, keep: int) -> list[str]:
        """Call under the train lock, since it also clears what killed runs left."""
        with self._deciding():
            versions = self.versions()
            kept = {*versions[-keep:], *self.aliases().values()}
            if self.champion():
                kept.add(self.manifest(CHAMPION).anchor_of_children)
            removed = [version for version in versions if version not in kept]
            folders = [home / v for v in removed for home in (self.root / "encoders", self.root)]
            for path in [*self.root.glob(UNFINISHED + "*"), *folders]:
                remove(path)
        return removed

    def _crown(self, version: str, decisions: Decisions) -> str:
        """Quarantine what only the outgoing champion learned, or the next run would undo this."""
        champion, learned = self.champion(), set(self.manifest(version).batches)
        unlearned = set(self.manifest(champion).batches) - learned if champion else set()
        kept = {b: why for b, why in decisions.quarantined.items() if int(b) not in learned}
        why = f"{champion} was rolled back"
        decisions.quarantined = {**kept, **dict.fromkeys(map(str, sorted(unlearned)), why)}
        decisions.settled = self.versions()[-1]
        self._write("decisions.json", vars(decisions))
        self._write("aliases.json", {**self.aliases(), CHAMPION: version})
        note = f" {len(unlearned)} batch(es) are in quarantine until `kotovec models release`."
        return f"{version} is now {CHAMPION}.{note if unlearned else ''}"

    @contextmanager
    def _deciding(self) -> Iterator[Decisions]:
        with locks.hold(self.root.with_name("locks") / "registry"):
            decisions = self._decisions()
            yield decisions
            if decisions != self._decisions():
                self._write("decisions.json", vars(decisions))

    def _decisions(self) -> Decisions:
        stored = self._read("decisions.json")
        return Decisions(stored.get("quarantined", {}), stored.get("settled"))

    def _read(self, name: str) -> dict[str, Any]:
        path = self.root / name
        try:
            return dict(json.loads(path.read_bytes())) if path.exists() else {}
        except (TypeError, ValueError) as error:
            raise KotovecError(f"{path} is damaged ({error}). Correct or restore it.") from None

    def _write(self, name: str, values: dict[str, Any]) -> None:
        write_atomically(self.root / name, json.dumps(values, ensure_ascii=False, indent=2))
