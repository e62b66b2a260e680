"""Workspaces keep their copies of older lessons, which have to run against today's library."""

import json
from pathlib import Path

import pytest

from course_lib.checker import require
from course_lib.exercises import RETIRED

# The code cells and the folded solutions of the lessons in version 1.0.0.
RELEASED = json.loads(Path(__file__).with_name("lessons_1.0.0.json").read_bytes())


@pytest.mark.parametrize("name", RELEASED)
def test_runs_to_the_end_and_its_solutions_are_still_right(name, without_painting, capsys):
    namespace = {}
    for cell in RELEASED[name]["cells"]:
        exec(cell, namespace)
    solutions = RELEASED[name]["solutions"]
    kept = [exercise for exercise in solutions if exercise not in RETIRED]
    printed = capsys.readouterr().out
    assert printed.count("Not started: ") == len(kept)
    assert printed.count(f"older copy of lesson {int(name[:2])}") == len(solutions) - len(kept)
    for exercise in kept:
        exec(solutions[exercise], namespace)
        require(exercise, namespace[exercise])
