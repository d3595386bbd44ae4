"""The weights that an update starts from."""

import numpy as np
from numpy.typing import NDArray
from scipy.sparse import csr_array

from kotovec.config.train import TrainSettings
from kotovec.model.arrays import Longs, lengths
from kotovec.model.model import Model
from kotovec.word2vec.corpus import Corpus
from kotovec.word2vec.sampling import keep_chances
from kotovec.word2vec.update.passage import Integers, Mask
from kotovec.word2vec.weights import ROWS_AT_ONCE, TRAINED_LENGTH, Weights

# New words' contexts are looked for in this many tokens.
CONTEXT_TOKENS = 1 << 23
CONTEXT_PULL = 0.4


def grow(
    parent: Model,
    previous_rows: Integers,
    corpus: Corpus,
    counts: Longs,
    settings: TrainSettings,
) -> Weights:
    """Known words keep their rows. A new one starts as a typical rare word, near its contexts."""
    weights, is_new = Weights(len(previous_rows), settings.dim), previous_rows < 0
    telling = keep_chances(counts, 1e-4)
    shares = _context_shares(corpus, is_new, telling, settings.window)
    usual = telling * counts * ~is_new
    usual_shares = (usual / max(usual.sum(), 1)).astype(np.float32)
    noise = Weights.random(int(is_new.sum()), settings.dim, settings.seed).input
    output = parent.output if len(parent.output) else np.zeros_like(parent.raw[:1])  # An import.
    for old, padded in ((parent.raw, weights.padded_input), (output, weights.padded_output)):
        matrix = padded[:, : settings.dim]
        for start in range(0, len(matrix), ROWS_AT_ONCE):
            rows = slice(start, start + ROWS_AT_ONCE)
            old.take(previous_rows[rows], axis=0, out=matrix[rows], mode="clip")
        rare = old[-min(len(old) // 4 + 1, ROWS_AT_ONCE) :]
        jitter = noise * lengths(rare).mean() / TRAINED_LENGTH
        pull = shares @ padded - np.outer(shares.sum(axis=1), usual_shares @ padded)
        matrix[is_new] = rare.mean(axis=0) + CONTEXT_PULL * pull[:, : settings.dim] + jitter
    return weights


def _context_shares(
    corpus: Corpus, is_new: Mask, telling: NDArray[np.float64], window: int
) -> csr_array:
    """For each new word, the share of its contexts that each known word makes up."""
    tokens = corpus.tokens[: min(corpus.replay_start, CONTEXT_TOKENS)]
    places = np.flatnonzero(np.append(is_new, False)[tokens])
    sentences = np.searchsorted(corpus.offsets, places, "right")[:, None] - 1
    around = places[:, None] + np.arange(-window, window + 1)
    inside = (around >= corpus.offsets[sentences]) & (around < corpus.offsets[sentences + 1])
    contexts = corpus.tokens.take(around, mode="clip")
    usable = inside & (contexts >= 0) & ~is_new[contexts]
    rows = np.broadcast_to((np.cumsum(is_new) - 1)[tokens[places], None], around.shape)[usable]
    weight = telling[contexts[usable]]
    totals = np.bincount(rows, weight, minlength=is_new.sum())
    shares = (weight / totals[rows]).astype(np.float32)
    return csr_array((shares, (rows, contexts[usable])), (len(totals), len(is_new)))
