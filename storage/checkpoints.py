"""Saved points of one training run. Two are kept, in case the newer is damaged."""

import logging
import zlib
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path

import numpy as np
from pydantic import BaseModel

from kotovec.atomic import atomic, remove
from kotovec.model.arrays import Arrays
from kotovec.word2vec.position import Position
from kotovec.word2vec.weights import Weights

log = logging.getLogger(__name__)

STATE_FILE = "state.json"
MATRICES = ("padded_input", "padded_output")


class State(BaseModel):
    run: str
    """A digest of the settings, the parent and the text. Only the same run may resume."""
    batches: frozenset[int]
    position: Position
    checksum: int


@dataclass(frozen=True)
class Checkpoints:
    root: Path

    def save(self, run: str, batches: frozenset[int], position: Position, weights: Weights) -> None:
        self.save_arrays(run, position, {n: getattr(weights, n) for n in MATRICES}, batches)

    def restore(self, run: str, words: int, dim: int) -> tuple[Position, Weights] | None:
        if not (saved := self.restore_arrays(run)):
            return None
        position, arrays = saved
        weights = Weights(words, dim)
        for name in MATRICES:
            getattr(weights, name)[:] = arrays[name]
        return position, weights

    def save_arrays(
        self, run: str, position: Position, arrays: Arrays, batches: frozenset[int] = frozenset()
    ) -> None:
        earlier = self._newest_first()
        number = int(earlier[0].name) + 1 if earlier else 1
        checksum = _checksum(position, arrays)
        state = State(run=run, batches=batches, position=position, checksum=checksum)
        with atomic(self.root / f"{number:06}") as draft:
            draft.mkdir()
            for name, array in arrays.items():
                np.save(draft / f"{name}.npy", array)
            (draft / STATE_FILE).write_text(state.model_dump_json())
        for folder in earlier[1:]:
            remove(folder)

    def restore_arrays(self, run: str) -> tuple[Position, Arrays] | None:
        """The arrays are mapped, and cannot be written to."""
        for folder, state in self._states():
            if state.run != run:
                log.info("The checkpoint was made with other settings or text, so it is not used.")
                break
            with suppress(OSError, ValueError, EOFError):
                arrays = {path.stem: np.load(path, mmap_mode="r") for path in folder.glob("*.npy")}
                if _checksum(state.position, arrays) == state.checksum:
                    log.info(
                        "Resuming from a checkpoint, %.0f%% done.", 100 * state.position.fraction
                    )
                    return state.position, arrays
            log.warning("Checkpoint %s is damaged, so it is not used.", folder.name)
        self.clear()
        return None

    def batches(self) -> frozenset[int] | None:
        """Those that the interrupted run was learning, if there is one."""
        return next((state.batches for _, state in self._states()), None)

    def clear(self) -> None:
        for path in list(self.root.glob("*")):
            remove(path)

    def _states(self) -> Iterator[tuple[Path, State]]:
        for folder in self._newest_first():
            with suppress(OSError, ValueError):
                yield folder, State.model_validate_json((folder / STATE_FILE).read_bytes())

    def _newest_first(self) -> list[Path]:
        return sorted(self.root.glob("[0-9]" * 6), reverse=True)


def _checksum(position: Position, arrays: Arrays) -> int:
    checksum = zlib.crc32(position.model_dump_json().encode())
    for name in sorted(arrays):
        checksum = zlib.crc32(np.ascontiguousarray(arrays[name]).data, checksum)
    return checksum
