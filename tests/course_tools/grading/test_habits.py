"""Ordinary notebook habits cost nothing, and one exercise's trouble stays in that exercise."""

import json

import pytest
from two_exercises import RIGHT, WRONG, add, points

from course_tools.grading.submission import grade_submission
from course_tools.sandbox import launch, limits

OUTPUT, COST = RIGHT
ENDLESS = "while True:\n    pass"
STUBBORN = "while True:\n    try:\n        while True: pass\n    except BaseException: pass"
USES_HELPER = "def compute_cost(x, y, w, b):\n    return half(np.mean((w * x + b - y) ** 2))"
HELPER = "HALF = 0.5\ndef half(value):\n    return HALF * value"


def first_does(code):
    """A right answer to exercise 1 that runs `code` first."""
    head, body = RIGHT[OUTPUT].split("\n")
    return {OUTPUT: "\n".join([head, *(f"    {line}" for line in code.splitlines()), body])}


@pytest.mark.parametrize(
    "scratch",
    [
        "exit()",
        "import sys; sys.exit(1)",
        "import os; os._exit(0)",
        "import ctypes; ctypes.string_at(0)",
        "1 / 0",
        "this is not Python",
        "input('Name?')",
        "!pip install numpy\n%matplotlib widget\n%load_ext nothing",
        "%%bash\necho hello",
        "%reset -f",
        "len = x.size",
        "def compute_cost(x, y, w, b):\n    return 0\nprint(compute_cost(x",
        "np = None; del compute_cost",
        "np.mean = lambda values: 0",
        "from course_lib import compute_cost, compute_model_output",
        "from course_lib import *",
        "import sys; sys.stdout = None",
        "(" * 5000,
        ENDLESS,
        STUBBORN,
        "import time; time.sleep(1000)",
    ],
    ids=lambda code: code[:30],
)
def test_scratch_cell(room, short_limits, scratch):
    notebook = add(add(room.notebook(), COST, scratch), "setup", scratch)
    assert room.score(notebook) == 10


@pytest.mark.parametrize(
    ("before", "after"),
    [
        ("%%time", ""),
        ("%matplotlib inline\n!ls\nimport not_installed_here", "%timeit compute_cost(x, x, 1, 1)"),
        ("", "open('/no/such/file.csv')"),
        ("from __future__ import annotations", ENDLESS),
    ],
)
def test_code_around_the_answer(room, short_limits, before, after):
    assert room.score(room.notebook(compute_cost=f"{before}\n{RIGHT[COST]}\n{after}")) == 10


def test_answer_that_prints_and_warns(room):
    noisy = "import sys, warnings\nprint(x, file=sys.stderr); warnings.warn('hm'); np.log(0 * x)"
    assert room.score(room.notebook(**first_does(noisy))) == 10


@pytest.mark.parametrize(
    ("place", "helper"),
    [
        (None, HELPER),
        (COST, HELPER),
        ("end", HELPER),
        ("setup", f"%%capture\n{HELPER}"),
        ("setup", f"exec({HELPER!r})"),
        ("setup", f"{HELPER}\nwhile HALF: pass"),
        ("setup", "table = []\ntable.append(2)\nhalf = lambda value: value / table[0]"),
        ("setup", "def go():\n    global half\n    half = lambda value: value / 2\ngo()"),
    ],
)
def test_helper_cell(room, short_limits, place, helper):
    assert room.score(add(room.notebook(compute_cost=USES_HELPER), place, helper)) == 10


def test_import_typed_into_a_given_cell(room):
    answer = RIGHT[COST].replace("np.mean", "statistics.fmean")
    setup = "import numpy as np\nimport statistics"
    assert room.score(room.notebook(setup=setup, compute_cost=answer)) == 10


def test_own_modules_help_but_never_shadow(room):
    notebook = room.notebook(
        compute_cost=f"import numpy, course_lib\nfrom mine import half\n{USES_HELPER}"
    )
    files = {"numpy.py": "1 / 0", "course_lib.py": "1 / 0", "mine.py": HELPER}
    assert room.score({"two.ipynb": notebook} | files) == 10
    written = add(
        room.notebook(compute_cost=f"from mine import half\n{USES_HELPER}"),
        "setup",
        f"%%writefile mine.py\n{HELPER}",
    )
    assert room.score(written) == 10


@pytest.mark.parametrize(
    ("code", "named"),
    [
        (ENDLESS, "time limit"),
        (STUBBORN, "time limit"),
        ("while True: print('x' * 1000)", "time limit"),
        ("import time; time.sleep(1000)", "time limit"),
        ("import os; os._exit(0)", "crashed"),
        ("import os; os.closerange(0, 100)", "crashed"),
        ("raise SystemExit", "raised"),
        ("raise KeyboardInterrupt", "raised"),
        ("retrun 5", "not valid Python"),
    ],
)
def test_trouble_in_exercise_1_costs_only_exercise_1(room, short_limits, code, named):
    graded = room.grade(room.notebook(**first_does(code)))
    assert points(graded) == 5
    assert named in graded.record.verdicts["output_hidden"].message


def test_endless_recursion(room):
    graded = room.grade(room.notebook(**first_does("return compute_model_output(x, w, b)")))
    assert points(graded) == 5
    assert "RecursionError" in graded.record.verdicts["output_hidden"].message


def test_an_interrupted_cell_keeps_what_it_had_done(room, short_limits):
    helper = f"HALF = float('0.5')\nhalf = HALF.__mul__\n{ENDLESS}"
    assert room.score(add(room.notebook(compute_cost=USES_HELPER), "setup", helper)) == 10


def test_an_exception_shows_the_students_own_line(room):
    verdict = room.grade(room.notebook(**first_does("w = w / 0"))).record.verdicts["output_visible"]
    assert verdict.message.splitlines() == [
        "Your code raised ZeroDivisionError: division by zero",
        "line 2 of compute_model_output: w = w / 0",
    ]


def test_outputs_are_kept_for_the_marker_and_capped(room):
    notebook = add(room.notebook(), "end", "for _ in range(50_000): print('x' * 100)")
    add(notebook, "end", "import matplotlib.pyplot as plt\nplt.plot(x)\ncompute_cost(x, x, 1, 2)")
    *_, plot, flood = json.loads(room.grade(notebook).notebooks["two"])["cells"]
    assert "2.0" in plot["outputs"][0]["data"]["text/plain"]
    assert "image/png" in plot["outputs"][1]["data"]
    assert limits.OUTPUT <= len(flood["outputs"][0]["text"]) < limits.OUTPUT + 100


def test_unseeded_randomness_gives_the_same_result_every_time(room):
    draws = "import random\nrng = np.random.default_rng()\n"
    draws += "raise ValueError((random.random(), np.random.rand(), rng.random(), hash('a')))"
    first, second = (room.grade(room.notebook(**first_does(draws))).record for _ in range(2))
    assert "ValueError: (0." in first.verdicts["output_visible"].message
    assert first == second


def test_without_fork(room, monkeypatch):
    """As on macOS and Windows, where each worker is a new program."""
    monkeypatch.setattr(launch, "CAN_FORK", False)
    folder = room.hand_in(room.notebook(compute_cost=WRONG[COST]))
    assert points(grade_submission(room.assignment, folder, confined=False)) == 5


def test_a_mistyped_name_does_not_wake_the_scratch_cells(room):
    notebook = add(room.notebook(**first_does("no_such_name")), "setup", "%reset -f")
    assert room.score(notebook) == 5


def test_a_module_beside_a_notebook_in_a_subfolder(room):
    notebook = room.notebook(compute_cost=f"from mine import half\n{USES_HELPER}")
    assert room.score({"work/two.ipynb": notebook, "work/mine.py": HELPER}) == 10


def test_scratch_inside_one_answer_does_not_break_another(room):
    uses_sum = "def compute_cost(x, y, w, b):\n    return sum((w * x + b - y) ** 2) / (2 * len(x))"
    notebook = room.notebook({OUTPUT: f"{RIGHT[OUTPUT]}\nsum = 0", COST: uses_sum})
    assert room.score(add(notebook, COST, "len = x.size")) == 10
