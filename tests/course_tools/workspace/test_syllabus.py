"""The welcome page and the links onward follow what lies in the course's folder."""

import shutil

import nbformat
import pytest
from own_course import course, dead_links, small_course, text_of, type_in, write
from running import CHECKOUT

from course_tools.workspace.delivery import Changes
from course_tools.workspace.material import lay_out, students_files


@pytest.fixture
def root(tmp_path):
    return small_course(tmp_path.resolve() / "course")


@pytest.fixture
def mine(root):
    lay_out(root.parent / "mine", root)
    return root.parent / "mine"


def test_the_contents_and_the_links_onward(mine):
    assert text_of(mine / "lessons/00_welcome.ipynb").splitlines()[3:] == [
        "| Lesson | The question it answers |",
        "| :-- | :-- |",
        "| [Lesson 1: one](01_one.ipynb) | Why one? |",
        "| [Lesson 2: two](02_two.ipynb) | Why two? |",
        "| [Lesson 3: three](03_three.ipynb) | Why three? |",
        "",
        "| Assignment | Do it after |",
        "| :-- | :-- |",
        "| [Set a](../assignments/a/a.ipynb) | Lesson 1: one |",
        "| [Set b](../assignments/b/b.ipynb) | Lesson 3: three |",
    ]
    assert text_of(mine / "lessons/01_one.ipynb").endswith(
        "You are ready for [Set a](../assignments/a/a.ipynb).\n\n"
        "Next is [Lesson 2: two](02_two.ipynb). Why two?"
    )
    assert text_of(mine / "lessons/03_three.ipynb").endswith("the last lesson so far.")


def test_a_new_syllabus_reaches_a_lesson_with_work_in_it_and_makes_no_copy(root, mine):
    type_in(mine / "lessons/01_one.ipynb")
    (root / "notebooks/02_two.ipynb").unlink()
    shutil.rmtree(root / "release/a")
    write(root / "notebooks/01b my [own] one.ipynb", "# Costs | in [brackets] <b>")
    changes = lay_out(mine, root)
    assert (len(changes.added), len(changes.removed), changes.beside) == (1, 3, [])
    first = text_of(mine / "lessons/01_one.ipynb")
    assert "my own words" in first and "See lesson 2." in first and "Set a" not in first
    assert first.endswith("&#60;b&#62;](01b%20my%20%5Bown%5D%20one.ipynb).")
    assert "(03_three.ipynb)" in text_of(mine / "lessons/01b my [own] one.ipynb")
    assert dead_links(mine) == [] and not (mine / "assignments/a").exists()
    assert lay_out(mine, root) == Changes()


def test_an_assignment_whose_lesson_is_dropped_follows_the_one_before(root, mine):
    (root / "notebooks/03_three.ipynb").unlink()
    lay_out(mine, root)
    assert "ready for [Set b]" in text_of(mine / "lessons/02_two.ipynb")


@pytest.mark.parametrize("name", ["a.ipynb", "a-Copy1.ipynb"])
def test_work_stays_with_its_files_when_the_course_drops_it(root, mine, name):
    if not (theirs := mine / "assignments/a" / name).exists():
        shutil.copy(mine / "assignments/a/a.ipynb", theirs)
    type_in(theirs)
    shutil.rmtree(root / "release/a")
    for _ in range(2):
        lay_out(mine, root)
        assert "my own words" in text_of(theirs) and theirs.with_name("data.csv").is_file()
        assert "Set a" not in text_of(mine / "lessons/00_welcome.ipynb")


def test_a_note_typed_under_the_link_onward_is_work(root, mine):
    lesson = nbformat.read(path := mine / "lessons/01_one.ipynb", as_version=4)
    lesson.cells[-1].source += "\n\nAsk about this."
    nbformat.write(lesson, path)
    for change in [root / "notebooks/02_two.ipynb", root / "notebooks/01_one.ipynb"]:
        change.unlink()
        lay_out(mine, root)
        assert text_of(path).endswith("Ask about this.")


def test_an_assignment_from_the_exchange_joins_the_syllabus(root, mine):
    write(mine / "assignments/c/c.ipynb", "# Set c", after_lesson=2)
    lay_out(mine, root)
    assert "[Set c](../assignments/c/c.ipynb)" in text_of(mine / "lessons/02_two.ipynb")


def test_the_lab_follows_the_folder_that_it_was_opened_from(root, tmp_path):
    assert f"follows the course in {root}" in course(root / "notebooks", "lab", tmp_path / "look")
    type_in(root / "notebooks/01_one.ipynb", "the instructor's edit")
    course(tmp_path, "lab", "look")
    assert "the instructor's edit" in text_of(tmp_path / "look/lessons/01_one.ipynb")


def test_our_own_course_has_no_dead_link_whatever_is_dropped(tmp_path):
    files = students_files(CHECKOUT)
    lay_out(tmp_path, files)
    assert dead_links(tmp_path) == []
    dropped = ("lessons/01", "lessons/05", "lessons/12", "assignments/ps4", "docs/")
    lay_out(tmp_path, {name: each for name, each in files.items() if not name.startswith(dropped)})
    assert dead_links(tmp_path) == [] and not list(tmp_path.glob("lessons/12*"))
