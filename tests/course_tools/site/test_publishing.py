"""What `course site` refuses, and what it does to its folder. tests/browser builds a real one."""

import shutil

import nbformat
import pytest
from click.testing import CliRunner
from website import copy_checkout

from course_tools.cli import main
from course_tools.course import Course
from course_tools.demo.students import Simulation
from course_tools.site import publishing
from course_tools.workspace.links import retarget

PS1 = "ps1_model_and_cost"


@pytest.fixture
def root(tmp_path, monkeypatch):
    """A course of one assignment, with Sphinx and JupyterLite replaced by a plain copy."""
    root = copy_checkout(tmp_path / "course")
    for folder in [*root.glob("source/ps[2-9]*"), *root.glob("release/ps[2-9]*")]:
        shutil.rmtree(folder)
    monkeypatch.chdir(root)
    monkeypatch.setattr(publishing.Book, "write_sources", lambda *_: None)
    monkeypatch.setattr(publishing.Book, "build", lambda *_: [])
    monkeypatch.setattr(
        publishing, "build_lab", lambda files, *rest: shutil.copytree(files, rest[-1])
    )
    return root


def site(*arguments, **options):
    return CliRunner().invoke(main, ["site", *arguments], **options).output


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (
            ["site", "--without", "ps9"],
            f"assignment 'ps9'. Give a lesson's number, or choose from: {PS1}",
        ),
        (["site", "--pyodide", "README.md"], "is not a Pyodide release"),
        (["."], "holds something else"),
        (["README.md"], "holds something else"),
        (["notebooks/site"], "among the course's own files"),
    ],
)
def test_a_slip_in_the_command_is_named(root, arguments, message):
    assert message in site(*arguments)
    assert not (root / "site").exists()


@pytest.mark.parametrize(
    ("place", "solved"),
    [
        (f"release/{PS1}/{PS1}.ipynb", False),
        ("notebooks/13_extra.ipynb", False),
        ("notebooks/mine.ipynb", True),
    ],
)
def test_a_stray_copy_of_the_answers_stops_the_build(root, place, solved):
    if solved:
        nbformat.write(Simulation(Course.find(root), PS1).notebook(), root / place)
    else:
        shutil.copy(root / f"source/{PS1}/{PS1}.ipynb", root / place)
    assert f"{place.split('/')[-1]} would be in the site" in site("site")
    assert not (root / "site").exists()


def test_building_again_removes_what_is_left_out_and_keeps_the_owners_files(root):
    assert f"Assignments: {PS1}" in site("site")
    assert (root / "site/assignments" / PS1).is_dir()
    (root / "site/CNAME").write_text("course.example")
    assert "Assignments: none" in site("site", env={"COURSE_SITE_WITHOUT": f"{PS1} release/{PS1}/"})
    assert not (root / "site/assignments" / PS1).exists()
    assert (root / "site/CNAME").read_text() == "course.example"


def test_links_are_moved_or_dropped_but_code_is_left_alone():
    places = {"a b.md": "here.md", "docs/same.md": ""}
    kept = "[web](https://example.org/x.md) [up](#top) `f[0](x)` [c](same.md)\n```\ng[1](y)\n```\n"
    text = retarget(f"{kept}[`a`](../a%20b.md#part) [gone](gone.md)", "docs/page.md", places.get)
    assert text == f"{kept}[`a`](here.md#part) gone"
