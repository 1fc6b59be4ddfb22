"""Who sent a file, as far as its name in an LMS's download says."""

import os
import re
from collections import Counter
from contextlib import suppress
from dataclasses import dataclass, replace
from datetime import datetime
from pathlib import PurePosixPath

# What each LMS puts before the student's own name for a file. Canvas has no folders.
FOLDER_OR_FILE = {
    "moodle": r"(?P<name>.+?)_(?P<id>\d+)_assignsubmission_[a-z]+_?",
    "brightspace": r"(?P<id>\d+)-\d+ - (?P<name>.+?) - (?P<version>\w+ \d.*?)( - |$)",
    "blackboard": r"(?P<id>.+_(?P<name>[^_]+))_attempt_(?P<version>\d{4}(-\d\d){5})_?",
}
ATTACHMENT = r"_((?P<version>\d{3,})_|(?=(text|link)\.html$))"
FILE_ONLY = {
    "anonymous": r"(?P<late>LATE_)?(?P<name>anon)_(?P<id>[^\W_]+)" + ATTACHMENT,
    "canvas": r"(?P<name>[^_]+(_[^\W\d_]+)*?)_(?P<late>LATE_|late_)?(?P<id>\d+)"
    + ATTACHMENT,
}
COPY_SUFFIX = re.compile(r"( ?\(\d+\)|[ _-]+copy ?\d*)+$", re.IGNORECASE)


@dataclass(frozen=True)
class Sender:
    """With no `lms`, there is only a name: that of a folder, or of the file itself.

    Canvas's anonymous download counts as an LMS of its own: its ids are on no roster.
    """

    name: str
    lms: str = ""
    id: str = ""
    late: bool = False
    version: str = ""  # sorts a student's attempts, where the LMS tells them apart
    prefix: str = ""

    @property
    def folded(self) -> str:
        return self.name.casefold()


def named_by_lms(path: str) -> Sender | None:
    parts = path.split("/")
    for part in parts:
        is_file = part is parts[-1] or part.lower().endswith(".zip")
        for lms, pattern in (FOLDER_OR_FILE | (FILE_ONLY if is_file else {})).items():
            if match := re.match(pattern, part):
                found = match.groupdict("")
                late, version = bool(found.get("late")), found.get("version", "")
                name, number = found["name"], found["id"]
                return Sender(name, lms, number, late, _sortable(version), match[0])
    return None


def named_together(paths: list[str]) -> list[Sender | None]:
    """Each file's sender, with what only the other files' names can tell."""
    senders = [named_by_lms(path) for path in paths]
    canvas = {(s.id, s.name) for s in senders if s and s.lms == "canvas"}
    names_for = Counter(number for number, _ in canvas)
    blackboard = sorted({s.id for s in senders if s and s.lms == "blackboard"})
    title = os.path.commonprefix(blackboard).rpartition("_")[0] + "_"
    attempts = {
        s.version
        for s, p in zip(senders, paths)
        if s and s.lms == "canvas" and p.lower().endswith(".ipynb")
    }
    for k, sender in enumerate(senders):
        if sender and sender.lms == "canvas":
            # a_2026_101_hw and b_2026_102_hw only look like Canvas's, and so do
            # hw_1_101_a and hw_1_102_b.
            fewest = 2 if len(sender.id) < 3 else 3
            is_a_title = len(names_for) == 1 and len(attempts) >= fewest
            senders[k] = None if is_a_title or names_for[sender.id] > 1 else sender
        elif sender and sender.lms == "blackboard" and len(blackboard) > 1:
            senders[k] = replace(sender, name=sender.id.removeprefix(title))
    return senders


def named_plainly(parts: list[str], assignment: str) -> Sender:
    if len(parts) > 1:
        return Sender(parts[0].removesuffix(".zip"))
    stem = PurePosixPath(parts[0]).stem.removesuffix(".ipynb")
    rest = re.sub(re.escape(assignment), "", stem, flags=re.IGNORECASE)
    name = COPY_SUFFIX.sub("", rest.removeprefix("Copy of ")).strip(" _-")
    is_resent = re.fullmatch(r"-\d\d?", rest)  # a second hw.ipynb becomes hw-1.ipynb
    return Sender(stem if is_resent or not name else name)


def _sortable(version: str) -> str:
    if version.isdecimal():
        return version.zfill(20)
    if version[:1].isalpha():  # Brightspace's "Oct 1, 2026 930 AM"
        padded = re.sub(r" (\d{3}) ", r" 0\1 ", version)
        with suppress(ValueError):
            return datetime.strptime(padded, "%b %d, %Y %I%M %p").isoformat()
        return ""  # in another language, the teacher says which attempt counts
    return version
