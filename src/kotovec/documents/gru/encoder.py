import numpy as np
import torch

from kotovec.documents.gru.network import Autoencoder, batch_of, batches, device, repeatably
from kotovec.documents.learning import Course
from kotovec.model.arrays import Arrays, Floats
from kotovec.word2vec.update.passage import Passage


class GruEncoder:
    def __init__(self, course: Course, weights: Arrays) -> None:
        words, word_dim = weights["embedding.weight"].shape
        self._course = course
        self._network = Autoencoder(words, word_dim, course.settings).to(device())
        self._network.load_state_dict({name: torch.tensor(a) for name, a in weights.items()})

    def encode(self, documents: Passage) -> Floats:
        corpus, settings = self._course.corpus_of(documents), self._course.settings
        vectors = np.zeros((len(documents.keys), self._network.units), np.float32)
        with repeatably(settings), torch.inference_mode():
            for rows in batches(corpus, settings):
                vectors[rows] = self._network.encode(batch_of(corpus, rows, settings)).cpu().numpy()
        return vectors
