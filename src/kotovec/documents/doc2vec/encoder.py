import numpy as np

from kotovec.documents.doc2vec.engine import DocumentEngine, train_settings
from kotovec.documents.learning import Course
from kotovec.model.arrays import Arrays, Floats
from kotovec.word2vec.engines.engine import Job
from kotovec.word2vec.update.passage import Passage
from kotovec.word2vec.weights import Weights


class Doc2Vec:
    """Infers every vector, those of its training documents too, so old and new ones compare."""

    def __init__(self, course: Course, weights: Arrays) -> None:
        self._course = course
        self._weights = Weights.of(weights["input"], weights["output"])

    def encode(self, documents: Passage) -> Floats:
        course = self._course
        corpus, frozen = course.corpus_of(documents), np.zeros(len(course.words), np.float32)
        job = Job(self._weights, corpus, course.counts, train_settings(course), frozen)
        return DocumentEngine(job).infer()
