"""The two ways to begin: a lesson's warm-up, and practice that goes on."""

from pathlib import Path
from random import Random

from IPython.display import display

from course_lib.practice.card import Card
from course_lib.practice.session import Session
from course_lib.progress.places import LESSONS, first_copy, workspace_around
from course_lib.progress.schedule import read_schedule
from course_lib.progress.states import progress_in
from course_lib.questions.lessons import Lesson, choose_lessons, lessons_in

WARM_UP = 3


def warm_up(before: int) -> None:
    """Ask three questions on the lessons before the one with this number."""
    workspace, lessons = _surroundings()
    earlier = [lesson for lesson in lessons if lesson.number < before]
    still = "Warm-up: run this cell for three questions on earlier lessons, to answer from memory."
    _begin(earlier, workspace, "Warm-up, from memory", still, WARM_UP)


def practice(lessons: object = None) -> None:
    """Ask questions for as long as you like, first those that you missed and those that are due.

    practice() covers the lessons that you have reached. practice(3) covers lesson 3, and
    practice("1-5") lessons 1 to 5.
    """
    workspace, found = _surroundings()
    if lessons is not None:
        found = choose_lessons(found, lessons)
    elif workspace:
        found = _reached(found, workspace)
    _begin(
        found, workspace, "Practice", "Practice: run this cell for questions with fresh numbers."
    )


def _surroundings() -> tuple[Path | None, list[Lesson]]:
    workspace = workspace_around(Path.cwd())
    return workspace, lessons_in(workspace / LESSONS if workspace else Path.cwd())


def _reached(lessons: list[Lesson], workspace: Path) -> list[Lesson]:
    """Up to the last with an exercise begun or a question answered, and at least the first."""
    begun = {first_copy(row.notebook.path) for row in progress_in(workspace) if row.begun}
    practised = {name for name, _ in read_schedule(workspace)}
    met = [each for each in lessons if first_copy(each.path) in begun or each.name in practised]
    first = next(([each] for each in lessons if each.questions), [])
    return [each for each in lessons if any(each.number <= last.number for last in met + first)]


def _begin(
    lessons: list[Lesson], workspace: Path | None, title: str, still: str, length: int | None = None
) -> None:
    session = Session(lessons, workspace, Random())
    if session.pool:
        display(Card(session, title, still, length))
    else:
        print("There are no questions to ask, because this folder holds no lesson that has any.")
