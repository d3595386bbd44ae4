import json
import subprocess
import sys
from pathlib import Path

import interpreter  # noqa: F401
import pytest
from topics import topic_ids

from kotovec.config.layers import resolve
from kotovec.config.train import TrainSettings

pytestmark = pytest.mark.slow

BENCHMARKS = Path(__file__).parents[3] / "benchmarks"
BARE = """
import json, sys
from importlib.metadata import packages_distributions

NEEDED = {"kotovec", "numpy", "numba", "llvmlite", "torch", "triton"}
TORCH_NEEDS = {"filelock", "fsspec", "jinja2", "markupsafe", "mpmath", "networkx", "sympy"}
TORCH_NEEDS |= {"cuda", "nvidia", "torchgen", "functorch", "typing_extensions"}
for name in packages_distributions().keys() - NEEDED - TORCH_NEEDS:
    sys.modules.setdefault(name, None)
import gpu

gpu.main()
print(json.dumps([gpu.CLASSIC, gpu.JA]))
"""


def test_it_runs_with_four_libraries_and_at_the_real_settings(tmp_path):
    sentences = [" ".join(map(str, ids)) for ids in topic_ids(3, 2, 5)]
    (tmp_path / "jawiki.txt").write_text("\n".join(sentences))
    (tmp_path / "eval/ja").mkdir(parents=True)
    pairs = "word1,word2,similarity,association\n0,2,5,5\n0,1,1,2\n1,3,4,6\n0,absent,3,3\n"
    (tmp_path / "eval/ja/jwsan-1400.csv").write_text(pairs)

    command = [sys.executable, "-c", BARE, tmp_path, "--tokens", tmp_path, "--quick"]
    *lines, last = subprocess.check_output(command, cwd=BENCHMARKS, text=True).splitlines()

    rows = [line.split(" | ") for line in lines if line.startswith(("| cuda", "| native"))]
    assert len(rows) == 13
    assert all(3 < float(row[6].strip(" |")) < 4.2 for row in rows)
    wanted = TrainSettings(epochs=5), resolve({"preset": "ja"}).train
    for values, settings in zip(json.loads(last), wanted, strict=True):
        assert values == settings.model_dump(include=set(values))
