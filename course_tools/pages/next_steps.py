"""For each reason why a mark waits: a few words for a list, and what to do about it."""

from course_tools.gradebook.result import Result, Wait, Why

HEADLINES = {
    Why.NOT_GRADED: "Not graded yet",
    Why.CHANGED: "Changed since it was graded",
    Why.MODEL_FAILS: "The model answers fail",
    Why.GRADER_FAILED: "The grader failed on the work",
    Why.UNREADABLE: "The file is unreadable",
    Why.UNREADABLE_AGAIN: "The latest file is unreadable",
    Why.DOUBT: "An automatic mark is in doubt",
    Why.RESUBMITTED: "Resubmitted after marking",
    Why.POINTS_CHANGED: "The points changed after marking",
    Why.TEST_CHANGED: "A test changed after marking",
    Why.UNMARKED: "A written answer is not marked yet",
}
DOUBTS = {
    "files": "Which file counts?",
    "package": "A package is missing here",
    "disagreement": "Two runs of a test disagree",
}


def headline(wait: Wait, result: Result) -> str:
    doubts = result.record.doubts_about(wait.cell) if result.record else []
    if wait.why == Why.DOUBT and doubts and doubts[0].kind in DOUBTS:
        return DOUBTS[doubts[0].kind]
    return HEADLINES.get(wait.why, "How late was it?")


def next_step(wait: Wait, result: Result, assignment: str) -> str:
    """In Markdown."""
    if result.stale:
        return f"Run `course grade {assignment}`."
    if wait.why == Why.UNMARKED:
        return f"Run `course mark {assignment}`."
    return f"Run `course mark {assignment}` and open **Needs a person**."
