"""LIBSVM's text format: a label, then index:value for each feature that is not 0."""

from array import array
from math import isfinite
from numbers import Integral

import numpy as np

from svmlib._arrays import Array, Matrix
from svmlib.datasets.raw import Source, decode, read_bytes

MOST_FEATURES = 10_000_000


def read_libsvm(
    path: Source, n_features: int | None = None, zero_based: bool = False
) -> tuple[Matrix, Array]:
    """Read (X, y) from a file in LIBSVM's format, gzipped or not. X is sparse.

    Parameters
    ----------
    path
        The file, of at most 200 MB unpacked.
    n_features
        The width of X, at most ten million. Give the training file's when you read a
        test file, which may not mention the last features.
    zero_based
        Whether the first feature has the index 0. It is never guessed, because two
        files of one data set could then be read differently.

    Examples
    --------
    >>> from io import BytesIO
    >>> X, y = read_libsvm(BytesIO(b"1 1:2"), n_features=3)
    >>> X.toarray(), y
    (array([[2., 0., 0.]]), array([1.]))
    """
    is_width = isinstance(n_features, Integral) and 0 < n_features <= MOST_FEATURES
    if n_features is not None and not is_width:
        rule = f"a whole number from 1 to {MOST_FEATURES:,}"
        raise ValueError(f"n_features must be {rule}, not {n_features!r}.")
    name, content = read_bytes(path)
    labels, values, columns, starts = array("d"), array("d"), array("i"), [0]
    for number, line in enumerate(decode(name, content)[0].split("\n"), 1):
        if words := line.partition("#")[0].split():
            try:
                labels.append(_number(words[0], "the label"))
                row = _features(words[1:], 0 if zero_based else 1, n_features)
            except ValueError as problem:
                raise ValueError(f"Line {number} of {name}: {problem}") from None
            columns.extend(row)
            values.extend(row.values())
            starts.append(len(values))
    if not labels:
        raise ValueError(f"{name} has no rows. A row looks like: 1 3:0.5 7:2")
    shape = len(labels), n_features or max(columns, default=0) + 1
    from scipy import sparse

    X = sparse.csr_matrix((np.array(values), np.array(columns), starts), shape)
    X.sort_indices()
    return X, np.array(labels)


def _features(words: list[str], first: int, width: int | None) -> dict[int, float]:
    row: dict[int, float] = {}
    for word in words:
        index, colon, value = word.partition(":")
        if index == "qid":  # a ranking's query, and no feature
            continue
        if not (colon and index.isascii() and index.isdigit()):
            raise ValueError(f"{word[:40]!r} is not index:value, such as 3:0.5.")
        column = int(index) - first if len(index) < 20 else MOST_FEATURES
        if column < 0:
            raise ValueError("it has index 0. If that is meant, pass zero_based=True.")
        if column >= MOST_FEATURES:
            raise ValueError(
                f"the index {index[:40]} is past the limit of {MOST_FEATURES:,} "
                "features. Renumber the features, or hash them."
            )
        if width and column >= width:
            raise ValueError(f"index {index} is past n_features={width}. Raise that.")
        if column in row:
            raise ValueError(f"it has the index {index} twice. Keep one.")
        row[column] = _number(value, "the value")
    return row


def _number(word: str, what: str) -> float:
    try:
        if "_" not in word and isfinite(value := float(word)):
            return value
    except ValueError:
        pass
    raise ValueError(
        f"{what} {word[:40]!r} is not a finite number. Mend the line or, if this is a "
        "CSV file, use read_table."
    )
