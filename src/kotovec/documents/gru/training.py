from collections import defaultdict
from collections.abc import Iterator

import numpy as np
import torch

from kotovec.documents.gru.network import Autoencoder, batch_of, batches, device, repeatably
from kotovec.documents.learning import Course
from kotovec.documents.pooling import look_up
from kotovec.errors import KotovecError
from kotovec.model.arrays import Arrays, unit
from kotovec.model.model import Model
from kotovec.word2vec.corpus import Corpus
from kotovec.word2vec.position import Position
from kotovec.word2vec.update.passage import Integers

EPOCHS = 10
LEARNING_RATE = 0.003
SHOWN = 0.5
"""The share of its own past that the writer sees. Given all, it would hardly need the vector."""


class GruTrainer:
    def __init__(self, course: Course, corpus: Corpus, model: Model) -> None:
        self._settings, self._corpus = course.settings, corpus
        self._network = Autoencoder(len(course.words), model.dim, course.settings)
        known = look_up(model, course.words)
        vectors = unit(known.vectors[known.mask]) * np.float32(model.dim**0.5)
        self._network.embedding.weight.data[torch.tensor(known.mask)] = torch.tensor(vectors)
        self._network.to(device())
        rate = course.settings.learning_rate or LEARNING_RATE
        self._adam = torch.optim.Adam(self._network.parameters(), rate, fused=True)

    def steps(self, resume: Position | None) -> Iterator[Position]:
        at, epochs = resume or Position(), self._settings.epochs or EPOCHS
        groups = batches(self._corpus, self._settings)
        for epoch in range(at.epoch, epochs):
            order = np.random.default_rng([self._settings.seed, epoch]).permutation(len(groups))
            for place in range(at.place if epoch == at.epoch else 0, len(groups)):
                random = np.random.default_rng([self._settings.seed, epoch, place, 1])
                self._train(groups[order[place]], random)
                fraction = (epoch + (place + 1) / len(groups)) / epochs
                yield Position(epoch=epoch, place=place + 1, fraction=fraction)

    def weights(self) -> Arrays:
        return {name: value.cpu().numpy() for name, value in self._network.state_dict().items()}

    def state(self) -> Arrays:
        moments = {
            f"{index}:{name}": value.cpu().numpy()
            for index, values in self._adam.state_dict()["state"].items()
            for name, value in values.items()
        }
        return {**self.weights(), **moments}

    def restore(self, state: Arrays) -> None:
        tensors = {name: torch.tensor(array) for name, array in state.items()}
        self._network.load_state_dict({name: tensors.pop(name) for name in self.weights()})
        moments = defaultdict[int, dict[str, torch.Tensor]](dict)
        for key, value in tensors.items():
            index, name = key.split(":")
            moments[int(index)][name] = value
        self._adam.load_state_dict({**self._adam.state_dict(), "state": moments})

    def _train(self, rows: Integers, random: np.random.Generator) -> None:
        with repeatably(self._settings):
            batch = batch_of(self._corpus, rows, self._settings)
            shown = torch.tensor(random.random(tuple(batch.words.shape)) < SHOWN, device=device())
            loss = self._network.loss(batch, shown)
            if not loss.isfinite():
                raise KotovecError("Training diverged. Lower documents.learning_rate.")
            self._adam.zero_grad()
            torch.autograd.backward(loss)
            torch.nn.utils.clip_grad_norm_(self._network.parameters(), 1)
            self._adam.step()
