import pytest
from two_exercises import Classroom

from course_tools.sandbox.limits import Limits


@pytest.fixture(scope="module")
def room(module_course):
    return Classroom(module_course)


@pytest.fixture
def short_limits(monkeypatch):
    """So that a test of an endless loop does not take half a minute."""
    monkeypatch.setattr(Classroom, "limits", Limits(seconds=0.6))
