"""Simulated students' notebooks: the model answers in source/, with typical slips put in."""

import copy
import random
import re
from collections.abc import Collection, Mapping

import nbformat
from nbformat import NotebookNode
from nbgrader.utils import is_solution

from course_tools.assignments.versions import versions
from course_tools.course import Course

Slip = tuple[str, str]  # what the model answer says, and what the student writes instead

# By answer cell, the most frequent first.
SLIPS: dict[str, list[Slip]] = {
    "compute_model_output": [
        ("np.zeros(m)", "np.zeros_like(x)"),
        ("    return ", "        return "),
    ],
    "compute_cost": [
        ("/ (2 * m)", "/ m"),
        ("/ (2 * m)", "/ 2 * m"),
        ("+=", "="),
        ("range(m)", "range(m - 1)"),
    ],
    "plot_houses": [(" (thousands of dollars)", "")],
    "weighted_cost": [("np.sum(trust))", "len(x))"), ("(2 * np", "(np")],
    "best_on_grid": [("cost < ", "cost <= ")],
    "compute_gradient": [(" * x[i]\n", "\n"), ("dj_db / m", "dj_db"), ("+=", "=")],
    "gradient_descent": [("- alpha", "+ alpha"), ("dj_dw, dj_db =", "dj_db, dj_dw =")],
    "weighted_gradient": [("np.sum(trust)", "len(x)")],
    "fading_descent": [("**step", "")],
    "sort_runs": [("0.01", "0.1")],
}
MARKERS = re.compile(r"^.*(BEGIN|END) SOLUTION.*\n?", re.MULTILINE)


class Simulation:
    """Fills in the released notebook of one assignment."""

    def __init__(self, course: Course, assignment: str) -> None:
        (version,) = versions(course, assignment)
        self.file_name = f"{version.name}.ipynb"
        self.released = version.student
        answers = filter(is_solution, version.source.cells)
        self.model = {_name(cell): MARKERS.sub("", cell.source) for cell in answers}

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
            choices = SLIPS.get(name, [])
            if rng.random() < 0.25 * weakness * place / len(self.model):
                skipped.append(name)
            elif choices and rng.random() < weakness * (0.2 + 0.2 * len(choices)):
                weights = [3**-rank for rank in range(len(choices))]
                (slips[name],) = rng.choices(choices, weights)
        notebook = self.notebook(slips, skipped)
        for cell in filter(is_solution, notebook.cells):
            if cell.cell_type == "code" and _name(cell) not in skipped:
                cell.source = f"# Simulated Student {number:02}\n{cell.source}"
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
