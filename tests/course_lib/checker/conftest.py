import itertools
import linecache
import textwrap

import numpy as np
import pytest

from course_lib.checker import CheckFailed, require

QUIZ = """
import numpy as np
from course_lib import compute_cost, compute_gradient, compute_model_output
from course_lib.checker import Exercise, solved

LINES = [
    (np.array([1.0, 2.0, 4.0]), np.array([300.0, 450.0, 700.0]), 100.0, 50.0),
    (np.array([3, 1, 2, 5]), np.array([7, -2, 4, 1]), 0.37, -1.25),
    (np.array([0.7, -0.2, 1.1, 2.0, 0.4]), np.array([0.1, 0.9, 3.0, 1.0, 2.5]), -1.7, 0.31),
]
EXERCISES = [
    Exercise(name, "Quiz", ("x", "y", "w", "b"), solved(solution, LINES), "abc")
    for name, solution in [
        ("cost", compute_cost),
        ("gradient", compute_gradient),
        ("output", lambda x, y, w, b: compute_model_output(x, w, b)),
    ]
]
"""
cells = itertools.count()


class Notebook:
    """Runs cells as a kernel does, beside exercises that have no catalogue of mistakes."""

    def __init__(self):
        self.names = {"np": np, "__name__": "__main__"}

    def run(self, source):
        file, source = f"<cell {next(cells)}>", textwrap.dedent(source).lstrip("\n")
        linecache.cache[file] = len(source), None, source.splitlines(keepends=True), file
        exec(compile(source, file, "exec"), self.names)

    def answer(self, name, body):
        body = textwrap.indent(textwrap.dedent(body).strip("\n"), "    ")
        self.run(f"def {name}(x, y, w, b):\n{body}\n")
        return self.names[name]

    def failure(self, name, body=None):
        with pytest.raises(CheckFailed) as caught:
            require(name, self.answer(name, body) if body else self.names[name])
        return caught.value


@pytest.fixture
def notebook(tmp_path, monkeypatch):
    (tmp_path / "quiz_exercises.py").write_text(QUIZ)
    monkeypatch.chdir(tmp_path)
    return Notebook()
