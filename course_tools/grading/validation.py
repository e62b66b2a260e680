"""Validate: the grader's repairs, runs and limits, with the tests that a student was given."""

import re
import textwrap
from dataclasses import dataclass, field
from enum import StrEnum
from pathlib import Path

from course_lib.progress.places import workspace_around
from course_lib.progress.record import add_verdicts
from course_lib.progress.saved import CHECK, Task, read_saved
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
HIDDEN = (
    "These are the visible tests. After you hand in, hidden tests try your functions on other "
    "numbers, and a person marks what you have written."
)
HEADLINE = re.compile(r"\AWrong: \w+( \(.*\))?\.\n")  # a check's first line, which the list has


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
    optional: bool = False

    @property
    def is_done(self) -> bool:
        return self.state in (State.RIGHT, State.ANSWERED)

    @property
    def label(self) -> str:
        return self.title + " (optional)" * (self.optional and "optional" not in self.title.lower())


@dataclass
class Validation:
    exercises: list[Standing]
    notes: list[str] = field(default_factory=list)

    @property
    def passed(self) -> bool:
        return all(each.is_done or each.optional for each in self.exercises)

    @property
    def summary(self) -> str:
        counts = []
        for words, optional in (("Exercises done", False), ("Optional", True)):
            if group := [each.is_done for each in self.exercises if each.optional == optional]:
                counts.append(f"{words}: {sum(group)} of {len(group)}.")
        return " ".join(counts)

    def __str__(self) -> str:
        """The count, a line for each exercise, and then what is wrong."""
        listed = "\n".join(f"{each.state:12} {each.label}" for each in self.exercises)
        wrong = [each for each in self.exercises if each.message]
        details = [f"{each.title}\n{textwrap.indent(each.message, '    ')}" for each in wrong]
        return "\n\n".join([f"{self.summary}\n{listed}", *details, *self.notes])


def validate_notebook(path: Path) -> Validation:
    """In a workspace, the verdicts are noted for the progress table too."""
    path = path.resolve()
    tasks = read_saved(path).tasks  # now, since the student may save again meanwhile
    checks = {name: task.check for name, task in tasks.items()}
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
    standings, noted = [], []
    for question in questions:
        standings.append(standing := _standing(question, cells, verdicts, changed))
        for task in _tasks_of(question, cells, tasks):
            standing.optional = task.optional and is_lesson
            outcome = "written" if standing.state == State.ANSWERED else standing.state.lower()
            if not task.in_words:
                noted.append(task.verdict(task.parts, outcome, checks[task.name]))
    if workspace := workspace_around(path.parent):
        add_verdicts(workspace, noted)
    repairs = [f"Repaired, as the grader will: {note}." for note in repaired.notes]
    return Validation(standings, [] if is_lesson else [*repairs, HIDDEN])


def _tasks_of(question: Question, cells: dict[str, Cell], tasks: dict[str, Task]) -> list[Task]:
    """The same exercise, as the progress table knows it."""
    tests = "\n".join(cells[part.name].released for part in question.parts)
    names = [name for name, _ in CHECK.findall(tests)] or [cells[question.name].name]
    return [tasks[name] for name in dict.fromkeys(names) if name in tasks]


def _standing(
    question: Question, cells: dict[str, Cell], verdicts: dict[str, Verdict], changed: list[str]
) -> Standing:
    title, answer = question.title.replace("`", ""), cells[question.name]
    tests = [part.name for part in question.parts if part.name in verdicts]
    failed = [verdicts[key] for key in tests if verdicts[key].outcome != "right"]
    if set(tests) & set(changed):
        return Standing(title, State.WRONG, CHANGED)
    if wrong := [each.message for each in failed if each.outcome == "wrong"]:
        return Standing(title, State.WRONG, HEADLINE.sub("", wrong[0]))
    is_tested = any(statements(cells[key].source) for key in tests)
    if failed or (answer.role == "answer" and not answer.filled and not is_tested):
        return Standing(title, State.NOT_STARTED)
    return Standing(title, State.RIGHT if is_tested else State.ANSWERED)
