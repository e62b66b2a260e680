"""A download into nbgrader's submitted/. No version of anyone's work is ever deleted."""

import shutil
from dataclasses import dataclass, field
from datetime import UTC, datetime, timedelta
from itertools import count
from pathlib import Path
from tempfile import TemporaryDirectory

from course_tools.course import Course
from course_tools.gradebook.students import Person, due_date, enrol
from course_tools.lms.interface import Arrival, Lms
from course_tools.lms.roster import Roster
from course_tools.lms.sorting import Work, sort_download
from course_tools.lms.systems import read_roster
from course_tools.submissions.collection import (
    Collection,
    HandIn,
    collected_folder,
    read_collection,
    write_collection,
)
from course_tools.submissions.folder import TIMESTAMP_FILE, read_timestamp

NEW, REPLACED, UNCHANGED, OLDER = "new", "replaced", "unchanged", "older"
ON_TIME = datetime(1970, 1, 1)  # before any due date that may be set later


@dataclass
class Collected:
    collection: Collection
    systems: list[Lms]
    due: datetime | None
    outcomes: dict[str, str] = field(default_factory=dict)  # by student id
    notes: list[tuple[str, str]] = field(default_factory=list)


def collect_download(
    course: Course, assignment: str, download: Path, roster: Path | None
) -> Collected:
    students = read_roster(roster) if roster else None
    others = [name for name in course.assignments() if name != assignment]
    # Scratch space on the course's own disk, so that each folder moves into place in one step.
    with course.lock(), TemporaryDirectory(prefix=".collecting-", dir=course.root) as scratch:
        found = sort_download(download, students, assignment, others, Path(scratch))
        due = _enrol_and_find_due_date(course, assignment, students)
        collected_folder(course, assignment).mkdir(parents=True, exist_ok=True)
        collection = read_collection(course, assignment)
        systems = list(dict.fromkeys(work.lms for work in found.work.values()))
        result = Collected(collection, systems, due, notes=found.notes)
        versions = Versions(course, assignment, collection, Path(scratch))
        try:
            for student, work in found.work.items():
                arrival = Arrival()
                if students:
                    row = next(each for each in students.students if each.id == student)
                    arrival = work.lms.arrival(students, row, due)
                notes, participant = _check(work) + arrival.remarks, arrival.participant
                seconds_late = arrival.seconds_late or int(work.late)
                result.notes += [(student, note) for note in notes]
                hand_in = _describe(work, seconds_late, participant, due)
                result.outcomes[student] = versions.place(student, work, hand_in)
        finally:
            on_roster = {each.id: each.name for each in students.students} if students else {}
            collection.names |= on_roster
            present = set(course.students(assignment))
            expected = on_roster or collection.missing
            collection.missing = [student for student in expected if student not in present]
            still = {
                name: why for name, why in collection.unplaced.items() if name not in found.placed
            }
            collection.unplaced = still | found.unplaced
            write_collection(course, assignment, collection)
    return result


@dataclass
class Versions:
    """Keeps each student's newest work in submitted/, and every other version in collected/."""

    course: Course
    assignment: str
    collection: Collection
    scratch: Path

    def place(self, student: str, work: Work, new: HandIn) -> str:
        folder = self.course.submitted(student, self.assignment)
        old = self.collection.hand_ins.get(student) if folder.is_dir() else None
        if old is None:
            outcome = REPLACED if folder.is_dir() else NEW
        elif new.digest == old.digest:
            if _recency(new) >= _recency(old):
                self._restamp(folder, old, new)
            return UNCHANGED
        elif _recency(new) < _recency(old) or (
            _recency(new) == _recency(old) and new.digest in old.earlier
        ):
            if new.digest not in old.earlier:
                self._set_aside(student, self._assemble(work, new))
                old.earlier.append(new.digest)
            return OLDER
        else:
            outcome, new.earlier = REPLACED, [*old.earlier, old.digest]

        ready = self._assemble(work, new)
        if folder.is_dir():
            self._set_aside(student, folder)
        folder.parent.mkdir(parents=True, exist_ok=True)
        shutil.move(ready, folder)
        self.collection.hand_ins[student] = new
        return outcome

    def _assemble(self, work: Work, hand_in: HandIn) -> Path:
        folder = self.scratch / "ready"
        folder.mkdir()
        for name, copy in work.files.items():
            copy.rename(folder / name)
        if TIMESTAMP_FILE not in work.files:
            (folder / TIMESTAMP_FILE).write_text(hand_in.timestamp, encoding="utf-8")
        return folder

    def _set_aside(self, student: str, folder: Path) -> None:
        versions = collected_folder(self.course, self.assignment) / "versions" / student
        versions.mkdir(parents=True, exist_ok=True)
        shutil.move(folder, next(p for n in count(1) if not (p := versions / str(n)).exists()))

    def _restamp(self, folder: Path, old: HandIn, new: HandIn) -> None:
        """The same work may have gained a due date or an extension since it was collected."""
        both_guessed = old.timestamp_is_guess and new.timestamp_is_guess
        file = folder / TIMESTAMP_FILE
        set_by_hand = file.is_file() and file.read_bytes() != old.timestamp.encode()
        if not (both_guessed or set_by_hand):
            file.write_text(new.timestamp, encoding="utf-8")
            old.timestamp, old.timestamp_is_guess = new.timestamp, new.timestamp_is_guess
        old.late, old.upload, old.saved = new.late, new.upload, new.saved


def _recency(hand_in: HandIn) -> tuple[int, str]:
    return hand_in.upload, hand_in.saved


def _describe(work: Work, seconds_late: int, participant: str, due: datetime | None) -> HandIn:
    """The LMS's word on lateness becomes the timestamp that nbgrader compares with its due date."""
    time = _own_time(work) or ON_TIME
    if seconds_late:
        now = datetime.now(UTC).replace(tzinfo=None, microsecond=0)
        time = due + timedelta(seconds=seconds_late) if due else now
    late, is_guess = seconds_late > 0 or bool(due and time > due), seconds_late > 0 and not due
    stamp = f"{time} UTC"
    return HandIn(work.digest(), work.upload, work.saved, late, stamp, is_guess, participant)


def _own_time(work: Work) -> datetime | None:
    """The time in a plain folder's own timestamp.txt."""
    try:
        return read_timestamp(work.files[TIMESTAMP_FILE])
    except (KeyError, ValueError):
        return None


def _check(work: Work) -> list[str]:
    notes = []
    if not any(name.endswith(".ipynb") for name in work.files):
        notes.append(f"no .ipynb file, only {', '.join(work.files)}")
    if TIMESTAMP_FILE in work.files and _own_time(work) is None:
        notes.append(f"{TIMESTAMP_FILE} does not hold a time")
    return notes


def _enrol_and_find_due_date(
    course: Course, assignment: str, roster: Roster | None
) -> datetime | None:
    people = []
    for student in roster.students if roster else []:
        last, _, first = student.name.partition(", ")
        people.append(Person(student.id, last, first, student.email))
    enrol(course, people)
    return due_date(course, assignment)
