"""From a download's files to one record a student. What is unsure is never guessed."""

import re
from collections import Counter, defaultdict
from contextlib import suppress
from dataclasses import dataclass, field
from functools import cached_property
from pathlib import PurePosixPath

from nbformat import NotebookNode

from svmlib.classroom import submissions
from svmlib.classroom.answers import is_written, students_cells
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
    content: str
    beside: list[File]
    passed_over: list[str] = field(default_factory=list)
    in_doubt: bool = False
    is_chosen: bool = False  # by the teacher


def id_of(sender: Sender, roster: Roster | None) -> str:
    if roster is None:
        return sender.id
    student = roster.find(sender)
    return student.id if student else sender.id and UNKNOWN + sender.id


def owner(record: Record, roster: Roster | None) -> str:
    return record.matched or id_of(record.sender, roster)


class Intake:
    def __init__(self, course: Course, roster: Roster | None, adding: bool) -> None:
        self.course, self.roster, self.adding = course, roster, adding
        self.strays: list[File] = []  # neither a student's work nor beside any

    def match(self, files: list[File], pairs: list[str]) -> None:
        """Remember each FILE=ID: that file is that student's, and it counts."""
        matches = self.course.about.get("matches", {})
        for pair in pairs:
            name, _, given = pair.rpartition("=")
            named = [f for f in files if f"/{f.path}".endswith(f"/{name}")]
            student = self.roster and self.roster.known_as(given)
            if len(named) != 1 or not given:
                raise ValueError(
                    f"--match takes FILE=ID, and {pair!r} does not name one submitted "
                    "file. Copy its name from the gradebook's file column."
                )
            if self.roster and not student:
                raise ValueError(f"--match: nobody on the roster has the id {given!r}.")
            whose = student.id if student else given
            matches = {mark: to for mark, to in matches.items() if to != whose}
            matches[digest(named[0].path, _content(named[0]))] = whose
        self.course.remember(matches=matches)

    def take(self, files: list[File]) -> None:
        """Bring the records up to date, and mark which of them have a row."""
        self.parcels = parcels = self._parcels(files)
        records = self.course.records
        self.is_first_run = not any(record.graded_as for record in records)
        self.present = {file.path for file in files}
        self.copies = Counter(parcel.content for parcel in parcels)
        self.namesakes = Counter(_name(parcel.main.sender) for parcel in parcels)
        self.owners = {record.key: owner(record, self.roster) for record in records}
        free, taken = list(records), {}
        surest_first = [self._of_this_file, self._of_this_student, self._of_a_code]
        for finder in (*surest_first, self._of_a_lost_name):
            for k, parcel in enumerate(parcels):
                if k not in taken and (found := finder(parcel, free)):
                    taken[k] = found[0]
                    free.remove(found[0])
        for k, parcel in enumerate(parcels):
            new = parcel.main.path, parcel.main.sender
            self._update(taken.get(k) or self.course.new_record(*new), parcel)
        seen = {parcel.id for parcel in parcels if parcel.id}
        # Format 1 could hold several records of one student. The best keeps the row.
        for record in sorted(free, key=lambda record: not record.graded):
            whose = self.owners[record.key]
            stays = record.current and (self.adding or record.added)
            record.current = stays and whose not in seen
            seen |= {whose} if whose and record.current else set()
            self.course.save(record)

    def _parcels(self, files: list[File]) -> list[Parcel]:
        matches = self.course.about.get("matches", {})
        chosen = {
            file.path: matches[mark]
            for file in (files if matches else ())
            if (mark := digest(file.path, _content(file))) in matches
        }
        follows = {_group(f.sender): chosen[f.path] for f in files if f.path in chosen}
        with_id: dict[str, list[File]] = defaultdict(list)
        by_name: dict[str, list[File]] = defaultdict(list)
        for file in files:
            follower = not file.is_notebook and follows.get(_group(file.sender))
            whose = chosen.get(file.path) or follower or id_of(file.sender, self.roster)
            (with_id[whose] if whose else by_name[_name(file.sender)]).append(file)
        parcels = [self._parcel(whose, own, chosen) for whose, own in with_id.items()]
        is_from_lms = any(file.sender.lms for file in files)
        for own in by_name.values():
            mains = self._attempts(own)
            if not mains and not (is_from_lms or self.roster):
                mains = [file for file in own if DOCUMENT.fullmatch(file.path)][-1:]
            beside = [file for file in own if file not in mains]
            # A name is no id: two notebooks under one may be two people's.
            parcels += [Parcel("", main, _content(main), beside) for main in mains]
            self.strays += [] if mains else own
        return parcels

    def _parcel(self, whose: str, own: list[File], chosen: dict[str, str]) -> Parcel:
        attempts = self._attempts(own) or own[-1:]
        picked = [file for file in own if file.path in chosen]
        rivals = picked or attempts
        if all(file.sender.version for file in rivals):
            rivals = [max(rivals, key=lambda file: file.sender.version)]
        graded = {record.content for record in self.course.records}
        main = max(reversed(rivals), key=lambda file: _content(file) in graded)
        return Parcel(
            whose,
            main,
            _content(main),
            [file for file in own if file not in (*attempts, main)],
            [f.path for f in own if f is not main and (f in attempts or f.is_notebook)],
            len(rivals) > 1 and len({digest(self._work(file)) for file in rivals}) > 1,
            bool(picked),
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

    def _of_this_file(self, parcel: Parcel, free: list[Record]) -> list[Record]:
        def fits(record: Record) -> bool:
            is_theirs = self.owners[record.key] == parcel.id
            if record.file != parcel.main.path:
                return (
                    is_theirs and bool(parcel.id) and record.content == parcel.content
                )
            if record.content == parcel.content:
                return is_theirs or self._is_unclaimed(record) and not record.replaced
            # Work that comes by mail may have the very name of somebody else's.
            return is_theirs and bool(parcel.id or not (self.adding or record.added))

        return sorted(filter(fits, free), key=lambda record: not record.current)

    def _of_this_student(self, parcel: Parcel, free: list[Record]) -> list[Record]:
        theirs = [record for record in free if self.owners[record.key] == parcel.id]
        if parcel.id:
            return sorted(theirs, key=lambda record: not record.current)
        name, title = _name(parcel.main.sender), self.course.assignment.path.stem
        theirs = [record for record in theirs if _name(record.sender) == name]
        is_a_person = self.roster is None and title.casefold() not in name
        is_sure = is_a_person and len(theirs) == self.namesakes[name] == 1
        return theirs if is_sure else []

    def _of_a_code(self, parcel: Parcel, free: list[Record]) -> list[Record]:
        """Canvas has shown the names. An attachment is the same under either."""
        sender = parcel.main.sender
        hidden = [
            r for r in free if {r.sender.lms, sender.lms} == {"canvas", "anonymous"}
        ]
        if same := [r for r in hidden if r.sender.version == sender.version != ""]:
            return same
        # After a resubmission, only words that nobody else wrote can link the two.
        linked = [
            record
            for record in hidden
            if record.graded
            and any(
                self.authors[words] == {parcel.id}
                for words in _written(self.course.notebook(record))
            )
        ]
        return linked if len(linked) == 1 else []

    @cached_property
    def authors(self) -> dict[tuple[str, str], set[str]]:
        """Who has sent each written answer."""
        found = defaultdict(set)
        for parcel in self.parcels:
            with suppress(Ungradable):
                notebook, _ = repair(parcel.main.read(), self.course.assignment)
                for words in _written(notebook):
                    found[words].add(parcel.id)
        return found

    def _of_a_lost_name(self, parcel: Parcel, free: list[Record]) -> list[Record]:
        """The same file, which the teacher has renamed."""
        same = [record for record in free if record.content == parcel.content]
        same = [r for r in same if self._is_unclaimed(r) and r.file not in self.present]
        is_sure = len(same) == self.copies[parcel.content] == 1
        return same if is_sure and not (self.adding or same[0].added) else []

    def _is_unclaimed(self, record: Record) -> bool:
        whose = id_of(record.sender, self.roster)
        return not whose or whose.startswith(UNKNOWN)

    def _update(self, record: Record, parcel: Parcel) -> None:
        main, is_new = parcel.main, record.content != parcel.content
        if self.adding and record.content and not main.is_notebook:
            record.beside |= self._kept(main, [main, *parcel.beside])
        elif not (is_new and self._has_later_work(record, parcel)):
            if is_new:
                record.replaced += [record.content] * bool(record.content)
                record.is_first = self.is_first_run
            record.added |= self.adding and (is_new or not record.current)
            if is_new or not record.added:
                record.beside = {}
            record.file, record.sender = main.path, main.sender
            record.content, record.fault = parcel.content, self._keep(main)
            record.beside |= self._kept(main, parcel.beside)
            record.passed_over, record.in_doubt = parcel.passed_over, parcel.in_doubt
            record.matched = parcel.id if parcel.is_chosen else ""
        record.current = True
        self.course.save(record)

    def _has_later_work(self, record: Record, parcel: Parcel) -> bool:
        """The first download is graded again, after a resubmission has come in."""
        if parcel.is_chosen or not record.content:
            return False
        held, offered = record.sender.version, parcel.main.sender.version
        if held and offered and held != offered:
            return held > offered
        return record.added and not self.adding and parcel.content in record.replaced

    def _keep(self, main: File) -> str:
        """Keep the notebook, or say why not."""
        if not main.is_notebook:
            return "it is not a notebook; ask for the .ipynb file"
        try:
            self.course.keep(main.read())
        except Ungradable as error:
            return str(error)
        return ""

    def _kept(self, main: File, files: list[File]) -> dict[str, str]:
        """Each file's digest, by its name as the notebook sees it. "" if it is left."""
        home = str(PurePosixPath(main.own_path).parent) + "/"
        kept, room = {}, submissions.MOST_BYTES
        for file in files:
            name = file.own_path.removeprefix(home)
            if name.startswith("."):  # Blackboard's receipt
                continue
            try:
                content = file.read() if room > 0 else None
            except Ungradable:
                content = None
            kept[name] = "" if content is None else self.course.keep(content)
            room -= len(content or b"")
        return kept


def _content(file: File) -> str:
    try:
        return digest(file.read())
    except Ungradable:
        return digest(file.path)


def _written(notebook: NotebookNode) -> list[tuple[str, str]]:
    return [(c.id, c.source) for c in students_cells(notebook) if is_written(c)]


def _name(sender: Sender) -> str:
    return sender.name.casefold()


def _group(sender: Sender) -> str:
    return sender.id or _name(sender)
