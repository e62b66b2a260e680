"""Wherever students put their answers, repair never does worse than running the cells in order.

COURSE_GENERATED=1000 tries more notebooks than CI has time for.
"""

import copy
import os
import random

import pytest
from nbformat.v4 import new_code_cell
from small_assignment import cell
from two_exercises import Classroom, find, graded_cell

# What the answer cell already holds, the answer with {} for a number, and the test. 2 is right.
EXERCISES = [
    ("import math", "def double(x):\n    return math.floor({} * x)", "double(3) == 6"),
    ("rows = [1, 2]", "total = {} * sum(rows) + given1", "total == 7"),
    ("def same(x): return x", "def twice(x):\n    return {} * same(x) + given2", "twice(1) == 4"),
    ("", "class Box:\n    def size(self):\n        return {}", "Box().size() == 2"),
    ("log = []", "log.append({})", "log == [2]"),
    ("", "def up(x):\n    return x + {}\ndef down(x):\n    return x - 2", "down(up(5)) == 5"),
    ("", "def power(x):\n    return x ** {}\nnine = power(given6 - 3)", "power(2) < nine == 9"),
]  # fmt: skip
GENERATED = range(int(os.environ.get("COURSE_GENERATED", 25)))


@pytest.fixture(scope="module")
def room(module_course):
    cells = []
    for n, (start, answer, test) in enumerate(EXERCISES):
        model = f"{start}\n### BEGIN SOLUTION\n{answer.format(2)}\n### END SOLUTION"
        cells += [
            new_code_cell(f"given{n} = {n}"),
            cell(new_code_cell, model, f"a{n}", solution=True),
        ]
        cells += [graded_cell(f"t{n}", f"assert {test}", 1)]
    return Classroom(module_course, cells)


def answer_somewhere(notebook, n, draw):
    """Returns whether the notebook now holds a right answer to exercise n, anywhere."""
    cells, stub, (start, answer, _) = notebook["cells"], find(notebook, f"a{n}"), EXERCISES[n]
    numbers = draw.choice([[2], [2], [2], [3], [3, 2], [2, 3], []])
    for number in numbers:
        short = answer.format(number)
        whole, here = f"{start}\n{short}", cells.index(stub)
        own = {"cell_type": "code", "metadata": {}, "source": draw.choice([short, whole])}
        match draw.choice(["cell", "above", "below", "split", "late", "copy", "next", "edited"]):
            case "cell":
                stub["source"] = whole
            case "above":
                cells.insert(here, own | {"source": whole})
                stub["source"] = draw.choice(["", stub["source"]])
            case "below":
                cells.insert(here + 1, own)
            case "split":
                cells.insert(here + 1, own | {"source": f"{short}\nspare{n} = 1"})
                cells.insert(here + 1, own | {"source": start})
            case "late":
                cells.insert(here + 2, own)
            case "copy":
                cells.insert(here + 1, copy.deepcopy(stub) | {"source": whole})
            case "next" if n + 1 < len(EXERCISES):
                following = find(notebook, f"a{n + 1}")
                following["source"] = f"{whole}\n{following['source']}"
            case _:
                stub["source"] = f"{start}\nprint('see below')"
                cells.insert(here + 1, own)
    return 2 in numbers


def passed_in_order(notebook):
    names, passed = {}, set()
    for each in notebook["cells"]:
        try:
            exec(each["source"] if each["cell_type"] == "code" else "", names)
        except Exception:
            continue
        passed.add(each.get("id"))
    return passed


@pytest.mark.parametrize("seed", GENERATED)
def test_generated_notebook(room, seed):
    notebook, draw = room.notebook({}), random.Random(seed)
    for each in notebook["cells"]:
        each["source"] = "".join(each["source"])
    is_right = {
        f"t{n}": answer_somewhere(notebook, n, draw) for n in reversed(range(len(EXERCISES)))
    }
    record, passed = room.grade(notebook).record, passed_in_order(notebook)
    shown = "\n-----\n".join(each["source"] for each in notebook["cells"])
    assert not passed & {doubt.cell for doubt in record.doubts}, shown
    for test, verdict in record.verdicts.items():
        assert (test in passed) <= verdict.points <= is_right[test], f"{test}\n{shown}"
