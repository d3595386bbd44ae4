"""Stability under stale updates, which the interpreter hides: it runs one program at a time."""

from dataclasses import replace

import numpy as np
import pytest
from topics import corpus_of, topic_ids
from wide_tiles import Statement

from kotovec.config.train import TrainSettings
from kotovec.word2vec.corpus import Corpus, Replay
from kotovec.word2vec.engines.engine import Job
from kotovec.word2vec.gpu import crowding
from kotovec.word2vec.gpu.shape import shape_for
from kotovec.word2vec.weights import Weights

GUESSING = 6 * np.log(2)


def job_of(corpus, counts=None, **options):
    counts = np.bincount(corpus.tokens) if counts is None else counts
    settings = TrainSettings(dim=16, threads=1, **options)
    return Job(Weights.random(len(counts), 16, seed=1), corpus, counts, settings)


def crowd_for(job, programs=132):
    return crowding.plan_crowd(job, shape_for(job.settings, 16), job.noise_odds(), programs)


def stale_loss(job, crowd):
    """The mean loss of the last quarter of one epoch."""
    statement = Statement(job, shape_for(job.settings, 16), crowd)
    u, v = job.weights.input.astype(float), job.weights.output.astype(float)
    schedule = job.schedule
    stints = schedule.stints(0, 0, -(-schedule.blocks // 4))
    *_, (loss, pairs) = (statement.train(u, v, stint) for stint in stints)
    return loss / pairs


@pytest.mark.parametrize("algorithm", ["skipgram", pytest.param("cbow", marks=pytest.mark.slow)])
def test_the_bound_keeps_many_programs_stable_on_skewed_text(algorithm, monkeypatch):
    monkeypatch.setattr(crowding, "MIN_TURNS", 1)
    job = job_of(
        corpus_of(topic_ids(3000, 4, 20)),
        algorithm=algorithm,
        sample=0,
        epochs=1,
        learning_rate=0.1,
    )
    crowd = crowd_for(job, 16)
    assert crowd.programs == 16
    assert stale_loss(job, crowd) < 0.7 * GUESSING
    assert stale_loss(job, crowd._replace(max_load=np.inf)) > 2 * GUESSING


def zipf_corpus(size):
    tokens = (50_000 ** np.random.default_rng(0).random(size)).astype(np.int32) - 1
    return Corpus(tokens, np.array([0, size]))


def test_small_and_skewed_corpora_get_fewer_programs():
    large, small = zipf_corpus(1_000_000), zipf_corpus(5000)
    assert crowd_for(job_of(large)).programs == 132
    assert crowd_for(job_of(large, sample=0)).programs < 70
    assert crowd_for(job_of(large, epochs=1)).programs < 5
    assert crowd_for(job_of(small)).programs < 3


def test_a_word_that_is_frequent_only_in_an_update_is_slowed():
    corpus = zipf_corpus(1_000_000)
    counts = np.bincount(corpus.tokens)
    corpus.tokens[:10_000:20] = 40_000
    update = replace(corpus, replay=Replay(10_000, 10_000))
    crowd = crowd_for(job_of(update, counts, epochs=1000))
    assert 5 < crowd.programs < 132
    assert (crowd.loads[:, 40_000] > 5 * crowd.max_load).all()
    assert (crowd.loads[:, 40_001] < crowd.max_load / 5).all()
