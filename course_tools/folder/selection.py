"""The part of a course that students are to have by now, for a pack or for the website."""

import math
import re
from collections.abc import Collection, Iterator
from dataclasses import dataclass
from pathlib import Path

from course_lib.progress.places import ASSIGNMENTS, LESSONS, WELCOME
from course_tools.assignments.handout import student_files
from course_tools.errors import CourseError
from course_tools.files import files_in
from course_tools.folder.leaks import course_in
from course_tools.workspace.delivery import of_typing
from course_tools.workspace.material import (
    SPARE_COPY,
    Files,
    course_folder,
    notebooks_in,
    originals,
    students_files,
)
from course_tools.workspace.syllabus import LESSON, Syllabus


@dataclass(frozen=True)
class Selection:
    root: Path
    files: Files
    syllabus: Syllabus

    @property
    def assignments(self) -> list[str]:
        return list(dict.fromkeys(_folder(each.name) for each in self.syllabus.assignments))

    def summary(self) -> str:
        numbers = [Path(each.name).stem.partition("_")[0] for each in self.syllabus.lessons]
        return (
            f"Lessons: {', '.join(number.lstrip('0') for number in numbers) or 'none'}.\n"
            f"Assignments: {', '.join(self.assignments) or 'none'}."
        )

    def remarks(self) -> Iterator[str]:
        """What lies in the folder and will not reach students as its owner may think."""
        for name, path in originals(self.root).items():
            shown = path.relative_to(self.root).as_posix()
            if SPARE_COPY.fullmatch(name):
                yield f"Left out {shown}, a second copy. To use it, give it the lesson's own name."
            elif re.fullmatch(rf"{LESSONS}/[^/]*\.ipynb", name) and not LESSON.fullmatch(name):
                yield f"{shown} is not in the syllabus, as its name does not start with a number."
        course = course_in(self.root)
        for name in course.assignments() if course else []:
            if not (self.root / "release" / name).is_dir():
                yield f"{name} is not released yet."
            elif course and name in self.assignments:
                now = student_files(course, name)[0]
                then = {n: path.read_bytes() for n, path in files_in(course.release(name)).items()}
                if _fingerprints(now) != _fingerprints(then):
                    yield f"{name} has changed in source/. To send that, run: course release {name}"


def select(here: Path, without: Collection[str] = (), until: int | None = None) -> Selection:
    """`without` names lessons or assignments. `until` is the number of the last lesson."""
    if (root := course_folder(here)) is None:
        raise CourseError(
            f"{here} is not in a course folder with lessons in notebooks/ or assignments in "
            "release/. Change into your copy of the course, or make one with `course init DIR`."
        )
    files = students_files(root)
    whole = Syllabus.of(notebooks_in(files))
    left_out = [start for typed in without for start in _meant_by(typed, root, whole)]
    if until is not None:
        left_out += [each.name for each in whole.lessons if each.number > until]
        later = [each for each in whole.assignments if until < each.number < math.inf]
        left_out += [f"{ASSIGNMENTS}/{_folder(each.name)}/" for each in later]
    files = {name: each for name, each in files.items() if not name.startswith(tuple(left_out))}
    return Selection(root, files, Syllabus.of(notebooks_in(files)))


def _meant_by(typed: str, root: Path, whole: Syllabus) -> list[str]:
    """How the paths start that `typed` stands for. It may be a path, or a lesson's number."""
    name = Path(typed).name.removesuffix(".ipynb")
    known = {path.name for top in ("source", "release") for path in root.glob(f"{top}/[!.]*/")}
    if name in known:
        return [f"{ASSIGNMENTS}/{name}/"]
    lessons = [
        each.name
        for each in whole.lessons
        if name == Path(each.name).stem or name.isdecimal() and int(name) == each.number
    ]
    if not lessons and name != Path(WELCOME).stem:
        raise CourseError(
            f"There is no lesson or assignment {name!r}. Give a lesson's number, or choose from: "
            f"{', '.join(sorted(known)) or 'no assignments'}."
        )
    return lessons or [WELCOME]


def _folder(notebook: str) -> str:
    return notebook.split("/")[1]


def _fingerprints(files: Files) -> dict[str, str]:
    return {name: of_typing(name, content) for name, content in files.items()}
