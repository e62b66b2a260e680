"""Follows docs/adding_an_exercise.md as it is written."""

import re
import shlex
import zipfile

import nbformat
from nbformat.v4 import new_code_cell, new_markdown_cell
from running import CHECKOUT, run
from small_assignment import cell
from two_exercises import Classroom, graded_cell

from course_tools.demo.students import Simulation

NAME = "hw_interest"
GUIDE = (CHECKOUT / "docs/adding_an_exercise.md").read_text(encoding="utf-8")


def test_the_guide_gives_an_assignment_that_is_released_and_graded(course):
    new, release = map(shlex.split, re.findall(r"```bash\n(.*?)```", GUIDE, re.S))
    simple, plain_test, entry, balance, visible, hidden = re.findall(
        r"```python\n(.*?)```", GUIDE, re.S
    )
    run(course, *new)
    assert "exists already" in run(course, *new, check=False).stdout
    with (course.source(NAME) / "hw_exercises.py").open("a") as file:
        file.write(entry)
    notebook = nbformat.read(course.source(NAME) / f"{NAME}.ipynb", as_version=4)
    notebook.cells[-1:-1] = [
        new_markdown_cell("## Exercise 4: Simple interest (2 points)"),
        cell(new_code_cell, simple, "simple_interest", solution=True),
        graded_cell("plain", plain_test, 2),
        new_markdown_cell("## Exercise 5: Compound interest (5 points)"),
        cell(new_code_cell, balance, "balance", solution=True),
        graded_cell("visible", visible, 1),
        graded_cell("hidden", hidden, 4),
    ]
    nbformat.write(notebook, course.source(NAME) / f"{NAME}.ipynb")

    assert run(course, *release).stdout.count("\n") == 1  # no remark
    with zipfile.ZipFile(course.root / f"handouts/{NAME}.zip") as handout:
        assert handout.namelist() == [f"{NAME}/hw_exercises.py", f"{NAME}/{NAME}.ipynb"]
    room, simulation = Classroom(course, name=NAME), Simulation(course, NAME)
    assert room.score(simulation.notebook()) == 15
    assert room.score(simulation.released) == 0
    gains = simulation.notebook({"balance": ("** years", "** years - amount")})
    assert room.explained(gains).verdicts["hidden"].mistake == "only the interest"
