import math

import numpy as np
import pytest
from topics import corpus_of, topic_ids

from kotovec.config.train import TrainSettings
from kotovec.errors import KotovecError
from kotovec.word2vec.corpus import Corpus
from kotovec.word2vec.engines import native
from kotovec.word2vec.fit import fit
from kotovec.word2vec.position import Position
from kotovec.word2vec.schedule import Schedule, epochs_for
from kotovec.word2vec.weights import Weights

WORDS = 80
CORPUS = corpus_of(topic_ids(500, 4, 20))
COUNTS = np.bincount(CORPUS.tokens)
SETTINGS = TrainSettings(dim=20, epochs=3, threads=1, sample=0)
ENGINES = pytest.mark.parametrize("engine", ["native", "gensim"])


def trained(corpus=CORPUS, rates=None, **changes):
    weights = Weights.random(WORDS, 20, seed=1)
    positions = list(fit(weights, corpus, COUNTS, SETTINGS.model_copy(update=changes), rates=rates))
    return weights, positions


def test_resuming_anywhere_gives_the_same_bytes(monkeypatch):
    monkeypatch.setattr(native, "MAX_STINT_TOKENS", 2000)
    weights = Weights.random(WORDS, 20, seed=1)
    saved = [
        (position.model_dump_json(), Weights.of(weights.input, weights.output))
        for position in fit(weights, CORPUS, COUNTS, SETTINGS)
    ]
    assert len(saved) == 9
    for text, copy in saved[:-1]:
        *_, end = fit(copy, CORPUS, COUNTS, SETTINGS, resume=Position.model_validate_json(text))
        assert copy.input.tobytes() == weights.input.tobytes()
        assert copy.output.tobytes() == weights.output.tobytes()
        assert end.model_dump_json() == saved[-1][0]


def test_the_seed_decides_the_vectors():
    first, again, other = (trained(seed=seed)[0].input for seed in (1, 1, 2))
    assert np.array_equal(first, again)
    assert not np.array_equal(first, other)


@ENGINES
def test_each_epoch_has_a_loss_and_it_falls(engine):
    end = trained(engine=engine)[1][-1]
    assert end.fraction == 1
    assert len(end.losses) == 3
    assert end.losses[2] < end.losses[0] < 6 * math.log(2) + 1e-3


@ENGINES
def test_a_rate_of_zero_freezes_a_word_in_both_matrices(engine):
    rates = (np.arange(WORDS) % 2).astype(np.float32)
    before, after = Weights.random(WORDS, 20, seed=1), trained(rates=rates, engine=engine)[0]
    assert np.array_equal((before.input != after.input).any(axis=1), rates)
    assert np.array_equal(after.output.any(axis=1), rates)


@ENGINES
def test_each_matrix_may_have_its_own_rates(engine):
    after = trained(rates=np.repeat(np.float32([[0], [1]]), WORDS, axis=1), engine=engine)[0]
    assert np.array_equal(after.input, Weights.random(WORDS, 20, seed=1).input)
    assert after.output.all()


def test_a_word_with_no_uses_is_never_drawn():
    weights = Weights.random(WORDS + 500, 20, seed=1)
    list(fit(weights, CORPUS, np.pad(COUNTS, (0, 500)), SETTINGS))
    assert not weights.output[WORDS:].any()


@ENGINES
def test_the_end_of_a_long_sentence_is_learned(engine):
    corpus = corpus_of([[0, 1] * 15_000 + [78, 79]])
    after = trained(corpus, engine=engine, epochs=1)[0]
    assert (after.input[79] != Weights.random(WORDS, 20, seed=1).input[79]).any()


def test_a_read_only_map_with_unknown_ids_trains(tmp_path):
    tokens = CORPUS.tokens.copy()
    tokens[::3], tokens[1::7] = -1, 10**6
    np.save(tmp_path / "tokens.npy", tokens)
    corpus = Corpus(np.load(tmp_path / "tokens.npy", mmap_mode="r"), CORPUS.offsets)
    assert trained(corpus)[1][-1].losses[-1] < 3


def test_an_empty_corpus_changes_nothing():
    weights, positions = trained(corpus_of([]))
    assert positions == []
    assert not weights.output.any()


@pytest.mark.parametrize("offsets", [[0, 9], [1, 4], [0, 3, 2, 4]])
def test_offsets_that_would_read_out_of_bounds_are_refused(offsets):
    with pytest.raises(ValueError, match="offsets"):
        Corpus(np.zeros(4, np.int32), np.array(offsets))


@pytest.mark.parametrize("algorithm", ["skipgram", "cbow"])
@pytest.mark.parametrize("rate", [5, 1e6])
def test_divergence_is_an_error_that_names_the_setting(algorithm, rate):
    with pytest.raises(KotovecError, match=r"diverged.*train\.learning_rate"):
        trained(learning_rate=rate, algorithm=algorithm)


@pytest.mark.parametrize("algorithm", ["skipgram", "cbow"])
def test_a_repeated_word_stays_stable(algorithm):
    corpus, weights = corpus_of([[0] * 300, [0, 1] * 150] * 5), Weights.random(2, 20, seed=1)
    settings = TrainSettings(algorithm=algorithm, window=7, sample=0, epochs=10)
    *_, end = fit(weights, corpus, np.bincount(corpus.tokens), settings)
    assert end.losses[-1] < 3


@pytest.mark.parametrize("algorithm", ["skipgram", "cbow"])
def test_wide_windows_with_many_negatives_stay_stable(algorithm):
    corpus = corpus_of(topic_ids(50, 4, 20, length=100))
    end = trained(corpus, window=40, negatives=20, algorithm=algorithm)[1][-1]
    assert end.losses[-1] < 4


def test_every_epoch_visits_each_block_once_in_a_new_order_as_the_rate_falls():
    schedule = Schedule(5000, SETTINGS)
    epochs = [list(schedule.stints(epoch, 0, 50)) for epoch in range(3)]
    orders = [np.concatenate([stint.blocks for stint in stints]).tolist() for stints in epochs]
    assert all(sorted(order) == list(range(schedule.blocks)) for order in orders)
    assert orders[0] != orders[1]
    rates = np.concatenate([stint.rates for stints in epochs for stint in stints])
    assert rates[0] == np.float32(SETTINGS.learning_rate)
    assert (np.diff(rates) < 0).all()
    assert 0 < rates[-1] < rates[0] / 100


def test_epochs_suit_the_corpus_unless_given():
    small, medium, large = (epochs_for(size, TrainSettings()) for size in (10**5, 10**7, 10**9))
    assert small > medium > large >= 3
    assert epochs_for(10**5, SETTINGS) == 3
