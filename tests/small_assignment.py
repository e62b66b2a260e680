"""An instructor's own assignment, with plain asserts and nothing from course_lib."""

import nbformat
from nbformat.v4 import new_code_cell, new_markdown_cell, new_notebook

NAME = "small"
SECRETS = ["SECRET_SOLUTION", "SECRET_TEST", "SECRET_ANSWER", "SECRET_NOTE"]


def cell(make, source, name, *, solution=False, points=None):
    made = make(source, id=name)
    made.metadata.nbgrader = {
        "grade_id": name,
        "schema_version": 3,
        "solution": solution,
        "locked": not solution,
        "grade": points is not None,
        "task": False,
    }
    if points is not None:
        made.metadata.nbgrader.points = points
    return made


def notebook():
    answer = (
        "def double(x):\n    ### BEGIN SOLUTION\n"
        "    return 2 * x  # SECRET_SOLUTION\n    ### END SOLUTION"
    )
    hidden = "### BEGIN HIDDEN TESTS\nassert double(5) == 10  # SECRET_TEST\n### END HIDDEN TESTS"
    note = "=== BEGIN MARK SCHEME ===\nSECRET_NOTE\n=== END MARK SCHEME ==="
    cells = [
        new_markdown_cell("# Doubling", id="title"),
        new_markdown_cell("## Exercise 1: twice\n\nReturn $\\frac{4x}{2}$.", id="question"),
        cell(new_code_cell, answer, "double", solution=True),
        cell(new_code_cell, "assert double(2) == 4", "visible", points=1),
        cell(new_code_cell, hidden, "hidden", points=2),
        new_markdown_cell("## Exercise 2: why\n\nWhy is $2x = x + x$?", id="written_question"),
        cell(new_markdown_cell, "SECRET_ANSWER", "why", solution=True, points=3),
        cell(new_markdown_cell, f"Three points.\n\n{note}", "rubric"),
    ]
    kernel = {"name": "python3", "display_name": "Python 3", "language": "python"}
    return new_notebook(cells=cells, metadata={"kernelspec": kernel})


def write(course, source=None):
    course.source(NAME).mkdir(parents=True, exist_ok=True)
    nbformat.write(source or notebook(), course.source(NAME) / f"{NAME}.ipynb")


def find(source, name):
    return next(each for each in source.cells if each.get("id") == name)
