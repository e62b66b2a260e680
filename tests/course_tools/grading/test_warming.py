"""What the warm parent does ahead of time for feedback."""

from contextlib import closing

import pytest
from nbformat.v4 import new_code_cell
from small_assignment import cell
from two_exercises import Classroom, graded_cell

from course_tools.grading.warming import warm_up
from course_tools.sandbox import launch
from course_tools.sandbox.confine import why_not_confinable
from course_tools.sandbox.limits import Limits
from course_tools.sandbox.session import Session


@pytest.mark.skipif(not launch.CAN_FORK, reason="only a fork inherits anything")
def test_only_the_handouts_installed_imports_are_loaded_and_quietly(course):
    course.source("two").mkdir()
    (course.source("two") / "tabnanny.py").write_text("")  # also the name of an installed module
    cells = [
        cell(new_code_cell, "import this, tabnanny, not_installed", "setup"),  # `this` prints
        graded_cell("hidden", "import pyclbr", 1, hidden=True),
    ]
    confined = not why_not_confinable()
    warm_up(Classroom(course, cells).assignment, confined)
    with closing(Session({}, Limits(), confined, "")) as session:
        code = "import sys; print(*sys.modules.keys() & {'this', 'tabnanny', 'pyclbr'})"
        assert session.run(code, 30).printed == "this\n"
