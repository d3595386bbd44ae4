"""The interpreter forgives much that the compiler does not, and says nothing of speed."""

import json
import os
import re
import subprocess
import sys
from importlib.util import find_spec

import interpreter  # noqa: F401
import pytest

pytestmark = pytest.mark.slow

SMALLEST_SHARED_MEMORY = 99 * 1024
"""What a program may have on the Ampere and Ada cards that are made for desktops."""


def compile_for(capability, **settings):
    """The training kernel."""
    script = find_spec("ahead_of_time").origin
    command = [sys.executable, script, str(capability), json.dumps(settings)]
    output = subprocess.check_output(command, env={**os.environ, "TRITON_INTERPRET": "0"})
    kernels = json.loads(output)
    # Once each, whatever the corpus, the batch and the key.
    assert [k["name"] for k in kernels] == ["read_passages", "take_notes", "train_passages"]
    assert [kernel["spilled"] for kernel in kernels[:2]] == [0, 0]
    assert kernels[2]["shared"] <= SMALLEST_SHARED_MEMORY
    return kernels[2]


@pytest.mark.parametrize(
    ("settings", "spilled"),
    [
        ({}, 64),
        ({"dim": 224, "window": 3, "draws": 24}, 512),
        ({"algorithm": "cbow", "dim": 1000, "window": 70}, 2048),
        ({"dim": 1, "window": 1, "negatives": 1}, 0),
    ],
)
def test_hopper_gets_tensor_cores_and_wide_uncached_access_to_rows(settings, spilled):
    kernel = compile_for(90, **settings)
    assert kernel["spilled"] <= spilled
    assert "wgmma.mma_async" in kernel["ptx"]
    assert set(re.findall(r"ld\.global\.cg\.(\w+)", kernel["ptx"])) == {"v4"}
    additions = set(re.findall(r"(?:atom|red)\.global\S*f32", kernel["ptx"]))
    assert additions
    assert all("relaxed" in addition and "v4" in addition for addition in additions)


@pytest.mark.parametrize("settings", [{}, {"algorithm": "cbow", "dim": 20}])
def test_ampere_gets_tensor_cores(settings):
    kernel = compile_for(80, **settings)
    assert kernel["spilled"] <= 2048
    assert "mma.sync" in kernel["ptx"]
