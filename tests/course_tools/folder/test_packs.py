"""`course pack`, and `course lab --add` with a pack or a handout."""

import shutil
import zipfile

import nbformat
import pytest
from own_course import course as command
from own_course import dead_links, small_course, snapshot, text_of, type_in, write

from course_tools.demo.students import Simulation
from course_tools.workspace.following import released_notebooks

PS1 = "ps1_model_and_cost"


@pytest.fixture
def root(tmp_path):
    return small_course(tmp_path / "course")


@pytest.fixture
def home(tmp_path):
    (tmp_path / "home").mkdir()
    return tmp_path / "home"


def notebooks(home):
    return sorted(path.stem for path in (home / "workspace").glob("[!.]*/**/*.ipynb"))


def zipped(path, files):
    with zipfile.ZipFile(path, "w") as archive:
        for name, content in files.items():
            archive.writestr(name, content)
    return path


def test_two_weeks(root, home):
    mine = home / "workspace"
    assert "Lessons: 1.\nAssignments: a." in command(root, "pack", "week1.zip", "--until", 1)
    command(home, "lab", "--add", root / "week1.zip")
    assert notebooks(home) == ["00_welcome", "01_one", "a"] and dead_links(mine) == []
    type_in(mine / "lessons/01_one.ipynb")
    type_in(mine / "assignments/a/a.ipynb")

    type_in(root / "release/a/a.ipynb", "a correction")
    command(root, "pack", "week2.zip", "--without", "release/b/")
    assert "a.v2.ipynb" in command(home, "lab", "--add", root / "week2.zip")
    assert notebooks(home) == ["00_welcome", "01_one", "02_two", "03_three", "a", "a.v2"]
    first = text_of(mine / "lessons/01_one.ipynb")
    for expected in ["my own words", "See [lesson 2](02_two", "Next is [Lesson 2", "a/a.v2.ipynb"]:
        assert expected in first
    assert "my own words" in text_of(mine / "assignments/a/a.ipynb")
    assert [b"a correction" in n for n in released_notebooks(mine / "assignments/a/x")] == [True]

    before = snapshot(mine)
    assert "later pack already" in command(home, "lab", "--add", root / "week1.zip")
    shutil.rmtree(root)
    (mine / "lessons/02_two.ipynb").unlink()
    assert "follows the pack of" in command(home, "lab")
    assert snapshot(mine) == before


def test_a_pack_takes_the_place_of_the_installed_course_but_not_of_work(root, home):
    command(home, "lab")
    type_in(kept := next((home / "workspace/lessons").glob("03_*.ipynb")))
    command(root, "pack", "all.zip", "--without", "2", "--without", "03_three.ipynb")
    command(home, "lab", "--add", root / "all.zip")
    assert notebooks(home) == ["00_welcome", "01_one", kept.stem, "a", "b"]
    assert "my own words" in text_of(kept) and dead_links(home / "workspace") == []


def test_a_handout_stays_until_a_pack_brings_its_assignment(root, home):
    handout = zipped(home / "b (1).zip", {"b/b.ipynb": (root / "release/b/b.ipynb").read_bytes()})
    command(home, "lab", "--add", handout)
    assert [path.name for path in (home / "workspace/assignments").iterdir()] == ["b"]
    command(root, "pack", "next.zip", "--without", "b")
    command(home, "lab", "--add", root / "next.zip")
    assert "[Set b]" in text_of(home / "workspace/lessons/03_three.ipynb")
    type_in(root / "release/b/b.ipynb", "a correction")
    command(root, "pack", "next.zip")
    command(home, "lab", "--add", root / "next.zip")
    assert "a correction" in text_of(home / "workspace/assignments/b/b.ipynb")


@pytest.mark.parametrize("zip_again", [False, True])
def test_a_download_that_the_browser_unzipped(root, home, zip_again):
    command(root, "pack", "week.zip")
    shutil.unpack_archive(root / "week.zip", download := home / "downloads/week 2")
    (download / ".DS_Store").touch()
    if zip_again:
        download = shutil.make_archive(home / "again", "zip", download.parent)
    command(home, "lab", "--add", download)
    assert notebooks(home) == ["00_welcome", "01_one", "02_two", "03_three", "a", "b"]


@pytest.mark.parametrize(
    ("files", "cause"),
    [
        ({"a/a.ipynb": "{}", "a/../../out.txt": ""}, "leaves its folder"),
        ({"/a/a.ipynb": "{}"}, "leaves its folder"),
        ({"a\\..\\..\\a.ipynb": "{}"}, "leaves its folder"),
        ({"C:a/a.ipynb": "{}"}, "Windows does not allow"),
        ({"a/a.ipynb": '{"cells": [3], "metadata": {}}'}, "a.ipynb is not a notebook"),
        ({"a/a.ipynb": "[" * 100_000}, "a.ipynb is not a notebook"),
        ({"pack.json": "{", "lessons/x.txt": ""}, "pack.json is damaged"),
        ({"photos/cat.png": ""}, "neither a pack nor"),
        ({}, "neither a pack nor"),
        ("cut short", "cannot be read as a zip"),
        ("one byte wrong", "cannot be read as a zip"),
    ],
)
def test_a_bad_zip_is_refused_and_changes_nothing(root, home, files, cause):
    command(root, "pack", "good.zip")
    command(home, "lab", "--add", root / "good.zip")
    good, bad = (root / "good.zip").read_bytes(), root / "bad.zip"
    if isinstance(files, dict):
        zipped(bad, files)
    else:
        bad.write_bytes(good[:900] if files == "cut short" else good[:200] + b"\0\1" + good[202:])
    before = snapshot(home.parent)
    said = command(home, "lab", "--add", bad)
    assert said.startswith("Error: bad.zip was not added") and cause in said
    assert snapshot(home.parent) == before


@pytest.mark.parametrize("place", ["notebooks/04_answers.ipynb", f"release/{PS1}/old.zip"])
def test_answers_stop_a_pack(course, place):
    for other in [*course.root.glob("source/ps[2-9]*"), *course.root.glob("release/ps[2-9]*")]:
        shutil.rmtree(other)
    solved, path = nbformat.writes(Simulation(course, PS1).notebook()), course.root / place
    path.parent.mkdir(exist_ok=True)
    zipped(path, {"x.ipynb": solved}) if path.suffix == ".zip" else path.write_text(solved, "utf-8")
    assert f"{place} would be in the pack" in command(course.root, "pack", "week.zip")
    assert not (course.root / "week.zip").exists()


def test_a_pack_says_what_will_not_reach_students(root):
    (root / "source").mkdir()
    write(root / "source/a_new/a_new.ipynb", "# Not ready")
    write(root / "source/a/a.ipynb", "# Set a, corrected", after_lesson=1)
    write(root / "notebooks/01_one.v2.ipynb", "# An update")
    write(root / "notebooks/recap.ipynb", "# Recap")
    said = command(root, "pack", "week.zip")
    for remark in [
        "a has changed",
        "a_new is not released",
        "Left out notebooks/01_one.v2",
        "recap",
    ]:
        assert remark in said
    assert "lessons/01_one.v2.ipynb" not in zipfile.ZipFile(root / "week.zip").namelist()


@pytest.mark.parametrize(
    ("typed", "cause"),
    [
        ("submissions.zip", "is not a pack"),
        ("week", "ends in .zip"),
        ("notebooks/week.zip", "course's own files"),
        ("week.zip --without 9", "no lesson or assignment '9'"),
    ],
)
def test_a_slip_in_the_command_is_named(root, typed, cause):
    zipped(root / "submissions.zip", {"ada.ipynb": "{}"})
    before = snapshot(root)
    assert cause in command(root, "pack", *typed.split()) and snapshot(root) == before
