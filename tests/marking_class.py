"""Simulated students on the small assignment, with a mark scheme of three items."""

import re
import shutil

import nbformat
import small_assignment as small
from small_assignment import NAME

from course_tools.course import Course
from course_tools.demo.students import Simulation
from course_tools.grading.batch import grade_class
from course_tools.marking import by_student

SCHEME = """\
=== BEGIN MARK SCHEME ===
SECRET_NOTE

1. SECRET_FIRST
   - Points: 1
   - Students see: Says what $2x$ means.
   - Reread: Lesson 2: Lines
2. SECRET_SECOND
   - Points: 2
   - Students see: Gives an example.
   - Reread: Lesson 3: Examples
3. SECRET_THIRD
   - Points: -1
   - Students see: Too long.
=== END MARK SCHEME ==="""
RIGHT = "def double(x):\n    return x + x"
PICTURE = "iVBORw0KGgoAAAANSUhEUgAAAAEAAAABCAYAAAAfFcSJAAAADUlEQVR42mNk+M9QDwADhgGAWjR9awAAAABJRU5ErkJggg=="  # noqa: E501


def write_source(course, scheme=SCHEME):
    source = small.notebook()
    small.find(source, "rubric").source = f"Three points.\n\n{scheme}"
    small.write(course, source)


def work(course, code=RIGHT, text="It just is."):
    """A hand-in, as JSON. Any picture that the text names is pasted in."""
    notebook = Simulation(course, NAME).notebook(skipped=["double", "why"])
    small.find(notebook, "double").source, small.find(notebook, "why").source = code, text
    if "attachment:" in text:
        small.find(notebook, "why").attachments = {"my picture.png": {"image/png": PICTURE}}
    return nbformat.writes(notebook)


def hand_in(course, student, content, name=f"{NAME}.ipynb"):
    course.submitted(student, NAME).mkdir(parents=True, exist_ok=True)
    (course.submitted(student, NAME) / name).write_text(content, encoding="utf-8")


def graded_class(course, answers):
    write_source(course)
    for student, text in answers.items():
        hand_in(course, student, work(course, text=text))
    grade_class(course, NAME)
    return course


def copy_of(course, folder):
    return Course.find(shutil.copytree(course.root, folder / "copy"))


def version(desk, student):
    """What the student's sheet sends back with its marks."""
    return re.search(
        r'name="version" value="(\w+)"', by_student.show_student(desk, student)["html"]
    )[1]


def confirm(desk, student, marks=None, comments=None, **more):
    """As pressing "Confirm and save" on the student's sheet does."""
    seen = version(desk, student)
    return by_student.save_sheet(desk, student, seen, marks, comments, confirm=True, **more)
