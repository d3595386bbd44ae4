"""The two ways in which a batch of blocks reaches the GPU."""

from collections.abc import Iterator
from contextlib import contextmanager

import numpy as np
import torch
from numpy.typing import NDArray

from kotovec.jit import kernel
from kotovec.model.arrays import Ints, Longs
from kotovec.word2vec.corpus import Corpus
from kotovec.word2vec.engines.native import read_only
from kotovec.word2vec.gpu.device import Device
from kotovec.word2vec.gpu.passages import Text
from kotovec.word2vec.gpu.shape import Shape
from kotovec.word2vec.kernels.passage import sentence_at

PIECE_BLOCKS = 1024


class ResidentFeed:
    """The whole corpus crosses the bus once."""

    def __init__(self, corpus: Corpus, device: Device) -> None:
        self._tokens = device.upload(corpus.tokens)
        self._openings = device.empty(len(corpus) + 1, torch.uint8).zero_()
        self._openings.index_fill_(0, device.upload(corpus.offsets), 1)

    @staticmethod
    def bytes_for(corpus: Corpus) -> int:
        return corpus.tokens.nbytes + len(corpus) + corpus.offsets.nbytes

    @contextmanager
    def text(self, starts: Longs, uploaded: torch.Tensor) -> Iterator[Text[torch.Tensor]]:
        yield Text(self._tokens, self._openings, uploaded)


class StreamingFeed:
    """Gathers and sends a batch while the GPU trains on the passages of the one before."""

    def __init__(self, corpus: Corpus, device: Device, shape: Shape, batch: int) -> None:
        self._corpus = read_only(corpus.tokens), read_only(corpus.offsets)
        self._device, self._shape = device, shape
        size, dtypes = batch * shape.span, (torch.int32, torch.uint8)
        self._staged = [device.pinned(size, dtype) for dtype in dtypes]
        tokens, openings = (device.empty(size, dtype) for dtype in dtypes)
        origins = np.arange(batch, dtype=np.int64) * shape.span + shape.margin
        self._text = Text(tokens, openings, device.upload(origins))
        self._copying, self._released = device.runtime.Stream(), device.runtime.Event()
        self._released.record()

    @contextmanager
    def text(self, starts: Longs, uploaded: torch.Tensor) -> Iterator[Text[torch.Tensor]]:
        """Only kernels launched inside the block may read the text."""
        span = self._shape.span
        tokens, openings = (staged.numpy().reshape(-1, span) for staged in self._staged)
        firsts = starts - self._shape.margin

        def gather(piece: slice) -> None:
            _gather(*self._corpus, firsts[piece], tokens[piece], openings[piece])

        self._device.in_pieces(gather, len(starts), PIECE_BLOCKS)
        self._released.synchronize()
        # A copy waits for its own stream alone, so training goes on meanwhile.
        with self._device.runtime.stream(self._copying):
            for target, staged in zip(self._text[:2], self._staged, strict=True):
                target[: len(starts) * span].copy_(staged[: len(starts) * span])
        yield self._text
        self._released.record()


@kernel
def _gather(
    corpus: Ints, offsets: Longs, firsts: Longs, tokens: Ints, openings: NDArray[np.uint8]
) -> None:
    """A row for each span. Places beyond the corpus are left as they were, and never read."""
    for row, first in enumerate(firsts):
        start, stop = max(first, 0), min(first + tokens.shape[1], len(corpus))
        source, target, marks = corpus[start:stop], tokens[row, start - first :], openings[row]
        for i in range(len(source)):
            target[i] = source[i]
        for i in range(len(marks)):
            marks[i] = 0
        sentence = sentence_at(offsets, start) + 1
        while offsets[sentence] < stop:
            marks[offsets[sentence] - first] = 1
            sentence += 1
