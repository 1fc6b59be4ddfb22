"""Draws an exam paper from the problem families, and writes it with its mark scheme."""

import re
from collections.abc import Sequence
from pathlib import Path
from random import Random, SystemRandom

from svmlib._files import write_whole
from svmlib.classroom.printing import Paper, Question, mark_scheme, question_paper
from svmlib.exercises.catalogue import CHAPTERS
from svmlib.exercises.practising import SEEDS, checked_families, written_families

SPINE = range(1, 5)  # a paper takes from these chapters before any other
WRITTEN_SHARE = 1 / 3  # of the marks, for questions that ask for a proof or a reason
WRITTEN_LENGTH = 7  # the marks that one of those usually has
LEVEL_SHARES = {"routine": 0.35, "standard": 0.45, "hard": 0.2}
# One of each set would give away another, so they meet only as a last resort.
ALIKE = [
    {"band_on_a_line", "primal_on_a_line"},
    {"line_from_multipliers", "check_a_solution"},
    {"is_it_a_kernel", "kernel_or_not"},
    {"growth_function", "prove_a_dimension"},
    {"covers_count", "separable_by_chance"},
    {"count_machines", "why_votes_work"},
    {"roc_and_costs", "draw_a_roc_curve"},
    {"count_fits", "criticise_a_study"},
    {"derive_smo", "platt_step", "smo_step"},
    {"pegasos_steps", "pegasos_with_a_kernel"},
    {"plan_a_study", "class_weights", "encode_columns"},
    {"nu_bounds", "prove_nu_bounds"},
]


def new_seed() -> int:
    """Too long to guess, since whoever has the seed has the mark scheme."""
    return SystemRandom().randrange(10**11, 10**12)


def chapters_in(text: str) -> list[int]:
    """The chapters that a text such as "1-5,7" names."""
    chapters: list[int] = []
    for item in re.split(r",[\s,]*", text.strip(", ")):
        ends = re.fullmatch(r"\s*(\d+)(?:\s*[-–]\s*(\d+))?\s*", item)
        if not ends or not int(ends[1]) <= int(ends[2] or ends[1]) < len(CHAPTERS):
            raise ValueError(
                f"--chapters takes numbers from 0 to {len(CHAPTERS) - 1}, and rising "
                f"ranges of them, such as 1-5,7. It cannot take {item!r}."
            )
        chapters += range(int(ends[1]), int(ends[2] or ends[1]) + 1)
    return chapters


def draw_paper(
    seed: int, chapters: Sequence[int], marks: int, title: str, written: bool = True
) -> Paper:
    """Questions worth exactly `marks`, in the course's order, with no family twice."""
    random = Random(f"exam {seed}")
    pool = [
        Question(chapter, each.level, each.draw(random.randrange(SEEDS)))
        for chapter in sorted(set(chapters))
        for each in checked_families(chapter) + written_families(chapter) * written
    ]
    _require_reachable(marks, pool)
    chosen: list[Question] = []
    while left := marks - _marks(chosen):
        random.shuffle(pool)
        pool.sort(key=lambda question: _surplus(question, chosen, marks))
        fitting = (
            k
            for k, question in enumerate(pool)
            if left - question.marks in _totals(pool[:k] + pool[k + 1 :])
        )
        chosen.append(pool.pop(next(fitting)))
    levels = list(LEVEL_SHARES)
    chosen.sort(key=lambda question: (question.chapter, levels.index(question.level)))
    return Paper(title, seed, sorted(set(chapters)), chosen)


def write_paper(paper: Paper, folder: Path) -> list[Path]:
    pages = {
        folder / "paper.html": question_paper(paper).encode(),
        folder / "mark-scheme.html": mark_scheme(paper).encode(),
    }
    if folder.exists() and not folder.is_dir():
        raise ValueError(f"{folder} is a file. Name a folder with --out.")
    for path, content in pages.items():
        if path.exists() and path.read_bytes() != content:
            raise ValueError(
                f"{path} is already there, and is another paper's or has been edited. "
                "Name a new folder with --out."
            )
    for path, content in pages.items():
        write_whole(path, content)
    return list(pages)


def _surplus(question: Question, chosen: list[Question], marks: int) -> tuple:
    """What the paper already has of this subject, kind, chapter and level."""
    asked = {each.topic for each in chosen}
    repeats = any(question.topic in alike and asked & alike for alike in ALIKE)
    written = _marks([each for each in chosen if each.is_written])
    due = WRITTEN_SHARE * min(marks, _marks(chosen) + WRITTEN_LENGTH)
    wants_written = written + WRITTEN_LENGTH / 2 <= due
    of_chapter = sum(each.chapter == question.chapter for each in chosen)
    chapter_filled = of_chapter, question.chapter not in SPINE
    of_level = _marks([each for each in chosen if each.level == question.level])
    level_filled = of_level + question.marks / 2 > LEVEL_SHARES[question.level] * marks
    return repeats, question.is_written != wants_written, chapter_filled, level_filled


def _marks(questions: list[Question]) -> int:
    return sum(question.marks for question in questions)


def _totals(questions: list[Question]) -> set[int]:
    """The marks that some of these questions add up to."""
    totals = {0}
    for marks in (question.marks for question in questions):
        totals |= {total + marks for total in totals}
    return totals


def _require_reachable(marks: int, pool: list[Question]) -> None:
    totals = _totals(pool) - {0}
    if marks > max(totals):
        raise ValueError(
            f"These chapters have questions for {max(totals)} marks, not {marks}. "
            "Ask for fewer with --marks, or name more chapters."
        )
    if marks not in totals:
        nearest = min(totals, key=lambda total: abs(total - marks))
        raise ValueError(
            f"No choice of these chapters' questions makes exactly {marks} marks. "
            f"Try --marks {nearest}."
        )
