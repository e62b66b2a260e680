"""Which function a lesson's later cells get, and what they say about it."""

import numpy as np
import pytest

import course_lib
from course_lib.lessons import mine_or_library

X, Y = course_lib.two_houses()


def my_gradient(body):
    namespace = {"np": np, "course_lib": course_lib}
    exec(f"def my_gradient(x, y, w, b):\n    r = w * x + b - y\n    {body}", namespace)
    return namespace["my_gradient"]


def test_a_right_answer_is_used(capsys):
    mine = my_gradient("return [np.mean(r * x), np.mean(r)]")
    assert mine_or_library(mine) is mine
    assert capsys.readouterr().out == "Using your my_gradient.\n"


@pytest.mark.parametrize(
    ("body", "reason"),
    [
        ("raise NotImplementedError", "is not started"),
        ("print(r)", "no usable result"),
        ("return np.mean(r)", "no usable result"),
        ("return r * x, r", "no usable result"),
        ("return 'up', 'down'", "no usable result"),
        ("return 1 / 0", "no usable result"),
        ("y -= 1; return 1.0, 2.0", "changes the data"),
        ("return course_lib.compute_gradient(x, y, w, b)", "hands its work to the library"),
    ],
)
def test_the_library_stands_in_and_says_why(body, reason, capsys):
    assert mine_or_library(my_gradient(body)) is course_lib.compute_gradient
    (said,) = capsys.readouterr().out.splitlines()
    assert said.startswith("Using the library's version") and reason in said


def test_wrong_numbers_are_used_until_they_stop_the_lesson(capsys):
    gradient = mine_or_library(my_gradient("return 1 / int(b - 7), np.sum(r)"))
    assert gradient(X, Y, 0, 0) == (-1 / 7, -800)
    assert "does not pass its check" in capsys.readouterr().out
    assert gradient(X, Y, 0, 7) == gradient(X, Y, 0, 7) == (-639.5, -393)
    assert capsys.readouterr().out.count("library's version after all") == 1


def test_a_wrong_answer_that_overflows_is_replaced_too(capsys):
    gradient = mine_or_library(my_gradient("return np.exp(b), np.sum(r)"))
    assert gradient(X, Y, 0, 0) == (1, -800)
    assert gradient(X, Y, 0, 1000) == (850, 600)
    assert "became enormous" in capsys.readouterr().out


@pytest.mark.parametrize("given", ["my_cost", 12500.0, print])
def test_something_that_is_no_exercise_is_refused(given):
    with pytest.raises(ValueError, match="without brackets or quotes"):
        mine_or_library(given)
