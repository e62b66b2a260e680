"""A lesson takes no longer than it says."""

import re

import pytest
from notebooks.length import counts, minutes
from notebooks.reading import LESSONS, name_of


@pytest.mark.parametrize("lesson", LESSONS, ids=name_of)
def test_the_core_fits_its_stated_time(lesson):
    stated = int(re.search(r"(\d+) minutes", lesson.stored.cells[0].source)[1])
    assert stated - 10 < minutes(lesson) <= stated <= 40, counts(lesson)
