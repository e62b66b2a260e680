"""Workspaces and classes keep the assignments of version 1.0.0, with today's exercises files."""

import json
from pathlib import Path

import pytest
from source.marking import SOURCE

# Their code cells, with the model answers and the hidden tests.
FIRST_EDITION = json.loads(Path(__file__).with_name("assignments_1.0.0.json").read_bytes())


@pytest.mark.parametrize("name", FIRST_EDITION)
def test_its_model_answers_pass_all_its_tests(name, monkeypatch, capsys):
    monkeypatch.chdir(SOURCE / name)
    namespace = {}
    for cell in FIRST_EDITION[name]:
        exec(cell, namespace)
    tests = sum('require("' in cell for cell in FIRST_EDITION[name])
    assert capsys.readouterr().out.count("Right: ") == tests >= 10
