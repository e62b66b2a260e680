"""The term page of a simulated class over two assignments, worked out by hand."""

import csv
import shutil

import nbformat
import pytest
from bs4 import BeautifulSoup
from own_course import course as command

from course_tools.course import Course
from course_tools.demo.students import Simulation
from course_tools.gradebook import by_hand
from course_tools.gradebook.book import Book
from course_tools.gradebook.class_results import class_results
from course_tools.gradebook.decisions import Absent
from course_tools.gradebook.editions import assignment_of_class
from course_tools.gradebook.people import set_due_date
from course_tools.submissions.rosters import note_roster, on_roster
from course_tools.term.standing import Row

UPSIDE_DOWN = {"average_speed": ("sum(distances) / sum(times)", "sum(times) / sum(distances)")}
WORK = {
    "right": {"skipped": ["why"]},  # 8 of 10
    "unmarked": {},
    "wrong": {"slips": UPSIDE_DOWN, "skipped": ["why"]},  # 3 of 10
    "absent": None,
}
CLASS = {  # hw9, then hw10
    "steady": ("right", "right"),
    "waiting": ("right", "unmarked"),
    "struggles": ("wrong", "wrong"),
    "recovers": ("wrong", "right"),
    "vanishes": ("right", "absent"),
    "excused": ("right", "absent"),
    "leaves": ("wrong", None),
    "joins": (None, "right"),
}
NAMES = {"steady": "=Simulated <b>张三</b>"}


@pytest.fixture(scope="module")
def course(tmp_path_factory):
    root = tmp_path_factory.mktemp("term") / "course"
    command(root.parent, "init", root)
    for name in ("source", "release"):
        for ours in (root / name).glob("ps*"):
            shutil.rmtree(ours)
    (root / "notebooks/04_gradient.ipynb").unlink()
    course = Course.find(root)
    assert "Nothing has been handed in" in command(root, "report")
    for week, (name, after) in enumerate([("hw9", 2), ("hw10", 5)]):
        command(root, "new", name, "--after", after)
        exercises = course.source(name) / f"{name}_exercises.py"
        exercises.write_text(exercises.read_text().replace("Notes: Speed", "Lesson 1: Speed"))
        (root / name).mkdir()
        theirs = {student: work[week] for student, work in CLASS.items() if work[week]}
        for student in [student for student in theirs if theirs[student] != "absent"]:
            notebook = Simulation(course, name).notebook(**WORK[theirs[student]])
            nbformat.write(notebook, root / name / f"{student}.ipynb")
        lines = [f"{student},{NAMES.get(student, f'Simulated {student}')}" for student in theirs]
        (root / "roster.csv").write_text("\n".join(["id,name", *lines]), encoding="utf-8")
        command(root, "collect", name, name, "--roster", "roster.csv")
        command(root, "grade", name)
    command(root, "new", "hw11")
    with Book(course, assignment_of_class(course, "hw10")).step(["excused"]) as step:
        by_hand.settle_absence(step, "excused", Absent.EXCUSED)
    return course


def report(course):
    said = command(course.root, "report")
    with (course.root / "reports/term.csv").open(encoding="utf-8-sig", newline="") as file:
        table = {row[0]: row[1:] for row in csv.reader(file)}
    page = BeautifulSoup((course.root / "reports/term.html").read_bytes(), "html.parser")
    return said, table, page


def rows(element):
    return [[" ".join(c.text.split()) for c in row("td")] for row in element("tr") if row.td]


def test_the_sheet(course):
    said, table, _ = report(course)
    assert table["steady"][0] == "'=Simulated <b>张三</b>"
    assert {student: row[1:] for student, row in table.items()} == {
        "id": [
            *("falling behind", "to reread"),
            *("hw9 (of 10)", "hw9 status", "hw10 (of 10)", "hw10 status"),
        ],
        "steady": ["", "", "8", "marked", "8", "marked"],
        "waiting": ["", "", "8", "marked", "", "waits"],
        "struggles": ["yes", "lesson 1", "3", "marked", "3", "marked"],
        "recovers": ["", "", "3", "marked", "8", "marked"],
        "vanishes": ["yes", "lessons 3, 5", "8", "marked", "", "missing"],
        "excused": ["", "", "8", "marked", "", "excused"],
        "joins": ["", "", "", "not enrolled", "8", "marked"],
    }
    assert "leaves" in said and class_results(course, "hw9")["leaves"].score == 3


def test_the_page(course):
    *_, page = report(course)
    assert [tile.text for tile in page.select(".big")] == ["7", "2", "1", "1"]
    assert rows(page.select_one("#behind")) == [
        ["Simulated struggles struggles", "▼ 3", "▼ 3", "1"],
        ["Simulated vanishes vanishes", "8", "missing", "3, 5"],
    ]
    ((students, mistake, where, section),) = rows(page.select_one("#habits"))
    assert (students, where, section) == ("2", "hw9 (2)hw10 (1)", "Lesson 1: Speed")
    assert mistake == "upside down1 of them in more than one assignment"
    assert ["66%", "Exercise 2: Average speed", "hw9, 6 marked"] in rows(page.select_one("#hard"))
    assert "not marked yet (1). Run course mark hw10" in page.select_one("#assignments").text
    assert "8 so far, waits" in page.text and "collected yet for hw11" in page.text
    assert "leaves" not in page.text and not page.b and NAMES["steady"] in page.text


def test_work_that_is_not_due_is_not_missing(course):
    set_due_date(course, "hw10", "2999-01-01 00:00 UTC")
    try:
        assert report(course)[1]["vanishes"][1:] == ["", "", "8", "marked", "", "not due"]
    finally:
        set_due_date(course, "hw10", None)


@pytest.mark.parametrize(
    ("shares", "is_behind"),
    [
        ([], False),
        ([1, 0.5], False),
        ([0, 0.4, 1], True),
        ([0, 0, 1, 1], False),
        ([1, 0.4], True),
        ([0, None], False),
    ],
)
def test_the_rule_for_falling_behind(shares, is_behind):
    assert Row("a", "a", dict(enumerate(shares))).is_behind == is_behind


def test_each_section_has_its_own_roster(tmp_path):
    (tmp_path / "source").mkdir()
    (tmp_path / "nbgrader_config.py").touch()
    course = Course.find(tmp_path)
    for roster in ["abcd", "wxyz", "abcz"]:  # d leaves, and z changes section
        note_roster(course, set(roster))
    assert on_roster(course) == set("abcwxyz")
