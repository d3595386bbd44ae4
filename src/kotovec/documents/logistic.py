"""Logistic regression on `buckets`, from their factors. scikit-learn's needs the whole matrix."""

from dataclasses import dataclass
from typing import Any, Self

import numpy as np
from numpy.typing import NDArray
from scipy.optimize import minimize
from scipy.special import log_softmax, softmax
from threadpoolctl import threadpool_limits

from kotovec.documents.buckets import Dealt
from kotovec.model.arrays import Doubles, Floats


@dataclass
class DealtRegression:
    """Its parameters, objective and methods are those of scikit-learn's `LogisticRegression`."""

    C: float
    max_iter: int

    def fit(self, documents: Dealt, labels: NDArray[Any]) -> Self:
        self.classes_, truth = np.unique(labels, return_inverse=True)
        is_true = truth[:, None] == np.arange(len(self.classes_))

        def loss_and_gradient(flat: Doubles) -> tuple[float, Doubles]:
            weights = flat.reshape(-1, len(self.classes_))
            logs = log_softmax(_scores(documents, weights), axis=1)
            errors = (np.exp(logs) - is_true).astype(np.float32)
            gradient = documents.transposed_times(errors) + weights[:-1] / self.C
            loss = np.square(weights[:-1]).sum() / (2 * self.C) - logs[is_true].sum()
            return loss / len(labels), np.append(gradient, errors.sum(axis=0)) / len(labels)

        start = np.zeros((documents.shape[1] + 1) * len(self.classes_))
        options = {"maxiter": self.max_iter, "gtol": 1e-4}
        with threadpool_limits(1, "blas"):  # The products are small, and threads would only spin.
            best = minimize(loss_and_gradient, start, jac=True, method="L-BFGS-B", options=options)
        self._weights = best.x.reshape(-1, len(self.classes_))
        return self

    def predict_proba(self, documents: Dealt) -> Floats:
        return np.asarray(softmax(_scores(documents, self._weights), axis=1))


def _scores(documents: Dealt, weights: Doubles) -> Doubles:
    """The last row of `weights` holds the intercepts."""
    return np.asarray(documents.times(weights[:-1].astype(np.float32)) + weights[-1])
