"""Workspaces and classes keep the assignments of version 1.0.0, with today's exercises files."""

import json
from pathlib import Path

import nbformat
import pytest
from nbformat.v4 import new_code_cell
from source.marking import SOURCE
from two_exercises import Classroom

# Their code cells, with the model answers and the hidden tests.
FIRST_EDITION = json.loads(Path(__file__).with_name("assignments_1.0.0.json").read_bytes())


@pytest.mark.parametrize("name", FIRST_EDITION)
def test_its_model_answers_pass_all_its_tests(name, monkeypatch, capsys):
    monkeypatch.chdir(SOURCE / name)
    namespace = {}
    for cell in FIRST_EDITION[name]:
        exec(cell["source"], namespace)
    tests = sum('require("' in cell["source"] for cell in FIRST_EDITION[name])
    assert capsys.readouterr().out.count("Right: ") == tests >= 10


@pytest.mark.parametrize("name", FIRST_EDITION)
def test_the_grader_still_marks_it(name, module_course):
    path = module_course.source(name) / f"{name}.ipynb"
    notebook = nbformat.read(path, as_version=4)
    notebook.cells = [
        new_code_cell(
            cell["source"], id=cell["nbgrader"]["grade_id"], metadata={"nbgrader": cell["nbgrader"]}
        )
        for cell in FIRST_EDITION[name]
    ]
    nbformat.write(notebook, path)
    room = Classroom(module_course, name=name)
    answers = [cell for cell in FIRST_EDITION[name] if cell["nbgrader"]["solution"]]
    work = room.notebook({cell["nbgrader"]["grade_id"]: cell["source"] for cell in answers})
    assert room.score(work) == 27
