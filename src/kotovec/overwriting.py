"""An export may replace an earlier one, and nothing else."""

from collections.abc import Callable
from contextlib import suppress
from pathlib import Path

from kotovec.errors import KotovecError


def refusal(target: Path) -> KotovecError:
    return KotovecError(
        f"{target} exists, and is not an export of this kind. Name a new path, or delete it."
    )


def check_replaceable(target: Path, is_export: Callable[[Path], bool]) -> None:
    """An empty file may go too, as `mktemp` makes one."""
    if not target.exists():
        return
    with suppress(Exception):  # Each reader of a foreign file fails in its own way.
        if target.is_file() and (not target.stat().st_size or is_export(target)):
            return
    raise refusal(target)
