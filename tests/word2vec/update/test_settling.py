import numpy as np

from kotovec.config.train import TrainSettings
from kotovec.model.manifest import VersionManifest
from kotovec.word2vec.serving import serve
from kotovec.word2vec.update.settling import settle
from kotovec.word2vec.weights import Weights


def test_well_known_words_give_back_most_of_a_move_along_the_strongest_direction():
    random, size = np.random.default_rng(0), 4000
    raw = random.normal(size=(size, 8)).astype(np.float32)
    contexts = random.normal(size=(size, 8)) * [5, 3, 1, 1, 1, 1, 1, 1]
    counts = np.append(100_000, np.full(size - 1, 5))
    words, weights = list(map(str, range(size))), Weights.of(raw, contexts)
    parent = serve(words, counts, weights, TrainSettings(dim=8), VersionManifest())
    moved = raw[::-1] + 1  # An update renumbers the words.
    settle(moved, np.array([size - 1, size - 2]), parent, np.array([0, 1]))
    frequent, rare, untouched = (moved[::-1] - raw)[:3]
    assert abs(frequent[0]) < 0.05 < 0.5 < rare[0] < 1
    assert np.allclose([frequent[2:], rare[2:]], 1, atol=0.05)
    assert np.allclose(untouched, 1)
