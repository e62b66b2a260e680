"""format_1_class.zip is a small simulated class as version 1.0 left it, with that one's exports."""

from zipfile import ZipFile

import pytest
from running import CHECKOUT, run

from course_tools.course import Course


@pytest.fixture
def old(tmp_path):
    with ZipFile(CHECKOUT / "tests" / "format_1_class.zip") as archive:
        archive.extractall(tmp_path)
    return Course.find(tmp_path)


def test_it_exports_as_it_did(old):
    run(old, "nbgrader", "export")
    assert (old.root / "grades.csv").read_text() == (old.root / "exported/grades.csv").read_text()
