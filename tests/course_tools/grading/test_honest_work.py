"""Unusual right answers are neither marked down nor held, and wrong ones get no second guess."""

import copy

import pytest
from nbformat.v4 import new_code_cell
from small_assignment import cell
from two_exercises import Classroom, add, find, graded_cell, points


def room_of(course, given, model, test, *more):
    cells = [new_code_cell(f"import numpy as np\n{given}", id="given")]
    cells += [cell(new_code_cell, model, "a", solution=True), graded_cell("t", test, 1), *more]
    return Classroom(course, cells)


def result(room, notebook):
    graded = room.grade(notebook)
    return points(graded), [doubt.text for doubt in graded.record.doubts]


@pytest.mark.parametrize(
    ("given", "model", "theirs", "test"),
    [
        ("d = [1, 0]", "d.pop()\nn = len(d)", "d = d[1:] * 2\nn = len(d)", "assert n == len(d)"),
        ("x = [1, 2]", "y = x[:]", "x = np.array(x)\ny = x + 0", "assert np.allclose(y, x)"),
        ("", "n = 1", "import getpass\nn = len([getpass.getuser()])", "assert n == 1"),
        ("", "n = 9", "import sympy\nn = sympy.Integer(9)", "assert n == 9"),
        ("", "r = {'a': 1}", "import pandas\nr = pandas.Series({'a': 1})", "assert 'a' in r"),
        (
            "",
            "class S:\n    def top(self): return 1",
            "class S(list):\n    def top(self): return 1",
            "assert S().top() == 1",
        ),
        (
            "from collections import defaultdict",
            "def f(d): return d.get(1, 0)",
            "def f(d): return d[1]",
            "assert f(defaultdict(int)) == 0",
        ),
    ],
)
def test_another_right_answer(course, given, model, theirs, test):
    room = room_of(course, given, model, test)
    assert result(room, room.notebook({"a": theirs})) == (1, [])


def test_an_answer_that_uses_a_visible_tests_result(course):
    later = cell(new_code_cell, "v = 7", "b", solution=True), graded_cell("u", "assert v == 7", 1)
    room = room_of(course, "", "def f(n): return 2 * n", "r = f(3)\nassert r == 6", *later)
    assert result(room, room.notebook({"a": "def f(n): return n + n", "b": "v = r + 1"})) == (2, [])


def test_a_hidden_test_that_swaps_in_a_right_helper(course):
    test = "def right(n): return 2 * n\nf = right\nassert g(1) == 4"
    later = cell(new_code_cell, "def g(n): return f(f(n))", "b", solution=True)
    room = room_of(
        course,
        "",
        "def f(n): return 2 * n",
        "assert f(1) == 2",
        later,
        graded_cell("u", test, 1, True),
    )
    notebook = room.notebook({"a": "def f(n): return n", "b": "def g(n): return f(f(n))"})
    assert result(room, notebook) == (1, [])
    wrong = room.notebook({"a": "def f(n): return n", "b": "def g(n): return f(n)"})
    assert result(room, wrong) == (0, [])


def test_a_librarys_warning_decides_nothing(course):
    room = room_of(course, "", "n = 1", "assert np.log(n) < 1")
    assert result(room, room.notebook({"a": "n = -1"})) == (0, [])  # NumPy warns here too


def test_cells_dragged_into_another_order(course):
    room = room_of(course, "", "a = 6", "assert a == 6", new_code_cell("d = [1, 2, 3]", id="d"))
    notebook = room.notebook({"a": "a = sum(d)"})
    notebook["cells"].remove(data := find(notebook, "d"))
    assert result(room, add(notebook, None, data)) == (1, [])


def test_a_given_cell_that_is_tagged_to_be_skipped(course):
    skipped = new_code_cell("a = None", metadata={"tags": ["skip-execution"]})
    room = room_of(course, "", "a = 6", "assert a", skipped, graded_cell("u", "assert a == 6", 1))
    assert result(room, room.notebook({"a": "a = 6"})) == (2, [])


def test_a_second_guess_at_a_choice_is_never_final(course):
    room = room_of(course, "", "a = 'B'", "assert a == 'B'")
    notebook = room.notebook({"a": "a = 'A'"})
    again = copy.deepcopy(find(notebook, "a")) | {"id": "again", "source": "a = 'B'"}
    assert "in another cell" in result(room, add(notebook, "t", again))[1][0]


def test_a_later_exercise_of_the_same_name_does_not_answer_an_earlier_one(course):
    model = "def f(): return 1"
    later = cell(new_code_cell, model, "b", solution=True), graded_cell("u", "assert f()", 2)
    room = room_of(course, "", model, "assert f()", *later)
    assert room.score(room.notebook({"b": model})) == 2


def test_a_test_that_fails_by_warning(course):
    room = room_of(course, "import warnings", "v = 5", "if v != 5: warnings.warn('Not five.')")
    assert [room.score(room.notebook({"a": f"v = {v}"})) for v in (5, 4)] == [1, 0]


def test_an_answer_that_edits_its_file_with_a_shell_command(course):
    room = room_of(
        course,
        "open('n', 'w').write('1')",
        "open('n', 'w').write('2')",
        "assert open('n').read() == '2'",
    )
    assert result(room, room.notebook({"a": "!sed -i s/1/2/ n"})) == (1, [])
