import os
import shutil

import pytest
from running import CHECKOUT

from course_tools.course import Course
from course_tools.sandbox import launch
from course_tools.sandbox.confine import why_not_confinable

if why_not_confinable():  # the only code that the tests grade is their own
    os.environ["COURSE_UNCONFINED"] = "1"


def pytest_configure():
    """Without confinement its tests skip, which CI must not take for a pass."""
    if os.environ.get("COURSE_REQUIRE_CONFINEMENT") == "1" and os.environ.get("COURSE_UNCONFINED"):
        reason = why_not_confinable() or "COURSE_UNCONFINED is set"
        raise pytest.UsageError(f"COURSE_REQUIRE_CONFINEMENT is set, but {reason}.")


def pytest_unconfigure():
    for parent in launch.warm_parents.values():
        parent.close()


def copy_course(folder):
    folder.mkdir(exist_ok=True)
    shutil.copy(CHECKOUT / "nbgrader_config.py", folder)
    for name in ("source", "release"):
        shutil.copytree(CHECKOUT / name, folder / name)
    return Course.find(folder)


@pytest.fixture
def course(tmp_path):
    """A fresh copy of the course, with no gradebook."""
    return copy_course(tmp_path / "course")


@pytest.fixture(scope="module")
def module_course(tmp_path_factory):
    """The same, shared by the tests of one module."""
    return copy_course(tmp_path_factory.mktemp("course"))
