"""Questions in which one of several lines is faulty, and each is as likely as the others."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import cache
from random import Random
from typing import Any

import numpy as np

from course_lib.questions.question import Formula, Question, the_others
from course_lib.questions.version import written


@dataclass(frozen=True)
class Line:
    sound: str
    why_sound: str
    faults: Mapping[str, str]  # each faulty wording, and what is wrong with it


def faulty_step(
    name: str, section: str, numbers: Mapping[str, Any], text: str, steps: Sequence[Line]
) -> Question:
    """The steps of a plan are the options."""

    def unless_faulty(place: int) -> Formula:
        return lambda fault: (
            None if fault[0] == place else f"Step {place + 1}: {steps[place].sound}"
        )

    return Question(
        name,
        section,
        {**numbers, **_one_fault(steps)},
        text,
        answer=lambda fault: f"Step {fault[0] + 1}: {fault[1]}",
        working="@what_is_wrong",
        mistakes={step.why_sound: unless_faulty(place) for place, step in enumerate(steps)},
        in_order=True,
    )


def faulty_line(
    name: str, section: str, numbers: Mapping[str, Any], job: str, code: Sequence[str | Line]
) -> Question:
    """`code` is a function, and `numbers` its arguments. Both results come from running it."""
    sound = tuple(line if isinstance(line, str) else line.sound for line in code)

    def listing(fault: tuple[int, str]) -> tuple[str, ...]:
        return tuple(fault[1] if place == fault[0] else line for place, line in enumerate(sound))

    def result(lines: tuple[str, ...], arguments: dict[str, Any]) -> str:
        return written(_function(lines)(**arguments), 2)

    def draw_arguments(random: Random) -> dict[str, Any]:
        return {
            key: source(random) if callable(source) else random.choice(source)
            for key, source in numbers.items()
        }

    def as_typed(value: Any) -> str:
        return f"np.array({value.tolist()})" if np.ndim(value) else written(value)

    why_not = {
        f"Line {place + 1}": f"Line {place + 1} is sound. {line.why_sound}"
        for place, line in enumerate(code)
        if isinstance(line, Line)
    }
    return Question(
        name,
        section,
        {
            **_one_fault(code),
            "arguments": draw_arguments,
            "given": lambda arguments: ", ".join(
                f"`{key} = {as_typed(value)}`" for key, value in arguments.items()
            ),
            "listing": lambda fault: "\n".join(
                f"{number}  {line}" for number, line in enumerate(listing(fault), 1)
            ),
            "got": lambda fault, arguments: result(listing(fault), arguments),
            "wanted": lambda arguments: result(sound, arguments),
            "mended": lambda fault: sound[fault[0]].strip(),
        },
        f"This function should return {job}. Given @given, it returns @got in place of @wanted. "
        "Which line is faulty?\n\n```\n@listing\n```",
        answer=lambda fault: f"Line {fault[0] + 1}",
        working="@answer is faulty. @what_is_wrong The line should be `@mended`.",
        mistakes=the_others(why_not),
        keep=lambda got, wanted: got != wanted,
        in_order=True,
    )


def _one_fault(lines: Sequence[Any]) -> dict[str, Formula]:
    def fault(random: Random) -> tuple[int, str]:
        place = random.choice([i for i, line in enumerate(lines) if isinstance(line, Line)])
        return place, random.choice(list(lines[place].faults))

    return {"fault": fault, "what_is_wrong": lambda fault: lines[fault[0]].faults[fault[1]]}


@cache
def _function(lines: tuple[str, ...]) -> Formula:
    defined: dict[str, Any] = {}
    exec("\n".join(lines), {"np": np}, defined)
    return defined.popitem()[1]
