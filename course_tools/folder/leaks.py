"""The last look at what is about to go to students, by the rule that `course release` applies."""

import re
from collections.abc import Mapping
from pathlib import Path

from course_lib.progress.places import LESSONS
from course_tools.assignments.versions import versions
from course_tools.assignments.withholding import Secrets
from course_tools.course import Course
from course_tools.errors import CourseError

OF_A_LESSON = re.compile(rf"{LESSONS}/([0-9][^/]*\.ipynb|[^/]*_(exercises|questions)\.py)")


def course_in(root: Path) -> Course | None:
    """None for a folder that holds only what students may see."""
    try:
        return Course.find(root)
    except CourseError:
        if (root / "source").is_dir():
            raise
        return None


def refuse_secrets(root: Path, files: Mapping[str, bytes], what: str) -> None:
    """`files` are by their paths in a workspace. With no source/, only markers can tell."""
    course = course_in(root)
    notebooks = (
        [n for name in course.assignments() for n in versions(course, name)] if course else []
    )
    # A lesson teaches the functions that an assignment asks for, at times in the same lines.
    everything, tests_only = Secrets(notebooks), Secrets(notebooks, with_answers=False)
    for name, content in files.items():
        is_lesson = OF_A_LESSON.fullmatch(name) and b'"grade_id"' not in content
        if (tests_only if is_lesson else everything).are_in(content, in_use=True):
            theirs = re.sub("^assignments/", "release/", re.sub("^lessons/", "notebooks/", name))
            raise CourseError(
                f"{theirs} would be in {what}, but it holds a solution, a hidden test, a marking "
                "note or a quiz. Take that out or move the file; for an assignment, run "
                "`course release`. Nothing was written."
            )
