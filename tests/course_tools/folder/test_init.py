"""`course init`: a new course, an upgrade, and someone else's nbgrader course."""

import shutil

import pytest
from nbgrader.coursedir import CourseDirectory
from own_course import course, small_course, snapshot, text_of, type_in, write
from running import CHECKOUT

from course_tools.course import Course
from course_tools.nbgrader_setup import SAFE_GRADER


@pytest.fixture
def ours(tmp_path, monkeypatch):
    """What is installed."""
    root = small_course(tmp_path / "installed")
    (root / "docs").mkdir()
    (root / "docs/glossary.md").write_text("# Words")
    monkeypatch.setattr("course_tools.folder.starting.MATERIAL", root)
    return root


def test_in_a_checkout_it_takes_the_lessons_and_assignments_and_no_code(tmp_path):
    course(CHECKOUT / "docs", "init", tmp_path)
    tops = {path.name for path in tmp_path.glob("[!.]*")}
    assert tops == {"notebooks", "docs", "source", "release", "nbgrader_config.py"}
    assert Course.find(tmp_path).assignments() == Course.find(CHECKOUT).assignments()
    for path in CHECKOUT.glob("notebooks/*.ipynb"):
        assert (tmp_path / "notebooks" / path.name).read_bytes() == path.read_bytes()


def test_an_upgrade_respects_edits_and_deletions(ours, tmp_path):
    mine = tmp_path / "mine"
    course(tmp_path, "init", "mine")
    assert Course.find(mine).assignments() == [] and not (mine / "release").exists()
    type_in(mine / "notebooks/01_one.ipynb")
    for name in ["notebooks/02_two.ipynb", ".gitignore"]:
        (mine / name).unlink()
    before = snapshot(mine)
    assert "is up to date" in course(mine, "init", ".") and snapshot(mine) == before

    for lesson in ours.glob("notebooks/0[123]*"):
        type_in(lesson, "an improvement")
    write(ours / "notebooks/04_four.ipynb", "# Four")
    assert "01_one.v2.ipynb" in course(mine, "init", ".")
    texts = {path.stem: text_of(path) for path in mine.glob("notebooks/0[1-4]*")}
    assert texts.keys() == {"01_one", "01_one.v2", "03_three", "04_four"}
    assert {name for name in texts if "improvement" in texts[name]} == {"01_one.v2", "03_three"}
    assert "my own words" in texts["01_one"]

    (mine / "notebooks/01_one.v2.ipynb").unlink()  # declined
    assert "is up to date" in course(mine, "init", ".")


def test_an_assignment_is_taken_once_and_never_changed(ours, tmp_path):
    shutil.copytree(ours / "release", ours / "source")
    course(tmp_path, "init", "mine")
    shutil.rmtree(tmp_path / "mine/source/b")
    for name in "ab":
        type_in(ours / f"source/{name}/{name}.ipynb", "another test")
    before = snapshot(tmp_path / "mine/source")
    assert "source/a was left as it is" in course(tmp_path, "init", "mine")
    assert snapshot(tmp_path / "mine/source") == before


@pytest.mark.parametrize("ignore", [' = ["*.tmp"]', '.append("*.tmp")'])
def test_an_nbgrader_course_gets_only_our_settings_and_keeps_its_own(tmp_path, ignore):
    write(tmp_path / "source/hw/hw.ipynb", "# Homework")
    settings = f"""c = get_config()
c.CourseDirectory.course_id = "physics"
c.CourseDirectory.ignore{ignore}
c.ExportApp.plugin_class = "theirs.Export"  # no line end"""
    (tmp_path / "nbgrader_config.py").write_text(settings)
    before = snapshot(tmp_path)
    assert "Added our settings" in course(tmp_path, "init", ".")
    assert "already in" in course(tmp_path, "init", ".")
    assert snapshot(tmp_path).keys() == before.keys()
    config = Course.find(tmp_path).config
    assert (config.CourseDirectory.course_id, config.Exchange) == ("physics", {})
    assert config.ExportApp.plugin_class == "theirs.Export"
    assert config.Autograde.exporter_class == SAFE_GRADER
    assert {"*.tmp", "grading.json"} <= set(CourseDirectory(config=config).ignore)


def test_a_workspace_is_not_made_a_course(ours, tmp_path):
    course(ours, "lab", tmp_path / "work")
    assert "is a student's workspace" in course(tmp_path, "init", "work")
