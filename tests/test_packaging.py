"""The wheel and the sdist carry the course and none of its answers."""

import json
import os
import subprocess
import sys
import tarfile
import zipfile
from pathlib import Path

import pytest

ROOT = Path(__file__).parents[1]


def build(target, project, output):
    command = [sys.executable, "-m", "hatchling", "build", "-t", target, "-d", output]
    subprocess.run(command, cwd=project, check=True, capture_output=True)
    return next(output.iterdir())


def hidden_tests_and_marking_notes():
    for path in ROOT.glob("source/*/*.ipynb"):
        for cell in json.loads(path.read_bytes())["cells"]:
            text = "".join(cell["source"])
            for kind in ["HIDDEN TESTS", "MARK SCHEME"]:
                if f"BEGIN {kind}" in text:
                    lines = text.split(f"BEGIN {kind}")[1].split(f"END {kind}")[0].splitlines()
                    yield [line.strip() for line in lines[1:-1] if line.strip()]


def text_of(name, content):
    if name.endswith(".ipynb"):
        return "\n".join("".join(cell["source"]) for cell in json.loads(content)["cells"])
    return content.decode(errors="replace")


@pytest.fixture(scope="module")
def built(tmp_path_factory):
    """The files of the sdist, and of a wheel built from the checkout, as pip does for a git URL."""
    with tarfile.open(build("sdist", ROOT, tmp_path_factory.mktemp("sdist"))) as sdist:
        members = [member for member in sdist if member.isfile()]
        files = {each.name.split("/", 1)[1]: sdist.extractfile(each).read() for each in members}
    with zipfile.ZipFile(build("wheel", ROOT, tmp_path_factory.mktemp("wheel"))) as wheel:
        return {"sdist": files, "wheel": {name: wheel.read(name) for name in wheel.namelist()}}


@pytest.mark.parametrize("kind", ["sdist", "wheel"])
def test_no_answers_are_shipped(built, kind):
    secrets = list(hidden_tests_and_marking_notes())
    assert len(secrets) >= 8
    assert not [name for name in built[kind] if {"source", "tests"} & set(Path(name).parts)]
    for name, content in built[kind].items():
        text = text_of(name, content)
        assert not any(all(line in text for line in lines) for lines in secrets), name
        assert not (name.endswith(".ipynb") and "BEGIN SOLUTION" in text), name


def test_the_wheel_lays_out_a_workspace_away_from_the_checkout(built, tmp_path):
    for name, content in built["wheel"].items():
        (tmp_path / "site" / name).parent.mkdir(parents=True, exist_ok=True)
        (tmp_path / "site" / name).write_bytes(content)
    (tmp_path / "site/course_tools/material/notebooks/only_in_the_wheel.txt").touch()
    command = [sys.executable, "-m", "course_tools", "lab", "--version"]
    environment = os.environ | {"PYTHONPATH": str(tmp_path / "site")}
    subprocess.run(command, cwd=tmp_path, env=environment, check=True, capture_output=True)
    lessons = {path.name for path in (tmp_path / "workspace/lessons").iterdir()}
    assert lessons == {path.name for path in ROOT.glob("notebooks/[!.]*")} | {
        "only_in_the_wheel.txt"
    }
    assert len(list(tmp_path.glob("workspace/assignments/*/*.ipynb"))) >= 4
    assert "course_tools/workspace/jupyter_settings/labconfig/page_config.json" in built["wheel"]
    assert "course_tools/pages/templates/page.css" in built["wheel"]
