"""The GPU's memory and the way to it. Under Triton's interpreter the CPU stands in for the GPU."""

import sys
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from typing import Any

import numpy as np
import torch
import triton
from numpy.typing import NDArray

MAX_THREADS = 8
"""One thread cannot copy as fast as the bus carries."""
PIECE_BYTES = 1 << 22


class Device:
    def __init__(self, threads: int) -> None:
        self._is_gpu = not triton.knobs.runtime.interpret
        self._place = torch.device(f"cuda:{torch.cuda.current_device()}" if self._is_gpu else "cpu")
        self._pool = ThreadPoolExecutor(min(threads, MAX_THREADS))
        self.runtime = torch.get_device_module(self._place)
        """Has the streams and events."""

    def multiprocessors(self) -> int:
        if not self._is_gpu:
            return 1
        return int(torch.cuda.get_device_properties(self._place).multi_processor_count)

    def free_bytes(self) -> int:
        if not self._is_gpu:
            return sys.maxsize
        cached = torch.cuda.memory_reserved(self._place) - torch.cuda.memory_allocated(self._place)
        return torch.cuda.mem_get_info(self._place)[0] + cached

    def empty(self, size: int, dtype: torch.dtype) -> torch.Tensor:
        return torch.empty(size, dtype=dtype, device=self._place)

    def pinned(self, size: int, dtype: torch.dtype) -> torch.Tensor:
        """Host memory that the GPU reads and writes by itself. PyTorch reuses what is let go."""
        return torch.empty(size, dtype=dtype, device="cpu", pin_memory=self._is_gpu)

    def upload(self, array: NDArray[Any]) -> torch.Tensor:
        """Flattened, and complete on return."""
        source = array.reshape(-1)
        tensor = self.empty(len(source), getattr(torch, source.dtype.name))

        def carry(piece: slice) -> None:
            staged = self.pinned(len(source[piece]), tensor.dtype)
            np.copyto(staged.numpy(), source[piece])
            tensor[piece].copy_(staged)

        self.in_pieces(carry, len(source), PIECE_BYTES // source.itemsize)
        return tensor

    def download(self, tensor: torch.Tensor, array: NDArray[Any]) -> None:
        target = array.reshape(-1)  # A view: the matrices are contiguous.

        def carry(piece: slice) -> None:
            staged = self.pinned(len(target[piece]), tensor.dtype)
            np.copyto(target[piece], staged.copy_(tensor[piece]).numpy())

        self.in_pieces(carry, len(target), PIECE_BYTES // target.itemsize)

    def in_pieces(self, work: Callable[[slice], None], total: int, size: int) -> None:
        pieces = [slice(start, min(start + size, total)) for start in range(0, total, size)]
        list((self._pool.map if len(pieces) > 1 else map)(work, pieces))
