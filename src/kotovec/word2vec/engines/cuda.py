"""The Triton kernels, on one GPU."""

from collections.abc import Sequence

import numpy as np
import torch
import triton.language as tl

from kotovec.errors import KotovecError
from kotovec.model.arrays import Longs
from kotovec.word2vec.engines.engine import Job, thread_count
from kotovec.word2vec.gpu.crowding import Shares, plan_crowd
from kotovec.word2vec.gpu.device import Device
from kotovec.word2vec.gpu.feeds import ResidentFeed, StreamingFeed
from kotovec.word2vec.gpu.notes import Notes, WordTables, take_notes
from kotovec.word2vec.gpu.passages import Passages, read_passages
from kotovec.word2vec.gpu.shape import Shape, shape_for
from kotovec.word2vec.gpu.word2vec import train_passages
from kotovec.word2vec.kernels.draws import RANGE, alias_table
from kotovec.word2vec.sampling import keep_chances
from kotovec.word2vec.schedule import Stint, block_size

BATCH_PLACES = 1 << 24
"""In all of a batch's passages. Enough that the pause between two launches does not count."""
OPTIONS = {"num_stages": 1, "enable_fp_fusion": True}
"""One stage, as reading rows ahead would make them staler."""
TRAINING_OPTIONS = {**OPTIONS, "num_warps": 8, "maxnreg": 255}
"""Left to choose, the assembler gives up on Ampere and uses 32 registers."""


class CudaEngine:
    def __init__(self, job: Job, *, stream: bool = False) -> None:
        """The corpus is streamed if it would take over half of the free memory, or on request."""
        self._job, self._device = job, Device(thread_count(job.settings))
        width, self._block = job.weights.padded_input.shape[1], block_size(len(job.corpus))
        self.shape = shape_for(job.settings, width)
        odds = job.noise_odds()
        self.crowd = plan_crowd(job, self.shape, odds, self._device.multiprocessors())
        self.stint_tokens = self.crowd.programs * 10**9 // (self.shape.steps * max(width, 128))
        blocks = min(BATCH_PLACES // self.shape.stride, len(job.corpus) // self._block)
        self._batch = (blocks // 16 + 1) * 16  # Triton compiles again for unaligned slices.
        try:
            self._upload_model(odds if job.corpus.replay else odds[:1])
            self._allocate_batch(stream)
        except torch.OutOfMemoryError:
            raise KotovecError(
                f"{len(job.weights):,} words of {job.settings.dim:,} dimensions do not fit in the "
                "GPU's free memory. Lower train.dim or train.max_words, or stop what else uses it."
            ) from None

    def _upload_model(self, odds: Sequence[Shares]) -> None:
        job, upload = self._job, self._device.upload
        self._input = upload(job.weights.padded_input)
        self._output = upload(job.weights.padded_output)
        chances = keep_chances(job.counts, job.settings.sample)
        self._keep = upload((chances * (RANGE - 1)).astype(np.int32))
        rates = np.broadcast_to(1 if job.rates is None else job.rates, self.crowd.loads.shape)
        self._tables = WordTables(
            aliases=upload(np.array([alias_table(table) for table in odds])),
            rates=upload(rates.T.astype(np.float32)),
            loads=upload(self.crowd.loads.T),
            max_load=self.crowd.max_load,
        )

    def _allocate_batch(self, stream: bool) -> None:
        corpus, device, size = self._job.corpus, self._device, self._batch * self.shape.stride
        words, sentences, before, after = (device.empty(size, torch.int32) for _ in range(4))
        self._passages = Passages(device.empty(3 * self._batch, torch.int32), words, sentences)
        self._notes = Notes(before, after, *(device.empty(size, torch.float32) for _ in range(3)))
        self._tickets = device.empty(1, torch.int32)
        self._loss, self._pairs = (device.empty(1, torch.float64) for _ in range(2))
        self._feed = (
            StreamingFeed(corpus, device, self.shape, self._batch)
            if stream or 2 * ResidentFeed.bytes_for(corpus) > device.free_bytes()
            else ResidentFeed(corpus, device)
        )

    def train(self, stint: Stint) -> tuple[float, float]:
        places = stint.blocks * self._block
        starts, rates = self._device.upload(places), self._device.upload(stint.rates)
        self._loss.zero_()
        self._pairs.zero_()
        for first in range(0, len(places), self._batch):
            batch = slice(first, first + self._batch)
            self._launch(places[batch], starts[batch], rates[batch], stint.key)
        return self._loss.item(), self._pairs.item()

    def _launch(self, places: Longs, starts: torch.Tensor, rates: torch.Tensor, key: int) -> None:
        """Queues one batch. `starts` is the GPU's copy of `places`."""
        blocks, words, size = len(places), len(self._job.counts), len(self._job.corpus)
        replay_start = int(self._job.corpus.replay_start)
        passages, notes, shape = self._passages, self._notes, Shape(*map(tl.constexpr, self.shape))
        with self._feed.text(places, starts) as text:
            read_passages[blocks,](
                text, passages, starts, self._keep, self._block, size, words, key, shape, **OPTIONS
            )
        take_notes[blocks,](
            passages,
            notes,
            self._tables,
            starts,
            rates,
            self._pairs,
            replay_start,
            words,
            key,
            shape,
            **OPTIONS,
        )
        train_passages[self.crowd.programs,](
            self._input,
            self._output,
            passages,
            notes,
            self._tickets.zero_(),
            self._loss,
            blocks,
            shape,
            **TRAINING_OPTIONS,
        )

    def fetch_weights(self) -> None:
        self._device.download(self._input, self._job.weights.padded_input)
        self._device.download(self._output, self._job.weights.padded_output)
