"""The `svmlib` command: open the course, set assignments and exams, grade a class."""

import argparse
import re
import sys
from collections.abc import Sequence
from dataclasses import fields
from pathlib import Path
from urllib.parse import quote

import svmlib
from svmlib.lab.launch import open_lab

__all__: list[str] = []

FIRST_PAGE = "/lab/tree/00_start_here.ipynb"


def main(arguments: Sequence[str] | None = None) -> int:
    parser = _parser()
    options, extra = parser.parse_known_args(_with_values_joined(arguments))
    if extra and options.run not in (_start, _mark):
        parser.error(f"unrecognized arguments: {' '.join(extra)}")
    options.lab = extra
    # A name that the terminal cannot show must not lose the rest of the message.
    getattr(sys.stdout, "reconfigure", dict)(errors="replace")
    try:
        return options.run(options)
    except (ValueError, OSError) as error:
        print(f"svmlib: {error}", file=sys.stderr)
        return 1
    except KeyboardInterrupt:
        print("\nInterrupted. Run the same command again to go on.", file=sys.stderr)
        return 130


def _with_values_joined(arguments: Sequence[str] | None) -> list[str]:
    """Write JupyterLab's `--port 9000` as one word, or 9000 would name our folder."""
    joined: list[str] = []
    for word in sys.argv[1:] if arguments is None else arguments:
        if joined and re.fullmatch(r"--(port|ip|browser|config|\w+\.\w+)", joined[-1]):
            joined[-1] += f"={word}"
        else:
            joined.append(word)
    return joined


def _parser() -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser("svmlib", description=__doc__)
    parser.add_argument("--version", action="version", version=svmlib.__version__)
    commands = parser.add_subparsers(required=True, metavar="COMMAND")

    def command(name: str, run: object, text: str) -> argparse.ArgumentParser:
        made = commands.add_parser(
            name, help=text, description=text, allow_abbrev=False
        )
        made.set_defaults(run=run)
        return made

    start = command("start", _start, "Copy the course into a folder and open it.")
    start.epilog = "Other options, such as --no-browser, go to JupyterLab."
    start.add_argument("folder", nargs="?", type=Path, help="default: svm-course")
    start.add_argument("--copy-only", action="store_true", help="do not open it")
    start.add_argument(
        "--update",
        action="store_true",
        help="bring in corrected chapters, and keep your work",
    )
    start.add_argument(
        "--teacher", action="store_true", help="show nbgrader's menu and panels"
    )

    release = command("release", _release, "Write the students' copies.")
    release.add_argument(
        "notebooks", nargs="*", type=Path, help="default: all in assignments/"
    )
    release.add_argument("--out", type=Path, default="release", help="default: release")

    grade = command("grade", _grade, "Grade a class. This runs the students' code.")
    add = grade.add_argument
    add("folder", type=Path, help="a folder or a zip of submissions")
    add("--assignment", type=Path, help="default: the one in assignments/ that matches")
    add("--out", type=Path, help="default: FOLDER-graded")
    add(
        "--roster",
        type=Path,
        help="Canvas's export, Moodle's worksheet, or ids and names",
    )
    add("--column", help="the Canvas assignment to fill, by its title or its number")
    add("--add", action="store_true", help="join late files to the class in --out")
    add(
        "--match",
        action="append",
        default=[],
        metavar="FILE=ID",
        help="this file is that student's, and is the one that counts",
    )
    add("--jobs", type=_count, help="notebooks to run at once (default: one a core)")
    add("--timeout", type=_count, help="seconds for a cell (default: as before, or 30)")
    add("--memory", type=_count, help="MB for a notebook (default: as before, or 2048)")
    add("--show-hidden", action="store_true", help="show hidden tests in the feedback")

    mark = command("mark", _mark, "Mark written answers in a browser.")
    mark.epilog = start.epilog
    mark.add_argument("folder", type=Path, help="the folder that `grade` wrote")
    mark.add_argument(
        "--by-question",
        action="store_true",
        help="one question across the class (default: by student, in Formgrader)",
    )

    sheet = command("sheet", _sheet, "Set a sheet with each student's own numbers.")
    add = sheet.add_argument
    add("--seed", type=int, help="a new seed is a new sheet (default: a random one)")
    add("--out", type=Path, default="sheet", help="a folder, which names the sheet")
    add("--chapters", nargs="+", default=["1-4"], help="such as 1-5,7 (default: 1-4)")
    add("--marks", type=_count, default=30, help="the total (default: 30)")

    exam = command("exam", _exam, "Draw a paper to print, and its mark scheme.")
    add = exam.add_argument
    add("--seed", type=int, help="a new seed is a new paper (default: a random one)")
    add("--out", type=Path, default="exam", help="a folder (default: exam)")
    add("--chapters", nargs="+", default=["1-15"], help="such as 1-5,7 (default: 1-15)")
    add("--marks", type=_count, default=60, help="the total (default: 60)")
    add("--minutes", type=_count, help="the time allowed (default: two a mark)")
    add("--title", default="Support vector machines", help="the paper's heading")
    return parser


def _count(text: str) -> int:
    if not text.isdecimal() or int(text) < 1:
        raise argparse.ArgumentTypeError(f"must be a whole number from 1, not {text!r}")
    return int(text)


def _start(options: argparse.Namespace) -> int:
    from svmlib.lab.folder import add_missing

    here = Path("00_start_here.ipynb").exists()
    folder = options.folder or Path("." if here else "svm-course")
    added = add_missing(folder)
    print(f"The course is in {folder.resolve()} (files added: {added}).")
    _tell_of_corrections(folder, options.update)
    sys.stdout.flush()
    if options.copy_only:
        return 0
    fill_cache()
    return open_lab(folder, FIRST_PAGE, options.lab, options.teacher)


def _tell_of_corrections(folder: Path, bring_them: bool) -> None:
    from svmlib.lab.folder import EARLIER, survey, update

    outdated, unknown = survey(folder)
    for path in unknown:
        print(
            f"{path.name} cannot be read as our chapter, so it is left alone. To get "
            "the chapter, rename that file and run this again."
        )
    if not outdated:
        if bring_them:
            print("No chapter needs an update.")
    elif bring_them:
        for path in outdated:
            kept, as_text = update(path)
            yours = f" (cells of yours kept: {kept})" if kept else ""
            print(f"Updated {path.name}{yours}.")
            if as_text:
                print(
                    f"  We corrected {as_text} of those too. Yours is now text below "
                    'ours: search for "Your version of it".'
                )
        print(f"The notebooks as you left them are in {folder.resolve() / EARLIER}.")
    else:
        names = ", ".join(path.stem for path in outdated)
        print(
            f"These have been corrected since you copied them: {names}.\n"
            "To bring in the corrections and keep your work, close JupyterLab and run "
            "this command again with --update."
        )


def fill_cache() -> None:
    """Compile every loop now, so that no lesson has to wait for it."""
    from svmlib import _speed

    if _speed.needs_compiling():
        from svmlib.solvers import coordinate_descent, lasso, sgd

        print("Compiling the solvers. This takes under a minute, once.", flush=True)
        for solver in (coordinate_descent, lasso, sgd):
            _speed.compiled_loop(solver._epoch, seconds=float("inf"))
        # numba compiles those loops when they first run.
        for options in ({"solver": "cd"}, {"penalty": "l1"}, {"solver": "sgd"}):
            model = svmlib.LinearSVC(tol=0.1, random_state=0).set_params(**options)
            model.fit(*svmlib.datasets.clouds(1000, features=2))
        _speed.compile_now()


def _release(options: argparse.Namespace) -> int:
    from svmlib.classroom.release import release

    for path in release(options.notebooks, options.out):
        print(path)
    return 0


def _grade(options: argparse.Namespace) -> int:
    from svmlib.classroom.grade import Options, grade

    fill_cache()
    chosen = {each.name: getattr(options, each.name) for each in fields(Options)}
    print(grade(options.folder, Options(**chosen)))
    return 0


def _mark(options: argparse.Namespace) -> int:
    from svmlib.classroom.course import Course, about

    if not (options.folder / "gradebook.db").exists():
        raise ValueError(
            f"{options.folder} has no gradebook.db. Name the folder that "
            "`svmlib grade` wrote."
        )
    page = "/formgrader/gradebook"
    if options.by_question:
        Course.for_marking(options.folder)  # so that any refusal is seen here
        page = "/marking"
    elif "[" in str(options.folder.resolve()):  # Formgrader then lists no assignments
        page += "/{0}/{0}".format(quote(about(options.folder).get("assignment", "")))
    ours = "--ServerApp.jpserver_extensions=svmlib.classroom.marking=True"
    return open_lab(options.folder, page, [ours, *options.lab], teacher=True)


def _sheet(options: argparse.Namespace) -> int:
    from svmlib.classroom import exam
    from svmlib.classroom.sheet_setting import write_sheet

    seed = exam.new_seed() if options.seed is None else options.seed
    chapters = exam.chapters_in(",".join(options.chapters))
    paper = exam.draw_paper(seed, chapters, options.marks, "", written=False)
    topics = [question.topic for question in paper.questions]
    handout, teachers = write_sheet(options.out, seed, topics)
    print(
        f"{len(topics)} problems for {paper.marks} marks, from the seed {seed}.\n"
        f"Hand out {handout}, and tell students which id to type into it.\n"
        f'Grade with: svmlib grade SUBMISSIONS --assignment "{teachers}"'
    )
    return 0


def _exam(options: argparse.Namespace) -> int:
    from svmlib.classroom import exam

    seed = exam.new_seed() if options.seed is None else options.seed
    chapters = exam.chapters_in(",".join(options.chapters))
    paper = exam.draw_paper(seed, chapters, options.marks, options.title)
    paper.minutes = options.minutes
    questions, scheme = exam.write_paper(paper, options.out)
    print(
        f"Paper {paper.code}: {paper.marks} marks, from the seed {seed}.\n"
        f"Open {questions} in a browser, and print it.\n"
        f"Keep {scheme} and the seed from the students: either gives the answers."
    )
    return 0
