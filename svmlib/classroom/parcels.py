"""A download's files, in one parcel a student. What is unsure is not guessed."""

import re
from collections import defaultdict
from dataclasses import dataclass, field

from svmlib.classroom.answers import students_cells
from svmlib.classroom.assignment import digest
from svmlib.classroom.course import Course, Record
from svmlib.classroom.repair import repair
from svmlib.classroom.roster import Roster
from svmlib.classroom.senders import Sender
from svmlib.classroom.submissions import File, Ungradable

UNKNOWN = "?"  # begins an id that is not on the roster
# With no LMS to say so, only such a file, or a folder, is taken for somebody's work.
DOCUMENT = re.compile(r"(?!index\.|readme).*\.(pdf|docx?|odt|html|py|zip)|.*/.*", re.I)


@dataclass
class Parcel:
    """One student's files. Their `id` is empty if only a name is known."""

    id: str
    main: File
    beside: list[File]
    passed_over: list[str] = field(default_factory=list)
    in_doubt: bool = False
    is_matched: bool = False  # the id is the teacher's word
    is_chosen_now: bool = False  # by this very command


def id_of(sender: Sender, roster: Roster | None) -> str:
    if roster is None:
        return sender.id
    student = roster.find(sender)
    return student.id if student else sender.id and UNKNOWN + sender.id


def owner(record: Record, roster: Roster | None) -> str:
    return record.matched or id_of(record.sender, roster)


class Sorter:
    def __init__(self, course: Course, roster: Roster | None) -> None:
        self.course, self.roster = course, roster
        self.matches: dict[str, str] = dict(course.about.get("matches", {}))
        self.settled = set(course.about.get("settled", ()))  # the rivals of each match
        self.chosen_now: set[str] = set()
        self.strays: list[File] = []  # neither a student's work nor beside any

    def match(self, files: list[File], pairs: list[str]) -> None:
        """Remember each FILE=ID: that file is that student's, and it counts."""
        for pair in pairs:
            name, _, given = pair.rpartition("=")
            named = [f for f in files if f.path == name]
            if not named and all(each.file != name for each in self.course.records):
                named = [f for f in files if f.path.endswith(f"/{name}")]
            student = self.roster and self.roster.known_as(given)
            if len(named) != 1 or not given:
                raise ValueError(
                    f"--match takes FILE=ID, and {pair!r} does not name one of these "
                    "files. Copy its name from the gradebook's file column, and grade "
                    "the zip or folder that holds it, with --add if it came late."
                )
            if self.roster and not student:
                raise ValueError(f"--match: nobody on the roster has the id {given!r}.")
            mark, whose = _mark(named[0]), student.id if student else given
            self.matches.pop(mark, None)  # the latest comes last
            self.matches[mark] = whose
            self.chosen_now.add(named[0].path)
            self.settled |= {
                _mark(f) for f in files if id_of(f.sender, self.roster) == whose
            }
        self.course.remember(matches=self.matches, settled=sorted(self.settled))

    def id_by_name(self, sender: Sender) -> str:
        """With no roster, `--match FILE=NAME` makes that name an id."""
        ids = () if self.roster or sender.id else self.matches.values()
        return next((each for each in ids if each.casefold() == sender.folded), "")

    def parcels(self, files: list[File]) -> list[Parcel]:
        marked = {_mark(file): file for file in files} if self.matches else {}
        chosen = {marked[m].path: to for m, to in self.matches.items() if m in marked}
        follows = {_group(f.sender): chosen[f.path] for f in files if f.path in chosen}
        with_id: dict[str, list[File]] = defaultdict(list)
        by_name: dict[str, list[File]] = defaultdict(list)
        for file in files:
            whose = (
                chosen.get(file.path)
                or (not file.is_notebook and follows.get(_group(file.sender)))
                or id_of(file.sender, self.roster)
                or self.id_by_name(file.sender)
            )
            (with_id[whose] if whose else by_name[file.sender.folded]).append(file)
        parcels = [self._parcel(whose, own, chosen) for whose, own in with_id.items()]
        is_from_lms = any(file.sender.lms for file in files)
        for own in by_name.values():
            mains = self._attempts(own)
            if not mains and not (is_from_lms or self.roster):
                mains = [file for file in own if DOCUMENT.fullmatch(file.path)][-1:]
            beside = [file for file in own if file not in mains]
            # A name is no id: two notebooks under one may be two people's.
            parcels += [Parcel("", main, beside) for main in mains]
            self.strays += [] if mains else own
        return parcels

    def _parcel(self, whose: str, own: list[File], chosen: dict[str, str]) -> Parcel:
        rivals = attempts = self._attempts(own) or own[-1:]
        picked = [f for path in chosen for f in own if f.path == path and f.is_notebook]
        if picked:  # which settles nothing about a notebook that has come since
            since = [
                f for f in attempts if f not in picked and _mark(f) not in self.settled
            ]
            rivals = [*since, picked[-1]]
        if all(file.sender.version for file in rivals):
            latest = max(file.sender.version for file in rivals)
            rivals = [file for file in rivals if file.sender.version == latest]
        graded = {record.content for record in self.course.records}
        main = max(reversed(rivals), key=lambda file: file.content in graded)
        return Parcel(
            whose,
            main,
            [file for file in own if file not in (*attempts, main)],
            [file.path for file in own if file is not main and file.is_notebook],
            len(rivals) > 1 and len({digest(self._work(file)) for file in rivals}) > 1,
            main.path in chosen or whose != id_of(main.sender, self.roster),
            main.path in self.chosen_now,
        )

    def _attempts(self, own: list[File]) -> list[File]:
        """The notebooks, less any blank or stray one that came beside real work."""
        notebooks = [file for file in own if file.is_notebook]
        if len(notebooks) < 2:
            return notebooks
        return [file for file in notebooks if self._work(file)] or notebooks[-1:]

    def _work(self, file: File) -> list:
        try:
            notebook, _ = repair(file.read(), self.course.assignment)
        except Ungradable:
            return []
        return [(c.source, c.get("attachments")) for c in students_cells(notebook)]


def _mark(file: File) -> str:
    """A match holds for one file, and not for the next to come under its name."""
    return digest(file.path, file.content)


def _group(sender: Sender) -> str:
    return sender.id or sender.folded
