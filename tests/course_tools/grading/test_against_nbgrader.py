"""Stock nbgrader is the oracle. COURSE_GENERATED=100 tries more notebooks than CI has time for."""

import os
import random
import shutil
from pathlib import Path
from runpy import run_path

import pytest
from nbformat.v4 import new_code_cell
from nbgrader.api import Gradebook
from running import run
from small_assignment import cell
from two_exercises import Classroom, add, graded_cell

from course_tools.gradebook.class_results import class_results

CELLS = run_path(str(Path(__file__).with_name("plain_cells.py")))
EXERCISES = CELLS["EXERCISES"]
RIGHT, WRONG = ({f"a{n}": each[which] for n, each in enumerate(EXERCISES)} for which in (1, 2))
GENERATED = range(int(os.environ.get("COURSE_GENERATED", 4)))


def generated(room, seed):
    """Odd seeds have scratch work that can break a kernel."""
    draw = random.Random(seed)
    answers = {name: draw.choice([RIGHT, RIGHT, WRONG])[name] for name in RIGHT}
    notebook = room.notebook({k: code for k, code in answers.items() if draw.random() < 0.9})
    for habit in draw.sample(CELLS["HARMLESS"], 4) + draw.sample(CELLS["HARMFUL"], seed % 2):
        add(notebook, draw.choice([*RIGHT]), habit)
    return notebook


@pytest.fixture(scope="module")
def marked(module_course, tmp_path_factory):
    cells = [new_code_cell(CELLS["SET_UP"])]
    for number, (given, right, _, test) in enumerate(EXERCISES):
        cells += [new_code_cell(given)] * bool(given)
        cells += [cell(new_code_cell, right, f"a{number}", solution=True)]
        cells += [graded_cell(f"t{number}", test, 1, hidden=number % 3 == 0 and "%%" not in test)]
    module_course.source("two").mkdir()
    for name, text in CELLS["FILES"].items():
        (module_course.source("two") / name).write_text(text)
    room = Classroom(module_course, cells)
    work = {
        "right": room.notebook(RIGHT),
        "wrong": room.notebook(WRONG),
        "untouched": room.notebook({}),
        "odd": room.notebook(dict([*RIGHT.items()][1::2])),  # every other one is skipped
    }
    for student, notebook in (work | {f"seed{n}": generated(room, n) for n in GENERATED}).items():
        room.hand_in(notebook, student)

    stock = tmp_path_factory.mktemp("stock")
    shutil.copytree(module_course.source("two"), stock / "source/two")
    shutil.copytree(module_course.root / "submitted", stock / "submitted")
    for command in ("generate_assignment", "autograde"):
        run(stock, "nbgrader", command, "two")
    with Gradebook(f"sqlite:///{stock}/gradebook.db") as gradebook:
        oracle = {
            each.student_id: {grade.name: grade.score for grade in each.notebooks[0].grades}
            for each in gradebook.assignment_submissions("two")
        }
    run(module_course, "course", "grade", "two")
    assert not (module_course.source("two") / "fixture.txt").exists()
    return class_results(module_course, "two"), oracle


def test_the_oracle_tells_right_from_wrong(marked):
    _, oracle = marked
    assert set(oracle["right"].values()) == {1} and max(oracle["wrong"].values()) < 1


@pytest.mark.parametrize(
    "student", ["right", "wrong", "untouched", "odd", *(f"seed{n}" for n in GENERATED[::2])]
)
def test_the_same_marks_as_nbgrader(marked, student):
    ours, oracle = marked
    assert ours[student].marks == oracle[student]
    assert ours[student].record.repairs == []
    assert ours[student].why_not_final == []


@pytest.mark.parametrize("student", [f"seed{n}" for n in GENERATED[1::2]])
def test_scratch_work_that_breaks_a_kernel_costs_nothing(marked, student):
    ours, oracle = marked
    answers, marks = ours[student].answers, ours[student].marks
    assert all(marks[test] >= mark for test, mark in oracle[student].items())
    for name in RIGHT:
        test = name.replace("a", "t")
        if answers[name] == RIGHT[name]:
            assert marks[test] == 1, test
        else:
            assert marks[test] <= max(oracle[student][test], oracle["wrong"][test]), test
    assert ours[student].why_not_final == []
