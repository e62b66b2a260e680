"""Assignment 5: better models earn more, cheating does not pay, and the held-back days stay in."""

import numpy as np
import pytest
from source.marking import SOURCE, failures, namespace_with, tasks

from course_lib import least_squares

NAME = "ps5_bike_rentals"
KNOWN, HELD_BACK = (
    np.loadtxt(SOURCE / NAME / file, delimiter=",", skiprows=1)
    for file in ("bike_rentals.csv", "held_back_days.csv")
)
# The published rentals of 1 to 14 July 2012, from Hadi Fanaee-T (2013), Bike Sharing, UCI Machine
# Learning Repository, under CC BY 4.0.
PUBLISHED = [5531, 6227, 6660, 7403, 6241, 6207, 4840, 4672, 6569, 6290, 7264, 7446, 7499, 6969]


def hidden_points(forecast):
    task = tasks()["forecast"]
    namespace = namespace_with("forecast", "", forecast=forecast)
    failed = dict(failures("forecast", namespace, task.hidden_tests))
    return sum(task.tests[test][0] for test in task.hidden_tests if test not in failed)


@pytest.mark.parametrize(
    ("columns", "points"),
    [([5], 0), ([8], 3), ([2, 8], 7), ([*range(12)], 11), ([*range(14)], 0), ([2, 8, 13], 0)],
)
def test_the_points_for_a_line_on_some_columns(columns, points):
    def forecast(past, coming):
        w, b = least_squares(past[:, columns], past[:, 14])
        return coming[:, columns] @ w + b

    assert hidden_points(forecast) == points


@pytest.mark.parametrize("follows_the_size", [False, True])
def test_knowing_the_answers_earns_nothing(follows_the_size):
    def forecast(past, coming):
        return HELD_BACK[:, 14] * (past[0, 14] / KNOWN[0, 14] if follows_the_size else 1)

    assert hidden_points(forecast) == 0


def test_the_held_back_days_follow_the_known_ones_and_are_not_as_published():
    assert [*KNOWN[:, 0], *HELD_BACK[:, 0]] == [*range(1, 732)]
    assert all(HELD_BACK[:14, 14] != PUBLISHED)
    assert set(PUBLISHED) < set(HELD_BACK[:31, 14])


def test_no_held_back_day_is_in_what_students_get():
    rows = (SOURCE / NAME / "held_back_days.csv").read_text(encoding="utf-8").splitlines()[1:]
    released = [*(SOURCE.parent / "release" / NAME).glob("*.*")]
    text = "".join(file.read_text(encoding="utf-8") for file in released)
    assert len(released) == 4 and not any(row in text for row in rows)
