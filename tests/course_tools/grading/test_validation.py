"""Validate tells the truth."""

import copy
import json
import re
import shutil

import nbformat
import pytest
from running import CHECKOUT, run
from two_exercises import RIGHT, WRONG, add, find

from course_tools.demo.students import Simulation
from course_tools.grading.validation import validate_notebook
from course_tools.sandbox.confine import why_not_confinable

OUTPUT, COST = RIGHT
PS1 = "ps1_model_and_cost"


@pytest.fixture
def validated(tmp_path):
    def validated(notebook):
        (tmp_path / "two.ipynb").write_text(json.dumps(notebook))
        return validate_notebook(tmp_path / "two.ipynb")

    return validated


def states(validation):
    return [each.state for each in validation.exercises]


def test_each_exercise_is_listed(room, validated):
    assert states(validated(room.notebook({}))) == ["Not started"] * 3
    assert states(validated(room.notebook())) == ["Right", "Right", "Not started"]
    assert states(validated(room.notebook(WRONG, why="So."))) == ["Wrong", "Wrong", "Answered"]
    assert validated(room.notebook(why="So.")).passed


def test_a_missing_colon_is_called_that(room, validated):
    found = validated(room.notebook(**{COST: RIGHT[COST].replace(":", "")}))
    assert "not valid Python: expected ':'" in found.exercises[1].message


def test_the_graders_repairs_and_limits_apply(room, validated):
    notebook = add(room.notebook(why="So."), "setup", "np = None")
    add(notebook, COST, copy.deepcopy(find(notebook, COST)))
    assert validated(notebook).passed
    notebook = room.notebook()
    notebook["metadata"]["course"]["limits"]["memory_mb"] = 100
    find(notebook, OUTPUT)["source"] = RIGHT[OUTPUT].replace(":\n", ":\n    np.empty(10**8)\n")
    found = validated(notebook)
    assert "memory limit of 100 MB" in found.exercises[0].message or why_not_confinable()


def test_a_changed_test_does_not_pass(room, validated):
    found = validated(room.notebook(WRONG, cost_visible="pass"))
    assert "test cell has been changed" in found.exercises[1].message


def test_our_own_tests_are_restored_and_the_commands_fail(module_course, tmp_path):
    folder = shutil.copytree(CHECKOUT / "release" / PS1, tmp_path / PS1)
    notebook = Simulation(module_course, PS1).notebook()
    nbformat.write(notebook, folder / "right.ipynb")
    [cost] = [cell for cell in notebook.cells if "def compute_cost" in cell.source]
    cost.source = WRONG[COST]
    notebook.cells = [cell for cell in notebook.cells if "require(" not in cell.source]
    nbformat.write(notebook, folder / "wrong.ipynb")
    run(folder, "course", "validate", "right.ipynb")
    for program in ("course", "nbgrader"):
        done = run(module_course, program, "validate", folder / "wrong.ipynb", check=False)
        assert done.returncode == 1 and "twice the right value" in done.stdout


def test_a_lesson(tmp_path):
    lesson = nbformat.read(CHECKOUT / "notebooks/03_cost_function.ipynb", as_version=4)
    checks = {
        name for cell in lesson.cells for name in re.findall(r'(?m)^check\("(\w+)', cell.source)
    }
    nbformat.write(lesson, tmp_path / "lesson.ipynb")
    assert states(validate_notebook(tmp_path / "lesson.ipynb")) == ["Not started"] * len(checks)
    for cell in lesson.cells:
        cell.source = re.sub(r"raise NotImplementedError\S*", "return 1.5", cell.source)
    nbformat.write(lesson, tmp_path / "lesson.ipynb")
    assert states(validate_notebook(tmp_path / "lesson.ipynb")) == ["Wrong"] * len(checks)
