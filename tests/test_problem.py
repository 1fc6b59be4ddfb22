import numpy as np
import pytest
from numpy.testing import assert_allclose

from svmlib.problem import DualProblem

K, y = [[0, 0], [0, 4]], [-1, 1]


def test_the_gradient_follows_the_problem_as_it_is_now():
    problem = DualProblem(K, y)
    assert_allclose(problem.gradient([0.5, 0.5]), [-1, 1])
    problem.p = np.array([2.0, 3.0])
    assert_allclose(problem.gradient([0.5, 0.5]), [2, 5])


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ((K, [0, 1]), "each −1 or \\+1"),
        (([[1]], y), r"shape \(2, 2\)"),
        (([[0, 0], [0, np.nan]], y), "finite matrix"),
        ((K, y, 0), "C must be positive"),
        ((K, y, [1, 2, 3]), "C must be one number, or 2"),
        ((K, y, [1, np.inf]), "every C infinite"),
        ((K, y, 1, 0, 2), "No α in the box"),
    ],
)
def test_a_problem_that_makes_no_sense_says_why(arguments, message):
    with pytest.raises(ValueError, match=message):
        DualProblem(*arguments)
