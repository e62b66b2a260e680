"""What must hold of every exercise, in lessons and assignments alike."""

import re
from copy import deepcopy
from functools import cache
from itertools import cycle
from pathlib import Path
from unittest.mock import ANY

import nbformat
import numpy as np
import pytest

from course_lib.checker import CheckFailed, require
from course_lib.checker.catalogue import exercises_in, lesson_exercises

CHECKOUT = Path(__file__).parents[3]
LESSONS = CHECKOUT / "notebooks"
PLACES = [(LESSONS, exercise) for exercise in lesson_exercises().values()] + [
    (folder, exercise)
    for folder in sorted(CHECKOUT.glob("source/*/"))
    for exercise in exercises_in(folder).values()
]


@pytest.fixture(params=PLACES, ids=lambda place: f"{place[0].name}-{place[1].name}")
def exercise(request, monkeypatch):
    monkeypatch.chdir(request.param[0])
    return request.param[1]


@cache
def sections():
    found = set()
    for path in LESSONS.glob("[0-9][0-9]_*.ipynb"):
        number = int(path.name[:2])
        title = f"Lesson {number}" if number else "Welcome"
        for cell in nbformat.read(path, as_version=4).cells:
            for heading in re.findall(r"^## (.+)$", cell.source, re.MULTILINE):
                found.add(f"{title}: {heading}")
    return found


def test_it_has_three_hints_and_points_to_real_sections(exercise):
    assert len(set(filter(None, exercise.hints))) == 3
    assert {exercise.section, *(m.section for m in exercise.mistakes if m.section)} <= sections()


def test_its_cases_tell_each_mistake_from_the_right_answer_and_from_the_others(exercise):
    for mistake in () if exercise.probe else exercise.mistakes:
        for form in [mistake.gives] if callable(mistake.gives) else mistake.gives[:1]:
            with pytest.raises(CheckFailed) as caught:
                require(exercise.name, acting_out(form, exercise.cases))
                for part, cases in exercise.part_cases.items():  # it may show only in one
                    require(exercise.name, acting_out(form, cases), part=part)
            assert caught.value.mistake == mistake.name


def acting_out(form, cases):
    """An answer that gives, case by case, what a form of a mistake says it would."""
    outcomes = []
    for case in cases:
        try:
            outcomes.append(form(*deepcopy((case.expected, *case.args))))
        except Exception as error:
            outcomes.append(error)
    turns = cycle(outcomes)

    def function(*args):
        if isinstance(outcome := next(turns), Exception):
            raise outcome
        return outcome

    return function


def odd_results():
    loop = []
    loop += [loop, loop]
    ragged = [[1.0], [2.0, [3.0]], "a"]
    return [
        ANY,
        np.nan,
        "text",
        loop,
        ragged,
        (ANY,) * 4,
        (np.full(2, np.nan), 1.0, True),
        {1: 2},
        10**400,
    ]


def test_an_odd_result_is_wrong_and_does_not_upset_the_checker(exercise):
    for result in odd_results():
        with pytest.raises(CheckFailed) as caught:
            require(exercise.name, lambda *args, result=result: result)
        assert caught.value.outcome == "wrong"
