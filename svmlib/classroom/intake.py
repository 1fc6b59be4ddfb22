"""Brings each parcel to its student's record, which is how marks follow the student."""

from collections import Counter, defaultdict
from contextlib import suppress
from functools import cached_property
from pathlib import PurePosixPath

from nbformat import NotebookNode

from svmlib.classroom import submissions
from svmlib.classroom.answers import is_written, students_cells
from svmlib.classroom.course import Record
from svmlib.classroom.parcels import UNKNOWN, Parcel, Sorter, id_of, owner
from svmlib.classroom.repair import repair
from svmlib.classroom.submissions import File, Ungradable


class Intake:
    def __init__(self, sorter: Sorter, files: list[File], adding: bool) -> None:
        self.course, self.roster, self.adding = sorter.course, sorter.roster, adding
        self.parcels = sorter.parcels(files)
        self.present = {file.path for file in files}
        self.copies = Counter(parcel.main.content for parcel in self.parcels)
        self.namesakes = Counter(parcel.main.sender.folded for parcel in self.parcels)
        self.records = {record.key: record for record in self.course.records}
        self.is_first_run = not any(each.graded_as for each in self.course.records)
        for record in self.course.records:
            record.matched = record.matched or sorter.id_by_name(record.sender)

    def take(self) -> None:
        """Bring the records up to date, and mark which of them have a row."""
        self.owners = {k: owner(each, self.roster) for k, each in self.records.items()}
        free, taken = sorted(self.course.records, key=lambda each: not each.current), {}
        surest_first = [self._of_a_match, self._of_this_student, self._of_this_file]
        for finder in (*surest_first, self._of_a_name, self._of_a_code, self._renamed):
            for k, parcel in enumerate(self.parcels):
                if k not in taken and (found := finder(parcel, free)):
                    taken[k] = found[0]
                    free.remove(found[0])
        rows: dict[str, Record] = {}
        for k, parcel in enumerate(self.parcels):
            new = parcel.main.path, parcel.main.sender
            rows[parcel.id] = taken.get(k) or self.course.new_record(*new)
            self._update(rows[parcel.id], parcel)
        has_names = any(each.main.sender.lms == "canvas" for each in self.parcels)
        for record in free:
            whose = self.owners[record.key]
            is_stale = record.sender.lms == "anonymous" and has_names
            if whose and whose in rows and record.current:
                rows[whose].displaced.append(record.key)
                self.course.save(rows[whose])
            stays = self.adding or (record.added and not is_stale)
            record.current &= stays and not (whose and whose in rows)
            rows |= {whose: record} if record.current else {}
            self.course.save(record)

    def _of_a_match(self, parcel: Parcel, free: list[Record]) -> list[Record]:
        """A file that was graded before the teacher said whose it is."""
        if not self._is_on_the_teachers_word(parcel):
            return []
        same = [r for r in free if _is_of(r, parcel.main) and not r.replaced]
        found = [r for r in same if r.matched or self._is_unclaimed(r)]
        return [r for r in found if r.current or parcel.is_chosen_now]

    def _of_this_student(self, parcel: Parcel, free: list[Record]) -> list[Record]:
        # A match may be a slip, so it gets a record of its own, and can be taken back.
        if parcel.is_chosen_now and self._is_on_the_teachers_word(parcel):
            return []
        theirs = [r for r in free if self.owners[r.key] == parcel.id != ""]
        content = parcel.main.content
        return sorted(theirs, key=lambda r: (not r.current, r.content != content))

    def _of_this_file(self, parcel: Parcel, free: list[Record]) -> list[Record]:
        def fits(record: Record) -> bool:
            if _is_of(record, parcel.main):
                return self._is_unclaimed(record) and not record.matched
            # Work that comes by mail may have the very name of somebody else's.
            by_mail = self.adding or record.added
            is_nameless = not (parcel.id or self.owners[record.key])
            return record.file == parcel.main.path and is_nameless and not by_mail

        return list(filter(fits, free))

    def _of_a_name(self, parcel: Parcel, free: list[Record]) -> list[Record]:
        """With no roster, a name from the class's download is all that we have."""
        name, title = parcel.main.sender.folded, self.course.assignment.path.stem
        if parcel.id or self.roster or title.casefold() in name:
            return []
        theirs = [r for r in free if not self.owners[r.key] and r.sender.folded == name]
        is_sure = len(theirs) == self.namesakes[name] == 1
        is_only_mailed = is_sure and theirs[0].added and not theirs[0].replaced
        return theirs if is_sure and not (self.adding and is_only_mailed) else []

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

    def _renamed(self, parcel: Parcel, free: list[Record]) -> list[Record]:
        """The same file, which the teacher has renamed."""
        same = [
            record
            for record in free
            if record.content == parcel.main.content
            if self._is_unclaimed(record) and record.file not in self.present
        ]
        is_sure = len(same) == self.copies[parcel.main.content] == 1
        return same if is_sure and not (self.adding or same[0].added) else []

    def _is_unclaimed(self, record: Record) -> bool:
        whose = id_of(record.sender, self.roster)
        return not whose or whose.startswith(UNKNOWN)

    def _is_on_the_teachers_word(self, parcel: Parcel) -> bool:
        is_named = parcel.id == id_of(parcel.main.sender, self.roster)
        return parcel.main.is_notebook and not is_named

    def _update(self, record: Record, parcel: Parcel) -> None:
        main, is_new = parcel.main, record.content != parcel.main.content
        if record.matched and parcel.is_matched and record.matched != parcel.id:
            self._take_back(record)
        if self.adding and record.content and not main.is_notebook:
            record.beside |= self._kept(main, [main, *parcel.beside])
            record.added = True
        elif is_new and self._has_later_work(record, parcel):
            record.passed_over = list(dict.fromkeys([*record.passed_over, main.path]))
        else:
            if is_new:
                record.replaced += [record.content] * bool(record.content)
                record.is_first = self.is_first_run
            if is_new or not record.added:
                record.beside = {}
            record.added |= self.adding and (is_new or not record.current)
            record.file, record.sender = main.path, main.sender
            record.content, record.fault = main.content, self._keep(main)
            record.beside |= self._kept(main, parcel.beside)
            record.passed_over, record.in_doubt = parcel.passed_over, parcel.in_doubt
            record.matched = parcel.id if parcel.is_matched else ""
        record.current = True
        self.course.save(record)

    def _take_back(self, record: Record) -> None:
        """Undo a mistaken match: the first student has their own row again."""
        for key in record.inherited:
            self.course.database.disinherit(record.key, key)
        for key in record.displaced:
            self.records[key].current = True
        record.inherited, record.displaced = [], []

    def _has_later_work(self, record: Record, parcel: Parcel) -> bool:
        """An old download is graded again, after a resubmission has come in."""
        if parcel.is_chosen_now or not record.content:
            return False
        held, offered = record.sender.version, parcel.main.sender.version
        if held and offered and held != offered:
            is_usable = record.graded or not record.graded_as
            return held > offered and (is_usable or record.added)
        earlier = [self.records[key] for key in record.displaced]
        older = record.replaced + [c for r in earlier for c in (r.content, *r.replaced)]
        return (record.added or bool(earlier)) and parcel.main.content in older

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


def _is_of(record: Record, file: File) -> bool:
    return (record.file, record.content) == (file.path, file.content)


def _written(notebook: NotebookNode) -> list[tuple[str, str]]:
    return [(c.id, c.source) for c in students_cells(notebook) if is_written(c)]
