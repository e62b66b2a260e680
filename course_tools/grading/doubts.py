"""Why a failed test may not be the student's fault, so that its mark has to wait for a person."""

import math
import re
from difflib import get_close_matches
from os.path import commonprefix

from course_tools.assignments.assignment import Cell
from course_tools.assignments.statements import (
    bound_by,
    changed_by,
    defined_by,
    read_by,
    statements,
)
from course_tools.gradebook.record import Doubt
from course_tools.grading.attempt import Tested
from course_tools.grading.dependence import answers_for, asked_for, code_of, is_theirs, only_looks
from course_tools.grading.second_reading import Departure
from course_tools.sandbox.ending import Ending
from course_tools.sandbox.limits import Limits

DENIED = {
    "full disk": "The grader's disk was full",
    "files": "The code uses a file outside its own folder, which is denied here",
    "network": "The code uses the network, which is denied here",
    "no processes": "The code starts another program, which is denied here",
}
OTHER_VERSION = re.compile(
    r"ImportError|AttributeError: (module '|.*was removed)"
    r"|SyntaxError: f-string"
)
ARRAY_AS_NUMBER = re.compile(r"TypeError: only (0-dim|length-1).*\b(float|int)\(")  # NumPy 2.4
NEWER_SYNTAX = re.compile(r"(?m)^\s*(type \w+(\[.*\])? *=|(def|class) \w+\[)")
REPLACES = "The code replaces something built in or given that the test uses"
GUESSES = {
    "other copy": ("It passes only if an answer in another cell is counted", "that cell"),
    "left out": ("It passes only without a cell that changes the answer or its data", "that cell"),
    "edit": ("It passes only without their changes to a given cell", "their version"),
    "given": ("It passes only if given values that the code changed are put back", "what changed"),
    "moved": ("It passes only if a cell from further down is run first", "that cell"),
    "built-in": ("It passes only if a built-in function that was hidden is put back", "its name"),
}


def guessed(key: str, departure: Departure, as_written: float) -> Doubt:
    """For points that come from the second reading."""
    if departure.kind == "package":
        return _missing_package(key, departure.what, "it passes with a dummy in the place of")
    cause, label = GUESSES[departure.kind]
    text = f"{_in_a_sentence(cause)}. Top to bottom it earns {as_written:g}. This is {label}:"
    return Doubt(departure.kind, key, f"{text}\n{departure.what[:1500]}", cause=cause)


def replaced(names: frozenset[str], tested: Tested, limits: Limits, is_overwritten: bool) -> Doubt:
    """For a test that failed in a kernel where it and the answer meant two things by one name."""
    listed, said = ", ".join(sorted(names)), tested.ending.summary(limits)
    if tested.ending.undefined in names:
        cause = "The test uses an import that only the model answer has"
        text = f"it fails without {listed} ({said})"
    elif is_overwritten:
        cause = "A test overwrites a name of the student's own"
        text = f"it fails after a test has given their {listed} another value ({said})"
    else:
        cause, text = REPLACES, f"it fails with the student's own value of {listed} ({said})"
    return Doubt("replaced", tested.cell.key, text, cause=cause)


def is_their_last_word(departure: Departure, tested: Tested) -> bool:
    """Whether what was undone is a part of the answer, and no afterthought: a cell that changes
    the tested value, a first step that reworks the data for it, or a given value that they set
    afresh above the function which reads it."""
    test, cell, answer = tested.cell.saved, departure.saved, tested.answer
    if answer and departure.kind == "given":
        code = statements(answer.source)
        return any(
            departure.names
            & each.reads
            & bound_by(code[: each.index]) - bound_by(code[each.index :])
            for each in code
            if each.binds & answer.functions
        )
    came_later = test and not (cell and cell.count < test.count)
    if not (answer and departure.kind == "left out") or came_later:
        return False
    is_just_above = answer.variables and departure.after == answer.slot - 1
    reworked = departure.names & read_by(statements(departure.what)) if is_just_above else set()
    return bool(departure.names & answer.variables or reworked & read_by(code_of([answer])))


def left_over(tested: Tested, cells: list[Cell]) -> list[Doubt]:
    """For a test that passed with no work of the student's: on an untouched answer, or on what an
    earlier exercise had left under the same names."""
    test, answers = tested.cell, answers_for(tested.cell, cells)
    names = asked_for(answers)
    before = [cell for cell in cells if answers and cell.slot < answers[0].slot]
    earlier = asked_for(before)
    is_untouched = not any(each.filled for each in answers)
    if not (names & earlier or is_untouched):
        return []
    names &= read_by(statements(test.source))
    above = cells[: cells.index(test)]
    start = max((n for n, c in enumerate(above) if c.role == "test" and c in before), default=0)
    theirs = [*filter(is_theirs, above[start:])]
    stops = {cell.source: ending.at for cell, ending in tested.earlier if ending.failed}
    ran = [
        each
        for cell in theirs
        for each in statements(cell.source)
        if (each.node.end_lineno or 0) < stops.get(cell.source, math.inf)
    ]
    if names:
        is_left_over = not names & changed_by(ran) and (is_untouched or names <= earlier)
        text = f"the student's answer does not set {', '.join(sorted(names))}"
    else:  # the test looks at a file or a plot
        is_asked = any(each.model != each.released for each in answers)
        is_left_over = is_asked and is_untouched and all(map(only_looks, theirs))
        text = "it passes, though the answer's cell is untouched"
    cause = "It passes on something that was there before, and not on this answer"
    return [Doubt("left over", test.key, text, cause=cause)] if is_left_over else []


def in_a_text_cell(tested: Tested, cells: list[Cell]) -> list[Doubt]:
    """For an untouched answer, where a cell of theirs that no kernel runs seems to hold it."""
    names = "|".join(asked_for(c for c in answers_for(tested.cell, cells) if not c.filled))
    defines = re.compile(rf"(?m)^\s*((def|class) ({names})\b|({names}) *=[^=])")
    texts = [c.source for c in cells if c.role == "own" and c.type != "code"] if names else []
    cause = "The answer may stand in a text cell, which is not run"
    return [
        Doubt("text cell", tested.cell.key, f"{_in_a_sentence(cause)}:\n{text[:1500]}", cause=cause)
        for text in [*filter(defines.search, texts)][-1:]
    ]


def from_our_side(tested: Tested, cells: list[Cell], limits: Limits) -> list[Doubt]:
    """Something that the student's computer may have, and the grader lacks or denies. It is no
    excuse if their notebook shows the same error."""
    key, shown = tested.cell.key, [cell.saved.error for cell in cells if cell.saved]
    source = tested.answer.source if tested.answer else ""
    below = [c for c in cells if c.slot > tested.cell.slot and (c.filled or c.role == "given")]
    for ending in reversed(tested.causes):
        if ending.text and any(ending.text[:200] in each for each in shown):
            continue
        said = ending.summary(limits)
        if ending.missing:
            return [_missing_package(key, ending.missing, "the answers import")]
        if cause := _lacking(ending, source):
            return [Doubt("our side", key, f"{_in_a_sentence(cause)} ({said})", cause=cause)]
        if ending.undefined and ending.undefined in defined_by(code_of(below)):
            cause = "The code uses a name that is only defined further down"
            return [Doubt("moved", key, f"{_in_a_sentence(cause)} ({said})", cause=cause)]
        if tested.answer and ending.undefined in tested.answer.functions:
            theirs = defined_by(statements(source)) - tested.answer.functions
            if alike := get_close_matches(ending.undefined, theirs, n=1):
                cause = "The function's name is spelt otherwise than in the question"
                return [Doubt("spelling", key, f"it is called {alike[0]} ({said})", cause=cause)]
    if "\n<<<<<<< " in f"\n{source}":
        cause = "The answer holds an unresolved merge conflict"
        return [Doubt("twice", key, _in_a_sentence(cause), cause=cause)]
    return []


def _lacking(ending: Ending, answer: str) -> str:
    error = f"{ending.error}: {ending.text}"
    if denied := DENIED.get(ending.limit) or DENIED.get(ending.denied):
        return denied
    if ending.lacks_file:
        return "The code needs a file or folder that is not here"
    is_newer = ending.error == "SyntaxError" and NEWER_SYNTAX.search(answer)
    if is_newer or OTHER_VERSION.match(error) or ARRAY_AS_NUMBER.match(f"{error} {ending.line}"):
        return "The code may need another version of Python or of a package"
    if ending.error == "EOFError" or "raw_input was called" in error:
        return "The code waits for something to be typed in"
    return ""


def _missing_package(key: str, module: str, start: str) -> Doubt:
    text = f"{start} {module}, which is not installed here and was not handed in"
    cause = f"The package {module} is not installed"
    return Doubt("package", key, text, package="" if "." in module else module, cause=cause)


def passed_for_them(tested: Tested, points: float) -> bool:
    """Whether their saved outputs show the visible part of a test doing better than it did here."""
    test, ending, saved = tested.cell, tested.ending, tested.cell.saved
    if not saved or saved.error or not re.search(r"(?m)^\s*[^#\s]", test.released):
        return False
    if ending.failed:
        return not _is_hidden_line(test, ending.at)
    if ending.complaint:
        return not (saved.wrote_to_stderr or test.is_hidden)
    return not test.is_hidden and saved.number is not None and saved.number > points + 1e-9


def ran_for_them(tested: Tested) -> bool:
    """Whether a cell that they ran with no error stops here with one that made the test fail."""
    said = {(each.error, each.text) for each in tested.causes if each.error != "AssertionError"}
    return any(
        (ending.error, ending.text) in said and cell.saved and not cell.saved.error
        for cell, ending in tested.earlier
        if cell.role != "given" and ending.failed
    )


def witnessed(key: str, witness: Tested, limits: Limits) -> Doubt:
    cause = "It worked in the student's saved notebook, and fails here"
    evidence = witness.causes[-1].summary(limits)  # the first thing that went wrong
    text = f"their notebook shows no error, but here {witness.cell.key} fails: {evidence}"
    return Doubt("witness", key, text, cause=cause)


def _is_hidden_line(test: Cell, number: int) -> bool:
    whole, shown = (code.lstrip("\n").splitlines() for code in (test.source, test.released))
    before = len(commonprefix([whole, shown]))
    after = len(commonprefix([whole[before:][::-1], shown[before:][::-1]]))
    return before < number <= len(whole) - after


def _in_a_sentence(cause: str) -> str:
    return cause[0].lower() + cause[1:]
