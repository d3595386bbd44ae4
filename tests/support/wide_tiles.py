"""The cuda engine's update in plain NumPy, by any number of programs at once."""

from typing import NamedTuple

import numpy as np

from kotovec.word2vec.kernels.draws import RANGE, alias_table
from kotovec.word2vec.sampling import keep_chances
from kotovec.word2vec.schedule import block_size


class Step(NamedTuple):
    inputs: np.ndarray
    input_rates: np.ndarray
    members: np.ndarray
    """[centres, inputs]: 1 for the words whose mean predicts for a centre."""
    outputs: np.ndarray
    output_rates: np.ndarray
    weights: np.ndarray
    """[centres, outputs]"""


def draws(key, counters):
    z = (counters.astype(np.uint64) + np.uint64(key % 2**64)) * np.uint64(0x9E3779B97F4A7C15)
    z = (z ^ z >> 30) * np.uint64(0xBF58476D1CE4E5B9)
    z = (z ^ z >> 27) * np.uint64(0x94D049BB133111EB)
    return (z >> 33).astype(int), (z >> 2 & RANGE - 1).astype(int)


class Statement:
    def __init__(self, job, shape, crowd):
        self.job, self.shape, self.crowd = job, shape, crowd
        self.keep = (keep_chances(job.counts, job.settings.sample) * (RANGE - 1)).astype(int)
        self.aliases = [alias_table(odds) for odds in job.noise_odds()]
        self.rates = np.broadcast_to(1 if job.rates is None else job.rates, crowd.loads.shape)

    def train(self, u, v, stint):
        """Every program reads before any writes. Returns the loss and the true pairs."""
        tickets = zip(stint.blocks.tolist(), stint.rates, strict=True)
        programs = [
            (step for block, rate in tickets for step in self.steps(block, rate, stint.key))
            for _ in range(self.crowd.programs)
        ]
        totals = np.zeros(2)
        while steps := [step for program in programs if (step := next(program, None))]:
            for step, (du, dv, loss) in [(step, descend(u, v, step)) for step in steps]:
                np.add.at(u, step.inputs, step.input_rates[:, None] * du)
                np.add.at(v, step.outputs, step.output_rates[:, None] * dv)
                totals += loss, step.weights[step.weights > 0].sum()
        return totals

    def steps(self, block, rate, key):
        shape, corpus, settings = self.shape, self.job.corpus, self.job.settings
        cbow, window = settings.algorithm == "cbow", settings.window
        start, stop = (edge * block_size(len(corpus)) for edge in (block, block + 1))
        kept = self.kept(start - shape.margin, stop + shape.margin, key)
        key = (key ^ start) << 20 ^ key
        words, places = corpus.tokens[kept], np.arange(len(kept))
        sentences = np.searchsorted(corpus.offsets, kept, "right")
        own = np.flatnonzero((start <= kept) & (kept < stop))
        shifts = places - places[:, None]
        reach = 1 + draws(key, -1 - places)[0][:, None] * window // RANGE if cbow else window
        windows = (sentences == sentences[:, None]) & (shifts != 0) & (abs(shifts) <= reach)
        pairs = np.diag(windows.any(axis=1)) if cbow else windows * (1 - (abs(shifts) - 1) / window)
        near = (-shape.tile // 2 <= shifts) & (shifts < shape.tile // 2)
        uses = ((words == words[:, None]) & near).sum(axis=1)
        input_rates = rate * self.bounded(0, words, uses * shape.input_load)
        true_rates = rate * self.bounded(1, words, uses * shape.true_load)
        for number in range(-(-len(own) // shape.tile) * shape.steps):
            tile, part = divmod(number, shape.steps)
            centres = own[tile * shape.tile :][: shape.tile]
            around = places[max(centres[0] - window, 0) : centres[-1] + window + 1]
            inputs, trues = (around, centres) if cbow else (centres, around)
            trues = trues[part * shape.trues :][: shape.trues]
            noise = self.noise(start, key, number * shape.draws + np.arange(shape.draws))
            against = pairs[centres].sum(axis=1) * settings.negatives / (shape.steps * len(noise))
            yield Step(
                words[inputs],
                input_rates[inputs],
                windows[centres][:, around] if cbow else np.eye(len(centres)),
                np.append(words[trues], noise),
                np.append(true_rates[trues], rate * self.bounded(1, noise, shape.draw_load)),
                np.hstack([pairs[centres][:, trues], np.outer(-against, np.ones(len(noise)))]),
            )

    def kept(self, start, stop, key):
        tokens = self.job.corpus.tokens
        places = np.arange(max(start, 0), min(stop, len(tokens)))
        places = places[(tokens[places] >= 0) & (tokens[places] < len(self.keep))]
        return places[draws(key, places)[0] <= self.keep[tokens[places]]]

    def noise(self, start, key, counters):
        aliases = self.aliases[start >= self.job.corpus.replay_start]
        columns, heights = draws(key, counters)
        words = columns * len(aliases) // RANGE
        return np.where(heights < aliases[words, 0], words, aliases[words, 1])

    def bounded(self, side, words, load):
        limit = self.crowd.max_load / (load + self.crowd.loads[side, words])
        return np.minimum(self.rates[side, words], limit)


def descend(u, v, step):
    hidden = step.members @ u[step.inputs] / step.members.sum(axis=1, keepdims=True).clip(1)
    errors = -np.sign(step.weights) * (hidden @ v[step.outputs].T)
    gradients = step.weights * (1 + np.tanh(errors / 2)) / 2 / np.maximum(errors / 6, 1)
    loss = (abs(step.weights) * np.logaddexp(0, errors)).sum()
    return step.members.T @ gradients @ v[step.outputs], gradients.T @ hidden, loss
