from collections.abc import Iterator

from kotovec.documents.doc2vec.engine import DocumentEngine, train_settings
from kotovec.documents.learning import Course
from kotovec.errors import KotovecError
from kotovec.model.arrays import Arrays
from kotovec.word2vec.corpus import Corpus
from kotovec.word2vec.engines.engine import Job
from kotovec.word2vec.fit import fit
from kotovec.word2vec.position import Position
from kotovec.word2vec.weights import Weights


class Doc2VecTrainer:
    def __init__(self, course: Course, corpus: Corpus) -> None:
        settings = train_settings(course)
        weights = Weights.random(len(course.words), settings.dim, settings.seed)
        self._job = Job(weights, corpus, course.counts, settings)
        self._engine = DocumentEngine(self._job)

    def steps(self, resume: Position | None) -> Iterator[Position]:
        job = self._job
        try:
            yield from fit(
                job.weights,
                job.corpus,
                job.counts,
                job.settings,
                resume=resume,
                engine=self._engine,
            )
        except KotovecError as error:
            raise KotovecError(str(error).replace("train.", "documents.")) from None

    def weights(self) -> Arrays:
        return {"input": self._job.weights.input, "output": self._job.weights.output}

    def state(self) -> Arrays:
        return {**self.weights(), "documents": self._engine.vectors}

    def restore(self, state: Arrays) -> None:
        for name, array in self.state().items():
            array[:] = state[name]
