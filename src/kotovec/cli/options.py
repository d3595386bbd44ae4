"""Options that several commands share."""

from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any, cast

import typer
from typer.core import TyperGroup

if TYPE_CHECKING:
    from kotovec.model.model import Model
    from kotovec.storage.registry import Registry
    from kotovec.storage.workspace import Workspace

AsJson = Annotated[bool, typer.Option("--json", help="Print only JSON.")]
ModelChoice = Annotated[str, typer.Option("--model", help="A version or an alias.")]


class OptionsAnywhere(TyperGroup):
    """Takes --workspace and --set after the command too."""

    def parse_args(self, ctx: Any, args: list[str]) -> list[str]:
        shared, others, words = list[str](), list[str](), iter(args)
        for word in words:
            if word == "--":
                others += [word, *words]
            elif word.partition("=")[0] not in ("--workspace", "--set"):
                others.append(word)
            elif "=" in word:
                shared.append(word)
            elif (value := next(words, None)) is None:
                ctx.fail(f"Option '{word}' requires an argument.")
            else:
                shared += [word, value]
        return super().parse_args(ctx, shared + others)


@dataclass(frozen=True)
class Options:
    """What every command takes."""

    root: Path
    workspace_given: bool
    overrides: dict[str, Any]

    @staticmethod
    def of(context: typer.Context) -> "Options":
        return cast(Options, context.obj)

    def open(self) -> "Workspace":
        from kotovec.storage.workspace import Workspace

        return Workspace.open(self.root, self.overrides)

    @property
    def registry(self) -> "Registry":
        """Needs no settings, so models stay queryable whatever kotovec.yaml says."""
        from kotovec.storage.registry import Registry

        return Registry.of(self.root)

    def load(self, version: str) -> "Model":
        return self.registry.load(version)
