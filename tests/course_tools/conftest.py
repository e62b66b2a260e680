import pytest
from two_exercises import Classroom

from course_tools.sandbox import limits


@pytest.fixture(scope="module")
def room(module_course):
    return Classroom(module_course)


@pytest.fixture
def short_limits(monkeypatch):
    """So that a test of an endless loop does not take five seconds."""
    monkeypatch.setattr(limits, "SECONDS", 0.6)
    monkeypatch.setattr(limits, "SECONDS_AGAIN", 0.3)
