"""The requests that choose, add or place a file, and the undoing of each."""

import base64
import shutil
from itertools import count
from pathlib import Path, PureWindowsPath

from course_tools.errors import CourseError
from course_tools.files import is_junk, write_whole
from course_tools.gradebook.decisions import Decision, Kind
from course_tools.lms import unplaced
from course_tools.marking.by_student import with_partners
from course_tools.marking.desk import Desk, Reply
from course_tools.marking.file_previews import previews
from course_tools.submissions.collection import collected_folder
from course_tools.submissions.folder import handed_in


def show_unplaced(desk: Desk, name: str) -> Reply:
    file = unplaced_file(desk, name)
    shown = previews(desk.assignment, {name: file.path} if file.path else {})
    people = sorted(
        desk.results().values(),
        key=lambda each: (each.student not in file.candidates, not each.absent, each.label),
    )
    return {"html": desk.html("unplaced.html.j2", file=file, files=shown, people=people)}


def give_file(desk: Desk, name: str, students: list[str] | None = None, by: str = "") -> Reply:
    if not students:
        raise CourseError("Tick the student, or students, whose work this is.")
    _place(desk, name, students, by)
    labels = [each.label for each in desk.book.results(students).values()]
    return {"message": f"Given to {'; '.join(labels)}, and graded."}


def dismiss_file(desk: Desk, name: str, by: str = "") -> Reply:
    _place(desk, name, [], by)
    return {"message": f"{name} is set aside."}


def choose_file(desk: Desk, student: str, name: str, together: bool = False, by: str = "") -> Reply:
    if name not in handed_in(desk.folder(student)):
        raise CourseError(f"{name} is no longer among this student's files.")
    return _choose(desk, with_partners(desk, student, together), name, by)


def add_file(
    desk: Desk, student: str, file: dict[str, str], together: bool = False, by: str = ""
) -> Reply:
    """A notebook that came another way. What was handed in before stays beside it."""
    name = Path(PureWindowsPath(file["name"]).name)
    if is_junk(name.name) or name.suffix != ".ipynb":
        raise CourseError(f"{name} is not a notebook: its name does not end in .ipynb.")
    everyone, content = with_partners(desk, student, together), base64.b64decode(file["content"])
    with desk.course.lock():
        folders = [f(desk, each) for each in everyone for f in (Desk.folder, _taken_back)]
        names = (f"{name.stem} (added {number}).ipynb" for number in count(1))
        free = next(n for n in names if not any((folder / n).exists() for folder in folders))
        return _choose(desk, everyone, free, by, content)


def move_files(desk: Desk, decision: Decision, counts: bool) -> list[str]:
    """Makes the folders agree with a decision that is undone, or counts again. Returns whose
    work has to be graded."""
    if decision.kind == Kind.FILE:
        name, students = decision.value["name"], decision.value["students"]
        if not counts:
            unplaced.take_back(desk.course, desk.name, name)
        elif students:
            unplaced.give_file(desk.course, desk.name, name, students)
        else:
            unplaced.dismiss_file(desk.course, desk.name, name)
        return students
    if decision.kind != Kind.CHOICE:
        return []
    partners = desk.book.collection.partners(decision.student) if decision.group else []
    students = [decision.student, *(each for each in partners if each not in decision.group)]
    if name := decision.value.get("added"):
        source, target = (_taken_back, Desk.folder) if counts else (Desk.folder, _taken_back)
        files = {each: source(desk, each) / name for each in students}
        held = {each: path.read_bytes() for each, path in files.items() if path.is_file()}
        for student in [each for each in held if held[each] == held.get(decision.student)]:
            target(desk, student).mkdir(parents=True, exist_ok=True)
            files[student].rename(target(desk, student) / name)
            if not any(source(desk, student).iterdir()):
                source(desk, student).rmdir()
            shutil.rmtree(desk.course.feedback(student, desk.name), ignore_errors=True)
    return students


def unplaced_file(desk: Desk, name: str) -> unplaced.UnplacedFile:
    for file in unplaced.unplaced_files(desk.course, desk.name):
        if file.name == name:
            return file
    raise CourseError(f"{name} has been dealt with already.")


def _place(desk: Desk, name: str, students: list[str], by: str) -> None:
    decision = Decision(Kind.FILE, value={"name": name, "students": students})
    move_files(desk, decision, counts=True)
    with desk.book.step(by=by) as step:
        step.new.append(decision)
    desk.grade(students)


def _choose(
    desk: Desk, students: list[str], name: str, by: str, content: bytes | None = None
) -> Reply:
    with desk.course.lock():
        earlier = desk.book.choices(students)  # which may be for another notebook
        for student in students if content is not None else ():
            write_whole(desk.folder(student) / name, content or b"")
        with desk.book.step(students, by) as step:
            is_for_all = {*students} == {*step.facts[students[0]].group}
            group = students if is_for_all else []
            for student in students:
                files = [*dict.fromkeys([name, *earlier.get(student, [])])]
                value = {"files": files, "added": name * (content is not None)}
                basis = desk.book.basis_of_choice(student)
                step.new.append(Decision(Kind.CHOICE, student, "", value, basis, group=group))
    desk.grade(students)
    return {"message": f"Graded {name}."}


def _taken_back(desk: Desk, student: str) -> Path:
    return collected_folder(desk.course, desk.name) / "taken back" / student
