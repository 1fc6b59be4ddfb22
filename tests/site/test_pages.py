"""The book's pages: their links, their words, and how they read on a phone."""

import re
import zipfile
from urllib.parse import unquote, urlsplit

import nbformat
import pytest
from bs4 import BeautifulSoup
from playwright.sync_api import expect

from book import CannotBuild, build, write
from tests.helpers import NOTEBOOKS
from tests.site.reading import PUBLISHED, without_python
from tools.refresh_notebooks import WHEEL

pytestmark = pytest.mark.slow
ONLY_IN_JUPYTER = (
    r"Shift \+ Enter|Run All|[Rr]un th(e|is) cell|Restart Kernel|JupyterLab"
    r"|file browser|Replace (each|the) \.\.\.|letter in quotes|Opened alone|To wake it"
)


@pytest.fixture(scope="module")
def soups(built):
    paths = (path for path in built.rglob("*.html") if "_static" not in path.parts)
    return {p: BeautifulSoup(p.read_text("utf-8"), "html.parser") for p in paths}


def test_every_link_is_relative_and_leads_somewhere(soups):
    anchors = {p: {tag["id"] for tag in s.select("[id]")} for p, s in soups.items()}
    assert len(soups) > 2 * len(NOTEBOOKS) + 50
    for path, soup in soups.items():
        for tag in soup.select("[href], [src]"):
            link = urlsplit(tag.get("href") or tag.get("src") or "")
            if link.scheme:
                assert tag.name == "a" or link.scheme == "data", (path.name, link)
                continue
            assert not link.path.startswith("/"), (path.name, link.path)
            target = (path.parent / unquote(link.path)).resolve() if link.path else path
            assert target.exists(), (path.name, link.path)
            if link.fragment.startswith("/"):
                slide = soups[target].select("section")[int(link.fragment[1:])]
                assert slide.figure["data-scene"] == tag.text
            elif link.fragment:
                assert unquote(link.fragment) in anchors[target], link
        assert all(len(image["alt"]) > 20 for image in soup.select("article img")), path


def test_no_chapter_or_slide_asks_for_jupyter(soups):
    for path, soup in soups.items():
        if path.parent.name in ("notebooks", "slides"):
            assert not re.findall(ONLY_IN_JUPYTER, " ".join(soup.text.split())), path
    chapter = NOTEBOOKS[0].read_text("utf-8")
    assert re.search(ONLY_IN_JUPYTER, chapter)


def test_each_chapter_has_all_its_pictures_and_offers_its_notebook(built, soups):
    for path in NOTEBOOKS:
        soup, ours = (
            soups[built / f"notebooks/{path.stem}.html"],
            nbformat.read(path, 4),
        )
        outputs = [output for cell in ours.cells for output in cell.get("outputs", ())]
        alts = [
            o.metadata["image/png"]["alt"]
            for o in outputs
            if "image/png" in o.get("data", ())
        ]
        shown = [
            tag.get("alt") or tag.text.partition("JavaScript: ")[2]
            for tag in soup.select(
                "figure noscript, .cell_output img:not(div.text_html *)"
            )
        ]
        assert shown == alts
        offered = nbformat.read(
            built / "notebooks" / soup.select_one("[download]")["href"], 4
        )
        changed = [
            a.source for a, b in zip(offered.cells, ours.cells, strict=True) if a != b
        ]
        assert len(changed) == 1
        assert (
            f"%pip install --no-deps {PUBLISHED}{WHEEL} quadprog python-calamine"
            in changed[0]
        )
    assert "svmlib/machine.py" in zipfile.ZipFile(built / WHEEL).namelist()


def test_on_a_phone_every_formula_renders_and_every_picture_fits(
    visit, site, built, soups
):
    page = without_python(visit(None, 375, 700))
    for path in (path for path in soups if path.parent.name != "slides"):
        page.goto(site + path.relative_to(built).as_posix())
        formulas = page.locator("article .math")
        if formulas.count():
            page.locator("html[data-typeset]").wait_for()
        expect(formulas.locator("mjx-container")).to_have_count(formulas.count())
        assert not page.locator("mjx-merror, [mathcolor=red]").count(), path.name
        prose = page.locator("article p").evaluate_all(
            "(all) => all.map((p) => [...p.childNodes].map((n) => n.data ?? '')).join()"
        )
        assert "$" not in prose, path.name
        assert page.evaluate("document.documentElement.scrollWidth") <= 375, path.name
        assert not page.locator("article details[open]").count()
        # Panels with axes are stacked, where a stored picture would have shrunk.
        crowded = page.locator(".svm-picture").evaluate_all(
            """(all) => all.filter(({ boxes }) => !boxes.length || boxes.some(
                (box, k) => k && box.panel.x.label && box.y === boxes[k - 1].y
            )).length"""
        )
        assert crowded == 0, path.name


def test_on_a_phone_the_contents_close_and_tables_have_room(visit, site):
    page = without_python(visit(None, 375, 700))
    page.goto(site + "notebooks/02_dual.html")
    page.locator(".mobile-header .toc-overlay-icon").click()
    page.locator(".toc-drawer").get_by_role("link", name="The KKT conditions").click()
    expect(page.locator(".toc-drawer")).not_to_be_in_viewport()
    expect(page.get_by_role("heading", name="The KKT conditions")).to_be_in_viewport()
    expect(page.locator("article td").first).to_have_css("padding-left", "6px")
    page.get_by_text("Run it in Colab").click()
    line = f"%pip install --no-deps {site}{WHEEL} quadprog python-calamine"
    expect(page.get_by_label("The line for Colab")).to_have_value(line)


def test_search_shows_no_latex_and_breaks_no_formula(visit, site):
    page = without_python(visit(None))
    page.goto(site + "search.html?q=Mercer")
    expect(page.locator("#search-results")).to_contain_text("3. Kernels")
    page.goto(site + "search.html?q=gamma")
    results = page.locator("#search-results")
    expect(results).to_contain_text("Search finished")
    chapter = results.locator("li", has_text="4. The soft margin").first
    expect(chapter.locator("math").first).to_be_visible()
    assert not re.search(r"\\|\$", results.inner_text())
    chapter.get_by_role("link").click()
    page.locator("html[data-typeset]").wait_for()
    expect(page.locator(".highlighted").first).to_be_attached()
    assert "\\" not in "".join(page.locator("article p").all_inner_texts())


def test_the_build_leaves_a_folder_of_other_files_alone(tmp_path):
    for name in ("index.html", "searchindex.js"):  # another book that Sphinx made
        (tmp_path / name).write_text("mine", "utf-8")
    with pytest.raises(CannotBuild, match="holds other files"):
        build.build(tmp_path)
    assert [path.read_text("utf-8") for path in tmp_path.iterdir()] == ["mine", "mine"]


def test_a_build_replaces_only_what_an_earlier_build_wrote(built, tmp_path):
    theirs = [tmp_path / "CNAME", tmp_path / "python/notes.py"]
    worked_in = tmp_path / "notebooks/02_dual.ipynb"
    for path in (*theirs, worked_in):
        write(path, "mine")
    with pytest.raises(CannotBuild, match="would replace notebooks.02_dual.ipynb"):
        build._deliver(built, tmp_path)
    assert (
        worked_in.read_text("utf-8") == "mine"
        and not (tmp_path / "index.html").exists()
    )

    worked_in.unlink()
    build._deliver(built, tmp_path)
    write(stale := tmp_path / "python/course.tar.0123456789ab.bin", "an earlier part")
    build._deliver(built, tmp_path)
    assert (tmp_path / "index.html").exists() and not stale.exists()
    assert [path.read_text("utf-8") for path in theirs] == ["mine", "mine"]
