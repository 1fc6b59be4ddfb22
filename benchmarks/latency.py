"""From a key press on a slider to changed pixels, in real Chromium and JupyterLab.

    python -m benchmarks.latency

The peer is `interact` with pyplot and scikit-learn, drawing the same model on the same
points and lattice. All take turns in one notebook.
"""

import re
from itertools import product

import numpy as np

from tools.lab import PlaygroundPage, running_lab

ROUNDS, MOVES, WARM_UP = 4, 30, 3

POINTS = """
from svmlib import datasets
X, y = datasets.moons({n})
play.set_points(X, y)
"""
EXPLORER = """
from svmlib import plots
from svmlib.kernels import Kernel
from svmlib.scenes import Scene
from svmlib.scenes.common import classify, model_panel, vitals
from svmlib.scenes.controls import LogSlider
from svmlib.widgets.host import Host
data = datasets.Dataset(X, y)

def draw(gamma):
    f = classify(data, 3.16, Kernel("rbf", gamma))
    return plots.Figure([model_panel(data, f)], "moons", vitals(f, data))

Host(Scene(draw, gamma=LogSlider("γ", 1, 1e-3, 1e3)))
"""
# What Jupyter's messages and the screen's refresh cost by themselves.
FLOOR = """
def upright(gamma):
    return plots.curves([gamma] * 2 + [0, 2], {"": [0, 1, None, None]}, "x", "y")

Host(Scene(upright, gamma=LogSlider("γ", 1, 1e-3, 1e3)))
"""
PEER = """
import matplotlib.pyplot as plt, numpy as np, sklearn.svm
from ipywidgets import FloatLogSlider, interact
xs, ys = np.meshgrid(np.linspace(-2, 3, 110), np.linspace(-1.5, 2, 82))

def show(gamma):
    model = sklearn.svm.SVC(C=3.16, gamma=gamma).fit(X, y)
    f = model.decision_function(np.c_[xs.ravel(), ys.ravel()]).reshape(xs.shape)
    plt.figure(figsize=(5.5, 3.9))
    plt.contourf(xs, ys, f, cmap="coolwarm", alpha=0.4)
    plt.contour(xs, ys, f, [-1, 0, 1], colors="k", linestyles=["--", "-", "--"])
    plt.scatter(*X.T, c=y)
    plt.scatter(*model.support_vectors_.T, s=120, facecolors="none", edgecolors="k")
    plt.show()

interact(show, gamma=FloatLogSlider(1, min=-3, max=3, step=0.05));
"""
# The clock stops at the first screen refresh that has the new picture.
TIME_MOVES = """async (handle, count) => {
    const root = handle.closest(".svm-explorer, .widget-interact");
    const refresh = () => new Promise(requestAnimationFrame);
    const picture = () => {
        const canvas = root.querySelector(".svm-picture");
        const image = root.querySelector("img");
        if (!canvas) return image?.complete && image.naturalWidth ? image.src : null;
        const ctx = canvas.getContext("2d");
        return ctx.getImageData(0, canvas.height >> 1, canvas.width, 1).data.join();
    };
    const times = [];
    for (let k = 0; k < count; k++) {
        await new Promise((resume) => setTimeout(resume, 120 + 17 * Math.random()));
        const key = Math.floor(k / 5) % 2 ? "ArrowLeft" : "ArrowRight";
        const [before, start] = [picture(), performance.now()];
        handle.dispatchEvent(new KeyboardEvent("keydown", { key, bubbles: true }));
        let now = start;
        for (let shown = before; shown === before || !shown; shown = picture()) {
            await refresh();
            now = performance.now();
            if (now - start > 20000) throw new Error("The picture never changed.");
        }
        times.push(now - start);
    }
    return times;
}"""


def main() -> None:
    print(
        "| Points | Widget | Median (ms) | Times quicker | 95th percentile (ms) ",
        end="",
    )
    print("| Times quicker |\n|---|---|---|---|---|---|")
    with running_lab() as lab:
        for n in (200, 2000):
            play = PlaygroundPage(lab, POINTS.format(n=n), EXPLORER, FLOOR, PEER)
            peer = play.page.locator(".widget-interact")
            peer.locator("img").wait_for()
            names = [
                "playground",
                "a chapter's explorer",
                "no model at all",
                "interact",
            ]
            areas = dict(zip(names, [*play.notebook.explorers.all(), peer]))
            times: dict[str, list[float]] = {name: [] for name in names}
            for _, (name, area) in product(range(ROUNDS), areas.items()):
                area.scroll_into_view_if_needed()
                gamma = area.locator(".widget-slider", has_text=re.compile("γ|gamma"))
                moves = gamma.locator(".noUi-handle").evaluate(TIME_MOVES, MOVES)
                times[name] += moves[WARM_UP:]
            theirs = np.percentile(times["interact"], [50, 95])
            for name in names:
                ours = np.percentile(times[name], [50, 95])
                cells = [
                    f"{t:.0f} | {ratio:.1f}" for t, ratio in zip(ours, theirs / ours)
                ]
                print(f"| {n:,} | {name} | {' | '.join(cells)} |", flush=True)
            play.notebook.close()


if __name__ == "__main__":
    main()
