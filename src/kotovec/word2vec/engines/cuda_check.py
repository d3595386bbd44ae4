"""Says early if the cuda engine cannot run. Light, unless that engine is asked for."""

from __future__ import annotations

from importlib.util import find_spec
from typing import TYPE_CHECKING

from kotovec.errors import KotovecError

if TYPE_CHECKING:
    from kotovec.config.train import TrainSettings

MIN_CAPABILITY = (8, 0)


def check_engine(settings: TrainSettings) -> None:
    if settings.engine == "cuda" and (obstacle := _obstacle()):
        raise KotovecError(
            f"train.engine is cuda, but {obstacle}, or set train.engine to native to use the CPU."
        )


def _obstacle() -> str | None:
    if not (find_spec("torch") and find_spec("triton")):
        return "the cuda extra is missing. On Linux, run `pip install torch triton`"
    import torch
    import triton

    if triton.knobs.runtime.interpret:
        return None
    if not torch.version.cuda:
        return f"PyTorch {torch.__version__} has no CUDA. Install a build for your NVIDIA GPU"
    if not torch.cuda.is_available():
        return "no NVIDIA GPU was found. Check `nvidia-smi` and CUDA_VISIBLE_DEVICES"
    if torch.cuda.get_device_capability() < MIN_CAPABILITY:
        return f"the {torch.cuda.get_device_name()} is too old. Use an Ampere GPU or a later one"
    try:
        triton.runtime.driver.active.get_current_target()  # Builds Triton's launcher.
    except Exception as error:
        return f"Triton cannot start ({error}). Install a C compiler and Python's headers"
    return None
