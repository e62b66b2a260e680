"""Files whose owner the download does not make certain. They wait in collected/ for a person."""

from contextlib import suppress
from dataclasses import dataclass
from itertools import count
from pathlib import Path
from tempfile import TemporaryDirectory

from course_tools.course import Course
from course_tools.errors import CourseError
from course_tools.files import content_digest, files_in, fill_folder
from course_tools.lms.interface import RECEIPT
from course_tools.lms.roster import safe_id
from course_tools.lms.sorting import Sorted
from course_tools.lms.work import Bundle, gather
from course_tools.submissions.collection import (
    ON_TIME,
    Collection,
    HandIn,
    KeptFile,
    collected_folder,
    read_collection,
    write_collection,
)
from course_tools.submissions.folder import TIMESTAMP_FILE, read_timestamp


@dataclass(frozen=True)
class UnplacedFile:
    name: str  # its path in the download
    why: str
    path: Path | None  # None if format 1 collected it, which kept no copy
    candidates: list[str]  # the ids of the students whose it may be


def unplaced_files(course: Course, assignment: str) -> list[UnplacedFile]:
    collection = read_collection(course, assignment)
    return [
        UnplacedFile(name, why, _copy_of(course, assignment, kept), kept.candidates)
        if (kept := collection.kept.get(name))
        else UnplacedFile(name, why, None, [])
        for name, why in collection.unplaced.items()
    ]


def give_file(course: Course, assignment: str, name: str, students: list[str]) -> None:
    """Add the file to each student's work, replacing nothing."""
    with course.lock(), TemporaryDirectory(prefix=".collecting-", dir=course.root) as scratch:
        collection = _take_off_the_list(course, assignment, name)
        if not (kept := collection.kept.get(name)):
            raise CourseError(f"No copy of {name} was kept. Collect its download again.")
        known = {*collection.names, *course.students(assignment)}
        if not students:
            raise CourseError("Choose at least one student.")
        for student in students:
            if student not in known and (collection.names or safe_id(student) != student):
                raise CourseError(f"There is no student with the id {student!r} in this class.")
        file = tuple(kept.path.split("/")), _copy_of(course, assignment, kept)
        given, _ = gather([file], Path(scratch), believe_time=kept.delay is None)
        for student in dict.fromkeys(students):
            _add_to(course.submitted(student, assignment), given)
            kept.given_to = [*{*kept.given_to, student}]
            hand_in = collection.hand_ins.setdefault(student, HandIn())
            if given.notebooks:
                hand_in.partners = sorted({*hand_in.partners, *students} - {student})
            if kept.delay and kept.delay != ON_TIME:
                hand_in.given_delay, hand_in.late = kept.delay, hand_in.late or kept.delay.least > 0
                with suppress(ValueError):  # the result reports this
                    time = read_timestamp(course.submitted(student, assignment) / TIMESTAMP_FILE)
                    hand_in.given_after = str(time)
        write_collection(course, assignment, collection)


def dismiss_file(course: Course, assignment: str, name: str) -> None:
    """It is nobody's work. The copy stays."""
    with course.lock():
        write_collection(course, assignment, _take_off_the_list(course, assignment, name))


def update_unplaced(course: Course, assignment: str, collection: Collection, found: Sorted) -> None:
    """List a download's unplaced files, apart from those that a person has dealt with."""
    for file in found.placed:
        kept = collection.kept.get(file.name)
        if not kept or kept.digest == content_digest(file.copy)[:16]:
            collection.unplaced.pop(file.name, None)
    for file, unplaced in found.unplaced:
        if unplaced.path == RECEIPT:
            continue
        alone = Bundle()
        alone.add(unplaced.path, file.copy)
        candidates = [student.id for student in unplaced.candidates]
        (path,) = alone.files
        kept = KeptFile(content_digest(file.copy)[:16], path, candidates, unplaced.delay)
        for number in count(1):  # another download may have had another file of this name
            name = file.name if number == 1 else f"{file.name} ({number})"
            if collection.kept.get(name, kept).digest == kept.digest:
                break
        if name in collection.unplaced or name not in collection.kept:
            kept.given_to = collection.kept.get(name, kept).given_to
            collection.unplaced[name], collection.kept[name] = unplaced.why, kept
            fill_folder(_folder_of(course, assignment, kept), alone.files)


def _take_off_the_list(course: Course, assignment: str, name: str) -> Collection:
    collection = read_collection(course, assignment)
    if collection.unplaced.pop(name, None) is None:
        raise CourseError(f"{name} is not waiting to be placed. Someone may have dealt with it.")
    return collection


def _add_to(folder: Path, given: Bundle) -> None:
    whole, there = Bundle(), files_in(folder)
    whole.uses.update(name.casefold() for name in there)
    whole.folders = {str(each).casefold() for name in there for each in Path(name).parents}
    for name, copy in given.files.items():
        if name not in there or content_digest(there[name]) != content_digest(copy):
            whole.add(tuple(name.split("/")), copy)
    fill_folder(folder, whole.files)


def _folder_of(course: Course, assignment: str, kept: KeptFile) -> Path:
    return collected_folder(course, assignment) / "unplaced" / kept.digest


def _copy_of(course: Course, assignment: str, kept: KeptFile) -> Path:
    return _folder_of(course, assignment, kept) / kept.path
