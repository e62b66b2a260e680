"""Every question of the bank is right and fair, over some hundreds of its versions."""

import importlib
import pkgutil
import re
from collections import Counter
from functools import cache
from random import Random

import numpy as np
import pytest
from solving_questions import numbers_in, solve

from course_lib.questions import bank
from course_lib.questions.version import draw

SEEDS = 300
QUESTIONS = [
    question
    for module in pkgutil.iter_modules(bank.__path__)
    for question in importlib.import_module(f"{bank.__name__}.{module.name}").QUESTIONS
]


@cache
def versions_of(question):
    return [draw(question, Random(f"{question.name} {seed}")) for seed in range(SEEDS)]


def each(questions):
    return pytest.mark.parametrize("question", questions, ids=lambda question: question.name)


CHOICES = [question for question in QUESTIONS if draw(question, Random(0)).options]
SUMS = [question for question in QUESTIONS if question not in CHOICES]


def test_there_are_sixty_questions_with_names_of_their_own():
    assert len({question.name for question in QUESTIONS}) == len(QUESTIONS) >= 60


@each(SUMS)
def test_the_answer_follows_from_the_text_and_no_mistake_is_taken_for_another(question):
    for version in versions_of(question):
        assert version.answer == pytest.approx(float(solve(version)), abs=1e-6), version.text
        assert version.is_right(float(version.shown_answer))
        assert version.mistake_behind(float(version.shown_answer)) is None
        assert len(version.mistakes) == len(question.mistakes) >= 2
        for value, why in version.mistakes.items():
            for typed in (value, round(value, 2 if abs(value) > 0.5 else 3)):
                assert not version.is_right(typed)
                assert version.mistake_behind(typed) == why


@each(CHOICES)
def test_one_option_is_right_and_each_other_has_its_reason(question):
    for version in versions_of(question):
        words = solve(version)
        fitting = [letter for letter, text in version.options.items() if words in text]
        assert fitting == [version.answer], version.text
        assert {*version.mistakes} == {*version.options} - {version.answer}
        assert len({*version.mistakes.values()}) == len(version.options) - 1 >= 2


@each(SUMS)
def test_the_working_is_true_and_reaches_the_answer(question):
    for version in versions_of(question)[:60]:
        assert float(version.shown_answer) in map(float, numbers_in(version.working))
        for maths in re.findall(r"\$(.*?)\$", version.working):
            maths = re.sub("[{}]", "", maths)
            sides = re.split(r"=|\\approx", maths.replace(r"\times", "*").replace("^", "**"))
            values = [eval(side) for side in sides if not re.search(r"[A-Za-z,]", side)]
            slack = 0.05 if "approx" in maths else 1e-9
            assert not values or max(values) - min(values) <= slack, maths


def effort(version):
    """The digits other than zero that the worked solution handles."""
    return len(re.findall("[1-9]", version.working))


@each(SUMS)
def test_versions_are_equally_hard_and_can_be_worked_by_hand(question):
    versions = versions_of(question)
    given = [numbers_in(version.text) for version in versions]
    assert len({len(numbers) for numbers in given}) == 1
    assert np.ptp([sum(number < 0 for number in numbers) for numbers in given]) <= 1
    assert max(len(re.sub(r"\D", "", v.shown_answer).strip("0")) for v in versions) <= 4
    low, middle, high = np.percentile([effort(version) for version in versions], [5, 50, 95])
    assert max(middle - low, high - middle) <= max(3, 0.3 * middle)


@each(SUMS)
def test_no_answer_is_worth_guessing(question):
    answers = Counter(version.shown_answer for version in versions_of(question))
    assert max(answers.values()) <= SEEDS / 4


@each(CHOICES)
def test_no_option_gives_itself_away_by_place_length_or_wording(question):
    """A guesser may always take one place, one rank by length, or one wording."""
    versions = versions_of(question)
    wins, chance = Counter(), 1 / len(versions[0].options)
    for version in versions:
        right = version.options[version.answer]
        lengths = sorted(map(len, version.options.values()))
        ranks = [rank for rank, length in enumerate(lengths) if length == len(right)]
        wins.update({version.answer: 1, right: 1} | dict.fromkeys(ranks, 1 / len(ranks)))
    by_luck = 3.5 * np.sqrt(chance * (1 - chance) / SEEDS)
    assert max(wins.values()) / SEEDS <= chance + by_luck, wins.most_common(1)


@each(QUESTIONS)
def test_there_are_fresh_numbers_for_a_hundred_turns(question):
    random, met = Random(1), set()
    for _ in range(100):
        met.add(draw(question, random, met).look)
    assert len(met) == 100
