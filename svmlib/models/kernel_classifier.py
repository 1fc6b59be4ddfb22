"""What `SVC` and `NuSVC` share: their stored machines, votes and probabilities."""

from collections.abc import Callable
from copy import copy
from functools import cached_property
from typing import Any

import numpy as np
from scipy import sparse
from sklearn.exceptions import NotFittedError
from sklearn.utils import check_random_state
from sklearn.utils.metaestimators import available_if

from svmlib import multiclass, packing, platt
from svmlib._arrays import EPS, Array, Matrix, dense, is_sparse, squared_norms, take
from svmlib._checks import check_choice, check_flag
from svmlib.models.classifier import Classifier
from svmlib.models.kernel_model import KernelModel
from svmlib.models.validation import check_weights
from svmlib.multiclass import Tasks
from svmlib.packing import Packed


def _gives_probabilities(model: Any) -> bool:
    if not model.probability:
        raise AttributeError("Probabilities need a model with probability=True.")
    return True


class KernelClassifier(Classifier, KernelModel):
    """The model supplies `_solve`, from X, the tasks and each row's weight."""

    probability: bool
    decision_function_shape: str
    break_ties: bool
    random_state: Any
    _solve: Callable[[Matrix, Tasks, Array], Packed]

    def decision_function(self, X: Matrix) -> Array:
        """f(x) for two classes, positive for `classes_[1]`; else a column a class.

        With `decision_function_shape="ovo"` there is a column for each pair of
        classes, which is positive for the first of them.
        """
        if self.decision_function_shape == "ovr":
            return super().decision_function(X)
        points = self._points(X)
        return self._in_blocks(self._decision if self._sign > 0 else np.asarray, points)

    def predict(self, X: Matrix) -> Array:
        """The label with the most votes or, against the rest, the highest f(x)."""
        if self.decision_function_shape == "ovr":
            decisions = self.decision_function(X)
        else:
            decisions = super().decision_function(X)
        if self._sign < 0 and not self.break_ties:
            decisions = decisions.round()  # the votes alone
        return multiclass.winners(decisions, self.classes_)

    @available_if(_gives_probabilities)
    def predict_proba(self, X: Matrix) -> Array:
        """Each class's probability. Near a boundary, `predict` may disagree."""
        points = self._points(X)
        if not hasattr(self, "probA_"):
            raise NotFittedError(
                "predict_proba is not available when fitted with probability=False. "
                "Fit again."
            )
        k, A, B = len(self.classes_), self.probA_, self.probB_
        # scikit-learn's curve is for the first of a pair, and falls as its f rises.
        toward_first = -1 if k == 2 else 1

        def probabilities(scores: Array) -> Array:
            each = platt.logistic(-(A * toward_first * scores + B))
            return platt.couple(each, k) if self._votes else platt.normalise(each)

        return self._in_blocks(probabilities, points)

    @available_if(_gives_probabilities)
    def predict_log_proba(self, X: Matrix) -> Array:
        """The logarithm of `predict_proba`."""
        return np.log(self.predict_proba(X))

    @cached_property
    def alpha_(self) -> Array:
        """α for every row. With more than two classes, each machine has its own."""
        if len(self.classes_) > 2:
            raise AttributeError(
                "With more than two classes, each of estimators_ has its own alpha_."
            )
        alpha = np.zeros(self.shape_fit_[0])
        alpha[self.support_] = np.abs(self.dual_coef_[0])
        return alpha

    def _check_options(self) -> None:
        check_flag("probability", self.probability)
        check_flag("break_ties", self.break_ties)
        shape = self.decision_function_shape
        check_choice("decision_function_shape", shape, multiclass.STRATEGIES)
        if shape == "ovo" and self.strategy == "ovr":
            raise ValueError(
                'decision_function_shape="ovo" gives the score of each pair of '
                'classes, so it needs strategy="ovo".'
            )

    def _keep_machines(self, X: Matrix, found: Packed) -> None:
        """Pool the support vectors, so that prediction needs each kernel value once."""
        self._keep_classes(found.tasks.classes, found.proofs)
        used = np.any(found.coef, axis=0)
        by_class = [rows[used[rows]] for rows in found.tasks.members]
        support = np.concatenate(by_class)
        coef = found.coef.T[support].T  # a point's coefficients lie together
        self._keep_support(X, support, np.multiply(coef, self._sign, out=coef))
        self.n_support_ = np.array([len(rows) for rows in by_class])
        self.intercept_ = self._sign * found.b
        if self.kernel == "linear":
            self._keep_weights(found)

    def _keep_weights(self, found: Packed) -> None:
        """Keep each w, unless the support vectors are smaller and serve as well."""
        self._w, points = None, self.support_vectors_
        terms = squared_norms(points).max(initial=0) * np.abs(self.dual_coef_).sum(1)
        is_needed = not is_sparse(points) and EPS * terms.max() > 1e-8
        if is_needed or len(found.b) * points.shape[1] <= points.size:
            is_known = len(found.w) == len(found.b)
            w = (
                np.empty((len(found.b), points.shape[1]))
                if is_known
                else self._weights()
            )
            for number, precise in found.w.items():
                w[number] = self._sign * precise
            self._w = w.T
        else:
            self._too_large_to_list += ("coef_",)

    def _calibrate(self, X: Matrix, tasks: Tasks, weights: Array, given: Any) -> None:
        """Fit each machine's logistic curve to scores that were held out from it."""
        k, random = len(tasks.classes), check_random_state(self.random_state)
        rows = np.concatenate(tasks.members)
        codes = np.full(tasks.n_rows, -1)
        codes[rows] = np.repeat(np.arange(k), [len(each) for each in tasks.members])
        numbers = packing.machine_numbers(k, tasks.in_pairs)
        scores = np.zeros((tasks.n_rows, numbers.shape[1]))
        for held, kept in platt.folds(tasks.members, weights, random):
            fold, others = copy(self), Tasks(codes, np.arange(k), self.strategy, kept)
            fold.verbose = False
            fold._keep_machines(X, fold._solve(X, others, kept))
            for part, f in fold._each_block(take(X, held)):
                own = numbers[codes[held[part]]]
                scores[held[part]] = np.take_along_axis(f, own, axis=1)

        # A class is the first of its pair on the lines from its own number on.
        lines, own = np.arange(numbers.shape[1]), codes[rows, None]
        A, B = platt.fit_curves(
            scores[rows] * (-1 if k == 2 else 1),
            lines >= own if tasks.in_pairs else lines == own,
            numbers[codes[rows]],
            check_weights(given, tasks.n_rows)[rows, None],
        )
        self.probA_, self.probB_ = -A, -B

    def _sums(self, points: Matrix) -> Array:
        if self._sign > 0:
            return super()._sums(points)
        return packing.join_pairs(self._parts(points, self.n_support_))

    def _weights(self) -> Array:
        return dense(self._unpacked() @ self.support_vectors_)

    def _unpacked(self) -> sparse.csr_matrix:
        """The coefficients, with a row a machine and a column a support vector."""
        k, (lines, columns) = len(self.classes_), self.dual_coef_.nonzero()
        numbers = packing.machine_numbers(k, self._votes)
        machines = numbers[np.repeat(np.arange(k), self.n_support_)[columns], lines]
        return sparse.csr_matrix(
            (self.dual_coef_[lines, columns], (machines, columns)),
            shape=(len(self._proofs), len(self.support_)),
        )

    def _fill_members(self, members: list) -> None:
        table = self._sign * self._unpacked()
        for number, member in enumerate(members):
            part = slice(*table.indptr[number : number + 2])
            used, coef = table.indices[part], table.data[part]
            order = np.lexsort([self.support_[used], coef > 0])
            member._keep_support(self.support_vectors_, used[order], coef[None, order])
            member.support_ = self.support_[used[order]]
            member.n_support_ = np.bincount(coef > 0, minlength=2)
            if self._w is not None:
                member._w = self._sign * self._w[:, [number]]
            if hasattr(self, "probA_"):
                member.probA_ = self.probA_[[number]]
                member.probB_ = -self._sign * self.probB_[[number]]

    def __setstate__(self, state: dict[str, Any]) -> None:
        super().__setstate__(state)
        # Version 0.1 kept each machine whole, and a full table of their coefficients.
        if (table := self.__dict__.pop("_coefficients", None)) is not None:
            first, k = self.estimators_[0], len(self.classes_)
            self.shape_fit_ = len(first.alpha_), self.n_features_in_
            numbers = packing.machine_numbers(k, self._votes)
            own = np.repeat(numbers, self.n_support_, axis=0)
            self.dual_coef_ = np.take_along_axis(table, own, axis=1).T
