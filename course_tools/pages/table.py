"""The table that ends a grading run."""

from textwrap import shorten

from course_tools.gradebook.result import Result, Why, in_words

SAID_ONCE = Why.UNMARKED, Why.UNSOUND


def summary_lines(assignment: str, results: list[Result], graded_now: int) -> list[str]:
    marked = [each for each in results if each.record and not (each.unreadable or each.stale)]
    scores = [sum(verdict.points for verdict in each.verdicts.values()) for each in marked]
    records = {each.label: each.record for each in marked if each.record}
    repaired = {label: record.repairs for label, record in records.items() if record.repairs}
    for_a_person = {
        each.label: [shorten(reason, 300, placeholder=" ...") for reason in reasons]
        for each in results
        if (reasons := in_words(wait for wait in each.waiting if wait.why not in SAID_ONCE))
    }
    unsound = {wait: None for each in results for wait in each.waiting if wait.why == Why.UNSOUND}
    unmarked = sum(each.waits_for(Why.UNMARKED) for each in results)
    unchanged = len(results) - graded_now
    mean = f"  mean {sum(scores) / len(scores):.1f} automatic points" if scores else ""
    return [
        f"{assignment}: {len(results)} handed in, {unchanged} unchanged since the last run",
        f"Graded          {len(scores):5}{mean}",
        f"Repaired        {len(repaired):5}",
        *_rows(repaired),
        f"Needs a person  {len(for_a_person):5}",
        *_rows(for_a_person),
        *(printable(f"For the class: {words}") for words in in_words(unsound)),
        f"To mark by hand {unmarked:5}"
        + f"  written answers: course mark {assignment}" * bool(unmarked),
    ]


def printable(text: str) -> str:
    """A file's name is the student's text, and must not steer the terminal."""
    return "".join(char if char.isprintable() else " " for char in text)


def _rows(reasons: dict[str, list[str]]) -> list[str]:
    width = max(map(len, reasons), default=0)
    return [printable(f"  {who:{width}}  {'; '.join(why)}") for who, why in reasons.items()]
