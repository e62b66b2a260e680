"""Workspaces keep their copies of older lessons, which have to run against today's library."""

import json
from pathlib import Path

import pytest

from course_lib.checker import require

# The code cells and the folded solutions of the lessons in version 1.0.0.
RELEASED = json.loads(Path(__file__).with_name("lessons_1.0.0.json").read_bytes())


@pytest.mark.parametrize("name", RELEASED)
def test_runs_to_the_end_and_its_solutions_are_still_right(name, without_painting, capsys):
    namespace = {}
    for cell in RELEASED[name]["cells"]:
        exec(cell, namespace)
    solutions = RELEASED[name]["solutions"]
    assert capsys.readouterr().out.count("Not started: ") == len(solutions)
    for exercise, solution in solutions.items():
        exec(solution, namespace)
        require(exercise, namespace[exercise])
