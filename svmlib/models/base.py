"""What scikit-learn asks of every model. It is fitted once it has a certificate."""

from sklearn.base import BaseEstimator
from sklearn.utils import Tags

from svmlib.certificate import Certificate


class CertifiedModel(BaseEstimator):
    certificate_: Certificate

    @property
    def n_iter_(self) -> int:
        return self.certificate_.iterations

    def __sklearn_is_fitted__(self) -> bool:
        return hasattr(self, "certificate_")

    def __sklearn_tags__(self) -> Tags:
        tags = super().__sklearn_tags__()
        tags.input_tags.sparse = True
        return tags
