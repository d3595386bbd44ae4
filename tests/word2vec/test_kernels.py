"""The compiled kernels against a plain NumPy statement of the same update."""

import os
import platform
import subprocess
import sys

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from topics import corpus_of

from kotovec.config.train import TrainSettings
from kotovec.word2vec.engines.engine import Job
from kotovec.word2vec.engines.native import MAX_TILE_LOSS, NativeEngine
from kotovec.word2vec.kernels.draws import RANGE, alias_table
from kotovec.word2vec.kernels.tile import TILE
from kotovec.word2vec.sampling import keep_chances, noise_odds
from kotovec.word2vec.schedule import Stint, block_size
from kotovec.word2vec.weights import Weights

WORDS = 30


def draw(key, counter):
    z = (key + counter) * 0x9E3779B97F4A7C15 % 2**64
    z = (z ^ z >> 30) * 0xBF58476D1CE4E5B9 % 2**64
    z = (z ^ z >> 27) * 0x94D049BB133111EB % 2**64
    return z >> 33, z >> 2 & RANGE - 1


def tiles(corpus, counts, settings, block, key):
    """Yield each tile's centres, the window of each as {place: weight}, and its sampled words."""
    keep = (keep_chances(counts, settings.sample) * (RANGE - 1)).astype(int)
    aliases = alias_table(noise_odds(counts))
    kept = [p for p, w in enumerate(corpus.tokens) if w >= 0 and draw(key, p)[0] <= keep[w]]
    sentence = np.searchsorted(corpus.offsets, kept, "right")
    start = block * block_size(len(corpus))
    own = [i for i, p in enumerate(kept) if start <= p < start + block_size(len(corpus))]
    key = (key ^ start) << 20 ^ key
    for first in range(0, len(own), TILE):
        reach = 1 + draw(key, -settings.window - first)[0] * settings.window // RANGE
        reach = reach if settings.algorithm == "cbow" else settings.window
        centres = own[first : first + TILE]
        windows = [
            {
                kept[j]: 1 - (abs(i - j) - 1) / reach
                for j in np.flatnonzero(sentence == sentence[i])
                if 0 < abs(i - j) <= reach
            }
            for i in centres
        ]
        noise = []
        for counter in range(settings.draws):
            column, height = draw(key, first // TILE * settings.draws + counter)
            word = column * WORDS // RANGE
            noise.append(word if height < aliases[word, 0] else aliases[word, 1])
        yield [kept[i] for i in centres], windows, noise


def descend(u, v, tokens, tile, settings, rate, rates):
    centres, windows, noise = tile
    if settings.algorithm == "cbow":
        sources = [list(window) for window in windows]
        truths = [{c: 1} if w else {} for c, w in zip(centres, windows, strict=True)]
    else:
        sources, truths = [[centre] for centre in centres], windows
    hidden = np.array([u[tokens[s]].sum(axis=0) / max(1, len(s)) for s in sources])
    places = sorted({place for truth in truths for place in truth})
    outputs = [*noise, *tokens[places]]
    weights = np.array(
        [
            [-sum(truth.values()) * settings.negatives / len(noise)] * len(noise)
            + [truth.get(place, 0) for place in places]
            for truth in truths
        ]
    )
    errors = -np.sign(weights) * (hidden @ v[outputs].T)
    loss, limit = (abs(weights) * np.logaddexp(0, errors)).sum(), MAX_TILE_LOSS[settings.algorithm]
    gradients = rate * limit / max(loss, limit) * weights / (1 + np.exp(-errors))
    changes = np.zeros_like(hidden)
    for word, column in zip(outputs, gradients.T, strict=True):
        changes += np.outer(column, v[word])
        v[word] += rates[word] * column @ hidden
    for source, change in zip(sources, changes, strict=True):
        np.add.at(u, tokens[source], np.outer(rates[tokens[source]], change))
    return loss, weights[weights > 0].sum()


@pytest.mark.parametrize("algorithm", ["skipgram", "cbow"])
@given(
    lengths=st.lists(st.integers(0, 60), min_size=1, max_size=4).filter(any),
    dim=st.sampled_from([1, 7, 16, 50, 300]),
    window=st.integers(1, 20),
    negatives=st.integers(1, 12),
    draws=st.integers(1, 25),
    sample=st.sampled_from([0, 0.01]),
    seed=st.integers(0, 1000),
)
def test_the_kernel_does_what_numpy_does(algorithm, lengths, seed, **options):
    settings = TrainSettings(algorithm=algorithm, threads=1, **options)
    random = np.random.default_rng(seed)
    corpus = corpus_of([random.integers(-1, WORDS, length) for length in lengths])
    counts, rates = random.integers(100, size=WORDS), random.random(WORDS, np.float32)
    u, v = random.normal(0, settings.dim**-0.25, (2, WORDS, settings.dim))
    weights, key = Weights.of(u, v), int(random.integers(1 << 62))
    blocks = random.permutation(-(-len(corpus) // block_size(len(corpus))))

    engine = NativeEngine(Job(weights, corpus, counts, settings, rates))
    found = engine.train(Stint(blocks, np.full(len(blocks), 0.02, np.float32), key))

    expected = np.zeros(2)
    for block in blocks.tolist():
        for tile in tiles(corpus, counts, settings, block, key):
            expected += descend(u, v, corpus.tokens, tile, settings, 0.02, rates)
    np.testing.assert_allclose(found, expected, rtol=1e-3)
    np.testing.assert_allclose(weights.input, u, atol=1e-3)
    np.testing.assert_allclose(weights.output, v, atol=1e-3)
    assert not weights.padded_input[:, settings.dim :].any()


@given(st.lists(st.integers(1, 10**9), min_size=1, max_size=50))
def test_the_alias_table_keeps_the_odds(counts):
    odds = np.array(counts, float)
    thresholds, aliases = alias_table(odds).T
    chances = thresholds / RANGE + np.bincount(aliases, 1 - thresholds / RANGE, len(odds))
    np.testing.assert_allclose(chances / len(odds), odds / odds.sum(), atol=1e-8)


def run_with(command, **environment):
    result = subprocess.run(
        [sys.executable, *command],
        env={**os.environ, **environment},
        capture_output=True,
        text=True,
    )
    assert result.returncode == 0, result.stdout + result.stderr
    return result.stdout


@pytest.mark.slow
@pytest.mark.skipif(platform.machine() != "x86_64", reason="needs an x86 processor")
def test_the_kernel_is_right_with_avx2(tmp_path):
    run_with(
        ["-m", "pytest", __file__, "-k", "what_numpy_does"],
        NUMBA_CPU_NAME="haswell",
        NUMBA_CPU_FEATURES="+avx,+avx2,+fma",
        NUMBA_CACHE_DIR=str(tmp_path),
    )


FOR_ARM = """
import re
from llvmlite import binding
from kotovec.word2vec.api import train
from kotovec.word2vec.kernels.word2vec import train_blocks

train([["a", "b"]], min_count=1, epochs=1)
code = train_blocks.inspect_llvm(train_blocks.signatures[0])
binding.initialize_all_targets()
binding.initialize_all_asmprinters()
machine = binding.Target.from_triple("aarch64-linux-gnu").create_target_machine("neoverse-n1")
print(machine.emit_assembly(binding.parse_assembly(re.sub("(?m)^target .*", "", code))))
"""


@pytest.mark.slow
def test_the_kernel_compiles_to_neon(tmp_path):
    assembly = run_with(["-c", FOR_ARM], NUMBA_CPU_NAME="generic", NUMBA_CACHE_DIR=str(tmp_path))
    assert "fmla\tv" in assembly
    assert "prfm" in assembly


@pytest.mark.slow
def test_compiled_code_is_cached_when_the_package_is_not_writable(tmp_path):
    (tmp_path / "__pycache__").touch()  # Unlike permissions, this also stops root.
    (tmp_path / "halving.py").write_text(
        "from kotovec.jit import kernel\n@kernel\ndef half(x): return x / 2\n"
    )
    script = "from halving import half; print(half(4), len(half.stats.cache_hits))"

    def run(home):
        places = {"PYTHONPATH": str(tmp_path), "HOME": home, "XDG_CACHE_HOME": home}
        return run_with(["-c", script], NUMBA_CACHE_DIR="", **places).split()

    assert [run(str(tmp_path / "home")) for _ in range(2)] == [["2.0", "0"], ["2.0", "1"]]
    assert run(str(tmp_path / "__pycache__")) == ["2.0", "0"]
