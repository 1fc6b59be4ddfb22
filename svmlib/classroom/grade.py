"""`svmlib grade`: from a folder of submissions to a gradebook and feedback."""

import re
import threading
from collections import Counter, defaultdict
from concurrent.futures import ThreadPoolExecutor, as_completed
from contextlib import suppress
from dataclasses import astuple, dataclass, field
from pathlib import Path

import joblib
from nbformat import NotebookNode
from tqdm import tqdm

from svmlib.classroom import reports
from svmlib.classroom.assignment import Assignment, digest, is_used, texts_of, to_bytes
from svmlib.classroom.cells import read_cells, resemblance
from svmlib.classroom.course import FORMAT, Course, Record, about
from svmlib.classroom.execution import Limits, execute, refuse_free_marks
from svmlib.classroom.intake import Intake
from svmlib.classroom.parcels import Sorter, owner
from svmlib.classroom.pictures import attach
from svmlib.classroom.release import default_notebooks
from svmlib.classroom.repair import repair
from svmlib.classroom.roster import Roster, read_roster
from svmlib.classroom.submissions import File, Ungradable, collect
from svmlib.classroom.upload import choose_column

RESENT = re.compile(r"-\d+(?=\.\w+$)")  # Canvas calls a second proof.png proof-1.png


@dataclass
class Options:
    """The command's options, under their names there."""

    assignment: Path | None = None
    out: Path | None = None
    roster: Path | None = None
    column: str | None = None
    match: list[str] = field(default_factory=list)
    add: bool = False
    jobs: int | None = None
    timeout: int | None = None
    memory: int | None = None
    show_hidden: bool = False


def grade(source: Path, options: Options) -> str:
    """Grade what has not been graded yet, write every report, and say what is where."""
    source = source.resolve()
    out = _out_folder(source, options)
    files = collect(source, "")
    if not any(file.is_notebook or options.add for file in files):
        raise ValueError(
            f"{source} holds no .ipynb file. Name the submissions' folder."
        )
    assignment = _assignment(files, out, options)
    files = collect(source, assignment.path.stem)
    course = Course(out, assignment)
    with course.opened():
        roster = _roster(course, files, options)
        limits = _limits(course, options)
        terms = digest(
            FORMAT, to_bytes(assignment.master), assignment.files(), str(limits)
        )
        if course.about.get("blank_earns_nothing") != terms:
            refuse_free_marks(assignment, limits)
        course.register()
        course.remember(blank_earns_nothing=terms)
        sorter = Sorter(course, roster)
        sorter.match(files, options.match)
        Intake(sorter, files, options.add).take()
        _mark_all(course, terms, limits, options.jobs)
        _hand_down_marks(course, roster)
        return reports.write(course, roster, sorter.strays, options.show_hidden)


def _out_folder(source: Path, options: Options) -> Path:
    if options.add and not (options.out and about(options.out)):
        raise ValueError(
            "--add needs the class that the files join. Name the folder that `svmlib "
            "grade` wrote for it, with --out."
        )
    out = options.out or source.with_name(f"{source.stem}-graded")
    if out.resolve().is_relative_to(source):
        raise ValueError(
            f"{out} is inside the submissions' folder, which is never changed. Choose "
            "an --out folder elsewhere."
        )
    return out


def _assignment(files: list[File], out: Path, options: Options) -> Assignment:
    """The one named, or else the folder's, or else the one that most files resemble."""
    if options.assignment:
        return Assignment(options.assignment)
    notebooks = [file for file in files if file.is_notebook]
    earlier = Path(about(out).get("notebook", ""))
    if earlier.is_file() and options.add:
        return Assignment(earlier)
    paths = [earlier] if earlier.is_file() else default_notebooks()
    known = [Assignment(path) for path in paths]
    votes: Counter[Assignment] = Counter()
    for file in notebooks:
        with suppress(Ungradable):
            cells, _ = read_cells(file.read())
            votes.update(each for each in known if resemblance(cells, each) > 0.5)
    if not votes:
        where = earlier if earlier.is_file() else f"any notebook in {paths[0].parent}"
        raise ValueError(
            f"The submissions do not match {where}. Name the teacher's notebook with "
            "--assignment, and give each assignment an --out folder of its own."
        )
    return votes.most_common(1)[0][0]


def _roster(course: Course, files: list[File], options: Options) -> Roster | None:
    """The one named, which the folder keeps, so that upload/ is never left stale."""
    if options.roster:
        content, called = options.roster.read_bytes(), str(options.roster)
    elif "roster" in course.about:
        content, called = course.kept(course.about["roster"]).read_bytes(), "the roster"
    elif options.column:
        raise ValueError("--column names a column of the roster. Give --roster too.")
    else:
        return None
    roster = read_roster(content, called)
    senders = [file.sender for file in files if file.sender.lms != "anonymous"]
    is_foreign = len(senders) == len(files) and not any(map(roster.find, senders))
    if is_foreign and len(files) > 1 and not (options.add or options.match):
        raise ValueError(
            f"Nobody in {called} sent any of these files, such as {files[0].path}. A "
            "Moodle worksheet must be this very assignment's. Files from no LMS must "
            "be named by an id or a whole name on the roster."
        )
    column = choose_column(course, roster, options.column)
    course.remember(roster=course.keep(content), column=column)
    return roster


def _limits(course: Course, options: Options) -> Limits:
    """The folder keeps them, or one late file would regrade the class under others."""
    before = Limits(*course.about.get("limits", ()))
    limits = Limits(
        options.timeout or before.seconds, options.memory or before.megabytes
    )
    course.remember(limits=astuple(limits))
    return limits


def _mark_all(course: Course, terms: str, limits: Limits, jobs: int | None) -> None:
    stop, files = threading.Event(), course.assignment.files()
    records = [record for record in course.records if record.current]
    due = [record for record in records if _is_due(course, record, terms)]
    pool = ThreadPoolExecutor(jobs or joblib.cpu_count())
    try:
        running = {
            pool.submit(_run, course, record, files, limits, stop): record
            for record in due
        }
        done = len(records) - len(due)
        with tqdm(desc="Grading", total=len(records), initial=done, unit="file") as bar:
            for future in as_completed(running):
                record = running.pop(future)
                try:
                    notebook, record.notes = future.result()
                    course.save_marks(record, notebook)
                    record.graded = True
                except Exception as error:  # one file must never stop the others
                    record.graded, record.notes = False, [_reason(error)]
                record.graded_as = _graded_as(record, terms)
                course.save(record)
                bar.update()
    finally:
        stop.set()
        pool.shutdown(cancel_futures=True)


def _graded_as(record: Record, terms: str) -> str:
    return digest(record.content, record.beside, terms)


def _is_due(course: Course, record: Record, terms: str) -> bool:
    if not (record.fault or course.kept(record.content).exists()):
        return False  # format 1 kept no copy, so its marks stand until the file returns
    is_current = record.graded and record.graded_as == _graded_as(record, terms)
    return not (is_current and course.notebook_path(record).exists())


def _run(
    course: Course,
    record: Record,
    given: dict[str, bytes],
    limits: Limits,
    stop: threading.Event,
) -> tuple[NotebookNode, list[str]]:
    if record.fault:
        raise Ungradable(record.fault)
    assignment = course.assignment
    notebook, notes = repair(course.kept(record.content).read_bytes(), assignment)
    kept = {name: content for name, content in record.beside.items() if content}
    kept = {RESENT.sub("", name): kept[name] for name in kept} | kept
    beside = {name: course.kept(kept[name]).read_bytes() for name in kept}
    theirs, ours = texts_of(notebook)[0], texts_of(assignment.master)[0]
    tops = {name: name.partition("/")[0] for name in beside}
    read = {name for name in beside if is_used(tops[name], theirs)}
    own = {name: beside[name] for name in read if not is_used(tops[name], ours)}
    shown = attach(notebook, given | beside)
    # Any other file may be a scan of an answer, so it must be seen.
    notebook.metadata.loose_work += set(kept.values()) - {
        kept[name] for name in (read | shown | set(given)) & set(kept)
    }
    if left := [name for name, content in record.beside.items() if not content]:
        notebook.metadata.loose_work.append("unread")
        notes.append(f"too large or unreadable, and left out: {left[0]}")
    ran = execute(notebook, own | given, limits, stop, assignment.name_of)
    return notebook, ran + notes


def _hand_down_marks(course: Course, roster: Roster | None) -> None:
    """Where a student came to have two records, the marks go to the one with a row."""
    together: dict[tuple[str, str], list[Record]] = defaultdict(list)
    for record in course.records:
        whose = owner(record, roster)
        together[whose, "" if whose else record.sender.folded].append(record)
    for (whose, _), records in together.items():
        heirs = [record for record in records if record.current]
        if len(heirs) != 1 or not (heir := heirs[0]).graded:
            continue
        for old in records:
            if old.answers and old is not heir and old.key not in heir.inherited:
                same = {name for name, _ in old.answers.items() & heir.answers.items()}
                # Under a name alone, only an answer that is the same is surely theirs.
                course.database.inherit(heir.key, old.key, same, bool(whose))
                heir.inherited.append(old.key)
                course.save(heir)


def _reason(error: Exception) -> str:
    if isinstance(error, Ungradable):
        return f"not graded: {error}"
    cause = f"{type(error).__name__}: {error}"[:200]
    return f"not graded: the grader failed ({cause}); run it again"
