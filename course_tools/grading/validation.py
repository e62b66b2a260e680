"""Validate: the grader's repairs, runs and limits, with the tests that a student was given."""

import textwrap
from dataclasses import dataclass, field
from enum import StrEnum
from pathlib import Path

from course_tools.assignments.assignment import Cell
from course_tools.assignments.original import as_released
from course_tools.assignments.questions import Question, questions_of
from course_tools.assignments.statements import statements
from course_tools.errors import CourseError
from course_tools.files import files_in
from course_tools.gradebook.record import Verdict
from course_tools.grading.confinement import confined_if_possible
from course_tools.grading.visible import visible_verdicts
from course_tools.submissions.choose import Work, own_files
from course_tools.submissions.read import Unreadable, read_notebook
from course_tools.submissions.repair import repair

CHANGED = (
    "This exercise's test cell has been changed, and the grader will use the original. Undo the "
    "change, or copy your answers into a fresh copy of the notebook."
)


class State(StrEnum):
    RIGHT = "Right"
    WRONG = "Wrong"
    NOT_STARTED = "Not started"
    ANSWERED = "Answered"  # for a person or a hidden test to mark


@dataclass
class Standing:
    title: str
    state: State
    message: str = ""

    @property
    def is_done(self) -> bool:
        return self.state in (State.RIGHT, State.ANSWERED)


@dataclass
class Validation:
    exercises: list[Standing]
    repairs: list[str] = field(default_factory=list)

    @property
    def passed(self) -> bool:
        return all(each.is_done for each in self.exercises)

    @property
    def summary(self) -> str:
        done = sum(each.is_done for each in self.exercises)
        return f"Exercises done: {done} of {len(self.exercises)}."

    def __str__(self) -> str:
        lines = []
        for each in self.exercises:
            lines.append(f"{each.state:12} {each.title}")
            lines += [textwrap.indent(each.message, " " * 13)] * bool(each.message)
        lines += [f"Repaired, as the grader will: {note}." for note in self.repairs]
        return "\n".join([*lines, self.summary])


def validate_notebook(path: Path) -> Validation:
    path = path.resolve()
    try:
        theirs, metadata = read_notebook(path)
    except Unreadable as error:
        raise CourseError(f"{path.name} {error}.") from None
    assignment, changed = as_released(path, theirs, metadata)
    questions = questions_of(assignment)
    if not questions:
        raise CourseError(f"{path.name} has no exercises, so there is nothing to validate.")
    repaired = repair(assignment.cells, theirs)
    work = Work([repaired.cells], files=own_files(files_in(path.parent), path.name, assignment))
    verdicts = visible_verdicts(assignment, work, confined_if_possible())
    cells = {cell.key: cell for cell in repaired.cells}
    is_lesson = not any(cell.name for cell in theirs)
    standings = [_standing(question, cells, verdicts, changed) for question in questions]
    return Validation(standings, [] if is_lesson else repaired.notes)


def _standing(
    question: Question, cells: dict[str, Cell], verdicts: dict[str, Verdict], changed: list[str]
) -> Standing:
    title, answer = question.title.replace("`", ""), cells[question.name]
    tests = [part.name for part in question.parts if part.name in verdicts]
    failed = [verdicts[key] for key in tests if verdicts[key].outcome != "right"]
    if set(tests) & set(changed):
        return Standing(title, State.WRONG, CHANGED)
    if wrong := [each.message for each in failed if each.outcome == "wrong"]:
        return Standing(title, State.WRONG, wrong[0])
    is_tested = any(statements(cells[key].source) for key in tests)
    if failed or (answer.role == "answer" and not answer.filled and not is_tested):
        return Standing(title, State.NOT_STARTED)
    return Standing(title, State.RIGHT if is_tested else State.ANSWERED)
