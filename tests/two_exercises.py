"""An assignment of two exercises worth 5 points each, and ways for simulated students to answer."""

import copy
import json
import shutil
from dataclasses import replace

import nbformat
from nbformat.v4 import new_code_cell, new_markdown_cell, new_notebook
from small_assignment import cell

from course_tools.assignments.source import load_assignment
from course_tools.assignments.versions import versions
from course_tools.grading.explaining import add_explanations
from course_tools.grading.submission import grade_submission
from course_tools.grading.visible import visible_verdicts
from course_tools.sandbox.confine import why_not_confinable
from course_tools.submissions.choose import read_work

NAME = "two"
RIGHT = {
    "compute_model_output": "def compute_model_output(x, w, b):\n    return w * x + b",
    "compute_cost": "def compute_cost(x, y, w, b):\n    return np.mean((w * x + b - y) ** 2) / 2",
}
WRONG = {
    "compute_model_output": "def compute_model_output(x, w, b):\n    return w * x - b",
    "compute_cost": "def compute_cost(x, y, w, b):\n    return np.mean((w * x + b - y) ** 2)",
}


def answer_cell(name, source):
    head, body = source.split("\n", 1)
    text = f"{head}\n    ### BEGIN SOLUTION\n{body}\n    ### END SOLUTION"
    return cell(new_code_cell, text, name, solution=True)


def graded_cell(name, source, points, hidden=False):
    text = f"### BEGIN HIDDEN TESTS\n{source}\n### END HIDDEN TESTS" if hidden else source
    return cell(new_code_cell, text, name, points=points)


def source_cells():
    output = "assert np.allclose(compute_model_output({}, 2, 1), {})".format
    cost = "assert np.isclose(compute_cost(x, 3 * x, {}), {})".format
    return [
        new_markdown_cell("# Two exercises", id="title"),
        cell(new_code_cell, "import numpy as np\n\nx = np.array([1.0, 2.0])", "setup"),
        answer_cell("compute_model_output", RIGHT["compute_model_output"]),
        graded_cell("output_visible", output("x", [3, 5]), 2),
        graded_cell("output_hidden", output("np.array([7391.0])", [14783]), 3, hidden=True),
        answer_cell("compute_cost", RIGHT["compute_cost"]),
        graded_cell("cost_visible", cost("3, 2", 2), 2),
        graded_cell("cost_hidden", cost("4, 0", 1.25), 3, hidden=True),
        new_markdown_cell("Why is the cost squared?", id="question"),
        cell(new_markdown_cell, "Misses must not cancel.", "why", solution=True, points=2),
        new_markdown_cell("That is all.", id="end"),
    ]


class Classroom:
    """Writes an assignment into a course, hands work in, and grades it in this process."""

    limits = None

    def __init__(self, course, cells=None, name=NAME):
        self.course, self.name = course, name
        if name == NAME:
            self.set_source(cells or source_cells())
        self.assignment = load_assignment(course, name)
        self.released = json.loads(nbformat.writes(versions(course, name)[0].student))

    def set_source(self, cells):
        kernel = {"name": "python3", "display_name": "Python 3", "language": "python"}
        self.course.source(NAME).mkdir(exist_ok=True)
        notebook = new_notebook(cells=cells, metadata={"kernelspec": kernel})
        nbformat.write(notebook, self.course.source(NAME) / f"{NAME}.ipynb")

    def notebook(self, answers=RIGHT, **more):
        notebook = copy.deepcopy(self.released)
        for name, source in (answers | more).items():
            find(notebook, name)["source"] = source
        return notebook

    def hand_in(self, work, student="simulated"):
        """`work` is a notebook, or file names with a notebook, text or bytes for each."""
        folder = self.course.submitted(student, self.name)
        shutil.rmtree(folder, ignore_errors=True)
        for name, content in ({f"{self.name}.ipynb": work} if "nbformat" in work else work).items():
            content = json.dumps(content, indent=1) if isinstance(content, dict) else content
            (folder / name).parent.mkdir(parents=True, exist_ok=True)
            (folder / name).write_bytes(content.encode() if isinstance(content, str) else content)
        return folder

    def grade(self, work):
        assignment = replace(self.assignment, limits=self.limits or self.assignment.limits)
        return grade_submission(assignment, self.hand_in(work), not why_not_confinable())

    def explained(self, work):
        """The record, with the messages that feedback shows."""
        record, folder = self.grade(work).record, self.course.submitted("simulated", self.name)
        found = read_work(self.assignment, folder)
        add_explanations(record, visible_verdicts(self.assignment, found, not why_not_confinable()))
        return record

    def score(self, work):
        return points(self.grade(work))


def points(graded):
    assert not graded.record.unreadable, graded.record.unreadable
    return sum(verdict.points for verdict in graded.record.verdicts.values())


def find(notebook, name):
    return next(each for each in notebook["cells"] if each.get("id") == name)


def add(notebook, after, source, kind="code"):
    """Put a cell of the student's own after the named one, or first."""
    position = notebook["cells"].index(find(notebook, after)) + 1 if after else 0
    new = (
        {"cell_type": kind, "metadata": {}, "source": source} if isinstance(source, str) else source
    )
    notebook["cells"].insert(position, new)
    return notebook
