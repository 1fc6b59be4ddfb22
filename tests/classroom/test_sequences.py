"""Random terms: no mark or comment is ever lost, or given to another student."""

import os
import re
from dataclasses import dataclass
from itertools import count
from random import Random
from unittest.mock import patch

import pytest

from svmlib.classroom import course, database
from svmlib.classroom.assignment import to_bytes
from tests.classroom import cell, feedback_of, give, gradebook, importers, run
from tools import lms_maker as lms
from tools.class_maker import solved

STEPS = ["submit", "rename", "resubmit", "mark", "mark", "regrade", "add", "interrupt"]


@dataclass(frozen=True)
class Work:
    file: str
    words: str  # students share these, so that their files can be the very same
    is_right: bool
    attachment: int


class Term:
    """What should be so, kept beside the folder that the commands write."""

    def __init__(self, root, assignment, system, random):
        self.root, self.assignment, self.out = root, assignment, root / "graded"
        self.system, self.random, self.serial = system, random, count(1000)
        self.pupils = {
            k: lms.Pupil(k, "Twin", "Name", "") for k in ("11", "111", "12", "13")
        }
        self.sent = {}  # what the teacher's download holds
        self.latest = {}  # that, or what was added since
        self.marks = {}  # each one's mark and comment, and the words they were for
        self.rows, self.timeout = {}, 30
        self.roster = lms.write_csv(root / "roster.csv", self._roster())

    def submit(self):
        if absent := sorted(set(self.pupils) - set(self.latest)):
            who = self.random.choice(absent)
            self.sent[who] = self.latest[who] = self._new_work()

    def rename(self):
        who = self._somebody()
        old, serial = self.latest[who], next(self.serial)
        new = Work(f"new {serial}.ipynb", old.words, old.is_right, serial)
        self.sent[who] = self.latest[who] = new

    def resubmit(self):
        who = self._somebody()
        self.sent[who] = self.latest[who] = self._new_work(who)

    def mark(self):
        self.check()
        who = self._somebody()
        given = self.random.randrange(6), f"Note {next(self.serial)} for {who}."
        give(self.out, self.rows[who], *given)
        self.marks[who] = *given, self.latest[who].words

    def regrade(self):
        self.timeout += 1
        self.check()

    def add(self, stop_after=None):
        self.check()
        who = self.random.choice(sorted(self.pupils))
        self.latest[who] = self._new_work(who)
        source = self._download("late.zip", {who: self.latest[who]})
        if stop_after is not None:
            self._interrupted(source, stop_after, "--add")
        self.check(source, "--add")

    def interrupt(self):
        stop_after = self.random.randrange(30)
        if self.random.random() < 0.3:
            return self.add(stop_after)
        self.timeout += 1
        self._interrupted(self._download("class.zip", self.sent), stop_after)
        self.check()

    def check(self, source=None, *more):
        source = source or self._download("class.zip", self.sent)
        self.rows = gradebook(
            source, self.assignment, self.out, *self._options(), *more
        )
        assert set(self.rows) == set(self.pupils)
        final = {}
        for who, row in self.rows.items():
            if who not in self.latest:
                assert (row["file"], row["total"]) == ("", "0")
                continue
            work = self.latest[who]
            mark, comment, words = self.marks.get(who, (0, None, None))
            if words != work.words and comment:
                self.marks[who] = (
                    mark,
                    comment,
                    None,
                )  # it waits until it is marked again
            page = feedback_of(self.out, row)
            assert float(row["total"]) == 3 + 2 * work.is_right + mark
            assert row["to_mark"] == ("0" if words == work.words else "5")
            assert re.findall(r"Note \d+ for \d+\.", page) == [comment] * bool(comment)
            assert work.words in page
            if words == work.words:
                final[who] = float(row["total"])
        if self.system == "canvas":
            marks = importers.canvas_marks(self.out / "upload/marks.csv", 5512)
            assert marks == dict.fromkeys(self.pupils, "") | final
        elif self.system == "moodle":
            assert importers.moodle_marks(self.out / "upload/marks.csv", 10) == final

    def _interrupted(self, source, writes, *more):
        """Ctrl-C, just before one of the writes to a file or to the database."""
        left = count(writes, -1)

        def failing(write):
            def or_stop(*arguments):
                if next(left) == 0:
                    raise KeyboardInterrupt
                return write(*arguments)

            return or_stop

        with (
            patch.object(course, "write_whole", failing(course.write_whole)),
            patch.object(database.Database, "score", failing(database.Database.score)),
        ):
            where = "--assignment", self.assignment.path, "--out", self.out
            assert run("grade", source, *where, *self._options(), *more) in (0, 130)

    def _options(self):
        column = ["--column", "5512"] * (self.system == "canvas")
        return "--roster", self.roster, "--timeout", self.timeout, *column

    def _somebody(self):
        return self.random.choice(sorted(self.latest))

    def _new_work(self, who=None):
        """Half of the resubmissions leave the written answer as it was."""
        serial, old = next(self.serial), self.latest.get(who)
        words = self.random.choice(["Shared words.", f"Words {serial}."])
        words = old.words if old and self.random.random() < 0.5 else words
        return Work("powers.ipynb", words, self.random.random() < 0.5, serial)

    def _download(self, name, works):
        files = {}
        for who, work in works.items():
            notebook = solved(self.assignment)
            cell(notebook, "why").source = work.words
            if not work.is_right:
                cell(notebook, "q2").source = "pass"
            if self.system != "canvas":  # there, the attachment tells attempts apart
                notebook.metadata.saved = work.attachment
            prefix = {
                "canvas": f"nametwin_{who}_{work.attachment}_",
                "moodle": f"Twin Name_{who}_assignsubmission_file/",
                "plain": f"{who}/",
            }
            files[prefix[self.system] + work.file] = to_bytes(notebook)
        return lms.write_zip(self.root / name, files)

    def _roster(self):
        pupils = list(self.pupils.values())
        if self.system == "plain":
            return [["id", "name"], *([pupil.id, "Twin Name"] for pupil in pupils)]
        is_canvas = self.system == "canvas"
        return (
            lms.canvas_roster(pupils) if is_canvas else lms.moodle_roster(pupils, False)
        )


@pytest.mark.slow
@pytest.mark.usefixtures("quickly")
@pytest.mark.parametrize("seed", range(int(os.environ.get("SVMLIB_TERMS", 6))))
def test_a_random_term(seed, assignment, tmp_path):
    random = Random(seed)
    term = Term(tmp_path, assignment, ["canvas", "moodle", "plain"][seed % 3], random)
    term.submit()
    for step in random.sample(STEPS * 3, 3 * len(STEPS)):
        getattr(term, step)()
    term.check()
