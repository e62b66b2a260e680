"""The table that ends a grading run."""

from collections.abc import Callable

from course_tools.grading.batch import Summary
from course_tools.gradebook.results import UNMARKED


def summary_lines(
    assignment: str, summary: Summary, label: Callable[[str], str] = str
) -> list[str]:
    """`label` turns a student's id into what the table calls them."""
    everyone = summary.standings
    scores = [each.automatic for each in everyone if each.automatic is not None]
    repaired, for_a_person = {}, {}
    for each in everyone:
        record = each.record
        if record and record.repairs and not record.unreadable:
            repaired[label(each.student)] = record.repairs
        doubts = record.flags if record and not record.unreadable else []
        if reasons := doubts + [reason for reason in each.waiting if reason != UNMARKED]:
            for_a_person[label(each.student)] = reasons
    unmarked = sum(UNMARKED in each.waiting for each in everyone)
    unchanged = len(everyone) - len(summary.graded)
    mean = f"  mean {sum(scores) / len(scores):.1f} automatic points" if scores else ""

    lines = [
        f"{assignment}: {len(everyone)} handed in, {unchanged} unchanged since the last run",
        f"Graded          {len(scores):5}{mean}",
        f"Repaired        {len(repaired):5}",
        *_rows(repaired),
        f"Needs a person  {len(for_a_person):5}",
        *_rows(for_a_person),
        f"To mark by hand {unmarked:5}" + "  written answers, in Formgrader" * bool(unmarked),
    ]
    if summary.suspect_tests:
        lines.append(
            f"WARNING: the model answers fail {', '.join(summary.suspect_tests)}. "
            "Mend the source notebook and grade again before you use these marks."
        )
    return lines


def _rows(reasons: dict[str, list[str]]) -> list[str]:
    width = max(map(len, reasons), default=0)
    rows = [f"  {student:{width}}  {'; '.join(why)}" for student, why in reasons.items()]
    # A file's name is the student's text, and must not steer the terminal.
    return ["".join(char if char.isprintable() else "?" for char in row) for row in rows]
