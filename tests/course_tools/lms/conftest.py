import shutil

import pytest

from course_tools.course import Course


@pytest.fixture(scope="module")
def template(module_course):
    """Making a gradebook is slow, so it is done once."""
    with module_course.gradebook():
        return module_course.root


@pytest.fixture
def course(template, tmp_path, monkeypatch):
    monkeypatch.chdir(shutil.copytree(template, tmp_path / "course"))
    return Course.find()
