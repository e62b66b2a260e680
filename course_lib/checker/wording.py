"""Puts a failed trial into words."""

import textwrap
from collections.abc import Sequence
from typing import Any

import numpy as np

from course_lib.checker.compare import as_items, is_shallow
from course_lib.checker.endless import EndlessLoop
from course_lib.checker.exercise import Exercise
from course_lib.checker.search.repair import Repair
from course_lib.checker.tracing import StudentLine, arose_elsewhere, student_line
from course_lib.checker.trial import Trial

MOST_ITEMS = 12
MOST_CHARACTERS = 400

# By the kind of edit that would mend a line.
LOOK_AT = {
    "above the loop": "This runs before the loop, and not in it. Should it run on every turn?",
    "adds on": "This builds on the old value. Should it replace it?",
    "arguments": "Look at what is passed to the function that it calls.",
    "below the loop": "This runs only after the loop has ended. Should it run on every turn?",
    "end of the loop": "This runs on every turn of the loop. Should it run after the loop?",
    "factor": "Compare it with the formula: is a factor missing, to multiply or divide by?",
    "goes too far": "The loop makes one turn too many. `range(n)` gives 0, 1, ... up to n - 1.",
    "in place": "This method changes its list in place and gives back None, which `=` then keeps.",
    "not kept": "Its result is thrown away. Should it be given a name, or returned?",
    "replaces": "`=` throws the old value away. Should this line build on it?",
    "start of the loop": "This runs on every turn of the loop. Should it run before the loop?",
    "starts at 1": "The loop starts at 1, and so misses its first turn: Python counts from 0.",
    "stops short": "The loop stops one turn short. `range(n)` already ends at n - 1.",
    "whole numbers": "An array made from whole numbers holds only whole numbers, and cuts off the "
    "fractions that you put into it. `np.zeros` makes one that keeps them.",
    "axis": "Look at its `axis`: 0 gives a result for each column, and 1 for each row.",
    "branch": "Should it run every time, or only when the `if` above it did not apply?",
    "brackets": "Look at the order in which Python works it out, and at its brackets.",
    "comparison": "Look at the comparison.",
    "condition": "Look at the condition.",
    "copy": "Does it make a new array, or work on one that is also used elsewhere?",
    "extra": "Does it do something that the formula does not ask for?",
    "extra line": "What does this line do, and is that wanted here?",
    "function": "Look at which function it calls.",
    "indentation": "Look at its indentation: should it depend on the `if`, or not?",
    "index": "Look at which entries it uses.",
    "length": "Look at what it counts.",
    "missing": "Compare it with the formula: is something left out?",
    "missing line": "When this holds, is everything brought up to date that should be?",
    "name": "Look at which variables it uses.",
    "notebook variable": "`{name}` is a variable of the notebook, and not a parameter.",
    "number": "Look at the numbers that are written in it.",
    "operator": "Look at its operators.",
    "order": "Look at the order of the things in it.",
    "position": "Look at the order of the lines: is a value used before or after it is changed?",
    "range": "Look at which values the loop goes through.",
    "shape": "Look at the shapes of its arrays.",
    "sign": "Look at its signs.",
    "type": "Look at whether its array can hold fractions.",
    "value": "Look at its True or False.",
}
# The kinds that are one well-known slip, with the name that a class's report counts it under.
SLIP_NAMES = {
    "above the loop": "worked out once, before the loop",
    "below the loop": "left outside the loop",
    "goes too far": "one turn too many",
    "starts at 1": "loop starts at 1",
    "stops short": "loop stops one short",
    "whole numbers": "wrong on whole numbers only",
}


def show(value: Any, depth: int = 0) -> str:
    """A value as a student would type it, cut short if it is long."""
    items = as_items(value)
    if depth > 3 or (depth > 0 and not is_shallow(value)):
        text = "..."
    elif items is not None:
        shown = [show(item, depth + 1) for item in items[:MOST_ITEMS]]
        text = ", ".join(shown + ["..."] * (len(items) > MOST_ITEMS))
        text = f"({text})" if isinstance(value, tuple) else f"[{text}]"
    elif isinstance(value, dict):
        text = "; ".join(f"{key}: {show(item, depth + 1)}" for key, item in value.items())
    elif isinstance(value, np.generic | np.ndarray) and value.dtype.kind in "iufbU":
        text = show(value.item())
    elif isinstance(value, float):
        text = repr(float(f"{value:.11g}"))
    elif value is None or isinstance(value, str) or (isinstance(value, int) and abs(value) < 1e99):
        text = repr(value)
    elif value is Ellipsis:
        text = "the placeholder ..."
    elif hasattr(type(value), "__get__") and callable(value):
        text = f"the function {getattr(value, '__name__', '')}"
    else:
        text = f"an object of type {type(value).__name__}"
    return text if len(text) <= MOST_CHARACTERS else text[:MOST_CHARACTERS] + "..."


def pointer(repair: Repair, explained: Sequence[StudentLine] = ()) -> str:
    """Says where to look and at what kind of thing, and never what to write there."""
    groups = list(dict.fromkeys(tuple(place.lines) for place in repair))
    if len({line for group in groups for line in group}) > 1:
        change = "A small change to each of these lines"
    else:
        change = f"{'Two small changes' if repair[1:] else 'One small change'}, on this line,"
    text = [f"{change} would make every example pass:"]
    for group in groups:
        places = [place for place in repair if tuple(place.lines) == group]
        text += [f"    {str(line)[:MOST_CHARACTERS]}" for line in group]
        if len(places) > 1 or not set(group) & set(explained):
            advice = (LOOK_AT[place.kind].format(name=place.name) for place in places)
            text.append(" ".join(dict.fromkeys(advice)))
            if other := next((place.other for place in places if place.other), None):
                text.append(
                    f"If that is as you meant it, a change on line {other.number} of "
                    f"{other.function} would do instead."
                )
    return "\n".join(text)


def public_example(exercise: Exercise, trial: Trial) -> str:
    case = trial.case
    if exercise.probe and case.about:
        lines = [f"With {case.about}:"]
    else:
        given = zip(exercise.parameters, case.args, strict=True)
        lines = ["With", *(f"    {name} = {show(value)}" for name, value in given)]
    expected = trial.judged(case.expected)
    if isinstance(trial.error, EndlessLoop):
        lines += ["your code was stopped in the loop", _place(trial.error)]
    elif trial.error is not None:
        message = textwrap.shorten(str(trial.error)[: 2 * MOST_CHARACTERS], MOST_CHARACTERS)
        lines += [f"expected: {show(expected)}"]
        is_after = exercise.probe and arose_elsewhere(trial.error) and not _place(trial.error)
        what = "the check" if is_after else "your code"
        lines += [f"but {what} stopped with {type(trial.error).__name__}: {message}"]
        lines += [_place(trial.error)]
    elif trial.right:
        lines += [f"the result is right, but `{exercise.parameters[trial.changed[0]]}` is changed."]
    else:
        result = trial.judged(trial.result)
        if len(as_items(trial.result) or ()) != len(as_items(case.expected) or ()):
            result, expected = trial.result, case.expected  # a part of the wrong thing says little
        lines += [f"expected: {show(expected)}", f"you gave: {show(result)}"]
    if trial.printed.strip():
        lines += ["Your function printed:", textwrap.indent(trial.printed.rstrip(), "    ")]
    return "\n".join(filter(None, lines))


def hidden_example(trial: Trial) -> str:
    """Only the kind of input is told: even an error's message could quote the numbers."""
    text = "It passes the visible examples, but not a hidden test"
    text += f" with {trial.case.about}." if trial.case.about else "."
    if trial.error is not None:
        text += f"\nYour code stopped with {type(trial.error).__name__}\n{_place(trial.error)}"
    return text.rstrip()


def _place(error: BaseException) -> str:
    line = student_line(error)
    return f"    at {str(line)[:MOST_CHARACTERS]}" if line else ""
