"""The last look at what is about to be public, by the rule that `course release` applies."""

import re
from pathlib import Path

from course_lib.progress.places import LESSONS
from course_tools.assignments.versions import versions
from course_tools.assignments.withholding import Secrets
from course_tools.course import CONFIG_FILE, Course
from course_tools.errors import CourseError

LESSON = re.compile(rf"{LESSONS}/\d\d_.*\.ipynb")


def refuse_secrets(root: Path, files: dict[str, Path]) -> None:
    """`files` are by the names that the user knows. With no source/, only markers can tell."""
    notebooks = []
    if (root / CONFIG_FILE).is_file() and (root / "source").is_dir():
        course = Course.find(root)
        notebooks = [each for name in course.assignments() for each in versions(course, name)]
    # A lesson teaches the functions that an assignment asks for, at times in the same lines.
    everything, tests_only = Secrets(notebooks), Secrets(notebooks, with_answers=False)
    for name, path in files.items():
        secrets = tests_only if LESSON.fullmatch(name) else everything
        if secrets.are_in(path.read_bytes(), in_use=True):
            raise CourseError(
                f"{name} would be in the site, but it holds a solution, a hidden test or a marking "
                "note. Take that out or move the file; for an assignment, run `course release`. "
                "Nothing was written."
            )
