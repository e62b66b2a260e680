"""A question is data: numbers to draw, a text to put them in, the answer and named mistakes."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from random import Random
from typing import Any

import numpy as np

# A formula is given, by name, whichever of the question's numbers its parameters ask for.
Formula = Callable[..., Any]


class QuestionError(ValueError):
    """A question cannot be found, loaded or drawn."""

    def _render_traceback_(self) -> list[str]:
        """IPython shows this in place of the library's frames."""
        return str(self).splitlines()


@dataclass(frozen=True, eq=False)
class Question:
    """One kind of question. An answer that is text makes it multiple choice.

    Texts are Markdown with $maths$. In them, @w is the number called w, @x[0] is an entry of x,
    and @(w) is w with brackets if it is negative. The working may also use @answer.
    """

    name: str
    section: str  # a few words of the heading to reread
    numbers: Mapping[str, Any]  # in order: values to pick from, or a formula
    text: str
    answer: Formula
    working: str
    mistakes: Mapping[str, Formula]  # what was done, and what that gives; None if it cannot apply
    keep: Formula = field(default=lambda: True)  # false for numbers that would not make a fair test
    decimals: int | None = None  # to round to; without it, only exact answers are asked for
    curve: Formula | None = None  # the costs of a run, to draw under the text
    in_order: bool = False  # the options are sorted, and not shuffled


def several(count: int, values: Sequence[float], *, rising: bool = False) -> Formula:
    """For `numbers`: an array of `count` different values."""

    def draw(random: Random) -> np.ndarray:
        picked = random.sample(values, count)
        return np.array(sorted(picked) if rising else picked)

    return draw


def the_others(options: Mapping[str, str]) -> dict[str, Formula]:
    """For `mistakes`, where any of a fixed set of options can be right: each, and why it is not."""

    def unless_right(option: str) -> Formula:
        return lambda answer: None if option == answer else option

    return {why_not: unless_right(option) for option, why_not in options.items()}
