"""Exports a model, whole or not at all."""

from collections.abc import Callable, Iterable
from pathlib import Path
from typing import BinaryIO

from kotovec.atomic import atomic, remove
from kotovec.errors import KotovecError
from kotovec.model.files import SPELLINGS_FILE
from kotovec.model.formats import (
    bundle,
    gensim_pickle,
    parquet,
    projector,
    synonyms,
    word2vec_binary,
    word2vec_text,
)
from kotovec.model.formats.compression import open_to_write
from kotovec.model.formats.recognition import IS_EXPORT
from kotovec.model.model import Model
from kotovec.model.synonyms import find_synonyms
from kotovec.overwriting import check_replaceable, refusal

STREAMS: dict[str, Callable[[Model, BinaryIO], None]] = {
    "word2vec-text": word2vec_text.write,
    "word2vec-binary": word2vec_binary.write,
    "gensim": gensim_pickle.write,
}
PATHS: dict[str, Callable[[Model, Path], None]] = {
    "parquet": parquet.write,
    "projector": projector.write,
    "bundle": bundle.write,
}
FORMATS = (*STREAMS, *PATHS, "synonyms")
# Every word is compared with every other, and rare words have poor neighbours anyway.
SYNONYM_WORDS = 40_000


def export(
    model: Model,
    path: str | Path,
    format: str,
    *,
    limit: int | None = None,
    words: Iterable[str] | None = None,
    threshold: float = 0.5,
    topn: int = 3,
    block: Iterable[str] = (),
) -> int:
    """Write the `limit` most frequent words. Returns how many words, or synonym rules, that is.

    The other options are for synonyms: only those of `words`, and none that `block`'s lines name.
    """
    if format not in FORMATS:
        raise KotovecError(f"There is no format {format!r}. Use {', '.join(FORMATS)}.")
    target = Path(path).expanduser().resolve()
    if format in IS_EXPORT:
        check_replaceable(target, IS_EXPORT[format])
    with atomic(target) as draft:
        if format == "synonyms":
            found = find_synonyms(model, words, limit or SYNONYM_WORDS, threshold, topn)
            written = _write_rules(list(synonyms.rules(model, found, block)), draft, target)
        else:
            written = _write_vectors(model.head(limit or len(model)), format, draft, target)
        if draft.is_dir() and target.exists():
            _make_way(target, draft)
    return written


def _write_rules(rules: list[str], draft: Path, target: Path) -> int:
    with open_to_write(draft, target.name) as file:
        file.write("".join([synonyms.HEADER, *rules]).encode())
    return len(rules)


def _write_vectors(model: Model, format: str, draft: Path, target: Path) -> int:
    if format in PATHS:
        PATHS[format](model, draft)
    else:
        with open_to_write(draft, target.name) as file:
            STREAMS[format](model, file)
    return len(model)


def _make_way(target: Path, draft: Path) -> None:
    """A folder is replaced only if it holds nothing but an earlier export."""
    if not (target.is_dir() and (_names(target) == _names(draft) or not any(target.iterdir()))):
        raise refusal(target)
    remove(target)


def _names(folder: Path) -> set[str]:
    """Without the file that only some bundles have."""
    return {path.name for path in folder.iterdir()} - {SPELLINGS_FILE}
