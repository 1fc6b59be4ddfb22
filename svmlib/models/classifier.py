"""What the classifiers share: labels, and many classes from two (chapter 6)."""

from collections.abc import Callable, Iterator
from functools import cached_property
from typing import Any, Self

import numpy as np
from sklearn.base import ClassifierMixin
from sklearn.utils.validation import check_is_fitted

from svmlib import multiclass
from svmlib._arrays import Array, Matrix, blocks
from svmlib._checks import check_choice
from svmlib.certificate import Certificate
from svmlib.models.base import CertifiedModel
from svmlib.models.validation import (
    check_labels,
    check_weights,
    weigh_classes,
)

MOST_LISTED = 1000  # machines


class Classifier(ClassifierMixin, CertifiedModel):
    """The model supplies `_scores`, a column of f(x) a machine, and `_fill_members`."""

    strategy: str
    class_weight: Any
    verbose: bool
    intercept_: Array
    _votes = True  # whether the machines are for pairs of classes
    _scores: Callable[[Matrix], Array]
    _fill_members: Callable[[list], None]

    def decision_function(self, X: Matrix) -> Array:
        """f(x) for two classes, positive for `classes_[1]`; else a column a class."""
        return self._in_blocks(self._decision, self._points(X))

    def predict(self, X: Matrix) -> Array:
        """The label that `decision_function` favours."""
        return multiclass.winners(self.decision_function(X), self.classes_)

    @property
    def estimators_(self) -> list[Self]:
        """The two-class machines. With two classes, the model is its own."""
        check_is_fitted(self)
        return self._machines if len(self.classes_) > 2 else [self]

    def _check_classes(
        self, X: Matrix, y: Any, sample_weight: Any, balance_weights: bool = False
    ) -> tuple[Array, Array, Array]:
        """Each row's label, the classes that have any weight, and each row's weight."""
        check_choice("strategy", self.strategy, multiclass.STRATEGIES)
        labels = check_labels(y, X.shape[0])
        weights = check_weights(sample_weight, X.shape[0])
        classes, weights, self.class_weight_ = weigh_classes(
            labels, weights, self.class_weight, balance_weights
        )
        return labels, classes, weights

    def _keep_classes(self, classes: Array, proofs: Array) -> None:
        """`proofs` has a row for each machine's certificate."""
        self.classes_, self._votes = (
            classes,
            self.strategy == "ovo" or len(classes) == 2,
        )
        self._proofs = proofs
        self.certificate_: Certificate = multiclass.combine_rows(proofs)
        self._too_large_to_list = ("estimators_",) * (len(proofs) > MOST_LISTED)
        self.__dict__.pop("_machines", None)

    @property
    def _sign(self) -> int:
        """scikit-learn's many pairs each favour their first class, not their second."""
        return -1 if self._votes and len(self.classes_) > 2 else 1

    def _each_block(self, points: Matrix) -> Iterator[tuple[slice, Array]]:
        """Some rows and their scores, so that those of many machines stay small."""
        for rows in blocks(points.shape[0], 2 * len(self._proofs)):
            is_all = rows.start == 0 and rows.stop >= points.shape[0]
            yield rows, self._scores(points if is_all else points[rows])

    def _in_blocks(self, verdict: Callable[[Array], Array], points: Matrix) -> Array:
        return np.concatenate([verdict(f) for _, f in self._each_block(points)])

    def _decision(self, scores: Array) -> Array:
        if self._sign < 0:
            return multiclass.decision(-scores, len(self.classes_), "ovo")
        return multiclass.decision(scores, len(self.classes_), "ovr")

    @cached_property
    def _machines(self) -> list[Self]:
        shared, members = self.__getstate__() | {"verbose": False}, []
        shared.pop("class_weight_", None)
        pairs = multiclass.pairs(len(self.classes_))
        for number, proof in enumerate(self._proofs):
            member = object.__new__(type(self))
            member.__dict__.update(shared, _proofs=proof[None], _too_large_to_list=())
            member.classes_ = (
                self.classes_[pairs[number]] if self._votes else np.array([False, True])
            )
            member._votes = True
            member.intercept_ = self._sign * self.intercept_[[number]]
            member.certificate_ = multiclass.from_row(proof)
            members.append(member)
        self._fill_members(members)
        return members

    def __setstate__(self, state: dict[str, Any]) -> None:
        super().__setstate__(state)
        if "certificate_" in state and "_proofs" not in state:  # version 0.1
            members = state.get("_machines") or [self]
            self._proofs = np.array(
                [multiclass.as_row(m.certificate_) for m in members]
            )
