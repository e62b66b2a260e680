"""What one key would confirm, once a person's mark has to be reviewed."""

import pytest

from course_tools.gradebook import by_hand
from course_tools.gradebook.book import Step
from course_tools.gradebook.facts import Asked, ClassFacts, StudentFacts
from course_tools.gradebook.final import result, terms_of
from course_tools.gradebook.record import Record, Verdict
from course_tools.gradebook.result import Why

ASKED = Asked(
    "tests", {"t": 3, "why": 3}, {"t": "f", "why": "why"}, tests={"t": {}}, in_words={"why"}
)
TERMS = terms_of(ClassFacts(ASKED))


def step_of(code, passes, decisions=()):
    """With None for `passes`, the file is unreadable."""
    run = Record("tests", code, unreadable="It is cut short.")
    if passes is not None:
        verdicts = {"t": Verdict("f", "wrong", points=passes)}
        run = Record("tests", code, answers={"f": code, "why": "So."}, verdicts=verdicts)
    facts = StudentFacts("ann", "ann", code, run, decisions=[*decisions])
    return Step(None, None, TERMS, {"ann": facts}, {"ann": result(TERMS, facts)})


@pytest.mark.parametrize(
    ("passed", "given", "code", "passes", "suggested"),
    [
        (0, 2, "new", 3, 3),  # mended
        (0, 2, "new", 1, 2),  # a little better
        (0, 2, "new", 0, 2),
        (3, 1, "new", 3, 1),  # it may still be hard-coded
        (3, 2, "new", 0, 0),  # broken since
        (None, 0, "new", 3, 3),
        (None, 3, "new", 0, 0),
        (0, 2, "new", None, 2),
        (0, 2, "old", 3, 3),  # the test was corrected
        (1, 0, "old", 3, 0),  # points were taken off for another reason
        (3, 2, "old", 0, 2),
    ],
)
def test_the_suggestion_for_code(passed, given, code, passes, suggested):
    step = step_of("old", passed)
    by_hand.give_points(step, "ann", "t", given)
    mark = step_of(code, passes, step.new).results["ann"].cells["t"]
    assert (mark.points, mark.wait.detail) == (suggested, str(given))


def test_a_written_answer_that_can_now_be_read_is_marked_afresh():
    step = step_of("old", None)
    by_hand.give_points(step, "ann", "why", 0)
    mark = step_of("new", 3, step.new).results["ann"].cells["why"]
    assert (mark.points, mark.wait.why) == (None, Why.UNMARKED)
