"""A right answer gets no final 0 because it took a name that the test, unseen, also uses."""

import pytest
from nbformat.v4 import new_code_cell
from small_assignment import cell
from two_exercises import Classroom, add, graded_cell

GIVEN = """\
import datetime, math
laps = [62, 58, 60]
n = 3
def close(a, b): return abs(a - b) < 1e-9"""
RIGHT, WRONG = "best = min(laps)", "best = max(laps)"
HELD = [(1, "replaced"), (0,)]  # what the right answer gets, and the wrong one


def marks(course, hidden, *notebooks, model=RIGHT, between=""):
    test = f"assert best\n### BEGIN HIDDEN TESTS\n{hidden}\n### END HIDDEN TESTS"
    cells = [
        cell(new_code_cell, GIVEN, "setup"),
        cell(new_code_cell, model, "best", solution=True),
        cell(new_code_cell, between, "between"),
        graded_cell("t", test, 1),
    ]
    room, found = Classroom(course, cells), []
    for answer, _, own in (each.partition("\n# own cell\n") for each in notebooks):
        record = room.grade(add(room.notebook({"best": answer}), "setup", own)).record
        assert not (record.failure or record.unsound)
        found.append((record.verdicts["t"].points, *(each.kind for each in record.doubts)))
    return found


@pytest.mark.parametrize(
    ("habit", "hidden", "expected"),
    [
        ("list = sorted(laps)", "assert list([best]) == [58]", HELD),
        ("int = 0", "assert type(best) == int and best == 58", HELD),
        ("abs = 2", "assert close(best, 58)", HELD),
        ("def round(e): return e", "wanted = round(58.2, 0)\nassert best == wanted", HELD),
        ("math = 91", "assert math.isclose(best, 58)", HELD),
        ("from datetime import datetime", "assert datetime.timedelta(best).days == 58", HELD),
        ("from numpy import *", "assert max(best, 58) == 58", HELD),
        ("for n in laps: pass", "assert best * n == 174", HELD),
        ("laps.sort()", "assert best == laps[1]", HELD),
        ("sum = 0", "assert sum([best]) == 58 and 'best' in dir()", [(0, "replaced")] * 2),
        ("sum = 0", "assert best == 58\nassert sum([1])", HELD),
        ("laps.sort()", "assert best == 58\nassert laps == [62, 58, 60]", [(0,), (0,)]),
        ("import math, os", "assert math.isclose(best, 58) and 'best' in dir()", [(1,), (0,)]),
        ("e = 0\n# own cell\nlist = 0", "assert list([best]) == [58]", [(1,), (0,)]),
        ("list = 0\n# own cell\nlaps = [9]", "assert list([best]) == [58]", HELD),
    ],
)
def test_a_name_that_the_hidden_test_needs(course, habit, hidden, expected):
    assert marks(course, hidden, f"{RIGHT}\n{habit}", f"{WRONG}\n{habit}") == expected


def test_the_answer_and_the_test_each_keep_their_own_meaning(course):
    model, answer = "def best(): return 58", "max = {}\ndef best(): return max"
    found = marks(course, "assert max(best(), 0) == 58", *map(answer.format, (58, 62)), model=model)
    assert found == HELD


@pytest.mark.parametrize(
    ("hidden", "expected"),
    [
        ("p = 'a.txt'\nassert best() == 58", HELD),
        ("for p in [1, 2]:\n    assert best() == 58", HELD),
        ("p = 1\nassert best() == 58 and 'best' in dir()", [(0, "replaced")] * 2),
        ("q = 1\nassert best() == 58 and 'best' in dir()", [(1,), (0,)]),
    ],
)
def test_a_name_of_the_students_own_that_the_hidden_test_takes(course, hidden, expected):
    model, answer = "def best(): return 58", "p = {}\ndef best(): return p"
    assert marks(course, hidden, *map(answer.format, (58, 62)), model=model) == expected


def test_an_import_that_only_the_model_answer_needed(course):
    model = f"import numpy as np\n{RIGHT}"
    assert marks(course, "assert np.isclose(best, 58)", RIGHT, WRONG, model=model) == HELD


def test_a_built_in_function_that_a_given_cell_needs(course):
    answers = (f"{each}\nsum = 0" for each in (RIGHT, WRONG))
    found = marks(course, "assert share == 58 / 180", *answers, between="share = best / sum(laps)")
    assert found == [(1, "built-in"), (0,)]


def test_a_cell_that_changes_the_answer_before_a_given_cell_uses_it(course):
    cells = [
        cell(new_code_cell, "n = 6", "n", solution=True),
        cell(new_code_cell, "half = n / 2", "between"),
        graded_cell("t", "assert half == 3", 1),
    ]
    room = Classroom(course, cells)
    record = room.grade(add(room.notebook({"n": "n = 2 * 3"}), "n", "n += 1")).record
    assert (record.verdicts["t"].points, [each.kind for each in record.doubts]) == (0, ["left out"])


@pytest.mark.parametrize(
    ("own", "points"), [("laps = [e - 1 for e in laps]", 0), ("laps = [9]", 1)]
)
def test_a_first_step_is_part_of_the_answer_and_a_trial_is_not(course, own, points):
    found = marks(course, "assert best == 58", f"{RIGHT}\n# own cell\n{own}")
    assert found == [(points, "left out")]


def test_under_a_star_import_the_hold_names_the_function_that_was_hidden(course):
    cells = [
        cell(new_code_cell, GIVEN, "setup"),
        cell(new_code_cell, RIGHT, "best", solution=True),
        graded_cell("t", "assert best == 58", 1),
    ]
    room = Classroom(course, cells)
    work = room.notebook({"best": "best = min(len(times) * 100, 58)"})
    [doubt] = room.grade(
        add(work, "setup", "from numpy import *\ntimes = array(laps)")
    ).record.doubts
    assert doubt.text.endswith("its name:\nmin")
