"""release/ is current, and neither it nor a handout gives anything away."""

import re
import zipfile
from pathlib import Path

import nbformat
import pytest
import small_assignment as small
from click.testing import CliRunner
from small_assignment import NAME

from course_tools.assignments.handout import student_files
from course_tools.cli import main

ROOT = Path(__file__).parents[3]
ASSIGNMENTS = sorted(path.parent.name for path in ROOT.glob("source/*/*.ipynb"))
SECRET = re.compile(r"BEGIN (SOLUTION|HIDDEN TESTS|MARK SCHEME).*?\n(.*?)\n[^\n]*END \1", re.S)


def files_in(folder):
    found = [path for path in folder.rglob("*") if ".ipynb_checkpoints" not in path.parts]
    return {
        path.relative_to(folder).as_posix(): path.read_bytes() for path in found if path.is_file()
    }


@pytest.fixture
def release(course, monkeypatch):
    monkeypatch.chdir(course.root)
    return lambda *arguments: CliRunner().invoke(main, ["release", *arguments])


def test_every_assignment_is_released_and_nothing_else():
    assert len(ASSIGNMENTS) >= 4
    assert sorted(path.name for path in ROOT.glob("release/[!.]*")) == ASSIGNMENTS


@pytest.mark.parametrize("name", ASSIGNMENTS)
def test_release_is_current(course, name):
    expected, _ = student_files(course, name)
    assert files_in(ROOT / "release" / name) == expected, "run `course release` and commit"


@pytest.mark.parametrize("name", ASSIGNMENTS)
def test_release_holds_no_solution_hidden_test_or_marking_note(name):
    source = nbformat.read(ROOT / "source" / name / f"{name}.ipynb", 4)
    released = nbformat.read(ROOT / "release" / name / f"{name}.ipynb", 4)
    kinds = set()
    for master, cell in zip(source.cells, released.cells, strict=True):
        assert not cell.get("outputs")
        assert not re.search("(BEGIN|END) (SOLUTION|HIDDEN|MARK)", cell.source)
        for kind, secret in SECRET.findall(master.source):
            kinds.add(kind)
            assert secret.strip() not in cell.source
        if cell.metadata.get("nbgrader", {}).get("solution"):
            assert re.search("YOUR (CODE|ANSWER) HERE", cell.source)
    assert kinds == {"SOLUTION", "HIDDEN TESTS", "MARK SCHEME"}


def test_the_handout_is_the_release_and_repeats_exactly(course, release):
    small.write(course)
    (course.source(NAME) / "data").mkdir()
    (course.source(NAME) / "data" / "houses.csv").write_text("1,2\n")
    assert release(NAME).output.count("\n") == 1
    handout = course.root / "handouts" / f"{NAME}.zip"
    first = handout.read_bytes()
    with zipfile.ZipFile(handout) as archive:
        packed = {name.removeprefix(f"{NAME}/"): archive.read(name) for name in archive.namelist()}
    assert packed == files_in(course.release(NAME))
    assert sorted(packed) == ["data/houses.csv", f"{NAME}.ipynb"]
    assert not any(secret.encode() in packed[f"{NAME}.ipynb"] for secret in small.SECRETS)
    release(NAME)
    assert handout.read_bytes() == first


@pytest.mark.parametrize(
    ("old", "new", "cause"),
    [
        ("### END HIDDEN TESTS", "", "No end hidden tests"),
        ('"grade_id": "hidden"', '"grade_id": "visible"', "Duplicate grade id"),
        ('"schema_version": 3', '"schema_version": 9', "too new"),
        ('"cells": [', "", "not appear to be JSON"),
    ],
)
def test_a_faulty_source_is_named_and_the_release_is_kept(course, release, old, new, cause):
    small.write(course)
    release(NAME)
    before = files_in(course.release(NAME))
    path = course.source(NAME) / f"{NAME}.ipynb"
    path.write_text(path.read_text().replace(old, new))
    result = release(NAME)
    assert result.exit_code == 1
    assert re.fullmatch(f"Error: source.{NAME}.{NAME}.ipynb: .*{cause}.*\n", result.output)
    assert files_in(course.release(NAME)) == before
