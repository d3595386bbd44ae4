"""A corpus of any size, mapped from files that vanish with the process."""

from collections.abc import Iterable
from pathlib import Path
from tempfile import TemporaryFile

import numpy as np

from kotovec.word2vec.corpus import Corpus, Replay
from kotovec.word2vec.update.passage import Integers

Piece = tuple[Integers, Integers]
"""Some token ids, and the lengths of the sentences that they make up."""


def write_corpus(
    pieces: Iterable[Piece], folder: Path, old: Iterable[Piece] = (), replay_tokens: int = 0
) -> Corpus:
    """Each epoch is to train on all the `pieces`, and on `replay_tokens` of the `old` ones."""
    folder.mkdir(parents=True, exist_ok=True)
    with TemporaryFile(dir=folder) as tokens, TemporaryFile(dir=folder) as offsets:

        def append(pieces: Iterable[Piece], total: int) -> int:
            for ids, lengths in pieces:
                tokens.write(ids.astype(np.int32, copy=False).data)
                offsets.write((total + np.cumsum(lengths, dtype=np.int64)).data)
                total += len(ids)
            return total

        offsets.write(np.zeros(1, np.int64).data)
        replay = Replay(append(pieces, 0), replay_tokens)
        total = append(old, replay.start)
        mapped = np.memmap(tokens, np.int32, "r") if total else np.empty(0, np.int32)
        return Corpus(np.asarray(mapped), np.asarray(np.memmap(offsets, np.int64, "r")), replay)
