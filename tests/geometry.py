"""Reads a `Figure` as a reader would, and compares it with what it should show.

Nothing here uses svmlib's own drawing code. Distances are shares of a panel's sides.
"""

import re

import numpy as np
import sklearn.svm
from numpy.testing import assert_allclose
from scipy.spatial import KDTree

from svmlib.plots.marks import Dots, Image

NEAR = 0.005  # two or three pixels
NUMBER = re.compile(r"[-+]?\d+(?:,\d{3})*(?:\.\d+)?(?:e[-+]?\d+)?")


def peer(X, y, C=1.0, **options):
    """scikit-learn's SVC, fitted tightly. It has no hard margin, so C is only huge."""
    return sklearn.svm.SVC(C=min(C, 1e8), tol=1e-8, **options).fit(X, y)


def marks(panel, label):
    return [mark for mark in panel.marks if getattr(mark, "label", None) == label]


def points_of(panel, label):
    """The (x, y) rows of every mark with this label. A row of NaN ends a stroke."""
    found = marks(panel, label)
    assert found, f"nothing is labelled {label!r}"
    return np.vstack([np.reshape(mark.points, (-1, 2)) for mark in found])


def assert_level_set(panel, label, f, *levels, near=NEAR):
    """The line is drawn wherever f takes one of these levels, and nowhere else."""
    assert_borders(panel, label, lambda Z: np.digitize(f(Z), sorted(levels)), near)


def assert_borders(panel, label, region_of, near=NEAR):
    """The line is drawn wherever `region_of` changes its value, and nowhere else."""
    low, size = _frame(panel)

    def regions(shares):
        return np.reshape(
            region_of(low + size * shares.reshape(-1, 2)), shares.shape[:-1]
        )

    drawn = _traced(panel, label, near / 2)
    sample = drawn[:: 1 + len(drawn) // 400]
    if len(sample):
        turns = np.linspace(0, 2 * np.pi, 12, endpoint=False)
        ring = np.column_stack([np.cos(turns), np.sin(turns)])
        around = regions(sample[:, None] + near * np.vstack([ring, ring / 2, ring / 6]))
        astray = sample[(around == around[:, :1]).all(axis=1)]
        assert not len(astray), f"{label} is drawn astray, at {low + size * astray[:3]}"

    # The lattice is out of step with any that a picture uses.
    steps = np.linspace(0.013, 0.987, 67)
    lattice = np.stack(np.meshgrid(steps, steps), axis=-1)
    found = regions(lattice)
    crossed = [
        (grid[1:] + grid[:-1])[values[1:] != values[:-1]] / 2
        for grid, values in ((lattice, found), (lattice.swapaxes(0, 1), found.T))
    ]
    crossed = np.vstack(crossed)
    if len(crossed):
        assert len(drawn), f"{label} is not drawn"
        lost = crossed[KDTree(drawn).query(crossed)[0] > np.diff(steps)[0] / 2 + near]
        assert not len(lost), f"{label} is missing at {low + size * lost[:3]}"


def assert_dots(panel, label, expected, atol=1e-6):
    """Exactly these points carry the label, in any order."""
    drawn, expected = points_of(panel, label), np.reshape(expected, (-1, 2))
    assert len(drawn) == len(expected), f"{len(drawn)} {label}, not {len(expected)}"
    assert _same_places(drawn, expected, atol), f"{label} is on the wrong points"


def assert_rings(panel, X, support, label="support vector"):
    """The support vectors are ringed. Equal rows may share their α in any way."""
    assert all(mark.hollow for mark in marks(panel, label))
    drawn, expected = points_of(panel, label), np.asarray(X)[support]
    assert _same_places(drawn, expected, 1e-9), "the rings are on the wrong points"


def assert_classes(panel, X, y):
    """Each class is drawn whole, in its own shape and colour. Returns their marks."""
    X, y, found = np.asarray(X), np.asarray(y), {}
    for label in np.unique(y):
        matches = [
            mark
            for mark in panel.marks
            if isinstance(mark, Dots) and not mark.hollow and mark.shape != "cross"
            if np.size(mark.points) == X[y == label].size
            and _same_places(np.reshape(mark.points, (-1, 2)), X[y == label], 1e-9)
        ]
        assert matches, f"class {label} is not drawn where its points are"
        found[label] = matches[0]
    assert len({mark.colour for mark in found.values()}) == len(found)
    assert len({mark.shape for mark in found.values()}) == min(5, len(found))
    return found


def assert_shading(panel, predict, colours):
    """Each region has the colour of its class, given as {class: "#rrggbb"}."""
    image = next(mark for mark in panel.marks if isinstance(mark, Image))
    (rows, columns, _), (left, right, bottom, top) = image.pixels.shape, image.extent
    i, j = np.random.default_rng(0).integers([rows, columns], size=(500, 2)).T
    across = left + (j + 0.5) / columns * (right - left)
    up = top - (i + 0.5) / rows * (top - bottom)
    wanted = [colours[label] for label in predict(np.column_stack([across, up]))]
    shown = ["#" + pixel[:3].tobytes().hex() for pixel in image.pixels[i, j]]
    # A pixel that lies on the boundary may fall to either side.
    assert np.mean(np.array(shown) == wanted) > 0.99, "a region has the wrong colour"


def assert_machine(panel, X, y, model, margins=True, rings=True, near=NEAR):
    """The panel shows these points under this two-class model, fitted elsewhere."""
    assert panel.equal
    dots = assert_classes(panel, X, y)
    assert_level_set(panel, "boundary", model.decision_function, 0, near=near)
    if margins:
        assert_level_set(panel, "margin", model.decision_function, -1, 1, near=near)
    if rings:
        assert_rings(panel, X, model.support_)
    if any(isinstance(mark, Image) for mark in panel.marks):
        assert_shading(panel, model.predict, {k: m.colour for k, m in dots.items()})


def assert_curve(panel, label, x, y, log="", atol=1e-6):
    """The curve passes through these values, read off axes that `log` names."""
    x, y = (np.log10(v) if axis in log else v for axis, v in zip("xy", (x, y)))
    assert_allclose(points_of(panel, label), np.column_stack([x, y]), atol=atol)


def assert_reads(text, *values, slack=0.0):
    """The numbers in the text are these values, to the digits that it shows."""
    shown = NUMBER.findall(text.replace("−", "-"))
    assert len(shown) == len(values), f"{text!r} should hold {values}"
    for digits, value in zip(shown, values):
        error = abs(float(digits.replace(",", "")) - value)
        assert error <= last_place(digits) / 2 * (1 + 1e-6) + slack + 1e-12, (
            f"{text!r} should hold {values}"
        )


def assert_readout(figure, expected, slack=None):
    """Every readout is checked: against a text, a number or a tuple of numbers.

    `slack` allows, by name, for the tolerance of the solver that it is compared with.
    """
    assert set(figure.readout) == set(expected)
    for name, value in expected.items():
        if isinstance(value, str):
            assert figure.readout[name] == value, name
        else:
            allowed = (slack or {}).get(name, 0)
            assert_reads(figure.readout[name], *np.atleast_1d(value), slack=allowed)


def last_place(digits):
    """What one unit of a printed number's last digit is worth."""
    mantissa, _, power = digits.partition("e")
    return 10.0 ** (int(power or 0) - len(mantissa.partition(".")[2]))


def _frame(panel):
    limits = np.array([panel.x.limits, panel.y.limits], dtype=float)
    return limits[:, 0], limits[:, 1] - limits[:, 0]


def _traced(panel, label, spacing):
    """Points all along the line, where it is inside the panel."""
    low, size = _frame(panel)
    traced = [np.empty((0, 2))]
    assert marks(panel, label), f"nothing is labelled {label!r}"
    for mark in marks(panel, label):
        path = (np.reshape(mark.points, (-1, 2)) - low) / size
        for start, end in zip(path, path[1:]):
            if np.isfinite(length := np.linalg.norm(end - start)):
                traced.append(np.linspace(start, end, 2 + int(length / spacing)))
    traced = np.vstack(traced)
    return traced[((traced >= 0) & (traced <= 1)).all(axis=1)]


def _same_places(first, second, atol):
    if not len(first) or not len(second):
        return len(first) == len(second)
    pairs = (first, second), (second, first)
    return all(KDTree(a).query(b)[0].max() <= atol for a, b in pairs)
