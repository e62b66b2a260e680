"""Simulated students' notebooks: the model answers in source/, with typical slips put in."""

import copy
import random
import re
import tomllib
from collections.abc import Collection, Mapping

import nbformat
from nbformat import NotebookNode
from nbgrader.utils import is_solution

from course_tools.assignments.versions import versions
from course_tools.course import Course
from course_tools.demo.patterns import draw_text

Slip = tuple[str, str]  # what the model answer says, and what the student writes instead

HABITS_FILE = "simulated_class.toml"  # in source/, as it gives answers away
MARKERS = re.compile(r"^.*(BEGIN|END) SOLUTION.*\n?", re.MULTILINE)


class Simulation:
    """Fills in the released notebook of one assignment."""

    def __init__(self, course: Course, assignment: str) -> None:
        (version,) = versions(course, assignment)
        self.file_name = f"{version.name}.ipynb"
        self.released = version.student
        answers = filter(is_solution, version.source.cells)
        self.model = {_name(cell): MARKERS.sub("", cell.source) for cell in answers}
        path = course.source(assignment).parent / HABITS_FILE
        habits = tomllib.loads(path.read_text(encoding="utf-8")) if path.is_file() else {}
        self.slips: dict[str, list[Slip]] = habits.get("slips", {})
        self.written: dict[str, list[list[str]]] = habits.get("written", {})

    def notebook(
        self, slips: Mapping[str, Slip] | None = None, skipped: Collection[str] = ()
    ) -> NotebookNode:
        """The model answers, but for those with a slip and those that are left as released."""
        notebook = copy.deepcopy(self.released)
        for cell in filter(is_solution, notebook.cells):
            if _name(cell) not in skipped:
                slip = (slips or {}).get(_name(cell), ("", ""))
                cell.source = self.model[_name(cell)].replace(*slip)
        return notebook

    def student(self, number: int) -> NotebookNode:
        """Always the same work for a number, and never quite the same as another's."""
        rng = random.Random(number)
        weakness = rng.random()
        slips, skipped = {}, []
        for place, name in enumerate(self.model):
            choices = self.slips.get(name, [])
            if rng.random() < 0.25 * weakness * place / len(self.model):
                skipped.append(name)
            elif choices and rng.random() < weakness * (0.2 + 0.2 * len(choices)):
                weights = [3**-rank for rank in range(len(choices))]
                (slips[name],) = rng.choices(choices, weights)
        notebook = self.notebook(slips, skipped)
        for cell in filter(is_solution, notebook.cells):
            if cell.cell_type == "code" and _name(cell) not in skipped:
                cell.source = f"# Simulated Student {number:02}\n{cell.source}"
            elif _name(cell) in self.written and _name(cell) not in skipped:
                cell.source = draw_text(self.written[_name(cell)], rng)
        return notebook


def hand_in(course: Course, assignment: str, count: int) -> list[str]:
    """Put that many simulated students' work into submitted/, and return their ids."""
    simulation = Simulation(course, assignment)
    students = {f"simulated{number:04}": number for number in range(1, count + 1)}
    for student, number in students.items():
        folder = course.submitted(student, assignment)
        folder.mkdir(parents=True, exist_ok=True)
        nbformat.write(simulation.student(number), folder / simulation.file_name)
    return list(students)


def _name(cell: NotebookNode) -> str:
    return cell.metadata.nbgrader.grade_id
