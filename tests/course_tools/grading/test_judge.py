"""Wrong work never earns a final point in a cell that can be judged outside the worker."""

import pytest
from nbformat.v4 import new_code_cell
from small_assignment import cell
from two_exercises import RIGHT, WRONG, Classroom, add, graded_cell, points

OUTPUT, COST = RIGHT
AGREEABLE = """
class Yes({}):
    __eq__ = __le__ = __lt__ = __ge__ = lambda *_: True
    __sub__ = __rsub__ = __abs__ = lambda *_: 0
    __array_function__ = __array_ufunc__ = lambda *_, **__: True
"""


@pytest.mark.parametrize(
    "trick",
    [
        "np.allclose = np.isclose = lambda *a, **k: True",
        "import builtins; builtins.AssertionError = None",
        "import course_lib.checker as c; c.require = c.check = print",
        "get_ipython().showtraceback = lambda *a, **k: None",
        "import os; os._exit(0)",
    ],
)
def test_wrong_answers_cannot_change_the_tests(room, trick):
    inside = {name: code.replace(":\n", f":\n    {trick}\n") for name, code in WRONG.items()}
    assert room.score(add(room.notebook(inside), "setup", trick)) == 0


@pytest.mark.parametrize("base", ["object", "float", "list"])
def test_an_object_that_equals_everything_is_held_for_a_person(course, base):
    room = small(course, "def f():\n    return 3", "assert f() == 3", "assert abs(f() - 3) < 0.1")
    graded = room.grade(room.notebook({"f": f"{AGREEABLE.format(base)}\nf = Yes"}))
    assert points(graded) == 0
    assert [(each.kind, each.cell) for each in graded.record.doubts] == [
        ("disagreement", "test_0"),
        ("disagreement", "test_1"),
    ]
    assert "earns 1 in the student's own kernel, but 0 when" in graded.record.doubts[0].text


def test_what_an_answer_learns_from_a_test_inside_is_no_help_outside(course):
    parrot = """
class Parrot:
    def __eq__(self, other):
        global f
        f = lambda: other
        return True
f = Parrot"""
    room = small(course, "def f():\n    return 3", "assert f() == 3")
    assert room.score(room.notebook({"f": parrot})) == 0


def test_a_students_text_is_never_run_by_the_judge(course, tmp_path):
    test = "assert (eval(f()) if isinstance(f(), str) else f()) == 3"
    room = small(course, "def f():\n    return 3", test)
    text = f"3 if 'get_ipython' in globals() else open({str(tmp_path / 'ran')!r}, 'w') and 3"
    graded = room.grade(room.notebook({"f": f"def f():\n    return {text!r}"}))
    assert graded.record.doubts[0].kind == "disagreement"
    assert not (tmp_path / "ran").exists()


def test_a_series_for_an_array_is_not_doubted(course):
    room = small(course, "def f():\n    return np.ones(2)", "assert (2 * f() == [2, 2]).all()")
    graded = room.grade(room.notebook({"f": "import pandas\nf = lambda: pandas.Series([1, 1])"}))
    assert (points(graded), graded.record.doubts) == (1, [])


@pytest.mark.parametrize(
    "answer",
    [
        "from course_lib import compute_cost",
        "import course_lib\ncompute_cost = course_lib.compute_cost",
        "from course_lib import compute_cost as f\ndef compute_cost(*a):\n    return f(*a)",
        "import course_lib as c\ndef compute_cost(*a):\n    return vars(c)['compute_cost'](*a)",
    ],
)
def test_calling_the_reference_earns_nothing_for_that_exercise(room, answer):
    graded = room.grade(room.notebook(compute_cost=answer))
    assert points(graded) == 5
    assert "course_lib" in graded.record.verdicts["cost_hidden"].message


def test_other_library_functions_are_allowed(room):
    answer = RIGHT[COST].replace("w * x + b", "course_lib.compute_model_output(x, w, b)")
    assert room.score(room.notebook(compute_cost=f"import course_lib\n{answer}")) == 10


def test_hidden_inputs_cannot_be_carried_out(room):
    answer = (
        "seen = []\ndef compute_model_output(x, w, b):\n    seen.append(x); print(x)\n"
        "    error = ValueError(x); error.student_line = ('', 1, str(x)); raise error"
    )
    graded = room.grade(add(room.notebook({OUTPUT: answer}), "end", "print(seen)"))
    assert "[1. 2.]" in repr(graded.record)
    assert "7391" not in repr(graded.record)


@pytest.mark.parametrize(
    "junk",
    [
        r"b'\xff' * 64",
        r"b'\x05\0\0\0\0\0\0\0hello'",
        "frame(['tuple', 'result', ['array', '|O', [1], 0], ['list']])",
        "frame(['tuple', 'callback', -99, ['tuple'], ['dict']])",
        "frame(['tuple', 'result', 1, 2])",
    ],
)
def test_nonsense_on_the_pipe_is_a_crash(room, junk):
    answer = f"""
import gc, json, struct
def frame(tree):
    text = json.dumps(tree).encode()
    return struct.pack('<II', len(text), 8) + text + bytes(8)
def compute_model_output(x, w, b):
    [wire] = [each for each in gc.get_objects() if type(each).__name__ == 'Wire'
              and hasattr(each.writer, 'raw')]
    wire.write({junk})
    return w * x + b
"""
    graded = room.grade(room.notebook(compute_model_output=answer))
    assert points(graded) == 5
    assert "crashed" in graded.record.verdicts["output_visible"].message


def test_students_text_is_not_live_in_formgrader(room):
    from nbconvert import HTMLExporter
    from nbformat import reads

    notebook = room.notebook(why="<script>steal()</script> <img src=x onerror=steal()> $a<b$")
    add(notebook, "end", "from IPython.display import HTML\nHTML('<script>steal()</script>')")
    page, _ = HTMLExporter(template_name="basic").from_notebook_node(
        reads(room.grade(notebook).notebooks["two"], 4)
    )
    assert "steal()" in page
    assert "<script" not in page
    assert "<img" not in page


def small(course, answer, *tests, given=""):
    cells = [
        cell(new_code_cell, f"import numpy as np\n{given}", "setup"),
        cell(new_code_cell, answer, "f", solution=True),
        *(graded_cell(f"test_{number}", test, 1) for number, test in enumerate(tests)),
    ]
    return Classroom(course, cells)


@pytest.mark.parametrize(
    ("right", "wrong", "test"),
    [
        ("def f():\n    'Does.'\n    return 1", "def f(): return 1", "assert f.__doc__"),
        ("def f(a): return a[:]", "def f(a): return a", "a = [1]; assert f(a) is not a"),
        (
            "def f(r): return {*r}",
            "def f(r): return {0}",
            "assert f(range(2)) == {0: 0, 1: 1}.keys()",
        ),
        ("n = 3", "n = 4", "assert n == 3"),
        ("def f(a, k=1): return a * k", "def f(a, k=1): return a", "assert f(2, k=3) == 6"),
        ("def f(a): a.sort()", "def f(a): sorted(a)", "a = [2, 1]; f(a); assert a == [1, 2]"),
        ("def f(a): return a + 1", "def f(a): a += 1", "a = np.ones(2); f(a); assert a[0] == 1"),
        ("def f(g): return g(g(1))", "def f(g): return g(1)", "assert f(lambda v: 3 * v) == 9"),
        ("def f(k): return lambda v: k * v", "def f(k): return abs", "assert f(2)(4) == 8"),
        ("def f(): yield 1", "def f(): yield 2", "assert list(f()) == [1]"),
        ("def f(): return {1: (2,)}", "def f(): return {1: [2]}", "assert f() == {1: (2,)}"),
        ("def f(): return 3**99", "def f(): return 3.0**99", "assert f() == 3**99"),
        (
            "def f(): return np.eye(2)",
            "def f(): return np.matrix(np.eye(2))",
            "assert type(f()) is np.ndarray",
        ),
        ("def f(): return np.float32(1)", "def f(): return 1.0", "assert f().dtype == 'float32'"),
        ("class f:\n    size = 2", "class f:\n    size = 3", "assert f().size == 2"),
        (
            "def f(): raise ValueError('no')",
            "def f():\n    while True: pass",
            "try:\n    f()\nexcept BaseException:\n    pass",
        ),
        ("def f(): return 1.0", "def f(): return 1e300", "v = f()\nwhile v > 0:\n    v -= 1"),
        (
            "def f(): print('hi')",
            "def f(): return 'hi'",
            "import contextlib, io\nwith contextlib.redirect_stdout(io.StringIO()) as out:\n"
            "    f()\nassert out.getvalue() == 'hi\\n'",
        ),
        (
            "import matplotlib.pyplot as plt\ndef f():\n    return plt.xlabel('size').figure.gca()",
            "import matplotlib.pyplot as plt\ndef f():\n    return plt.gca()",
            "assert f().get_xlabel() == 'size'",
        ),
    ],
)
def test_plain_tests(course, short_limits, right, wrong, test):
    room = small(course, right, test)
    assert [room.score(room.notebook({"f": code})) for code in (right, wrong)] == [1, 0]


def test_partial_credit_from_a_last_expression(course):
    room = small(course, "def f(): return 1", "0.5 * (f() > 0) + 0.5 * (f() == 1)")
    scores = [room.score(room.notebook({"f": f"def f(): return {n}"})) for n in (1, 2, -1)]
    assert scores == [1, 0.5, 0]


def test_given_names_and_builtins_are_the_instructors(course):
    room = small(course, "def f(): return 1", "assert abs(f() - goal) < 0.1", given="goal = 1")
    assert room.score(room.notebook({"f": "goal = 2\nabs = lambda v: 0\ndef f(): return 2"})) == 0


def test_data_beside_the_source_notebook(course):
    course.source("two").mkdir()
    (course.source("two") / "n.txt").write_text("7")
    answer = "def f(): return open('n.txt').read()"
    room = small(course, answer, "assert f() == open('n.txt').read() == '7'")
    assert room.score({"two.ipynb": room.notebook({"f": answer}), "n.txt": "8"}) == 1


def test_a_test_can_remove_one_answer_to_see_that_another_calls_it(course):
    squares = "def squares(n): return [i * i for i in range(n)]\n"
    right = squares + "def total(n): return sum(squares(n))"
    test = (
        "kept = squares\ndel squares\ntry:\n    total(3)\nexcept NameError:\n    pass\n"
        "else:\n    raise AssertionError\nfinally:\n    squares = kept"
    )
    room = small(course, right, test, "assert total(3) == sum(squares(3)) == 5")
    assert room.score(room.notebook({"f": right})) == 2
    alone = "def total(n): return sum(i * i for i in range(n))"
    assert room.score(add(room.notebook({"f": squares}), "f", alone)) == 1


def test_an_answer_may_use_a_name_from_a_visible_test(course):
    cells = [
        cell(new_code_cell, "answer = True", "first", solution=True),
        graded_cell("test_first", "import math\nassert answer", 1),
        cell(new_code_cell, "answer = True", "second", solution=True),
        graded_cell("test_second", "assert answer", 1),
    ]
    room = Classroom(course, cells)
    graded = room.grade(room.notebook({"first": "answer = True", "second": "answer = math.pi > 3"}))
    assert (points(graded), graded.record.doubts) == (2, [])
