"""Why a test failed decides what follows: another run, a person's look, or a final 0."""

import socket

import pytest
from nbformat.v4 import new_code_cell
from small_assignment import cell
from two_exercises import Classroom, add, find, graded_cell, points

from course_tools.sandbox.confine import why_not_confinable

GIVEN = "v = [4, 6, 5]"
RIGHT = {
    "low": "v.sort()\nnegatives = len([e for e in v if e < 0])",
    "first": "def load():\n    return v\ndef head(of):\n    return sum(of[:1])\nfirst = 4",
}
WRAPPED = """
try:
    found = head(load())
except Exception:
    raise AssertionError("It raised an error.")
assert found == first == 4"""


@pytest.fixture(scope="module")
def room(module_course):
    cells = [
        cell(new_code_cell, GIVEN, "setup"),
        cell(new_code_cell, RIGHT["low"], "low", solution=True),
        graded_cell("low_test", "assert negatives == 0 and len(v) == 3", 1),
        cell(new_code_cell, RIGHT["first"], "first", solution=True),
        graded_cell("first_test", WRAPPED, 2),
    ]
    return Classroom(module_course, cells)


@pytest.mark.parametrize(
    "answer",
    [
        "found = []\nfor e in v:\n    if e.value > 0: found.append(e)\nnegatives = len(found)",
        "negatives = 0\nfor e in v\n    if e > 0: negatives += 1",
        "negatives = 0\nfor id in v: negatives += id > 0",
        "found = {'a': 1}\ndel found['a']\nnegatives = 1 - len(found)",
    ],
)
def test_a_second_run_leaves_the_answers_own_mistake_in(room, answer):
    record = room.grade(room.notebook(RIGHT, low=answer)).record
    assert [each.points for each in record.verdicts.values()] == [0, 2] and not record.doubts


@pytest.mark.parametrize(
    ("answer", "own"),
    [
        ("sum = 0\nfor e in v: sum += e < 0\nnegatives = sum", ""),
        ("found = [1]\ndel found[0]\nnegatives = len(found)", "len = 3"),
        (RIGHT["low"], "print(f\"{'\u00a0'.join('ab')}\")\nlen = 3"),
    ],
)
def test_and_gets_past_a_hidden_built_in_function(room, answer, own):
    assert room.score(add(room.notebook(RIGHT, low=answer), "setup", own)) == 3


@pytest.mark.parametrize("labelled", [False, True])
def test_a_given_cell_that_is_pasted_again_runs_again(room, labelled):
    notebook = room.notebook(RIGHT, first=RIGHT["first"].replace("= 4", "= v[1] - 2"))
    add(notebook, "low_test", find(notebook, "setup") | {"id": "copy"} if labelled else GIVEN)
    graded = room.grade(notebook)
    assert points(graded) == 3 and not graded.record.repairs


def test_a_piece_of_a_locked_cell_does_not_run_twice(course):
    cells = [
        cell(new_code_cell, "v = 40\nv = v / 10", "setup"),
        cell(new_code_cell, "w = v", "w", solution=True),
        graded_cell("t", "assert w == 4", 1),
    ]
    room = Classroom(course, cells)
    notebook = room.notebook({"setup": "v = 40", "w": "w = v * 10"})
    add(notebook, "setup", find(notebook, "setup") | {"id": "rest", "source": "v = v / 10"})
    assert room.score(notebook) == 0
    find(notebook, "w")["source"] = "w = v"
    assert room.score(notebook) == 1


@pytest.mark.parametrize(("answer", "is_held"), [("w = tpyo", False), ("w = extra.FOUR", True)])
def test_a_given_cell_that_fails_for_everyone_holds_only_those_who_need_it(course, answer, is_held):
    cells = [
        cell(new_code_cell, "import not_here as extra", "setup"),
        cell(new_code_cell, "w = 4", "w", solution=True),
        graded_cell("t", "assert w == 4", 1),
    ]
    room = Classroom(course, cells)
    assert bool(room.grade(room.notebook({"w": answer})).record.doubts) == is_held


def test_an_answer_in_pieces_keeps_the_cells_between_them(room):
    notebook = room.notebook(RIGHT, first="def load():\n    return v")
    add(notebook, "first", "def head(of):\n    return of[0]\nfirst = head(data)")
    assert room.score(add(notebook, "first", "data = load()")) == 3


@pytest.mark.skipif(bool(why_not_confinable()), reason="needs things to be denied")
@pytest.mark.parametrize("where", ["under a starting value", "inside the function"])
@pytest.mark.parametrize(
    ("code", "said"),
    [
        ("import pandas; pandas.read_csv('http://127.0.0.1:{port}/v.csv')", "the network"),
        ("import pandas; pandas.read_csv('http://localhost:{port}/v.csv')", "the network"),
        ("import pandas; pandas.Series(v).to_csv('out/v.csv')", "file or folder"),
        (
            "try: import not_here\nexcept ImportError: raise ValueError\nv[:] = not_here.v",
            "not_here",
        ),
    ],
)
def test_what_is_denied_or_missing_is_held_however_it_shows(room, where, code, said):
    with socket.create_server(("127.0.0.1", 0)) as server:
        code = code.format(port=server.getsockname()[1])
        body = "".join(f"    {line}\n" for line in code.splitlines())
        if where == "inside the function":
            answer = RIGHT["first"].replace("    return v\n", f"{body}    return v\n")
        else:
            answer = RIGHT["first"].replace(
                "first = 4", f"first = None\nif v:\n{body}    first = 4"
            )
        doubts = room.grade(room.notebook(RIGHT, first=answer)).record.doubts
    assert [(doubt.cell, said in doubt.text) for doubt in doubts] == [("first_test", True)]


def test_a_wrong_answer_beside_such_scratch_work_is_not_held(room):
    notebook = room.notebook(RIGHT, low="negatives = 1")
    record = room.grade(add(notebook, "setup", "!pip install it\nimport not_here")).record
    assert record.verdicts["low_test"].points == 0 and not record.doubts


@pytest.mark.parametrize(
    ("test", "is_shown"),
    [
        ("expected = 14783\nassert n == expected, 'n should be 14,783'", False),
        ("expected = 'big'\nassert (expected if n > 9 else '') == expected, 'It is big.'", False),
        ("assert n == 14783, 'Did you add the tax?'", True),
    ],
)
def test_an_asserts_message_is_shown_only_if_it_gives_no_value_away(course, test, is_shown):
    cells = [cell(new_code_cell, "n = 14783", "n", solution=True), graded_cell("t", test, 1, True)]
    room = Classroom(course, cells)
    message = room.explained(room.notebook({"n": "n = 1"})).verdicts["t"].message
    assert (test.split("'")[-2] in message) == is_shown
