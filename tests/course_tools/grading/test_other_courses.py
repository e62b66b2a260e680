"""Assignments that are laid out unlike ours."""

import json

import nbformat
import pytest
from nbformat.v4 import new_code_cell, new_notebook
from running import run
from small_assignment import cell
from two_exercises import Classroom, find, graded_cell

from course_tools.assignments.handout import student_files, write_release
from course_tools.assignments.source import load_assignment
from course_tools.assignments.versions import versions
from course_tools.course import Course
from course_tools.errors import CourseError
from course_tools.gradebook.class_results import class_results
from course_tools.submissions.choose import read_work


def write(folder, name, *cells, language="python"):
    folder.mkdir(parents=True, exist_ok=True)
    kernel = {"name": "python3", "display_name": "", "language": language}
    nbformat.write(new_notebook(cells=[*cells], metadata={"kernelspec": kernel}), folder / name)


def test_several_notebooks_in_another_directory_structure(course):
    with (course.root / "nbgrader_config.py").open("a") as config:
        config.write(
            "c.CourseDirectory.directory_structure='{nbgrader_step}/{assignment_id}/{student_id}'"
        )
    course = Course.find(course.root)
    answers = {"a": "open('n.txt', 'w').write('7')", "b": "n = int(open('n.txt').read())"}
    tests = {"a": "assert open('n.txt').read() == '7'", "b": "assert n == 7"}
    for points, name in enumerate("ab", start=1):  # both use the same ids
        answer = cell(new_code_cell, answers[name], "q", solution=True)
        write(course.source("pair"), f"{name}.ipynb", answer, graded_cell("t", tests[name], points))
    write(course.source("pair"), "read_me.ipynb", new_code_cell("1 + 1"))
    filled = {}
    for version in versions(course, "pair")[:2]:
        find(version.student, "q").source = answers[version.name]
        filled[version.name] = nbformat.writes(version.student)
    for student, files in {
        "both": {"a.ipynb": filled["a"], "b.ipynb": filled["b"]},
        "renamed": {"z.ipynb": filled["a"], "y.ipynb": filled["b"]},
        "one": {"a.ipynb": filled["a"]},
    }.items():
        course.submitted(student, "pair").mkdir(parents=True)
        for name, text in files.items():
            (course.submitted(student, "pair") / name).write_text(text)

    run(course, "nbgrader", "autograde", "pair")
    results = class_results(course, "pair")
    assert results["both"].marks == results["renamed"].marks == {"a/t": 1, "b/t": 2}
    assert results["both"].score == results["renamed"].score == 3
    assert "b.ipynb was not handed in" in results["one"].why_not_final[0]
    run(course, "nbgrader", "generate_feedback", "pair")
    assert "3 <small>of 3" in (course.feedback("both", "pair") / "b.html").read_text()


def test_two_notebooks_that_are_nearly_the_same(course):
    cells = cell(new_code_cell, "n = 7", "q", solution=True), graded_cell("t", "assert n", 1)
    for name in ("lab", "lab_2"):
        write(course.source("pair"), f"{name}.ipynb", *cells)
    write_release(course, "pair", student_files(course, "pair")[0])
    assert read_work(load_assignment(course, "pair"), course.release("pair")).doubts == [[], []]


def test_another_language_is_refused(course):
    write(course.source("r"), "r.ipynb", graded_cell("t", "stopifnot(TRUE)", 1), language="R")
    with pytest.raises(CourseError, match="written in R"):
        load_assignment(course, "r")


def test_labels_in_an_old_schema(course):
    old = graded_cell("t", "assert True", 1)
    old.metadata.nbgrader.schema_version = 1
    del old.metadata.nbgrader["task"]
    write(course.source("old"), "old.ipynb", old)
    assert load_assignment(course, "old").points == 1


def test_a_cell_that_is_not_locked_is_the_students_to_change(course):
    answer = cell(new_code_cell, "area = side * side", "area", solution=True)
    test = graded_cell("t", "assert area == 9", 1)
    room = Classroom(course, [new_code_cell("side = 3", id="plain"), answer, test])
    graded = room.grade(room.notebook({"plain": "side = 3\nk = pow(side, 2)", "area": "area = k"}))
    assert graded.record.verdicts["t"].points == 1
    assert "k = pow" in json.loads(graded.notebooks["two"])["cells"][0]["source"]
