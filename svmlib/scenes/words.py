"""A sentence as a vector of word weights (chapter 9)."""

import re
from collections import Counter
from dataclasses import dataclass
from typing import Any

import numpy as np

from svmlib import datasets
from svmlib._arrays import Array


@dataclass
class Words:
    """What a default `TfidfVectorizer` does once it is fitted, in NumPy alone."""

    columns: dict[str, int]
    idf: Array

    def split(self, sentence: str) -> list[str]:
        return re.findall(r"\w\w+", sentence.lower())

    def vector(self, sentence: str) -> tuple[Array, Array]:
        """The columns that are not 0, and their values."""
        known = (word for word in self.split(sentence) if word in self.columns)
        counts = Counter(self.columns[word] for word in known)
        used = np.array(sorted(counts), dtype=int)
        x = np.array([counts[column] for column in used]) * self.idf[used]
        return used, x / (np.linalg.norm(x) or 1)


class FittedWords:
    """The same, for any of scikit-learn's vectorisers that a learner has fitted."""

    def __init__(self, vectoriser: Any) -> None:
        self.columns, self.split = vectoriser.vocabulary_, vectoriser.build_analyzer()
        self._vectoriser = vectoriser

    def vector(self, sentence: str) -> tuple[Array, Array]:
        x = self._vectoriser.transform([sentence])
        return x.indices, x.data


def speeches_model() -> tuple[Words, Any]:
    """The speeches' words, and a linear model that tells the modern ones."""
    from sklearn.feature_extraction.text import TfidfVectorizer

    from svmlib.models import LinearSVC

    speeches, vectoriser = datasets.speeches(), TfidfVectorizer()
    features = vectoriser.fit_transform(speeches.text)
    model = LinearSVC(random_state=0).fit(features, speeches.year > 1945)
    return Words(vectoriser.vocabulary_, vectoriser.idf_), model
