"""svmlib beside scikit-learn and, if it is installed, scikit-learn-intelex.

    python -m benchmarks.speed [kernel] [shapes] [unscaled] [linear] [small]
                               [grid] [memory]

Each library has its own process, every core, and its default tolerance and cache, which
are the same for all three. They take turns. A time is the median of three turns at the
public `fit` or `predict`. The kernel part also draws docs/images/speed.png.
"""

import sys
from collections.abc import Sequence
from contextlib import ExitStack
from importlib.util import find_spec
from pathlib import Path
from statistics import geometric_mean, median

import numpy as np

from benchmarks import contestant, workloads
from benchmarks.contestant import Contestant
from benchmarks.workloads import Workload
from svmlib import datasets

PAIR = ["svmlib", "scikit-learn"]
LIBRARIES = PAIR + ["intelex"] * bool(find_spec("sklearnex"))
PLOT = Path(__file__).parents[1] / "docs" / "images" / "speed.png"
COLUMNS = (
    "Fit (ms) | Ratio | Predict (ms) | Ratio | Objective | Test score | Peak (MB) | "
    "Pickle (kB)"
)


def race(name: str, work: Workload, libraries: Sequence[str], turns: int = 3) -> dict:
    """Print a row for each library. Returns its times over ours."""
    with ExitStack() as stack:
        field = {
            each: stack.enter_context(Contestant(each, work)) for each in libraries
        }
        first = {each: one.ask(contestant.first_fit) for each, one in field.items()}
        times: dict = {(each, job): [] for job in ("fit", "predict") for each in field}
        for _ in range(turns):
            for (each, job), seconds in times.items():
                is_long = job == "fit" and first[each][0] > 20  # once is enough
                seconds.append(
                    first[each][0] if is_long else field[each].ask(contestant.turn, job)
                )
        ratios = {
            key: median(t) / median(times["svmlib", key[1]]) for key, t in times.items()
        }
        for each, one in field.items():
            score, objective = one.ask(contestant.quality)
            cells = [
                f"{name}, {work.X.shape[0]:,} × {work.X.shape[1]:,}"
                * (each == "svmlib"),
                each,
            ]
            for job in ("fit", "predict"):
                ms = 1000 * median(times[each, job])
                cells.append(f"{ms:,.{(ms < 100) + (ms < 10)}f}")
                cells.append(f"{ratios[each, job]:.1f}" * (each != "svmlib"))
            cells += [f"{objective:.7g}", f"{score:.4f}", f"{first[each][1]:.0f}"]
            cells.append(f"{one.ask(contestant.pickled_kilobytes):,.0f}")
            print("|", " | ".join(cells), "|", flush=True)
    return ratios


def heading(columns: str = f"Data | Library | {COLUMNS}") -> None:
    print(f"\n| {columns} |\n" + "|---" * (columns.count("|") + 1) + "|")


def kernel() -> None:
    heading()
    results = {n: race(n, make(), LIBRARIES) for n, make in workloads.WORKLOADS.items()}
    heading("Geometric mean of the ratios | Fit | Predict")
    for peers in [*([each] for each in LIBRARIES[1:]), LIBRARIES[1:]]:
        means = [
            geometric_mean(
                min(r[each, job] for each in peers) for r in results.values()
            )
            for job in ("fit", "predict")
        ]
        name = peers[0] if len(peers) == 1 else "the faster of them on each set"
        print(f"| {name} | {means[0]:.1f} | {means[1]:.1f} |")
    draw(results)


def draw(results: dict) -> None:
    from matplotlib.figure import Figure

    figure = Figure(figsize=(9, 4.2), layout="constrained")
    for axes, job in zip(figure.subplots(1, 2, sharey=True), ("fit", "predict")):
        for each, style in zip(LIBRARIES[1:], ("C0o", "C1^")):
            axes.plot(
                [r[each, job] for r in results.values()],
                list(results),
                style,
                label=each,
            )
        axes.axvspan(0.3, 1, color="0.9")
        axes.text(0.36, len(results) / 2, "we are slower", rotation=90, va="center")
        axes.set(
            xscale="log", xlim=(0.3, 100), xlabel=f"the peer's time to {job}, over ours"
        )
        axes.set_xticks([1, 3, 10, 30, 100], ["1×", "3×", "10×", "30×", "100×"])
        axes.grid(color="0.85")
    axes.invert_yaxis()
    figure.legend(*axes.get_legend_handles_labels(), loc="outside upper right", ncols=2)
    PLOT.parent.mkdir(exist_ok=True)
    figure.savefig(PLOT, dpi=110)


def shapes() -> None:
    heading()
    for name, make in workloads.SHAPES.items():
        race(name, make(), PAIR)


def unscaled() -> None:
    heading()
    X, y = datasets.load("breast_cancer")
    race(
        "raw breast cancer",
        Workload(X, y, X, y, {"kernel": "linear", "C": 100}),
        PAIR,
        1,
    )


def linear() -> None:
    heading()
    sets: dict = {
        "clouds": datasets.clouds(220_000, 50),
        "documents": workloads.documents(220_000),
    }
    for name, data in sets.items():
        for loss in ("squared_hinge", "hinge"):
            work = workloads.split(data, 200_000, loss=loss)._replace(model="LinearSVC")
            race(f"{name}, {loss.replace('_', ' ')}", work, PAIR)
        work = work._replace(options={"penalty": "l1"})
        race(f"{name}, L1", work, PAIR)
        X, y = data
        random = np.random.default_rng(0)
        t = X @ random.normal(size=X.shape[1])
        t = t / t.std() + 0.3 * random.normal(size=len(y))
        work = workloads.split((X, t), 200_000, epsilon=0.1)._replace(model="LinearSVR")
        race(f"{name}, regression", work, PAIR)


def small() -> None:
    heading()
    for name, make in workloads.SMALL_LINEAR.items():
        race(name, make()._replace(model="LinearSVC"), PAIR)


def grid() -> None:
    heading(
        "n_jobs | svmlib (s) | GridSearchCV (s) | Ratio | Largest difference in score"
    )
    work = workloads.split(workloads.half_alphabet(), 3000, workloads.standard())
    values = {"C": np.logspace(-2, 4, 7), "gamma": np.logspace(-4, 0, 7)}
    with Contestant(PAIR[0], work) as us, Contestant(PAIR[1], work) as them:
        for n_jobs in (1, 2):
            (ours, a), (theirs, b) = (
                c.ask(contestant.search, values, n_jobs) for c in (us, them)
            )
            difference = np.abs(a - b).max()
            print(
                f"| {n_jobs} | {ours:.1f} | {theirs:.1f} | {theirs / ours:.1f} | "
                f"{difference:.4f} |"
            )


def memory() -> None:
    heading()
    race("moons", workloads.split(datasets.moons(105_000, noise=0.2), 100_000), PAIR, 1)


if __name__ == "__main__":
    every = kernel, shapes, unscaled, linear, small, grid, memory
    parts = {part.__name__: part for part in every}
    if not set(sys.argv[1:]) <= set(parts):
        sys.exit(f"Name any of: {', '.join(parts)}.")
    for name in sys.argv[1:] or parts:
        parts[name]()
