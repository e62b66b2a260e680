"""Draws one version of a question, and refuses numbers that would make it unfair."""

import inspect
import math
import re
from collections.abc import Container
from dataclasses import dataclass
from functools import cache
from itertools import combinations
from random import Random
from string import ascii_uppercase
from typing import Any

import numpy as np

from course_lib.questions.picture import Picture, cost_curve
from course_lib.questions.question import Formula, Question, QuestionError

TRIES = 2000  # draws, before a question is said to have no fair version
PATIENCE = 50  # fair versions that were all met before, after which one is used again
EXACT = 0.001  # the tolerance of an answer that needs no rounding
PLACE = re.compile(r"@(\()?([A-Za-z]\w*)(?:\[(\d+)\])?(?(1)\))")


@dataclass(frozen=True)
class Version:
    """A question with its numbers in. A choice's answer and mistakes are its options' letters."""

    question: Question
    numbers: dict[str, Any]
    text: str
    picture: Picture | None
    options: dict[str, str]  # by letter; empty if the answer is a number
    answer: Any
    tolerance: float
    mistakes: dict[Any, str]  # by the answer that each gives
    working: str

    @property
    def look(self) -> tuple[object, ...]:
        """What a reader would know again. Another order of the same options is nothing new."""
        return self.text, self.picture, frozenset(self.options.values())

    @property
    def shown_answer(self) -> str:
        decimals = 2 if self.question.decimals is None else self.question.decimals
        return written(self.answer, decimals)

    def is_right(self, given: Any) -> bool:
        return given == self.answer if self.options else abs(given - self.answer) <= self.tolerance

    def mistake_behind(self, given: Any) -> str | None:
        if self.options:
            return self.mistakes.get(given)
        near = (
            why for value, why in self.mistakes.items() if abs(given - value) <= self.reach(value)
        )
        return next(near, None)

    def reach(self, mistaken: float) -> float:
        return _reach(mistaken, self.tolerance)


def draw(question: Question, random: Random, met: Container[object] = ()) -> Version:
    """A fair version whose `look` is not among those `met`, as long as there is one."""
    fair: list[Version] = []
    try:
        for _ in range(TRIES):
            if version := _attempt(question, random):
                fair.append(version)
                if version.look not in met or len(fair) == PATIENCE:
                    break
    except Exception as error:
        cause = error if isinstance(error, QuestionError) else f"{type(error).__name__}: {error}"
        raise QuestionError(f"The question {question.name} does not work. {cause}") from error
    if not fair:
        raise QuestionError(
            f"The question {question.name} has no fair version in {TRIES} draws. `keep` must be "
            "true, and the answer must differ from every mistake's, and they from each other. A "
            "number must not be 0, and must be exact in two decimals unless `decimals` is set."
        )
    return fair[-1]


def _attempt(question: Question, random: Random) -> Version | None:
    numbers: dict[str, Any] = {"random": random}
    for name, source in question.numbers.items():
        numbers[name] = _apply(source, numbers) if callable(source) else random.choice(source)
    if not _apply(question.keep, numbers):
        return None
    answer = numbers["answer"] = _apply(question.answer, numbers)
    is_choice = isinstance(answer, str)
    tolerance = EXACT if question.decimals is None else 0.51 * 10.0**-question.decimals
    if not is_choice and not _can_be_asked(answer := float(answer), question, tolerance):
        return None

    results = ((_apply(formula, numbers), why) for why, formula in question.mistakes.items())
    wrong = [(value, why) for value, why in results if value is not None]
    text, options = fill(question.text, numbers), {}
    if is_choice:
        choices = [answer, *(value for value, _ in wrong)]
        if len(set(choices)) < max(2, len(choices)):
            return None
        choices = sorted(choices) if question.in_order else random.sample(choices, len(choices))
        letters = dict(zip(choices, ascii_uppercase, strict=False))
        options = {letter: fill(choice, numbers) for choice, letter in letters.items()}
        answer, wrong = letters[answer], [(letters[value], why) for value, why in wrong]
    else:
        wrong = [(float(value), why) for value, why in wrong]
        if not _are_apart([answer, *(value for value, _ in wrong)], tolerance):
            return None
        if question.decimals is None:
            answer = round(answer, 2)
        else:
            numbers["answer"] = round(answer, question.decimals)
            text += f" Round to {question.decimals} decimal place{'s' * (question.decimals != 1)}."

    picture = cost_curve(_apply(question.curve, numbers)) if question.curve else None
    mistakes = {value: fill(why, numbers) for value, why in wrong}
    working = fill(question.working, numbers)
    return Version(question, numbers, text, picture, options, answer, tolerance, mistakes, working)


def _can_be_asked(answer: float, question: Question, tolerance: float) -> bool:
    """Zero is what a guesser writes, and an answer that runs on cannot be worked by hand."""
    is_exact = abs(answer - round(answer, 2)) < 1e-7
    return 2 * tolerance < abs(answer) < math.inf and (is_exact or question.decimals is not None)


def _reach(mistaken: float, tolerance: float) -> float:
    """A mistake's result may run on, as 14 / 3 does, and is known again in two decimals."""
    return max(tolerance, min(0.01, abs(mistaken) / 50))


def _are_apart(values: list[float], tolerance: float) -> bool:
    return all(map(math.isfinite, values)) and all(
        abs(a - b) > 1.01 * (_reach(a, tolerance) + _reach(b, tolerance))
        for a, b in combinations(values, 2)
    )


def _apply(formula: Formula, numbers: dict[str, Any]) -> Any:
    return formula(**{name: numbers[name] for name in _parameters(formula) if name in numbers})


@cache
def _parameters(formula: Formula) -> tuple[str, ...]:
    return tuple(inspect.signature(formula).parameters)


def fill(text: str, numbers: dict[str, Any]) -> str:
    def value_at(place: re.Match[str]) -> str:
        bracket, name, index = place.groups()
        if name not in numbers:
            raise QuestionError(f"Its text has @{name}, but `numbers` has no {name}.")
        shown = written(numbers[name] if index is None else numbers[name][int(index)])
        shown = f"({shown})" if bracket and shown.startswith("-") else shown
        if text.count("$", 0, place.start()) % 2:  # or maths sets the list 5, -2 like a subtraction
            shown = re.sub(r"-[\d.]+", r"{\g<0>}", shown).replace(", ", r",\ ")
        return shown

    return PLACE.sub(value_at, text)


def written(value: Any, decimals: int = 4) -> str:
    """A number as it is written by hand, a list with commas, and a table as a matrix in TeX."""
    if isinstance(value, str):
        return value
    if np.ndim(value) == 2:
        rows = r" \\ ".join(" & ".join(map(written, row)) for row in value)
        return rf"\begin{{bmatrix}} {rows} \end{{bmatrix}}"
    if np.ndim(value) == 1:
        return ", ".join(written(each, decimals) for each in value)
    return f"{round(float(value), decimals) + 0.0:.12g}"  # adding zero makes -0 into 0
