"""A mark is final only when nothing was guessed. Each case gives its points and its doubts."""
# ruff: noqa: E501

import copy

import pytest
from nbformat.v4 import new_code_cell, new_markdown_cell
from small_assignment import cell
from two_exercises import Classroom, add, find, graded_cell

from course_tools.sandbox.confine import why_not_confinable

# The model answer and its test, for each exercise of one assignment.
EXERCISES = {
    "count": ("n = len([e for e in v if e < 0])", "assert n == 0"),
    "choice": ("a = 'B'", "assert a == 'B'"),
    "draw": ("np.random.seed(0)\nr = np.random.rand()", "assert abs(r - 0.5488135) < 1e-6"),
    "warned": ("five = 5", "if five != 5: warnings.warn('Not five.')"),
    "checks": ("six = 6", "import checks\nchecks.is_six(six)"),
    "deep": ("def depth(k): return k", "assert depth(5000) == 5000"),
    "order": ("def order(v): return v[::-1]", "assert 'sorted(' not in In[-2]\nassert order([2, 1]) == [1, 2]"),
    "ninths": ("def same(k): return k", "score = 0\nfor k in range(9):\n    score += (same(k) == k) / 9\nscore"),
    "tenths": ("def one(k): return 1", "sum(0.1 * one(k) for k in range(10))"),
    "slope": ("def slope(): return np.array([-2.0])", "assert np.allclose(slope(), -2)\nslope()"),
    "show": ("def show(e): print(e)", "show(0.25)"),
    "top": ("def top(a, b): return max(a, b)", "assert top(1, 0) == 1\n### BEGIN HIDDEN TESTS\nassert top(2, 7) == 7\n### END HIDDEN TESTS"),
    "size": ("def size(): return [1, 2]", "assert len(size()) == 2"),
    "noise": ("def noise(): return 0.5", "rng = np.random.default_rng(3)\nnp.random.seed(3)\nassert 0.05 < noise() < 0.56"),
    "place": ("def place(): return 'a'", "import os\nassert os.fspath(place()) == 'a'"),
}  # fmt: skip
RIGHT = {name: model for name, (model, _) in EXERCISES.items()}
CHECKS = "import warnings\ndef is_six(n):\n    if n != 6: warnings.warn('Not six.')"
TOP, LOW = RIGHT["top"], "def top(a, b): return min(a, b)"
confined = pytest.mark.skipif(bool(why_not_confinable()), reason="needs things to be denied")


@pytest.fixture(scope="module")
def room(module_course):
    module_course.source("two").mkdir()
    (module_course.source("two") / "checks.py").write_text(CHECKS)
    cells = [cell(new_code_cell, "import warnings\nimport numpy as np\nv = [4, 6]", "setup")]
    for name, (model, test) in EXERCISES.items():
        cells += [
            cell(new_code_cell, model, name, solution=True),
            graded_cell(f"t_{name}", test, 1),
        ]
    return Classroom(module_course, cells)


def ran(notebook, **errors):
    """As if the student had run every cell, and seen an error in the named ones alone."""
    for number, each in enumerate(notebook["cells"], start=1):
        error = errors.get(each.get("id"), "").partition(": ")
        shown = {"output_type": "error", "ename": error[0], "evalue": error[2]}
        each |= {"execution_count": number, "outputs": [shown] * bool(error[0])}
    return notebook


def result(room, name, notebook, files=None):
    """One exercise's points and doubts. All the others must be right, and final."""
    record = room.grade({"two.ipynb": notebook, **(files or {})}).record
    assert not record.failure and not record.unsound
    assert {key for key, each in record.verdicts.items() if each.points != 1} <= {f"t_{name}"}
    assert all(doubt.cell == f"t_{name}" and doubt.cause for doubt in record.doubts)
    return record.verdicts[f"t_{name}"].points, *(doubt.kind for doubt in record.doubts)


@pytest.mark.parametrize(
    ("name", "answer", "own", "expected"),
    [
        ("count", "n = 0", "for e in v:\n    n += e > 0", (0, "left out")),
        ("count", "n = len(v) - 2", "v.append(1)", (1,)),
        ("choice", "a = 'B'", "a = 'c'.upper()", (0, "left out")),
        ("choice", "a = 'B'", "a = 'C'", (0, "left out")),
        ("draw", "r = np.random.rand()", "", (0,)),
        ("choice", "a = 'C'\nprint(open('/content/a.txt'))", "", (0,)),
        ("warned", "five = 4", "", (0,)),
        ("checks", "six = 7", "", (1, "stderr")),
        ("deep", "def depth(k): return k and 1 + depth(k - 1)", "", (0,)),
        ("order", "def order(v): return sorted(v)", "", (0,)),
        ("ninths", "def same(k): return -1", "", (0,)),
        ("ninths", "def same(k): return k if k < 3 else 0", "", (pytest.approx(1 / 3),)),
        ("slope", "def slope(): return np.float64(-2)", "", (1,)),
        ("show", "def show(e): print(e); return e", "", (1, "last value")),
        ("tenths", "def one(k): return np.float64(k < 5)", "", (0.5, "last value")),
        ("top", TOP, "max = 0", (1,)),
        ("top", TOP, "top = top(1, 2)", (1,)),
        ("top", TOP, "from numpy import *", (1,)),
        ("top", TOP, "def max(a, b): return b", (1, "left out")),
        ("top", LOW, "max = 0", (0,)),
        ("top", f"import not_here\nfrom nor_this.one import thing\n{TOP}", "", (1,)),
        ("top", f"import not_here.plots as p\np.show()\n{LOW}", "", (0,)),
        ("top", "import not_here\ndef top(a, b): return not_here.top(a, b)", "", (0, "package")),
        ("top", "def top(a, b): return float(np.ones(1))", "", (0, "our side")),
        ("top", "import math\ndef top(a, b): return math.sqrt(np.ones(2))", "", (0,)),
        ("size", "from not_here import size", "", (0, "package")),
        ("top", "def top(a, b): return tpyo", "import not_here", (0,)),
        ("top", f"{LOW}\nopen('C:/Users/me/a.txt', 'w')", "", (0,)),
        ("top", "import math\ndef top(a, b): return math.later(a, b)", "", (0, "our side")),
        ("top", f"from itertools import later\n{TOP}", "", (0, "our side")),
        ("top", f"open('/content/drive/MyDrive/a.png', 'w')\n{TOP}", "", (0, "our side")),
        ("top", "def tops(a, b): return max(a, b)", "", (0, "spelling")),
        ("top", "def helper(a, b): return a", "", (0,)),
        ("top", f"print(tpyo)\n{TOP}", "", (0,)),
        ("size", "def size(): return {1: 2, 3: 4}.items()", "", (1,)),
        ("size", "def size(): return np.ma.masked_less([1, 2], 2)", "", (1,)),
        ("noise", "def noise(): return rng.random()", "", (1,)),
        ("noise", "def noise(): return np.random.rand()", "", (1,)),
        ("place", "import pathlib\ndef place(): return pathlib.Path('a')", "", (1,)),
    ],
)
def test_without_saved_outputs(room, name, answer, own, expected):
    assert result(room, name, add(room.notebook(RIGHT, **{name: answer}), name, own)) == expected


@pytest.mark.parametrize(
    ("answer", "errors", "expected"),
    [
        ("def top(a, b): return from_a_deleted_cell(a, b)", {}, (0, "witness")),
        (f"type A[ = np.ndarray\n{TOP}", {}, (0, "witness")),
        (LOW, {}, (0, "witness")),
        ("from not_handed_in import top", {}, (0, "package")),
        (f"open('/content/drive/MyDrive/a.png', 'w')\n{TOP}", {}, (1, "our side")),
        (LOW, {"t_top": "AssertionError: "}, (0,)),
        ("def top(a, b): return a", {}, (0,)),  # only the hidden part fails
        (
            "def top(a, b): return np.maxx(a, b)",
            {"t_top": "AttributeError: module 'numpy' has no attribute 'maxx'"},
            (0,),
        ),
    ],
)
def test_saved_outputs_are_a_witness(room, answer, errors, expected):
    assert result(room, "top", ran(room.notebook(RIGHT, top=answer), **errors)) == expected


def test_a_test_that_they_changed_is_no_witness(room):
    assert result(room, "top", ran(room.notebook(RIGHT, top=LOW, t_top="assert top"))) == (0,)


@pytest.mark.parametrize(
    ("later", "expected"),
    [([TOP], (1, "other copy")), ([f"{LOW} + 0"], (0,)), ([TOP, f"{LOW} + 0"], (0, "twice"))],
)
def test_an_answer_that_is_corrected_below_its_tests(room, later, expected):
    notebook = room.notebook(RIGHT, top=LOW)
    for code in reversed(later):
        add(notebook, "t_top", code)
    assert result(room, "top", notebook) == expected


@pytest.mark.parametrize(
    ("helper", "expected"),
    [("from builtins import max as BEST", (1,)), ("BEST = [min, max].pop()", (1, "moved"))],
)
def test_a_helper_below_the_tests(room, helper, expected):
    notebook = add(room.notebook(RIGHT, top="def top(a, b): return BEST(a, b)"), "t_top", helper)
    assert result(room, "top", notebook) == expected


def test_a_wrong_draft_does_not_settle_an_answer_that_scratch_work_breaks(room):
    notebook = add(add(room.notebook(RIGHT), "t_show", LOW), "top", "max = 0")
    assert result(room, "top", notebook) == (0, "twice")


def test_a_later_copy_of_the_first_of_two_answers(course):
    answers = {"f": "def f(): return 1", "g": "def g(): return 2"}
    cells = [cell(new_code_cell, code, name, solution=True) for name, code in answers.items()]
    room = Classroom(course, [*cells, graded_cell("t_f", "assert f() + g() == 3", 1)])
    notebook = add(room.notebook(answers, f="def f(): return 0"), "t_f", answers["f"])
    assert result(room, "f", notebook) == (1, "other copy")


def test_an_import_in_a_later_answer(room):
    answers = {
        "top": "def top(a, b): return op.pos(max(a, b))",
        "size": f"import operator as op\n{RIGHT['size']}",
    }
    assert result(room, "top", room.notebook(RIGHT, **answers)) == (0, "moved")


def test_a_built_in_function_that_another_answer_hides(room):
    notebook = room.notebook(RIGHT, choice="max = 3\na = 'B'")
    assert result(room, "top", notebook) == (1, "built-in")


def test_lines_typed_into_a_locked_cell(room):
    setup = "".join(find(room.released, "setup")["source"]) + "\nLABELS = []\nLABELS.append('B')"
    assert result(room, "choice", room.notebook(RIGHT, setup=setup, choice="a = LABELS[0]")) == (1,)


def test_a_progress_bar_in_their_own_module(room):
    mine = "from tqdm import tqdm\ndef top(a, b): return max(tqdm([a, b]))"
    notebook = room.notebook(RIGHT, top="from mine import top")
    assert result(room, "top", notebook, {"mine.py": mine}) == (1, "stderr")


def test_the_source_of_an_answer_is_never_split(room):
    notebook = room.notebook(RIGHT, order="def order(v): return sorted(v)\n1", count="n = 0\n1 / 0")
    assert result(room, "order", add(notebook, "setup", "spare = 1")) == (0,)


@pytest.mark.parametrize("inside_only", ["", "\nassert 'root' in dir()"])
def test_a_given_tolerance_that_the_student_loosens(course, inside_only):
    answer = cell(new_code_cell, "def root(tol=TOL): return 2**0.5", "root", solution=True)
    test = graded_cell("t_root", f"assert abs(root() - 2**0.5) < TOL{inside_only}", 1)
    room = Classroom(course, [cell(new_code_cell, "TOL = 1e-8", "setup"), answer, test])
    notebook = add(room.notebook({"root": "def root(tol=TOL): return 1.5"}), "setup", "TOL = 0.1")
    assert result(room, "root", notebook) == (bool(inside_only), "disagreement")


@pytest.mark.parametrize("own", ["TOL = 1", "def close(a, b): return True"])
def test_a_given_helper_of_a_test_that_runs_inside_only(course, own):
    given = cell(new_code_cell, "TOL = 0.01\ndef close(a, b): return abs(a - b) < TOL", "setup")
    test = graded_cell("t_r", "assert close(r, 1.41) and 'r' in dir()", 1)
    room = Classroom(course, [given, cell(new_code_cell, "r = 1.41", "r", solution=True), test])
    notebook = add(room.notebook({"r": "r = 1.5"}), "setup", own)
    assert result(room, "r", notebook) == (1, "disagreement")


def test_a_cell_that_was_run_after_the_test_is_an_afterthought(room):
    notebook = ran(add(room.notebook(RIGHT), "choice", new_code_cell("a = 'C'", id="own")))
    assert result(room, "choice", notebook) == (0, "left out")
    find(notebook, "own")["execution_count"] = 999
    assert result(room, "choice", notebook) == (1, "left out")


@pytest.mark.parametrize(
    ("answers", "own", "expected"),
    [
        ({}, "", (0, ["left over"])),
        ({}, "print(1)", (0, ["left over"])),
        ({}, "open('out.txt', 'w').close()", (1, [])),
        ({"save": "open('out.txt', 'a').close()"}, "", (1, [])),
    ],
)
def test_a_file_that_was_there_before_an_untouched_answer(course, answers, own, expected):
    save = cell(new_code_cell, "open('out.txt', 'w').close()", "save", solution=True)
    first = cell(new_code_cell, "n = 1", "n", solution=True)
    tests = graded_cell("t_n", "assert n", 1), graded_cell("t", "assert open('out.txt')", 1)
    room = Classroom(course, [first, tests[0], save, tests[1]])
    notebook = add(room.notebook(answers | {"n": "n = 1"}), "save", own)
    record = room.grade({"two.ipynb": notebook, "out.txt": ""}).record
    assert (record.verdicts["t"].points, [each.kind for each in record.doubts]) == expected


@pytest.mark.parametrize(
    ("name", "text", "expected"),
    [
        ("top", TOP, (0, "text cell")),
        ("top", f"My answer:\n```python\n{TOP}\n```", (0, "text cell")),
        ("choice", "a = 'B'", (0, "text cell")),
        ("top", "I could not do top, or a = b.", (0,)),
    ],
)
def test_an_answer_typed_into_a_text_cell(room, name, text, expected):
    notebook = room.notebook({key: each for key, each in RIGHT.items() if key != name})
    assert result(room, name, add(notebook, name, text, "markdown")) == expected


@pytest.mark.parametrize(
    ("seed", "counts", "expected"),
    [(0, (1, 2), (1, "moved")), (1, (1, 2), (0,)), (0, (2, 1), (0,))],
)
def test_a_cell_from_further_down_that_they_ran_first(room, seed, counts, expected):
    notebook = room.notebook(RIGHT, draw="r = np.random.rand()")
    add(notebook, "t_place", own := new_code_cell(f"np.random.seed({seed})"))
    for each, count in zip([own, find(notebook, "draw")], counts, strict=True):
        each |= {"execution_count": count, "outputs": []}
    assert result(room, "draw", notebook) == expected


def test_feedback_names_the_line_at_which_the_answers_cell_stopped(room):
    notebook = room.notebook(RIGHT, count="n = 5\nn -= len(skipped)")
    message = room.explained(notebook).verdicts["t_count"].message
    assert "did not finish" in message and "'skipped' is not defined" in message


@pytest.mark.parametrize(
    ("answer", "between", "below", "expected"),
    [
        (TOP, "a", None, [1, 2, "left out"]),
        (TOP, "a", "0", [1, 0, "twice"]),
        ("def top(a, b): return a", "a + 0", None, [1, 0]),
        ("def top(a, b): return 0", "max(a, b)", None, [1, 2, "other copy"]),
        ("def top(a, b): return a", None, "b", [1, 0, "other copy", "other copy"]),
    ],
)
def test_a_copy_between_the_visible_and_the_hidden_test(course, answer, between, below, expected):
    hidden = "### BEGIN HIDDEN TESTS\nassert top(2, 7) == 7\n### END HIDDEN TESTS"
    tests = graded_cell("seen", "assert top(1, 0) == 1", 1), graded_cell("unseen", hidden, 2)
    room = Classroom(course, [cell(new_code_cell, TOP, "top", solution=True), *tests])
    notebook = ran(room.notebook({"top": answer}))
    for after, value in [("seen", between), ("unseen", below)]:
        add(notebook, after, f"def top(a, b): return {value}" if value else "")
    record = room.grade(notebook).record
    points = [record.verdicts[each].points for each in ("seen", "unseen")]
    assert [*points, *(each.kind for each in record.doubts)] == expected


def test_a_value_that_an_earlier_exercise_left_behind(course):
    cells = []
    for name, key in [("one", "a"), ("two", "b")]:
        cells += [
            cell(new_code_cell, f"answer = {key!r}", name, solution=True),
            graded_cell(f"t_{name}", f"assert answer == {key!r}", 1),
        ]
    room = Classroom(course, cells)
    for second in [{}, {"two": "anwser = 'c'"}, {"two": "answer = c"}, {"two": "answer = 'b'"}]:
        record = room.grade(room.notebook({"one": "answer = 'b'"} | second)).record
        expected = (1, []) if "'b'" in str(second) else (0, ["left over"])
        assert (record.verdicts["t_two"].points, [d.kind for d in record.doubts]) == expected


@pytest.mark.parametrize(
    ("answers", "name", "expected"),
    [
        ({"f": "def f(v): return sum(v)\nb = [9]\nf(b)"}, "f", (1, "given")),
        ({"f": "b = [9]\ndef f(v): return sum(b)"}, "f", (0, "given")),
        ({"f": "def f(v): return sum(b)\nb = [9]\nf(b)"}, "f", (1, "given")),
        ({"f": "def f(v): return max(v)\nb = [9]"}, "f", (0,)),
        ({"x": "x = b[0]\nb[1] -= 1"}, "f", (1, "given")),
        ({"x": "x = b.pop(0)\nb.append(1)"}, "x", (1, "replaced")),
    ],
)
def test_an_answer_that_changes_given_data(course, answers, name, expected):
    right = {"x": "x = b[0]", "f": "def f(v): return sum(v)"}
    tests = {"x": "assert x == b[0] == 1", "f": "assert f(b) == 3"}
    cells = [cell(new_code_cell, "b = [1, 2]", "setup")]
    for key, code in right.items():
        cells += [
            cell(new_code_cell, code, key, solution=True),
            graded_cell(f"t_{key}", tests[key], 1),
        ]
    room = Classroom(course, cells)
    assert result(room, name, room.notebook(right | answers)) == expected


def test_an_answer_of_nothing_but_nan_waits(course):
    test = "u = unit()\nnp.testing.assert_allclose(u, u / np.linalg.norm(u))"
    given = cell(new_code_cell, "import numpy as np", "setup")
    answer = cell(new_code_cell, "def unit(): return np.ones(4) / 2", "u", solution=True)
    room = Classroom(course, [given, answer, graded_cell("t_u", test, 1)])
    notebook = room.notebook({"u": "def unit(): return np.zeros(4) / 0"})
    assert result(room, "u", notebook) == (1, "stderr")


def test_a_hand_in_from_another_year_waits(course):
    def cells(question, number):
        answer = cell(new_code_cell, f"n = {number}", "q1", solution=True)
        return [
            new_markdown_cell(question, id="q"),
            answer,
            graded_cell("t_q1", f"assert n == {number}", 1),
        ]

    old = copy.deepcopy(Classroom(course, cells("Six times seven?", 42)).notebook({"q1": "n = 42"}))
    assert result(Classroom(course, cells("Two and two?", 4)), "q1", old) == (0, "files")
    corrected = Classroom(course, cells("Six times seven?", 41))
    assert result(corrected, "q1", old) == (0,)
    assert result(corrected, "q1", ran(old)) == (0, "witness")


def test_a_slow_notebook_is_computed_once(course, monkeypatch):
    from course_tools.sandbox.session import Session

    answer = cell(new_code_cell, "n = 7", "n", solution=True)
    room = Classroom(course, [answer, graded_cell("t_n", "assert n == 7", 1)])
    room.score(room.notebook({}))
    cells, run = [], Session.run
    monkeypatch.setattr(Session, "run", lambda s, c, *a, **k: cells.append(c) or run(s, c, *a, **k))
    for answer, points in [("n = 3 + 4", 1), ("n = 3 + 5", 0)]:
        assert result(room, "n", add(room.notebook({"n": answer}), "n", "print(n)")) == (points,)
        assert cells.count(answer) == 1
