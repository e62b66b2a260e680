"""Each sitting says how long it takes, and none is too long to do in one go."""

import re

import pytest
from notebooks.length import SLOWER, counts, minutes
from notebooks.reading import LESSONS, name_of


@pytest.mark.parametrize("lesson", LESSONS, ids=name_of)
def test_each_sitting_states_the_range_that_it_counts_to(lesson):
    for sitting in lesson.sittings:
        stated = re.search(r"(\d+) to (\d+) minutes", sitting.stored.cells[0].source)
        assert stated, "state a range, as in: 30 to 45 minutes"
        low, high = map(int, stated.groups())
        assert low == pytest.approx(minutes(sitting), abs=4), counts(sitting)
        assert high == pytest.approx(SLOWER * minutes(sitting), abs=5), counts(sitting)
        assert (low + high) / 2 <= 45, "split it into two sittings"
