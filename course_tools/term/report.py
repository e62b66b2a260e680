"""Writes the term as a page and as a CSV file."""

import csv
import io
import statistics
from collections import Counter
from pathlib import Path

from course_tools.course import Course
from course_tools.files import write_whole
from course_tools.gradebook.result import rounded
from course_tools.lms.formulas import escape_formula
from course_tools.pages.render import render
from course_tools.pages.report import waiting_by_reason
from course_tools.term.difficulties import habits, hard_questions
from course_tools.term.standing import MARKED, WAITS, WEAK, Column, Term


def write_term(course: Course, term: Term) -> tuple[Path, Path]:
    page, sheet = course.root / "reports/term.html", course.root / "reports/term.csv"
    behind = term.behind
    text = render(
        "term.html.j2",
        term=term,
        behind=behind,
        weak=WEAK,
        summaries=[_summary(column) for column in term.columns],
        lessons=Counter(lesson for row in behind for lesson in row.lessons).most_common(),
        habits=habits(term.columns),
        hard=hard_questions(term.columns),
        in_ranges=in_ranges,
    )
    write_whole(page, text)
    write_whole(sheet, _as_csv(term).encode("utf-8-sig"))  # or Excel would garble the names
    return page, sheet


def in_ranges(numbers: list[int]) -> str:
    """1, 2, 3, 5 as "1 to 3, 5"."""
    runs: list[list[int]] = []
    for number in numbers:
        if runs and runs[-1][-1] == number - 1:
            runs[-1].append(number)
        else:
            runs.append([number])
    return ", ".join(f"{r[0]} to {r[-1]}" if len(r) > 2 else ", ".join(map(str, r)) for r in runs)


def _summary(column: Column) -> dict[str, object]:
    states = {student: column.state(student) for student in column.results}
    scores = [column.results[s].score or 0 for s, state in states.items() if state == MARKED]
    waiting = [column.results[student] for student, state in states.items() if state == WAITS]
    return {
        "column": column,
        "counts": Counter(states.values()),
        "median": statistics.median(scores) if scores else None,
        "reasons": waiting_by_reason(waiting, column.name),
    }


def _as_csv(term: Term) -> str:
    """A score is blank until it is final, as in every sheet of marks."""
    table = [["id", "name", "falling behind", "to reread"]]
    for column in term.columns:
        table[0] += [f"{column.name} (of {rounded(column.max_score):g})", f"{column.name} status"]
    for row in term.rows:
        lessons = f"lesson{'s' * (len(row.lessons) > 1)} {in_ranges(row.lessons)}" * bool(
            row.lessons
        )
        cells = [row.student, row.name, "yes" if row.is_behind else "", lessons]
        for column in term.columns:
            result, state = column.results.get(row.student), column.state(row.student)
            score = result.score if result else None
            cells += ["" if score is None else f"{rounded(score):g}"]
            cells += [state + ", late" * bool(result and result.late)]
        table.append(cells)
    text = io.StringIO()
    csv.writer(text).writerows([map(escape_formula, cells) for cells in table])
    return text.getvalue()
