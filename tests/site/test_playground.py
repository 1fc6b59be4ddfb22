"""The playground's page, and the link that holds a set-up."""

import gzip
import re
import zlib
from base64 import b64encode, urlsafe_b64encode
from pathlib import Path

import numpy as np
import pytest
from playwright.sync_api import expect

from svmlib import scenes
from tests.helpers import STORED
from tests.site.reading import Pair
from worker import host_of, playground

pytestmark = pytest.mark.usefixtures("plain_solver")
PAGE = "notebooks/playground.html"
MARKUP = "<img src=x onerror=alert(1)> \\(a\\)"


def press(pair, name):
    pair.figure.get_by_role("button", name=name).click()


def take_points(pair):
    """Give the native scene what the page's Save gives."""
    expect(pair.figure).to_have_attribute("aria-busy", "false")
    with pair.figure.page.expect_download() as download:
        press(pair, "Save")
    assert pair.scene.load(Path(download.value.path())) == []
    pair.scene.draw()
    pair.scene.finish_readout()
    return pair.scene.board.state.points


def test_mouse_and_keys_make_a_set_up_that_a_link_carries(visit, site):
    page = visit(PAGE, 1366, 768)
    pair = Pair(page, "playground")
    assert pair.figure.evaluate("(f) => f.getBoundingClientRect().bottom < innerHeight")
    assert page.evaluate("document.documentElement.scrollWidth") <= 1366
    pair.move("preset", "empty")
    pair.move("kernel", "linear")
    pair.agree()
    page.mouse.click(*pair.on_screen(-1, 0))
    page.keyboard.press("2")
    expect(pair.control("brush").locator("select")).to_have_value("class 2")
    page.mouse.click(*pair.on_screen(1, 1))
    page.mouse.down()
    page.mouse.move(*pair.on_screen(1, 0), steps=12)
    page.mouse.up()
    for key in ("Enter", "Shift+ArrowRight", "Shift+ArrowUp", "Enter"):
        page.keyboard.press(key)
    expect(pair.figure.locator(".svm-readout")).to_contain_text("2 (66.7 %)")
    pair.move("C", 100)
    X, y = take_points(pair)
    assert X[:2] == pytest.approx(np.array([[-1, 0], [1, 0]]), abs=0.03)
    assert (X[2] > X[1]).all() and y.tolist() == [1, 2, 2]
    pair.agree()

    press(pair, "Share")
    link = page.get_by_label("Link", exact=True)
    expect(link).to_have_value(re.compile("#points="))
    expect(link).to_be_in_viewport()
    assert link.input_value() == page.url
    student = Pair(visit(link.input_value().removeprefix(site)), "playground")
    student.scene = pair.scene
    student.agree()
    expect(student.control("C").get_by_role("textbox")).to_have_value("100")
    expect(student.control("kernel").locator("select")).to_have_value("linear")


def test_a_finger_adds_and_drags_a_point_on_a_phone(visit):
    page = visit(PAGE, 375, 700, has_touch=True, is_mobile=True)
    pair = Pair(page, "playground")
    page.touchscreen.tap(*pair.on_screen(2, 1.5))
    screen = page.context.new_cdp_session(page)
    for kind, at in (("Start", (2, 1.5)), ("Move", (1.8, 1.2)), ("Move", (1.5, 1))):
        touches = [dict(zip("xy", pair.on_screen(*at)))]
        screen.send(
            "Input.dispatchTouchEvent", {"type": f"touch{kind}", "touchPoints": touches}
        )
    screen.send("Input.dispatchTouchEvent", {"type": "touchEnd", "touchPoints": []})
    expect(pair.figure.locator(".svm-tip")).to_contain_text("row 60")
    X, _ = take_points(pair)
    assert len(X) == 61 and X[-1] == pytest.approx([1.5, 1], abs=0.05)
    press(pair, "Delete point")
    assert len(take_points(pair).y) == 60


def test_a_link_is_only_ever_data(visit, tmp_path):
    scene = scenes.build("playground", scenes.prepare("playground"))
    scene.set_points([[0, 0], [1, 1]], [MARKUP, "b"])
    content = scene.to_bytes().replace(b"model=SVC", b"model=<b>x</b>")
    link = playground.pack(content)
    page = visit(f"{PAGE}#points={link}")
    pair, told = Pair(page, "playground"), page.locator(".told")
    expect(told).to_contain_text("model=<b>x</b>")
    expect(pair.figure.locator(".svm-legend")).to_contain_text(MARKUP)
    press(pair, "Code")
    expect(page.locator("pre.panel")).to_contain_text("<img src=x")
    expect(page.locator("article img, .told b, .explorer mjx-container")).to_have_count(
        0
    )

    for text, said in ((link[:-9], "damaged"), ("A" * 200_000, "too large")):
        page.evaluate("(text) => { location.hash = `points=${text}`; }", text)
        expect(told).to_contain_text(said)
        expect(pair.figure.locator(".svm-legend")).to_contain_text(MARKUP)

    (tmp_path / "other.csv").write_text("a,b,c\n1,2,3\n", "utf-8")
    page.locator("[type=file]").set_input_files(tmp_path / "other.csv")
    expect(told).to_contain_text("Only files that the playground has saved")
    (tmp_path / "mine.csv").write_bytes(scene.to_bytes())
    page.locator("[type=file]").set_input_files(tmp_path / "mine.csv")
    expect(told).to_have_text("Loaded 2 points from mine.csv.")


@pytest.fixture
def host():
    return host_of("playground", scenes.prepare("playground"))


def linked(content):
    return urlsafe_b64encode(zlib.compress(content)).decode()


@pytest.mark.parametrize(
    "text, said",
    [
        ("", playground.DAMAGED),
        ("%3Cscript%3E", playground.DAMAGED),
        ("é", playground.DAMAGED),
        (linked(b"no points here"), playground.DAMAGED),
        (linked(b"\xef\xbb\xbfa,b,class\n1,nan,x\n"), playground.DAMAGED),
        (linked(gzip.compress(b"svmlib playground 2:")), playground.DAMAGED),
        (linked(bytes(50_000_000)), playground.HUGE),
    ],
    ids=range(7),
)
def test_a_bad_link_gets_a_plain_message_and_changes_nothing(host, text, said):
    before = host.scene.to_bytes()
    assert host.respond([{"type": "link", "text": text}])["told"] == said
    assert host.scene.to_bytes() == before


def test_a_click_whose_events_arrive_together_adds_its_point(host):
    host.respond([])
    at = {"x": 2, "y": 1.5, "reach": 0.05, "erase": False}
    reply = host.respond([at | {"type": kind} for kind in ("down", "up", "move")])
    assert reply["message"] == "" and reply["tip"]["text"].startswith("row 60")


def test_a_link_holds_as_many_points_as_can_be_clicked_in(host):
    X = np.random.default_rng(0).normal(size=(5000, 2))
    host.scene.set_points(X.round(3), X[:, 0] > 0)
    content = host.scene.to_bytes()
    assert playground.unpack(playground.pack(content)) == content
    host.scene.set_points(X, X[:, 0] > 0)
    assert playground.pack(host.scene.to_bytes()) is None


def test_the_files_of_the_first_release_load(host):
    files = [path for path in STORED.rglob("*.csv") if "points" in str(path)]
    assert files
    for path in files:
        content = b64encode(path.read_bytes()).decode()
        reply = host.respond([{"type": "load", "file": path.name, "base64": content}])
        assert reply["told"].startswith("Loaded"), path
