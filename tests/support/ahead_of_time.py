"""Compiles what the cuda engine would launch, for a GPU that is not there.

Run as a script, since Triton chooses between its compiler and its interpreter on import:
`ahead_of_time.py CAPABILITY SETTINGS_JSON` prints a JSON list with an entry for each compilation.
"""

import json
import re
import subprocess
import sys
from functools import partial
from tempfile import NamedTemporaryFile
from types import SimpleNamespace

import numpy as np
import triton
from triton.backends.compiler import GPUTarget

from kotovec.config.train import TrainSettings
from kotovec.word2vec.corpus import Corpus
from kotovec.word2vec.engines import cuda
from kotovec.word2vec.engines.engine import Job
from kotovec.word2vec.schedule import Stint
from kotovec.word2vec.weights import Weights


def compile_launches(capability, settings):
    """Every launch goes through Triton's own binding of arguments, and stops before it runs."""
    triton.runtime.driver.set_active(
        SimpleNamespace(
            get_current_device=lambda: 0,
            get_current_stream=lambda device: 0,
            get_current_target=lambda: GPUTarget("cuda", capability, 32),
        )
    )
    compiled = {}

    def compile_only(run, *arguments, **options):
        kernel = run(*arguments, **{**options, "warmup": True})
        compiled[kernel.hash] = kernel

    for kernel in (cuda.read_passages, cuda.take_notes, cuda.train_passages):
        kernel.run = partial(compile_only, kernel.run)
    cuda.BATCH_PLACES = 30_000
    for words, key, stream in [(1, 1, False), (32, 1 << 61, True)]:
        size = 600_000 + words
        corpus = Corpus(np.zeros(size, np.int32), np.array([0, size]))
        job = Job(Weights(words, settings.dim), corpus, np.ones(words, np.int64), settings)
        with triton.knobs.runtime.scope():
            triton.knobs.runtime.interpret = True  # Keeps the tensors on the CPU.
            engine = cuda.CudaEngine(job, stream=stream)
        engine.train(Stint(np.arange(97), np.ones(97, np.float32), key))
    return compiled.values()


def describe(kernel):
    with NamedTemporaryFile(suffix=".cubin") as file:
        file.write(kernel.asm["cubin"])
        file.flush()
        command = [triton.knobs.nvidia.cuobjdump.path, "--dump-resource-usage", file.name]
        usage = dict(re.findall(r"(REG|STACK):(\d+)", subprocess.check_output(command, text=True)))
    return {
        "name": kernel.name,
        "registers": int(usage["REG"]),
        "spilled": int(usage["STACK"]),
        "shared": kernel.metadata.shared,
        "ptx": kernel.asm["ptx"],
    }


if __name__ == "__main__":
    kernels = compile_launches(int(sys.argv[1]), TrainSettings.model_validate_json(sys.argv[2]))
    print(json.dumps([describe(kernel) for kernel in kernels]))
