"""The Triton kernels, in the interpreter, against a plain NumPy statement of the same update."""

from functools import partial

import interpreter  # noqa: F401
import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from topics import corpus_of
from wide_tiles import Statement

from kotovec.config.train import TrainSettings
from kotovec.word2vec.corpus import Corpus, Replay
from kotovec.word2vec.engines import cuda
from kotovec.word2vec.engines.engine import Job
from kotovec.word2vec.engines.native import NativeEngine
from kotovec.word2vec.gpu import device, feeds
from kotovec.word2vec.schedule import Stint, block_size
from kotovec.word2vec.weights import Weights

WORDS = 400
slow = partial(pytest.param, marks=pytest.mark.slow)
ALGORITHMS = pytest.mark.parametrize("algorithm", ["skipgram", "cbow"])


def random_job(size, rates=None, sentence=12, spread=1, replay=None, seed=0, **options):
    """Skewed text with unknown ids, and with empty sentences among the others."""
    random, chosen = np.random.default_rng(seed), TrainSettings(threads=2, **options)
    tokens = (random.random(size) ** 3 * WORDS).astype(np.int32)
    counts = np.bincount(tokens, minlength=WORDS)
    tokens[random.integers(size, size=size // 20)] = random.choice([-1, WORDS], size // 20)
    offsets = np.sort([0, 0, size, size, *random.integers(size, size=size // sentence)])
    weights = Weights.of(*random.normal(0, spread * chosen.dim**-0.25, (2, WORDS, chosen.dim)))
    shares = rates and random.choice(np.float32([0, 0.3, 1, 1.5]), rates)
    return Job(weights, Corpus(tokens, offsets, replay), counts, chosen, shares)


def stint_of(blocks):
    return Stint(np.array(blocks), np.linspace(0.02, 0.01, len(blocks), dtype=np.float32), 3**39)


def last_block(job):
    return (len(job.corpus) - 1) // block_size(len(job.corpus))


def check_against_numpy(job, blocks, **options):
    before = np.array([job.weights.input, job.weights.output], float)
    engine, stint, expected = cuda.CudaEngine(job, **options), stint_of(blocks), before.copy()
    totals = Statement(job, engine.shape, engine.crowd).train(*expected, stint)

    np.testing.assert_allclose(engine.train(stint), totals, rtol=1e-3)
    engine.fetch_weights()

    changes, wanted = [job.weights.input, job.weights.output] - before, expected - before
    # The products take float16, which has three digits.
    np.testing.assert_allclose(changes, wanted, atol=5e-3 * abs(wanted).max())
    if job.rates is not None:
        assert not changes[np.broadcast_to(job.rates, (2, WORDS)) == 0].any()
    assert not job.weights.padded_input[:, job.settings.dim :].any()
    assert not job.weights.padded_output[:, job.settings.dim :].any()
    return wanted


@ALGORITHMS
@pytest.mark.parametrize(
    ("size", "options"),
    [
        slow(600_100, {"dim": 128}),
        (150_000, {"dim": 20, "rates": (WORDS,), "sample": 0, "spread": 2, "sentence": 2}),
        (90_000, {"dim": 224, "window": 3, "draws": 24, "rates": (2, WORDS), "sample": 1e-4}),
        (40, {"dim": 300, "window": 1, "negatives": 1, "sample": 0}),
        (9000, {"dim": 16, "replay": Replay(100, 200)}),
        slow(90_000, {"dim": 1000, "window": 2}),
        slow(90_000, {"dim": 1, "window": 70, "sentence": 500, "draws": 5, "sample": 0}),
    ],
    ids=["classic", "large errors", "rates", "tiny", "replay", "long rows", "wide window"],
)
def test_the_kernels_do_what_numpy_does(algorithm, size, options):
    job = random_job(size, algorithm=algorithm, **options)
    assert check_against_numpy(job, [last_block(job), 0]).any()


@pytest.mark.slow
@settings(max_examples=15)
@given(
    size=st.sampled_from([1, 33, 500, 70_000, 200_000]),
    algorithm=st.sampled_from(["skipgram", "cbow"]),
    dim=st.integers(1, 270),
    window=st.integers(1, 40),
    negatives=st.integers(1, 12),
    draws=st.integers(1, 50),
    sample=st.sampled_from([0, 1e-5, 0.01]),
    sentence=st.sampled_from([1, 10, 1000]),
    stream=st.booleans(),
    seed=st.integers(0, 1000),
)
def test_they_do_so_under_any_settings(size, stream, **options):
    job = random_job(size, rates=(2, WORDS), **options)
    check_against_numpy(job, [last_block(job) // 2, last_block(job)], stream=stream)


def test_a_corpus_that_does_not_fit_is_streamed_in_batches(monkeypatch):
    job = random_job(5000, dim=16, window=3, sentence=5)
    monkeypatch.setattr(device.Device, "free_bytes", lambda _: job.corpus.tokens.nbytes)
    monkeypatch.delattr(feeds.ResidentFeed, "text")
    monkeypatch.setattr(device, "PIECE_BYTES", 1000)
    monkeypatch.setattr(feeds, "PIECE_BLOCKS", 3)
    monkeypatch.setattr(cuda, "BATCH_PLACES", 1)
    assert check_against_numpy(job, [*range(5, 150, 9), last_block(job), 0]).any()


@pytest.mark.slow
def test_it_meets_the_native_engines_pairs_and_about_its_loss():
    job, stint = random_job(600_000, dim=32), Stint(np.arange(2), np.zeros(2, np.float32), 3**39)
    (loss, pairs), native = cuda.CudaEngine(job).train(stint), NativeEngine(job).train(stint)
    assert pairs == pytest.approx(native[1], rel=1e-5)
    assert loss == pytest.approx(native[0], rel=0.02)


def test_a_block_with_no_known_word_changes_nothing():
    job = Job(Weights.random(2, 8, 1), corpus_of([[-1] * 9]), np.ones(2, int), TrainSettings(dim=8))
    engine = cuda.CudaEngine(job)
    assert engine.train(stint_of([0])) == (0, 0)
    engine.fetch_weights()
    assert not job.weights.output.any()
