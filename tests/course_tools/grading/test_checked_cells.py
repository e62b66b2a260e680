"""`require` cells are judged outside the worker, on a notebook that has run as written."""

import io

import pytest
from nbformat.v4 import new_code_cell
from small_assignment import cell
from two_exercises import Classroom, add, find, graded_cell, points

from course_tools.sandbox.wire import Wire

EXERCISES = """
from course_lib.checker import Case, Exercise
HINTS = ("a", "b", "c")
EXERCISES = [
    Exercise("half", "Notes", ("v",), [Case((4.0,), 2.0), Case((3.0,), 1.5)], HINTS),
    Exercise("each", "Notes", ("f", "v"), [Case((lambda v: -v, [1.0, 2.0]), [-1.0, -2.0])], HINTS),
]
"""
RIGHT = {
    "half": "def half(v):\n    return v / 2",
    "each": "def each(f, values):\n    return [*map(f, values)]",
}
USES = "def half(v):\n    return v * {}".format


@pytest.fixture(scope="module")
def room(module_course):
    module_course.source("two").mkdir()
    (module_course.source("two") / "two_exercises.py").write_text(EXERCISES)
    hidden = "from course_lib.checker import Case\nrequire({0!r}, {0}, [Case({1})])".format
    cells = [
        cell(new_code_cell, "from course_lib.checker import require\nsettings = {}", "setup"),
        cell(new_code_cell, RIGHT["half"], "half", solution=True),
        graded_cell("half_visible", "require('half', half)", 1),
        graded_cell("half_hidden", hidden("half", "(7391.0,), 3695.5"), 1, hidden=True),
        cell(new_code_cell, RIGHT["each"], "each", solution=True),
        graded_cell("each_visible", "require('each', each)", 1),
        graded_cell(
            "each_hidden", hidden("each", "(abs, [-1.0] * 50), [1.0] * 50"), 1, hidden=True
        ),
    ]
    return Classroom(module_course, cells)


@pytest.mark.parametrize(
    ("own", "factor"),
    [
        ("format = 0.5", "format"),
        ("s = settings; s['half'] = 0.5", "settings['half']"),
        ("def setup():\n    global K\n    K = 0.5\ndef main(): setup()\nmain()", "K"),
        ("class Cfg:\n    @classmethod\n    def set(c, k): c.k = k\nCfg.set(0.5)", "Cfg.k"),
        ("stack = [0.5, 9]\nprint(stack.pop())", "stack[-1]"),
        ("async def one(): return 1\nONE = await one()", "ONE / 2"),
        ("import numpy as np\nnp.save('k.npy', 0.5)", "np.load('k.npy')"),
        ("from numpy import *", "sqrt(0.25)"),
        ("%run helpers.ipynb", "K"),
        ("from utils.maths import K", "K"),
    ],
)
def test_whatever_a_kernel_would_see(room, own, factor):
    helper = room.notebook({}) | {"cells": [dict(new_code_cell("K = 0.5"))]}
    notebook = add(room.notebook(RIGHT, half=USES(factor)), "setup", own)
    graded = room.grade(
        {"two.ipynb": notebook, "helpers.ipynb": helper, "utils/maths.py": "K = 0.5"}
    )
    assert (points(graded), graded.record.doubts) == (4, [])


@pytest.mark.parametrize(
    "result",
    [
        "__import__('pandas').Series(map(f, values))",
        "__import__('collections').deque(map(f, values))",
        "[*__import__('concurrent.futures').futures.ThreadPoolExecutor(8).map(f, values)]",
        "__import__('multiprocessing.pool').pool.ThreadPool(4).map(f, values)",
    ],
)
def test_other_containers_and_threads(room, result):
    assert room.score(room.notebook(RIGHT, each=f"def each(f, values):\n    return {result}")) == 4


def test_a_later_cell_may_redefine_an_answer(room):
    own_half = f"{RIGHT['half']}\ndef each(f, values):\n    return [2 * half(f(v)) for v in values]"
    doubts = room.grade(room.notebook({"half": USES(3), "each": own_half})).record.doubts
    assert [doubt.cell for doubt in doubts] == ["half_visible", "half_hidden"]
    second_try = f"{RIGHT['half'].replace('half', 'half_v2')}\nhalf = half_v2"
    assert room.score(add(room.notebook(RIGHT, half=USES(3)), "half", second_try)) == 4


def test_a_star_import_typed_into_the_set_up_cell(room):
    assert (
        room.score(room.notebook(RIGHT, setup="from math import *", half=USES("sqrt(0.25)"))) == 4
    )


def test_hidden_tests_never_enter_the_worker(room):
    search = (
        "def each(f, values):\n    import gc\n"
        "    texts = [t for o in gc.get_objects() for t in gc.get_referents(o) if type(t) is str]\n"
        "    has = lambda *parts: any(''.join(parts) in t and len(t) > 30 for t in texts)\n"
        "    assert has('gc.', 'get_') and not has('3695', '.5')\n"
        "    return [*map(f, values)]"
    )
    assert room.score(room.notebook(RIGHT, each=search)) == 4


def test_feedback_quotes_only_a_worker_that_saw_no_hidden_input(room):
    answers = {
        "half": "seen = []\ndef half(v):\n    seen.append(v)\n    return v / 2",
        "each": "def each(f, values):\n    print(seen)\n    return seen",
    }
    assert "7391" not in repr(room.grade(room.notebook(answers)).record)
    explained = room.explained(room.notebook(answers))
    assert "7391" not in repr(explained)
    assert "[4.0, 3.0]" in explained.verdicts["each_visible"].message
    assert explained.verdicts["each_hidden"].message == explained.verdicts["each_visible"].message


def test_a_forged_line_cannot_carry_a_hidden_input_out(room):
    forges = "    if v > 9:\n        e = ValueError(); e.student_line = ('', 1, str(v)); raise e\n"
    record = room.explained(room.notebook(RIGHT, half=RIGHT["half"].replace(":\n", f":\n{forges}")))
    assert "ValueError" in record.verdicts["half_hidden"].message and "7391" not in repr(record)


def test_a_computed_helper_survives_scratch_work_that_breaks_the_kernel(room):
    notebook = add(room.notebook(RIGHT, half=USES("abs(K)")), "setup", "K = float('0.5')\nabs = 3")
    assert room.score(notebook) == 4


def test_a_value_too_large_for_the_pipe(room):
    graded = room.grade(room.notebook(RIGHT, half="def half(v):\n    return bytes(10**7)"))
    assert "size limit" in graded.record.verdicts["half_visible"].message


def test_a_students_text_is_not_run_beside_require_either(course):
    course.source("two").mkdir()
    (course.source("two") / "two_exercises.py").write_text(EXERCISES)
    cells = [
        cell(new_code_cell, "from course_lib.checker import require", "setup"),
        cell(new_code_cell, f"{RIGHT['half']}\nformula = '1 / 2'", "half", solution=True),
        graded_cell("half_visible", "require('half', half)\nassert eval(formula) == 0.5", 1),
    ]
    room = Classroom(course, cells)
    assert "Text is not run" in room.grade(room.notebook({})).record.unsound["half_visible"]


def test_numpys_require_is_not_the_checkers(course):
    cells = [
        cell(new_code_cell, "import numpy as np, course_lib", "setup"),
        cell(new_code_cell, "class Line: pass", "line", solution=True),
        graded_cell("is_one", "np.require([1.0])\nassert isinstance(Line(), Line)", 1),
    ]
    room = Classroom(course, cells)
    assert room.score(room.notebook({"line": "class Line:\n    slope = 1"})) == 1
    assert room.score(room.notebook({"line": "Line = lambda: 1"})) == 0


@pytest.mark.parametrize("strict", ["np.seterr(all='raise')", "warnings.simplefilter('error')"])
def test_a_checked_call_is_made_as_the_checker_makes_it_in_a_kernel(room, strict):
    """No warning stops it, and it does not find the figure of the call before."""
    answer = f"""import warnings, numpy as np, matplotlib.pyplot as plt
{strict}
def half(v):
    np.float64(1) / 0
    plt.plot([v])
    return v / 2 * len(plt.gca().lines)"""
    assert room.score(room.notebook(RIGHT, half=answer)) == 4
    assert room.score(room.notebook(RIGHT, half=answer.replace("v / 2", "v / 3"))) == 2


def test_an_answer_may_use_a_name_that_a_require_cell_works_out(course):
    course.source("two").mkdir()
    (course.source("two") / "two_exercises.py").write_text(EXERCISES)
    half = f"{RIGHT['half']}\nnumbers = iter([1, 2])"
    once = "n = next(numbers)\nassert n == 1\nrequire('half', half)"
    cells = [
        cell(new_code_cell, "from course_lib.checker import require", "setup"),
        cell(new_code_cell, half, "half", solution=True),
        graded_cell("half_visible", f"sizes = list(range(2))\n{once}", 1),
        cell(new_code_cell, "m = 2", "m", solution=True),
        graded_cell("m_visible", "assert m == 2", 1),
    ]
    room = Classroom(course, cells)
    assert room.score(room.notebook({"half": half, "m": "m = len(sizes)"})) == 2


@pytest.mark.parametrize(
    "result",
    [
        "namedtuple('Row', ['a/b'] * len(found), rename=True)(*found)",
        "[Number(each) for each in found]",
    ],
)
def test_other_libraries_rows_and_numbers_cross_the_pipe(room, result):
    answer = f"""import numbers
from collections import namedtuple
@numbers.Real.register
class Number:
    def __init__(self, value): self.value = value
    def __float__(self): return self.value
def each(f, values):
    found = [*map(f, values)]
    return {result}"""
    assert room.score(room.notebook(RIGHT, each=answer)) == 4
    assert room.score(room.notebook(RIGHT, each=answer.replace("map(f,", "map(float,"))) == 2


def test_a_list_that_holds_itself_does_not_spoil_the_rest_of_a_result():
    history = [1.0]
    history += [history, history]
    pipe = io.BytesIO()
    wire = Wire(pipe, pipe, export=lambda _: 7, resolve=lambda number: f"object {number}")
    wire.send(2.5, history)
    pipe.seek(0)
    assert wire.receive() == (2.5, [1.0, "object 7", "object 7"])


@pytest.mark.parametrize(("sign", "held"), [("", ["each_visible", "each_hidden"]), ("-", [])])
def test_a_result_that_cannot_cross_waits_if_it_is_right_inside(room, sign, held):
    answer = f"""class History(list):
    def last(self): return self[-1]
    __array__ = None
def each(f, values):
    return History({sign}f(v) for v in values)"""
    graded = room.grade(room.notebook(RIGHT, each=answer))
    assert points(graded) == 2 and [doubt.cell for doubt in graded.record.doubts] == held


def test_scratch_work_may_reuse_the_name_of_their_own_helper(room):
    notebook = room.notebook(RIGHT, half="def half(v):\n    return mean([v, 0])")
    add(notebook, "setup", "mean = mean([1, 2])")
    assert room.score(add(notebook, "setup", "from statistics import mean")) == 4
    find(notebook, "half")["source"] = "def half(v):\n    return mean([v, 1])"
    assert room.score(notebook) == 2
