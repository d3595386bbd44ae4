"""Learns labels from document vectors, and scores that beside TF-IDF."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Any, Self

import numpy as np
from numpy.typing import NDArray
from scipy.sparse import csr_array, csr_matrix
from sklearn.ensemble import RandomForestClassifier
from sklearn.linear_model import LogisticRegression
from sklearn.metrics import confusion_matrix, precision_recall_fscore_support
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import Normalizer, StandardScaler, normalize
from sklearn.svm import LinearSVC

from kotovec.config.documents import ClassifierName, DocumentSettings
from kotovec.documents.buckets import DIM, Buckets, Dealt
from kotovec.documents.encoders import fit_encoder
from kotovec.documents.frequencies import Frequencies
from kotovec.documents.logistic import DealtRegression
from kotovec.errors import KotovecError
from kotovec.model.arrays import Floats
from kotovec.model.model import Model
from kotovec.word2vec.update.passage import Integers, Passage, positions

Labels = NDArray[Any]
Encode = Callable[[Passage], Floats | Dealt]

TEST_SHARE = 0.3
TREES = 200
FOREST_BUCKETS_DIM = 2048
"""A forest needs every vector in memory."""
REGRESSION: dict[str, Any] = {"C": 50, "max_iter": 1000}


@dataclass(frozen=True)
class Method:
    model: Model
    encoder: str
    classifier: ClassifierName
    settings: DocumentSettings

    def fit(self, documents: Passage, labels: Labels) -> "Labeller":
        encode = self.fit_encoder(documents)
        return Labeller(encode, self.new_classifier().fit(encode(documents), labels))

    def fit_encoder(self, documents: Passage) -> Encode:
        if self.encoder != "buckets":
            return fit_encoder(self.encoder, self.model, documents, self.settings).encode
        if self.classifier == "forest":
            return Buckets(self.model, self.settings.dim or FOREST_BUCKETS_DIM).encode
        return Buckets(self.model, self.settings.dim or DIM).deal

    def new_classifier(self) -> Any:
        if self.classifier == "forest":
            threads = self.settings.threads or -1
            return RandomForestClassifier(TREES, random_state=self.settings.seed, n_jobs=threads)
        if self.encoder == "buckets":
            return DealtRegression(**REGRESSION)
        # At one scale, one strength of regularisation suits every encoder.
        return make_pipeline(StandardScaler(), Normalizer(), LogisticRegression(**REGRESSION))


@dataclass(frozen=True)
class Labeller:
    encode: Encode
    classifier: Any

    def label(self, documents: Passage) -> list[tuple[str | None, float | None]]:
        """Each document's likeliest label and its probability. None if it has no known word."""
        if not len(documents.keys):
            return []
        vectors = self.encode(documents)
        has_words = vectors.has_words if isinstance(vectors, Dealt) else vectors.any(axis=1)
        labels, chances = self.guess(vectors)
        answers = zip(labels.tolist(), chances.tolist(), np.ravel(has_words), strict=True)
        return [(label, chance) if known else (None, None) for label, chance, known in answers]

    def guess(self, vectors: Floats | Dealt) -> tuple[Labels, Floats]:
        chances = self.classifier.predict_proba(vectors)
        return self.classifier.classes_[chances.argmax(axis=1)], chances.max(axis=1)


@dataclass(frozen=True)
class Scores:
    accuracy: float
    labels: list[dict[str, Any]]
    """For each label, its precision, recall, f1 and number of documents."""
    confusion: list[list[int]]
    """A row for each true label, and a column for each answer, in the order of `labels`."""

    @classmethod
    def of(cls, truth: Labels, answers: Labels, names: Sequence[str]) -> Self:
        columns = precision_recall_fscore_support(
            truth, answers, labels=names, average=None, zero_division=0
        )
        labels = [
            {"label": name, "precision": p, "recall": r, "f1": f1, "documents": int(count)}
            for name, p, r, f1, count in zip(names, *(c.tolist() for c in columns), strict=True)
        ]
        confusion = confusion_matrix(truth, answers, labels=names).tolist()
        return cls(float(np.mean(truth == answers)), labels, confusion)


@dataclass(frozen=True)
class Assessment:
    train: int
    test: int
    scores: Scores
    baseline: Scores


def assess(method: Method, documents: Passage, labels: Labels) -> Assessment:
    train, test = split(labels, method.settings.seed)
    seen, unseen = documents.take(train), documents.take(test)
    labeller, names = method.fit(seen, labels[train]), np.unique(labels).tolist()
    answers = labeller.guess(labeller.encode(unseen))[0]
    baseline = tfidf_answers(seen, labels[train], unseen)
    scores = (Scores.of(labels[test], each, names) for each in (answers, baseline))
    return Assessment(len(train), len(test), *scores)


def split(labels: Labels, seed: int) -> tuple[Integers, Integers]:
    """The rows to train and to test on, label by label. A label's only document is trained on."""
    random, is_test = np.random.default_rng(seed), np.zeros(len(labels), bool)
    for name in np.unique(labels):
        rows = random.permutation(np.flatnonzero(labels == name))
        is_test[rows[: round(TEST_SHARE * len(rows))]] = True
    return np.flatnonzero(~is_test), np.flatnonzero(is_test)


def tfidf_answers(seen: Passage, labels: Labels, unseen: Passage) -> Labels:
    """By a linear SVM."""
    frequencies = Frequencies.of([seen])
    words = frequencies.table["word"].combine_chunks()

    def features(documents: Passage) -> Any:
        columns = positions(documents.words, words)
        known = np.flatnonzero(columns >= 0).astype(np.int32)
        ones, shape = np.ones(len(known)), (len(columns), max(len(words), 1))
        renumbering = csr_array((ones, (known, columns[known])), shape)
        rows = normalize(frequencies.tfidf(documents) @ renumbering)
        # Made anew, its indices narrow to the 32 bits that the SVM takes.
        return csr_matrix((rows.data, rows.indices, rows.indptr), rows.shape)

    svm = LinearSVC(random_state=0).fit(features(seen), labels)
    return np.asarray(svm.predict(features(unseen)))


def check_labels(labels: Labels) -> None:
    names, counts = np.unique(labels, return_counts=True)
    if (counts > 1).sum() < 2 or len(names) > len(labels) / 2:
        raise KotovecError(
            f"Cannot learn {len(names):,} label(s) from {len(labels):,} labelled document(s). It "
            "takes two labels or more, with at least two documents each. Check the label column."
        )
