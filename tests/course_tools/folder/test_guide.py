"""The instructor's guide, from `course init` to a student's second week, as it is written."""

import os
import re
import shlex
from unittest import mock

from own_course import course, dead_links, small_course, text_of
from running import CHECKOUT

from course_tools.hub import server
from course_tools.nbgrader_setup import COURSE_ID, EXCHANGE_VARIABLE


def test_two_weeks_of_a_course_of_ones_own(tmp_path, monkeypatch):
    monkeypatch.setattr("course_tools.folder.starting._take_assignments", lambda *_: [])  # a wheel
    guide = (CHECKOUT / "docs/instructor.md").read_text("utf-8").partition("## With an LMS")[0]
    init, *commands = map(shlex.split, re.findall(r"^course (.*)", guide, re.M))
    course(tmp_path, *init)
    root, mine = tmp_path / init[-1], tmp_path / "workspace"
    (root / "notebooks/04_gradient.ipynb").unlink()
    for command in [*commands, ["lab", "--add", "week2.zip"]]:
        if command[0] == "lab":
            said = course(tmp_path, *command[:-1], root / command[-1])
        else:
            said = course(root, *command)
        assert "Error" not in said, said
    assert sorted(path.name[:2] for path in mine.glob("lessons/*.ipynb")) == [
        f"0{number}" for number in (0, 1, 2, 3, 5)
    ]
    third = text_of(mine / "lessons/03_cost_function.ipynb")
    assert "ready for [hw1_journeys]" in third and "Next is [Lesson 5" in third
    assert "hw2_interest" in text_of(mine / "lessons/00_welcome.ipynb") and not dead_links(mine)


def test_a_hubs_students_get_the_lessons_of_the_pack_in_the_exchange(tmp_path, monkeypatch):
    course(small_course(tmp_path / "course"), "pack", tmp_path / COURSE_ID / server.PACK)
    (home := tmp_path / "home").mkdir()
    monkeypatch.chdir(home)
    with mock.patch.dict(os.environ, {EXCHANGE_VARIABLE: str(tmp_path)}):
        server._prepare_student(home)
    assert (home / "lessons/02_two.ipynb").is_file() and not any(home.glob("assignments/*"))
