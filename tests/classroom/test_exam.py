"""`svmlib exam`: the paper that it draws, and the pages that it writes."""

import re
from collections import Counter

import pytest
from bs4 import BeautifulSoup

from svmlib.classroom import printing
from svmlib.classroom.exam import ALIKE, chapters_in, draw_paper
from svmlib.classroom.markup import to_html
from svmlib.exercises import practice, topics
from tests.classroom import run, snapshot

A4_TEXT_WIDTH = 658  # in pixels, between the margins


def pages(folder):
    texts = (
        (folder / f"{n}.html").read_text("utf-8") for n in ("paper", "mark-scheme")
    )
    return [BeautifulSoup(text, "html.parser") for text in texts]


@pytest.mark.parametrize("seed", range(6))
@pytest.mark.parametrize(("chapters", "marks"), [("1-15", 60), ("1-4", 45)])
def test_a_paper_has_its_marks_and_is_balanced(seed, chapters, marks):
    wanted = chapters_in(chapters)
    questions = draw_paper(seed, wanted, marks, "").questions
    assert (
        sum(step.marks for q in questions for p in q.problem.parts for step in p.steps)
        == marks
    )
    asked = {q.topic for q in questions}
    assert len(asked) == len(questions)
    assert all(len(alike & asked) <= 1 for alike in ALIKE)
    assert [q.chapter for q in questions] == sorted(q.chapter for q in questions)
    counts = Counter(q.chapter for q in questions)
    assert {1, 2, 3, 4} <= set(counts) <= set(wanted)
    assert len(counts) >= min(len(wanted), len(questions) - 1)
    assert abs(sum(q.marks for q in questions if q.is_written) - marks / 3) <= 6
    assert len({q.level for q in questions}) >= 2


def test_the_topics_that_are_kept_apart_exist():
    assert set().union(*ALIKE) <= {*topics(), *topics(written=True)}


def test_a_new_seed_is_a_new_paper():
    papers = [draw_paper(seed, [1, 2, 3, 4], 40, "") for seed in range(12)]
    kinds = Counter(q.topic for paper in papers for q in paper.questions)
    assert max(kinds.values()) <= 9  # no question can be counted on
    asked = [q.problem.worked() for paper in papers for q in paper.questions]
    assert len(set(asked)) >= 0.95 * len(asked)
    assert len({paper.code for paper in papers}) == 12


def test_the_paper_gives_nothing_away_and_the_scheme_draws_it_again(tmp_path, capsys):
    title = "<script>Resit</script> $1 & $2"
    options = ["exam", "--marks", 40, "--minutes", 55, "--title", title, "--out"]
    assert run(*options, tmp_path / "a", "--chapters", "2,", "4-5,1") == 0
    (seed,) = re.findall(r"seed (\d{12})", capsys.readouterr().out)
    paper, scheme = pages(tmp_path / "a")
    assert paper.h1.text == title and seed not in str(paper)
    assert "55 minutes" in paper.header.text
    assert not paper.select(".result, .step, .slips") and "practice(" not in paper.text
    for page, kind in [(paper, ".part"), (scheme, ".part"), (scheme, ".step")]:
        marks = page.select(f"{kind} > p:last-child")
        assert sum(int(mark.text.strip("[]")) for mark in marks) == 40
        assert not page.select("script, link, [src]:not([src^='data:'])")

    assert f"seed {seed} · chapters 1-2,4-5" in scheme.header.text
    assert run(*options, tmp_path / "b", "--seed", seed, "--chapters", "1-2,4-5") == 0
    assert pages(tmp_path / "b") == [paper, scheme]


def test_another_paper_or_an_edited_one_is_not_replaced(tmp_path, capsys):
    options = ["exam", "--chapters", 1, "--marks", 10, "--out", tmp_path]
    assert run(*options, "--seed", 1) == run(*options, "--seed", 1) == 0
    (tmp_path / "paper.html").unlink()
    (tmp_path / "mark-scheme.html").write_text("my notes", "utf-8")
    before = snapshot(tmp_path)
    assert run(*options, "--seed", 1) == 1
    assert "Name a new folder" in capsys.readouterr().err
    assert snapshot(tmp_path) == before


@pytest.mark.parametrize(
    ("options", "said"),
    [
        (["--chapters", "5-1"], "rising"),
        (["--chapters", "1-16"], "from 0 to 15"),
        (["--chapters", "kernels"], "cannot take 'kernels'"),
        (["--chapters", 1, "--marks", 500], "Ask for fewer"),
        (["--chapters", 1, "--marks", 1], "Try --marks"),
    ],
)
def test_a_paper_that_cannot_be_drawn_is_explained(options, said, tmp_path, capsys):
    assert run("exam", "--out", tmp_path / "exam", *options) == 1
    assert said in capsys.readouterr().err and not (tmp_path / "exam").exists()


def test_a_sign_is_set_close_and_a_subtraction_is_not():
    page = BeautifulSoup(
        to_html(r"$(-1, -2) - \lVert w \rVert - 3 = -4$", {}), "html.parser"
    )
    close = ["lspace" in sign.attrs for sign in page("mo", string="−")]
    assert close == [True, True, False, False, True]
    assert [bar["stretchy"] for bar in page("mo", string="‖")] == ["false", "false"]


def test_every_question_fits_the_page_and_shows_no_latex(browser):
    every = [practice(name, 0) for name in topics() | topics(written=True)]
    questions = [printing.Question(1, "routine", problem) for problem in every]
    page = browser.new_page(viewport={"width": A4_TEXT_WIDTH, "height": 900})
    page.emulate_media(media="print")
    page.set_content(printing.mark_scheme(printing.Paper("All", 0, [1], questions)))
    assert not re.findall(r".*[\\$].*|.*\*\*.*", page.inner_text("body"))
    too_wide = page.locator("math, table, img").evaluate_all(
        """(all) => all.filter((each) => [each, ...each.children].some((part) =>
            part.getBoundingClientRect().right > innerWidth + 1
        )).map((each) => each.closest("section").querySelector("h2").textContent)"""
    )
    assert too_wide == []
