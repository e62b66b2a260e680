"""The requests of the queue and of a student's sheet: what waits for a person, and settling it."""

import base64
import contextlib
from datetime import timedelta
from itertools import count
from pathlib import Path, PureWindowsPath
from typing import Any

from course_tools.errors import CourseError
from course_tools.files import digest, is_junk, write_whole
from course_tools.gradebook import deadlines
from course_tools.gradebook.by_hand import Marks, Overtaken, change_marks, check_mark, read_marks
from course_tools.gradebook.people import due_date
from course_tools.gradebook.result import LATENESS, Result, Why
from course_tools.lms import unplaced
from course_tools.marking.desk import Desk
from course_tools.marking.file_previews import previews
from course_tools.submissions.collection import read_collection, write_collection
from course_tools.submissions.folder import (
    RECEIPTS,
    TIMESTAMP_FILE,
    handed_in,
    read_timestamp,
)

Reply = dict[str, Any]
LONGEST_DAYS = 1000


def queue(desk: Desk, fresh: bool = False) -> Reply:
    if fresh or not desk.results:
        desk.read_source()
        desk.read_results()
    results, held = desk.results.values(), {}
    for result in results:
        waits = [wait for wait in result.waiting if wait.why != Why.UNMARKED]
        if waits and not result.stale:
            held[result.student] = result, waits
    stale, files = [each for each in results if each.stale], desk.collection.unplaced
    return {
        "html": desk.html("queue.html.j2", stale=stale, files=files, held=held.values()),
        "count": bool(stale) + len(files) + len(held),
    }


def class_list(desk: Desk, fresh: bool = False) -> Reply:
    if fresh or not desk.results:
        desk.read_results()
    return {"html": desk.html("class_list.html.j2")}


def show_stale(desk: Desk) -> Reply:
    return {"html": desk.html("stale.html.j2", stale=[r for r in desk.results.values() if r.stale])}


def show_unplaced(desk: Desk, name: str) -> Reply:
    file = unplaced_file(desk, name)
    shown = previews(desk.assignment, {name: file.path} if file.path else {})
    everyone = {key: each.label for key, each in desk.results.items()}
    everyone |= {key: desk.collection.label(key) for key in desk.collection.names}
    order = sorted(
        everyone, key=lambda s: (s not in file.candidates, s in desk.results, everyone[s])
    )
    people = {key: everyone[key] for key in order}
    return {"html": desk.html("unplaced.html.j2", file=file, files=shown, people=people)}


def show_student(desk: Desk, student: str) -> Reply:
    folder = folder_of(desk, student)
    if not folder.is_dir():
        return {"html": desk.html("absent.html.j2", student=student)}
    desk.read_results([student])
    result, marks = desk.results[student], read_marks(desk.gradebook, desk.assignment, student)
    html = desk.html(
        "student.html.j2",
        student=student,
        result=result,
        record=desk.record(student),
        marks=marks,
        version=_version(desk, student, marks),
        held=_held(result),
        partners=[desk.collection.label(each) for each in desk.partners(student)],
        files=previews(desk.assignment, handed_in(folder)),
        due=due_date(desk.course, desk.name),
        how_late=[wait for wait in result.waiting if wait.why in (*LATENESS, Why.TIME_CHANGED)],
    )
    return {"html": html}


def enter_marks(
    desk: Desk,
    student: str,
    version: str,
    marks: dict[str, float | None] | None = None,
    comments: dict[str, str] | None = None,
    together: bool = False,
    settle: bool = False,
) -> Reply:
    """A mark that is sent back unchanged is confirmed, if it was held."""
    everyone = _with_partners(desk, student, together)
    seen = {each: read_marks(desk.gradebook, desk.assignment, each) for each in everyone}
    if _version(desk, student, seen[student]) != version:
        raise Overtaken
    changes: dict[str, float | None] = {}
    for key, points in (marks or {}).items():
        old = seen[student].marks.get(key)
        if old is None or (old.waiting and not settle) or old.points != points:
            changes[key] = None if old and old.automatic == points else points
    said = {key: text.strip() for key, text in (comments or {}).items()}
    said = {
        key: text
        for key, text in said.items()
        if text != seen[student].comments.get(key, "").strip()
    }
    record, unreadable = desk.record(student), ""
    if settle and (record.unreadable or record.failure):
        unreadable = _work(desk, student)
        for cell in desk.assignment.cells:  # a mark that is kept may be out of other points
            check_mark((marks or {}).get(cell.key), cell.points)
    time = None
    with contextlib.suppress(ValueError):  # the queue then asks how late it was
        time = read_timestamp(folder_of(desk, student) / TIMESTAMP_FILE)
    change_marks(desk.gradebook, desk.assignment, seen, changes, said, unreadable, time)
    return _done(desk, everyone, "The marks are saved.")


def choose_file(desk: Desk, student: str, name: str, together: bool = False) -> Reply:
    if name not in handed_in(folder_of(desk, student)):
        raise CourseError(f"{name} is no longer among this student's files.")
    return _choose_and_grade(desk, _with_partners(desk, student, together), name)


def add_file(desk: Desk, student: str, file: dict[str, str], together: bool = False) -> Reply:
    """A notebook that came another way. What was handed in before stays beside it."""
    name = Path(PureWindowsPath(file["name"]).name)
    if is_junk(name.name) or name.name in RECEIPTS or name.suffix != ".ipynb":
        raise CourseError(f"{name} is not a notebook: its name does not end in .ipynb.")
    everyone, content = _with_partners(desk, student, together), base64.b64decode(file["content"])
    with desk.course.lock():
        folders = [folder_of(desk, each) for each in everyone]
        names = (f"{name.stem} (added {number}).ipynb" for number in count(1))
        free = next(n for n in names if not any((folder / n).exists() for folder in folders))
        return _choose_and_grade(desk, everyone, free, content)


def grade_stale(desk: Desk) -> Reply:
    students = [student for student, result in desk.results.items() if result.stale]
    if students:
        desk.grade(students)
    return _done(desk, students, f"Graded {len(students)}.")


def give_file(desk: Desk, name: str, students: list[str] | None = None) -> Reply:
    if not students:
        raise CourseError("Tick the student, or students, whose work this is.")
    unplaced.give_file(desk.course, desk.name, name, students)
    try:
        desk.grade(students)
    finally:
        desk.read_results(students)
    return {
        "message": f"Given to {'; '.join(desk.results[s].label for s in students)}, and graded."
    }


def dismiss_file(desk: Desk, name: str) -> Reply:
    unplaced.dismiss_file(desk.course, desk.name, name)
    return _done(desk, [], f"{name} is set aside.")


def say_how_late(
    desk: Desk, student: str, days: float | None, hours: float | None, together: bool = False
) -> Reply:
    if days is None and hours is None:
        raise CourseError("Type the days or the hours. For work that was on time, type 0.")
    everyone, late_by = _with_partners(desk, student, together), _duration(days, hours)
    for each in everyone:
        deadlines.say_how_late(desk.course, desk.name, each, late_by)
    return _done(desk, everyone, "The time is saved.")


def grant_extension(
    desk: Desk, student: str, days: float | None, hours: float | None, together: bool = False
) -> Reply:
    everyone, extra = _with_partners(desk, student, together), _duration(days, hours)
    for each in everyone:
        deadlines.grant_extension(desk.course, desk.name, each, extra)
    return _done(desk, everyone, "The extension is saved." if extra else "There is no extension.")


def folder_of(desk: Desk, student: str) -> Path:
    if student not in desk.collection.names and student not in desk.course.students(desk.name):
        raise CourseError(f"There is no student {student!r} in this class.")
    return desk.course.submitted(student, desk.name)


def unplaced_file(desk: Desk, name: str) -> unplaced.UnplacedFile:
    for file in unplaced.unplaced_files(desk.course, desk.name):
        if file.name == name:
            return file
    raise CourseError(f"{name} has been dealt with already.")


def _held(result: Result) -> dict[str, Why]:
    return {
        wait.cell: wait.why for wait in result.waiting if wait.cell and wait.why != Why.UNMARKED
    }


def _with_partners(desk: Desk, student: str, together: bool) -> list[str]:
    folder_of(desk, student)
    return [student, *(desk.partners(student) if together else ())]


def _work(desk: Desk, student: str) -> str:
    return desk.collection.fingerprint(student, desk.course.submitted(student, desk.name))


def _version(desk: Desk, student: str, marks: Marks) -> str:
    return digest(repr((marks, _work(desk, student))), {})


def _duration(days: float | None, hours: float | None) -> timedelta:
    total = (days or 0) + (hours or 0) / 24
    if not 0 <= total <= LONGEST_DAYS:
        raise CourseError(f"Type a time between 0 and {LONGEST_DAYS} days.")
    return timedelta(days=days or 0, hours=hours or 0)


def _choose_and_grade(
    desk: Desk, students: list[str], name: str, content: bytes | None = None
) -> Reply:
    with desk.course.lock():
        collection = read_collection(desk.course, desk.name)
        for student in students:
            folder = folder_of(desk, student)
            earlier = collection.choice(student, folder)  # which may be for another notebook
            if content is not None:
                write_whole(folder / name, content)
            collection.choose(student, folder, [*dict.fromkeys([name, *earlier])])
        write_collection(desk.course, desk.name, collection)
    try:
        desk.grade(students)
    finally:
        desk.read_results(students)
    return {"message": f"Graded {name}."}


def _done(desk: Desk, students: list[str], message: str) -> Reply:
    desk.read_results(students)
    return {"message": message}
