"""From how a test ended to words that are safe to show the student."""

import ast
import re

from course_tools.assignments.assignment import Cell
from course_tools.assignments.statements import parse, statements
from course_tools.gradebook.record import Verdict
from course_tools.grading.attempt import Tested
from course_tools.sandbox.ending import Ending
from course_tools.sandbox.limits import Limits

UNDEFINED = re.compile(r"name '(\w+)' is not defined")


def verdict_on(tested: Tested, points: float | None, limits: Limits, code: str) -> Verdict:
    """`points` is None if it failed, and `code` is all that the student wrote."""
    test, ending, answer = tested.cell, tested.ending, tested.answer
    exercise = answer.key if answer else ""
    if points == test.points:
        return Verdict(exercise, "right", points=test.points)
    untouched = answer is not None and not answer.filled and not points
    if ending.check[:1] == ("not started",) and tested.quotable:
        return Verdict(exercise, "not started", ending.text, section=ending.check[2])
    if untouched or ending.error == "NotImplementedError" or ending.check[:1] == ("not started",):
        return Verdict(exercise, "not started", "Not started.")
    verdict = Verdict(exercise, "wrong", _explain(tested, limits, code), points=points or 0.0)
    verdict.limit, verdict.terse = ending.limit, not tested.quotable
    if ending.check:
        _, verdict.mistake, verdict.section, verdict.mistake_id = ending.check
        if not (tested.quotable or test.is_checked):  # a checked test's labels are the judge's
            verdict.mistake = verdict.section = verdict.mistake_id = ""
    elif tested.quotable and ending.printed.strip():
        verdict.message += f"\n\nThe test printed:\n{ending.printed.rstrip()}"
    return verdict


def missing_module(tested: Tested) -> str:
    """The module for want of which the test failed. The name may carry a hidden input."""
    return next((each.missing for each in tested.causes if each.missing), "")


def _explain(tested: Tested, limits: Limits, code: str) -> str:
    ending = tested.ending
    if ending.limit:
        return f"{limits.sentence(ending.limit)}\n{ending.line_in(code) or ''}".strip()
    if ending.complaint and not ending.error:
        return ending.complaint.strip() if tested.quotable else "Your answer fails a hidden test."
    if not ending.error:
        return "Partly right." if (ending.number or 0) > 0 else "Wrong."
    if ending.error == "UsedReference":
        return "Your answer calls the course_lib function that it was meant to replace."
    if (module := missing_module(tested)) and module in code:
        return f"Your code needs the module {module}, which is not installed on the grader."
    if ending.error == "NameError" and (cause := _why_undefined(tested, limits, code)):
        return cause
    if tested.quotable and ending.check:
        return ending.text
    if ending.line_in(code) and not ending.check:
        return _raised(ending, tested.quotable, code)
    if stopped := _why_unfinished(tested, limits, code):
        return stopped
    if tested.quotable and ending.text:
        return ending.text if ending.error == "AssertionError" else f"{ending.error}: {ending.text}"
    which = "a hidden test" if tested.cell.is_hidden else "this test"
    detail = "" if ending.check else f" ({ending.error})"
    if not tested.cell.is_hidden and ending.line and ending.line.text in tested.cell.released:
        return f"Your answer fails this line of the test{detail}:\n{ending.line.text}"
    return _assert_message(tested.cell, ending) or f"Your answer fails {which}{detail}."


def _why_undefined(tested: Tested, limits: Limits, code: str) -> str:
    """A name is missing because the cell that defines it did not finish."""
    try:
        parse(tested.answer.source if tested.answer else "")
    except SyntaxError as error:
        return f"Your answer is not valid Python: {error.msg}\n{error.text or ''}".strip()
    if not tested.earlier or tested.ending.line_in(code):
        return ""
    said = _stopped(tested.earlier[-1][1], tested.quotable, limits, code)
    return f"A name that the test needs is not defined. A cell above it did not finish:\n{said}"


def _why_unfinished(tested: Tested, limits: Limits, code: str) -> str:
    """The answer's own cell stopped before it had done all that the test looks at."""
    for cell, ending in tested.earlier:
        if cell == tested.answer and any(ending is each for each in tested.causes):
            return f"Your cell did not finish:\n{_stopped(ending, tested.quotable, limits, code)}"
    return ""


def _stopped(ending: Ending, quotable: bool, limits: Limits, code: str) -> str:
    return limits.sentence(ending.limit) if ending.limit else _raised(ending, quotable, code)


def _raised(ending: Ending, quotable: bool, code: str) -> str:
    line, undefined = ending.line_in(code), UNDEFINED.fullmatch(ending.text)
    is_own_word = line and undefined and undefined[1] in re.findall(r"\w+", line.text)
    detail = f": {ending.text[:500]}" if quotable or is_own_word else ""
    return f"Your code raised {ending.error}{detail}\n{line or ''}".strip()


def _assert_message(test: Cell, ending: Ending) -> str:
    """The instructor's own words for the assert that failed, unless they could give a value away:
    they hold a digit, or repeat a constant from anywhere in the cell."""
    if ending.error != "AssertionError" or not ending.line or not statements(test.source):
        return ""
    python = statements(test.source)[0].cell
    nodes = [*ast.walk(ast.parse(python))]
    asserts = [node for node in nodes if isinstance(node, ast.Assert)]
    messages = [node.msg for node in asserts]
    values = {str(n.value) for n in nodes if isinstance(n, ast.Constant) and n not in messages}
    secret = "|".join([r"\d", *(rf"(?<!\w){re.escape(v)}(?!\w)" for v in values if v.strip())])
    for node in asserts:
        lines = python.splitlines()[node.lineno - 1 : node.end_lineno]
        if isinstance(node.msg, ast.Constant) and ending.line.text in map(str.strip, lines):
            return "" if re.search(secret, str(node.msg.value)) else str(node.msg.value)
    return ""
