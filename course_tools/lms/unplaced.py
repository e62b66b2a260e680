"""Files whose owner the download does not make certain. They wait in collected/ for a person."""

import shutil
from contextlib import suppress
from dataclasses import dataclass
from datetime import datetime
from itertools import count
from pathlib import Path
from tempfile import TemporaryDirectory

from course_tools.course import Course
from course_tools.errors import CourseError
from course_tools.files import content_digest, files_in, fill_folder
from course_tools.lms.arrivals import after_delay
from course_tools.lms.interface import RECEIPT
from course_tools.lms.roster import safe_id
from course_tools.lms.sorting import Sorted
from course_tools.lms.work import Bundle, gather
from course_tools.submissions.collection import (
    Collection,
    Given,
    HandIn,
    KeptFile,
    collected_folder,
    read_collection,
    set_aside,
    write_collection,
)
from course_tools.submissions.folder import TIMESTAMP_FILE, handed_in, read_timestamp


@dataclass(frozen=True)
class UnplacedFile:
    name: str  # its path in the download
    why: str
    path: Path | None  # None if version 1.0 collected it, which kept no copy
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
    with course.lock():
        collection = _take_off_the_list(course, assignment, name)
        if not (kept := collection.kept.get(name)):
            raise CourseError(f"No copy of {name} was kept. Collect its download again.")
        known = {*collection.names, *course.students(assignment)}
        if not students:
            raise CourseError("Choose at least one student.")
        for student in students:
            if student not in known and (collection.names or safe_id(student) != student):
                raise CourseError(f"There is no student with the id {student!r} in this class.")
        for student in dict.fromkeys(students):
            hand_in = collection.hand_ins.setdefault(student, HandIn())
            if name not in hand_in.given:
                others = sorted({*students} - {student, *hand_in.partners})
                folder = course.submitted(student, assignment)
                hand_in.given[name] = given = add_kept(course, assignment, kept, folder, others)
                hand_in.partners = sorted({*hand_in.partners, *given.partners})
        write_collection(course, assignment, collection)


def add_kept(
    course: Course, assignment: str, kept: KeptFile, folder: Path, partners: list[str]
) -> Given:
    """Put a kept file into a student's folder, apart from what is there already."""
    whole, there = Bundle(), files_in(folder)
    whole.uses.update(name.casefold() for name in there)
    whole.folders = {str(each).casefold() for name in there for each in Path(name).parents}
    notebooks = {content_digest(path) for name, path in there.items() if name.endswith(".ipynb")}
    with TemporaryDirectory(prefix=".collecting-", dir=course.root) as scratch:
        file = tuple(kept.path.split("/")), _copy_of(course, assignment, kept)
        work, _ = gather([file], Path(scratch), believe_time=kept.arrival is None)
        for name, copy in work.files.items():
            digest = content_digest(copy)
            if digest not in notebooks and not (
                name in there and content_digest(there[name]) == digest
            ):
                whole.add(tuple(name.split("/")), copy)
        fill_folder(folder, whole.files)
    after = ""
    with suppress(ValueError):  # the result reports this
        after = str(read_timestamp(folder / TIMESTAMP_FILE))
    added = {name: content_digest(folder / name) for name in whole.files}
    return Given(added, after, partners if work.notebooks else [])


def take_back(course: Course, assignment: str, name: str) -> None:
    """Undo `give_file` or `dismiss_file`. The file waits to be placed again."""
    with course.lock():
        collection = read_collection(course, assignment)
        having = {s: each for s, each in collection.hand_ins.items() if name in each.given}
        if name not in collection.kept or (name in collection.unplaced and not having):
            raise CourseError(
                f"{name} is neither given nor dismissed. Someone may have undone that."
            )
        for student, hand_in in having.items():
            if hand_in.given[name].files is None:
                raise CourseError(
                    f"An earlier version gave {name} to {collection.label(student)}, and did not "
                    f"note its files. Move them out of {course.submitted(student, assignment)}."
                )
        for student, hand_in in having.items():
            given = hand_in.given.pop(name)
            hand_in.partners = [each for each in hand_in.partners if each not in given.partners]
            if not _remove(course, assignment, student, given.files or {}):
                del collection.hand_ins[student]
            # Their page may show the file, which may be someone else's.
            shutil.rmtree(course.feedback(student, assignment), ignore_errors=True)
        was = f"given to {', '.join(map(collection.label, having))}" if having else "dismissed"
        collection.unplaced[name] = f"it was {was}, and that was undone"
        write_collection(course, assignment, collection)


def _remove(course: Course, assignment: str, student: str, files: dict[str, str]) -> bool:
    """Returns whether any work is left. A file that was mended by hand is kept as a version."""
    folder = course.submitted(student, assignment)
    there = {name: folder / name for name in files if (folder / name).is_file()}
    if mended := {
        name: path for name, path in there.items() if content_digest(path) != files[name]
    }:
        with TemporaryDirectory(prefix=".collecting-", dir=course.root) as scratch:
            fill_folder(Path(scratch, "mended"), mended)
            set_aside(course, assignment, student, Path(scratch, "mended"))
    for path in there.values():
        path.unlink()
    if not handed_in(folder):
        shutil.rmtree(folder, ignore_errors=True)
    return folder.is_dir()


def dismiss_file(course: Course, assignment: str, name: str) -> None:
    """It is nobody's work. The copy stays."""
    with course.lock():
        write_collection(course, assignment, _take_off_the_list(course, assignment, name))


def update_unplaced(
    course: Course, assignment: str, collection: Collection, found: Sorted, due: datetime | None
) -> None:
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
        digest = content_digest(file.copy)[:16]
        arrival = after_delay(digest, unplaced.delay, due) if unplaced.delay else None
        kept = KeptFile(digest, path, candidates, arrival, file.saved)
        for number in count(1):  # another download may have had another file of this name
            name = file.name if number == 1 else f"{file.name} ({number})"
            if collection.kept.get(name, kept).digest == kept.digest:
                break
        if name in collection.unplaced or name not in collection.kept:
            collection.unplaced[name], collection.kept[name] = unplaced.why, kept
            fill_folder(_folder_of(course, assignment, kept), alone.files)
        elif (was := collection.kept[name].arrival) and was.most != 0:
            collection.kept[name].arrival = arrival  # for the due date as it is now


def _take_off_the_list(course: Course, assignment: str, name: str) -> Collection:
    collection = read_collection(course, assignment)
    if collection.unplaced.pop(name, None) is None:
        raise CourseError(f"{name} is not waiting to be placed. Someone may have dealt with it.")
    return collection


def _folder_of(course: Course, assignment: str, kept: KeptFile) -> Path:
    return collected_folder(course, assignment) / "unplaced" / kept.digest


def _copy_of(course: Course, assignment: str, kept: KeptFile) -> Path:
    return _folder_of(course, assignment, kept) / kept.path
