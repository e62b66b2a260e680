"""For each reason why a mark waits: a few words for a list, and what to do about it."""

from course_tools.gradebook.result import Result, Wait, Why

HEADLINES = {
    Why.NOT_GRADED: "Not graded yet",
    Why.CHANGED: "Changed since it was graded",
    Why.COLLECTING: "Collecting has not finished",
    Why.GRADER_FAILED: "The grader failed on the work",
    Why.UNREADABLE: "The file is unreadable",
    Why.UNREADABLE_AGAIN: "The latest file is unreadable",
    Why.DOUBT: "An automatic mark is in doubt",
    Why.UNSOUND: "A test waits for a decision for the class",
    Why.LOWER: "The same work now comes out lower",
    Why.CODE_CHANGED: "Code that the answer uses changed after marking",
    Why.FILES_CHANGED: "Other files changed after marking",
    Why.NO_BASIS: "The mark may have been for other work",
    Why.OLD_COMMENT: "A comment may have been for other work",
    Why.OLD_EXTRA: "Extra credit was given for an earlier hand-in",
    Why.MOVED: "Has their group changed?",
    Why.ABSENT: "Nothing was handed in",
    Why.TO_COME: "Still to come",
    Why.RESUBMITTED: "Resubmitted after marking",
    Why.POINTS_CHANGED: "The points changed after marking",
    Why.TEST_CHANGED: "A test changed after marking",
    Why.UNMARKED: "A written answer is not marked yet",
}


def headline(wait: Wait, result: Result) -> str:
    doubts = result.record.doubts_about(wait.cell) if result.record else []
    if wait.why == Why.DOUBT and any(doubt.files for doubt in doubts):
        return "Which file counts?"
    if wait.why == Why.DOUBT and doubts and doubts[0].cause:
        return doubts[0].cause
    return HEADLINES.get(wait.why, "How late was it?")


def next_step(wait: Wait, result: Result, assignment: str) -> str:
    """In Markdown."""
    if wait.why == Why.COLLECTING:
        return f"Run `course collect {assignment}` again, with the same download."
    if result.stale:
        return f"Run `course grade {assignment}`."
    if wait.why == Why.UNMARKED:
        return f"Run `course mark {assignment}`."
    return f"Run `course mark {assignment}` and open **Needs a person**."
