"""The static site, built and then read in a real browser with no network."""

import shutil
import subprocess
import sys
from urllib.parse import unquote, urlsplit

import pytest
from bs4 import BeautifulSoup
from playwright.sync_api import expect

from tests.helpers import NOTEBOOKS, ROOT

pytestmark = pytest.mark.slow


@pytest.fixture(scope="module")
def site(tmp_path_factory):
    if not shutil.which("npm"):
        pytest.skip("The site needs npm, to fetch MathJax: install Node.js")
    folder = tmp_path_factory.mktemp("site")
    subprocess.run(
        [sys.executable, "-m", "tools.build_site", folder], cwd=ROOT, check=True
    )
    return folder


def pages(site):
    return sorted(path for path in site.rglob("*.html") if "_static" not in path.parts)


def test_no_internal_link_is_broken_and_every_picture_is_described(site):
    soups = {p: BeautifulSoup(p.read_text("utf-8"), "html.parser") for p in pages(site)}
    anchors = {
        p: {tag["id"] for tag in soup.select("[id]")} for p, soup in soups.items()
    }
    assert len(soups) > len(NOTEBOOKS) + 25
    for path, soup in soups.items():
        for tag in soup.select("[href], [src]"):
            link = urlsplit(tag.get("href") or tag.get("src") or "")
            if not link.scheme:
                target = (
                    (path.parent / unquote(link.path)).resolve() if link.path else path
                )
                assert target.exists(), (path.name, link.path)
                assert not link.fragment or unquote(link.fragment) in anchors[target], (
                    link
                )
        assert all(len(image["alt"]) > 20 for image in soup.select("article img")), path


def test_on_a_phone_every_formula_renders_and_nothing_is_fetched(site, browser):
    page, trouble = browser.new_page(viewport={"width": 375, "height": 700}), []
    page.route(
        lambda url: url.startswith("http"),
        lambda route: (trouble.append(route.request.url), route.abort()),
    )
    page.on("requestfailed", lambda request: trouble.append(request.url))
    page.on("pageerror", lambda error: trouble.append(str(error)))
    for path in pages(site):
        page.goto(path.as_uri())
        formulas = page.locator("article .math")
        expect(formulas.locator("mjx-container")).to_have_count(formulas.count())
        assert not page.locator("mjx-merror, mjx-mtext[style*=red]").count(), path.name
        prose = page.locator("article p").evaluate_all(
            "(all) => all.map((p) => [...p.childNodes].map((n) => n.data ?? '')).join()"
        )
        assert "$" not in prose, path.name
        assert page.evaluate("document.documentElement.scrollWidth") <= 375, path.name
        assert not page.locator("article details[open]").count()
    assert trouble == []


def test_the_front_pages_sliders_move_the_boundary_and_search_works(site, browser):
    page = browser.new_page()
    page.goto((site / "index.html").as_uri())
    picture, readout = (
        page.locator(".svm-picture[aria-label]"),
        page.locator(".svm-readout"),
    )
    for slider, place in (("#front-C", "9"), ("#front-gamma", "7")):
        before = (
            picture.evaluate("(canvas) => canvas.toDataURL()"),
            readout.text_content(),
        )
        page.locator(slider).fill(place)
        expect(readout).not_to_have_text(before[1])
        assert picture.evaluate("(canvas) => canvas.toDataURL()") != before[0]
    expect(readout).to_contain_text("training error: 0 %")
    page.goto((site / "search.html").as_uri() + "?q=Mercer")
    expect(page.locator("#search-results")).to_contain_text("3. Kernels")
