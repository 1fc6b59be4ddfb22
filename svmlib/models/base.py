"""What scikit-learn asks of every model. It is fitted once it has a certificate."""

from inspect import signature
from typing import Any

from sklearn.base import BaseEstimator
from sklearn.utils import Tags
from sklearn.utils.validation import check_is_fitted

from svmlib._arrays import Matrix
from svmlib.certificate import Certificate
from svmlib.models.validation import check_points

MADE_ON_DEMAND = ("alpha_", "_machines")


class CertifiedModel(BaseEstimator):
    certificate_: Certificate
    _too_large_to_list: tuple[str, ...] = ()

    @property
    def n_iter_(self) -> int:
        return self.certificate_.iterations

    def _points(self, X: Any) -> Matrix:
        """Points to score."""
        check_is_fitted(self)
        return check_points(self, X, fitting=False)

    def __sklearn_is_fitted__(self) -> bool:
        return hasattr(self, "certificate_")

    def __sklearn_tags__(self) -> Tags:
        tags = super().__sklearn_tags__()
        tags.input_tags.sparse = True
        return tags

    def __dir__(self) -> list[str]:
        """To show a model, a notebook reads every attribute that is listed here."""
        names = set(object.__dir__(self)) - set(self._too_large_to_list)
        return [name for name in names if hasattr(self, name)]

    def __getstate__(self) -> dict[str, Any]:
        state = super().__getstate__()
        return {k: v for k, v in state.items() if k not in MADE_ON_DEMAND}

    def __setstate__(self, state: dict[str, Any]) -> None:
        """An argument that is newer than the pickle takes its default."""
        ours = next(k for k in type(self).__mro__ if k.__module__.startswith("svmlib."))
        defaults = {n: p.default for n, p in signature(ours).parameters.items()}
        super().__setstate__(defaults | state)
