from array import array
from collections import deque
from decimal import Decimal
from enum import Enum
from fractions import Fraction
from functools import partial
from unittest.mock import ANY

import numpy as np
import pytest

from course_lib.checker.compare import agrees

FLAT = np.array([1.0, 2.0])
pytestmark = pytest.mark.filterwarnings("ignore::PendingDeprecationWarning")


class AgreeableFloat(float):
    def __eq__(self, other):
        return True

    def __sub__(self, other):
        return 0.0


def test_a_number_may_come_in_any_wrapping():
    numbers = [2.5, np.float32(2.5), Fraction(5, 2), Decimal("2.5"), np.array(2.5), [[2.5]]]
    assert all(agrees(number, 2.5, 1e-9) for number in [*numbers, np.matrix(2.5)])


def test_only_a_matrix_may_be_two_dimensional_where_a_flat_array_is_due():
    assert agrees(np.matrix(FLAT), FLAT, 1e-9) and agrees(np.matrix(FLAT).T, FLAT, 1e-9)
    assert not agrees(FLAT[:, None], FLAT, 1e-9) and not agrees(FLAT, FLAT[:, None], 1e-9)


@pytest.mark.parametrize(
    "actual",
    [ANY, AgreeableFloat(7), np.nan, np.inf, None, "2.5", [2.5, 2.5], [], 2.5 + 1j, 10**400]
    + [np.ma.masked_array(2.5, mask=True), np.array([ANY]), [2.5, [2.5]], {2.5}],
    ids=lambda actual: type(actual).__name__,
)
def test_what_is_not_the_number_never_agrees(actual):
    assert not agrees(actual, 2.5, 1e-9)


@pytest.mark.parametrize("expected", ["good", True, (1.0, 2.0), {"a": 1}, None, FLAT])
def test_an_object_equal_to_everything_agrees_with_nothing(expected):
    assert not agrees(ANY, expected, 1e-9)


@pytest.mark.parametrize("unit", [1e-30, 1.0, 1e30])
def test_tolerance_follows_the_size_of_the_answer(unit):
    assert agrees(unit * (1 + 1e-12), unit, 1e-9)
    assert not agrees(unit * (1 + 1e-7), unit, 1e-9)


def test_scale_allows_for_cancellation():
    assert agrees(3e-14, -1e-14, 1e-9, scale=100.0) and not agrees(3e-14, -1e-14, 1e-9)


class Column:
    """Gives NumPy its numbers, as a pandas Series does."""

    def __init__(self, values):
        self.values = values

    def __array__(self, dtype=None, copy=None):
        return np.array(self.values)


@pytest.mark.parametrize("container", [Column, deque, partial(array, "d")])
def test_numbers_may_come_in_any_container(container):
    assert agrees(container([1.0, 2.0]), FLAT, 1e-9) and agrees(container([1, 2]), [1.0, 2.0], 1e-9)
    assert not agrees(container([1.0, 3.0]), FLAT, 1e-9)


def test_a_container_that_fails_or_holds_itself_does_not_agree():
    endless = deque()
    endless += [endless, endless]
    assert not agrees(Column([1, [2]]), FLAT, 1e-9) and not agrees(endless, FLAT, 1e-9)


def test_a_word_may_be_a_member_of_an_enum():
    assert agrees([Enum("Label", {"GOOD": "good"}, type=str).GOOD], ["good"], 0)
