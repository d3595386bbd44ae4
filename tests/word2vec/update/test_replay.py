import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from kotovec.config.train import TrainSettings
from kotovec.word2vec.corpus import Corpus, Replay
from kotovec.word2vec.engines.engine import Job
from kotovec.word2vec.engines.native import NativeEngine
from kotovec.word2vec.fit import fit
from kotovec.word2vec.schedule import Schedule, Stint, block_size
from kotovec.word2vec.update.rates import Passes, word_rates
from kotovec.word2vec.weights import Weights

SETTINGS = TrainSettings(dim=16, epochs=4, threads=1, sample=0)


@given(st.integers(1, 3000), st.integers(0, 9000), st.integers(0, 4000))
def test_each_epoch_has_all_new_text_and_the_old_text_takes_turns(new, old, replayed):
    schedule, block = Schedule(new + old, SETTINGS, Replay(new, replayed)), block_size(new + old)
    first_old, end = -(-new // block), -(-(new + old) // block)
    turns = np.zeros(end, int)
    for epoch in range(4):
        blocks = np.concatenate([stint.blocks for stint in schedule.stints(epoch, 0, 7)])
        assert len(set(blocks)) == len(blocks)
        assert min(replayed // block, end - first_old) <= (blocks >= first_old).sum()
        assert (blocks >= first_old).sum() <= replayed // block + 1
        turns[blocks] += 1
    assert (turns[:first_old] == 4).all()
    assert first_old == end or np.ptp(turns[first_old:]) <= 1


def an_update():
    """Words 0 to 49 fill the new text, and 50 to 99 the old. The text holds no other."""
    random = np.random.default_rng(0)
    tokens = np.append(random.integers(50, size=3200), random.integers(50, 100, size=12800))
    corpus = Corpus(tokens.astype(np.int32), np.arange(0, 16001, 16), Replay(3200, 1600))
    counts = np.append(np.bincount(tokens[:3200]), np.full(150, 2000))
    return Job(Weights.random(200, 16, seed=1), corpus, counts, SETTINGS)


def test_replayed_text_draws_the_words_that_the_new_text_favours():
    job = an_update()
    usual, replayed = (odds / odds.sum() for odds in job.noise_odds())
    assert usual[:50].sum() < 0.03
    assert replayed[:50].sum() > 0.99


@pytest.mark.parametrize(("blocks", "draws_others"), [(slice(100), True), (slice(100, 500), False)])
def test_each_part_of_the_corpus_has_its_own_noise(blocks, draws_others):
    job, chosen = an_update(), np.arange(500)[blocks]
    NativeEngine(job).train(Stint(chosen, np.full(len(chosen), 0.02, np.float32), 1))
    assert job.weights.output[100:].any() == draws_others


def test_an_update_with_replay_ends_and_reports_every_epoch():
    job = an_update()
    *_, end = fit(job.weights, job.corpus, job.counts, SETTINGS)
    assert (end.epoch, end.fraction, len(end.losses)) == (4, 1, 4)


@pytest.mark.parametrize("full_epochs", [1, 5, 20, 60])
def test_rare_words_and_those_with_recent_uses_move_further(full_epochs):
    counts, recent = np.array([5, 500, 500, 50_000]), np.array([5, 400, 4, 400])
    passes = Passes.of(counts, TrainSettings(epochs=full_epochs))
    rates = word_rates(counts, recent, np.array([True, False, False, False]), passes, boost=1)
    assert (np.diff(rates) < 0).all()
    assert rates.max() * passes.update == pytest.approx(full_epochs / 2)
