"""What the classifiers share: labels, and many classes from two (chapter 6)."""

from collections.abc import Callable, Sequence
from copy import copy
from typing import Any, Self

import numpy as np
from sklearn.base import ClassifierMixin
from sklearn.utils.validation import check_is_fitted

from svmlib import multiclass
from svmlib._arrays import Array, Matrix
from svmlib._checks import check_choice
from svmlib.certificate import Certificate
from svmlib.models.validation import check_labels, check_weights, weigh_classes
from svmlib.multiclass import Task


class Classifier(ClassifierMixin):
    """A mixin. The model supplies `_scores`, with a column of f(x) for each machine."""

    strategy: str
    class_weight: Any
    verbose: bool
    classes_: Array
    intercept_: Array
    certificate_: Certificate
    _scores: Callable[[Any], Array]

    def decision_function(self, X: Matrix) -> Array:
        """f(x) for two classes, positive for `classes_[1]`; else a column a class."""
        scores, n_classes = self._scores(X), len(self.classes_)
        if n_classes > 2 and self._votes:
            return multiclass.decision(-scores, n_classes, "ovo")  # see `_sign`
        return multiclass.decision(scores, n_classes, "ovr")

    def predict(self, X: Matrix) -> Array:
        """The label that `decision_function` favours."""
        return multiclass.winners(self.decision_function(X), self.classes_)

    @property
    def estimators_(self) -> list[Self]:
        """The two-class machines. With two classes, the model is its own."""
        check_is_fitted(self)
        return self._machines or [self]

    def _check_classes(
        self, X: Matrix, y: Any, sample_weight: Any, balance_weights: bool = False
    ) -> tuple[Array, Array, Array]:
        """Each row's label, the classes that have any weight, and each row's weight."""
        check_choice("strategy", self.strategy, multiclass.STRATEGIES)
        labels = check_labels(y, X.shape[0])
        weights = check_weights(sample_weight, X.shape[0])
        classes, weights = weigh_classes(
            labels, weights, self.class_weight, balance_weights
        )
        return labels, classes, weights

    def _members(self, classes: Array, tasks: Sequence[Task]) -> list[Self]:
        """A two-class model to hold each task's machine: a copy, or this very one."""
        self.classes_, self._votes = classes, self.strategy == "ovo"
        self._machines: list[Self] = []
        if len(tasks) == 1:
            return [self]
        members = [copy(self) for _ in tasks]
        for member, task in zip(members, tasks):
            member.classes_, member.verbose = task.labels, False
        self._machines = members
        return members

    def _gather_members(self) -> None:
        """Give a model of many classes the biases and proofs of its members."""
        members = self._machines
        self.intercept_ = self._sign * np.hstack([m.intercept_ for m in members])
        self.certificate_ = multiclass.combine([m.certificate_ for m in members])

    @property
    def _sign(self) -> int:
        """scikit-learn's coef_ and intercept_ favour the first class of each pair."""
        return -1 if self._votes else 1
