"""Trained document encoders, each one file beside the version that it belongs to."""

from dataclasses import dataclass
from pathlib import Path
from zipfile import BadZipFile

import numpy as np
from pydantic import BaseModel

from kotovec.atomic import atomic
from kotovec.config.documents import DocumentSettings, TrainedName
from kotovec.documents.learning import Course
from kotovec.errors import KotovecError
from kotovec.model.arrays import Arrays
from kotovec.storage.registry import Registry
from kotovec.word2vec.update.passage import strings

FORMAT = 1
_HEADER = ".header"
# NumPy's archives carry checksums, so damage anywhere shows as one of these.
_DAMAGE = (BadZipFile, EOFError, KeyError, ValueError)


class Header(BaseModel):
    format: int = FORMAT
    run: str
    """A digest of the settings and the text."""
    settings: DocumentSettings
    words: list[str]
    counts: list[int]


@dataclass(frozen=True)
class StoredEncoder:
    registry: Registry
    version: str
    name: TrainedName

    @property
    def path(self) -> Path:
        return self.registry.root / "encoders" / self.version / f"{self.name}.npz"

    def save(self, run: str, course: Course, weights: Arrays) -> None:
        words, counts = course.words.to_pylist(), course.counts.tolist()
        header = Header(run=run, settings=course.settings, words=words, counts=counts)
        contents = {**weights, _HEADER: np.frombuffer(header.model_dump_json().encode(), np.uint8)}
        with atomic(self.path) as draft, draft.open("wb") as file:
            np.savez(file, allow_pickle=False, **contents)

    def load(self) -> tuple[str, Course, Arrays]:
        """The run that made it, and what it is."""
        command = f"`kotovec docs train --encoder {self.name} --model {self.version}`"
        try:
            with self.path.open("rb") as file:
                weights = dict(np.load(file))
            header = Header.model_validate_json(weights.pop(_HEADER).tobytes())
        except FileNotFoundError:
            others = sorted(p.parent.name for p in self.path.parents[1].glob(f"*/{self.path.name}"))
            hint = f", or use that of an earlier one with --model {others[-1]}" if others else ""
            raise KotovecError(
                f"{self.version} has no {self.name} encoder. Run {command}{hint}."
            ) from None
        except _DAMAGE as error:
            raise KotovecError(f"{self.path} cannot be read. Run {command}.") from error
        if header.format > FORMAT:
            raise KotovecError(f"{self.path} has a newer format. Upgrade kotovec.")
        words, counts = strings(header.words), np.array(header.counts, np.int64)
        return header.run, Course(self.name, header.settings, words, counts), weights
