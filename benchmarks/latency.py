"""From a key press on a slider to changed pixels, in real Chromium.

    python -m benchmarks.latency [lab] [site]

In JupyterLab the peer is `interact` with pyplot and scikit-learn, drawing the same
model on the same points and lattice. The site's peer is the same explorer in
JupyterLab. The contestants take turns.
"""

import re
import sys
import tempfile
from itertools import product
from pathlib import Path

import numpy as np
from playwright.sync_api import Browser, Locator

from tools.build_site import build, served
from tools.lab import PATIENCE, Lab, PlaygroundPage, running_lab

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
    const root = handle.closest(".svm-explorer, .widget-interact, .explorer");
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
        if (handle.stepUp) { // the browser's own slider ignores a made-up key
            handle.stepUp(key === "ArrowLeft" ? -1 : 1);
            handle.dispatchEvent(new Event("input"));
        } else {
            handle.dispatchEvent(new KeyboardEvent("keydown", { key, bubbles: true }));
        }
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
# The longest that the page went without a refresh, while a slider moved at every one.
LONGEST_PAUSE = """async (slider) => {
    let [longest, last] = [0, performance.now()];
    for (let k = 0; k < 180; k++) {
        slider.stepUp(Math.floor(k / 10) % 2 ? -1 : 1);
        slider.dispatchEvent(new Event("input"));
        await new Promise(requestAnimationFrame);
        longest = Math.max(longest, performance.now() - last);
        last = performance.now();
    }
    return longest;
}"""
WHEN = """(selector) => document.querySelector(selector) && performance.now()"""
BYTES = """performance.getEntries().reduce(
    (sum, entry) => sum + (entry.transferSize ?? 0), 0)"""
LIVE = '[data-state="live"]'


def race(handles: dict[str, Locator]) -> dict[str, np.ndarray]:
    """The median and the 95th percentile for each of these sliders, in ms."""
    times: dict[str, list[float]] = {name: [] for name in handles}
    for _, (name, handle) in product(range(ROUNDS), handles.items()):
        handle.page.bring_to_front()
        handle.evaluate("(handle) => handle.scrollIntoView()")
        times[name] += handle.evaluate(TIME_MOVES, MOVES)[WARM_UP:]
    return {name: np.percentile(each, [50, 95]) for name, each in times.items()}


def gamma_in(area: Locator) -> Locator:
    slider = area.locator(".widget-slider", has_text=re.compile("γ|gamma"))
    return slider.locator(".noUi-handle")


def row(*cells: object) -> None:
    print("|", " | ".join(map(str, cells)), "|", flush=True)


def heading(*titles: str) -> None:
    print()
    row(*titles)
    print("|---" * len(titles) + "|")


def against_interact(lab: Lab) -> None:
    ratio = "Times quicker"
    heading("Points", "Widget", "Median (ms)", ratio, "95th percentile (ms)", ratio)
    names = ["playground", "a chapter's explorer", "no model at all", "interact"]
    for n in (200, 2000):
        play = PlaygroundPage(lab, POINTS.format(n=n), EXPLORER, FLOOR, PEER)
        peer = play.page.locator(".widget-interact")
        peer.locator("img").wait_for()
        areas = [*play.notebook.explorers.all(), peer]
        times = race(dict(zip(names, map(gamma_in, areas))))
        for name, ours in times.items():
            ratios = times["interact"] / ours
            row(f"{n:,}", name, *(f"{t:.0f} | {r:.1f}" for t, r in zip(ours, ratios)))
        play.notebook.close()


def site_against_lab(lab: Lab, site: str) -> None:
    times = [f"{place}: median, 95th (ms)" for place in ("Site", "JupyterLab")]
    heading("Points", "Explorer", *times, "Times quicker", "Longest pause (ms)")
    cases = [(120, "first_svm"), *((n, "playground") for n in (120, 200, 2000))]
    for n, name in cases:
        play = PlaygroundPage(lab, POINTS.format(n=n), "widgets.first_svm()")
        page = lab.browser.new_page(viewport={"width": 1280, "height": 900})
        page.goto(site + ("notebooks/playground.html" if name == "playground" else ""))
        page.locator(LIVE).wait_for(timeout=PATIENCE)
        if name == "playground":
            points = lab.folder / play.value("str(play.save())")
            page.locator("[type=file]").set_input_files(points)
            page.get_by_text(f"Loaded {n} points").wait_for()
        slider = page.get_by_role("slider", name="γ")
        in_lab = gamma_in(play.notebook.explorers.nth(int(name == "first_svm")))
        ours, theirs = race({"site": slider, "lab": in_lab}).values()
        page.bring_to_front()
        both = (f"{median:.0f}, {slow:.0f}" for median, slow in (ours, theirs))
        pause = f"{slider.evaluate(LONGEST_PAUSE):.0f}"
        row(f"{n:,}", f"`{name}`", *both, f"{theirs[0] / ours[0]:.2f}", pause)
        page.close()
        play.notebook.close()


def first_frames(browser: Browser, site: str) -> None:
    heading("Visit to chapter 0", "Fetched (MB)", "Still (s)", "First live frame (s)")
    visits: dict[str, list] = {}
    for _, megabits in product(range(3), (1000, 20)):
        page = browser.new_page()
        line = {"offline": False, "latency": 20, "uploadThroughput": -1}
        network = page.context.new_cdp_session(page)
        network.send("Network.enable")
        network.send(
            "Network.emulateNetworkConditions",
            line | {"downloadThroughput": megabits * 1e6 / 8},
        )
        for visit in ("first", "next"):
            page.goto(site + "notebooks/00_start_here.html", wait_until="commit")
            seconds = [
                page.wait_for_function(WHEN, arg=sign).json_value() / 1000
                for sign in (".svm-picture[aria-label]", LIVE)
            ]
            measured = [page.evaluate(BYTES) / 1e6, *seconds]
            visits.setdefault(f"{visit}, at {megabits:,} Mbit/s", []).append(measured)
            page.goto("about:blank")
        page.close()
    for name, runs in visits.items():
        row(name, *(f"{value:.1f}" for value in np.median(runs, axis=0)))


def main(parts: list[str]) -> None:
    with running_lab() as lab, tempfile.TemporaryDirectory() as folder:
        if "lab" in parts:
            against_interact(lab)
        if "site" in parts:
            build(Path(folder))
            with served(Path(folder)) as site:
                site_against_lab(lab, site)
                first_frames(lab.browser, site)


if __name__ == "__main__":
    main(sys.argv[1:] or ["lab", "site"])
