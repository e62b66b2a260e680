"""Workspaces and classes keep the assignments of 1.0.0 and 2.0.0, with today's exercises files."""

import json
from pathlib import Path

import nbformat
import pytest
from nbformat.v4 import new_code_cell
from source.marking import SOURCE
from two_exercises import Classroom

# Their code cells, with the model answers and the hidden tests.
each_edition = pytest.mark.parametrize(
    ("name", "cells"),
    [
        pytest.param(name, cells, id=f"{name} of {path.stem.partition('_')[2]}")
        for path in sorted(Path(__file__).parent.glob("assignments_*.json"))
        for name, cells in json.loads(path.read_bytes()).items()
    ],
)


@each_edition
def test_its_model_answers_pass_all_its_tests(name, cells, monkeypatch, capsys):
    monkeypatch.chdir(SOURCE / name)
    namespace = {}
    for cell in cells:
        exec(cell["source"], namespace)
    tests = sum('require("' in cell["source"] for cell in cells)
    assert capsys.readouterr().out.count("Right: ") == tests >= 10


@each_edition
def test_the_grader_still_marks_it(name, cells, module_course):
    path = module_course.source(name) / f"{name}.ipynb"
    notebook = nbformat.read(path, as_version=4)
    notebook.cells = [
        new_code_cell(
            cell["source"], id=cell["nbgrader"]["grade_id"], metadata={"nbgrader": cell["nbgrader"]}
        )
        for cell in cells
    ]
    nbformat.write(notebook, path)
    room = Classroom(module_course, name=name)
    answers = [cell for cell in cells if cell["nbgrader"]["solution"]]
    work = room.notebook({cell["nbgrader"]["grade_id"]: cell["source"] for cell in answers})
    assert room.score(work) == 27
