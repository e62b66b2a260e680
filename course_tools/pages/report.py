"""One page on how a whole class did."""

import os
import statistics
from collections import Counter
from dataclasses import dataclass, field
from pathlib import Path
from urllib.parse import quote

from course_lib.checker.verdict import FAULTY_LINE
from course_tools.assignments.questions import Question, title_of
from course_tools.copying.findings import class_findings
from course_tools.course import Course
from course_tools.files import write_whole
from course_tools.gradebook.class_results import absent_students, counted, graded_results
from course_tools.gradebook.editions import assignment_of_class
from course_tools.gradebook.record import Verdict
from course_tools.gradebook.result import Result, Why
from course_tools.gradebook.ticks import Breakdown, Criterion
from course_tools.pages.next_steps import headline, next_step
from course_tools.pages.render import render
from course_tools.submissions.collection import read_collection

BINS = 10
EXPLAINED = Why.UNREADABLE, Why.UNREADABLE_AGAIN, Why.GRADER_FAILED, Why.DOUBT  # by their detail


@dataclass
class Reason:
    headline: str
    next_step: str
    details: dict[str, str] = field(default_factory=dict)  # by student


@dataclass
class CommonMistake:
    name: str
    exercise: Question
    section: str
    example: str  # what one of the students was told
    students: list[str] = field(default_factory=list)


def report_path(course: Course, assignment: str) -> Path:
    return course.root / "reports" / f"{assignment}.html"


def write_report(course: Course, assignment: str) -> Path:
    marked_on = assignment_of_class(course, assignment)
    results = graded_results(course, marked_on)
    exercises = counted(marked_on, results)
    graded = [result for result in results.values() if result.marks]
    scores, out_of = comparable_scores(graded, exercises)
    page = render(
        "report.html.j2",
        title=title_of(marked_on),
        handed_in=len(results),
        graded=len(graded),
        final=sum(result.final for result in results.values()),
        absent=absent_students(course, assignment),
        assignment=assignment,
        stale=sum(result.stale for result in results.values()),
        unplaced=read_collection(course, assignment).unplaced,
        median=statistics.median(scores) if scores else 0,
        out_of=out_of,
        max_score=next(iter(results.values())).max_score,
        histogram=histogram(scores, out_of),
        outcomes=[
            (exercise, Counter(outcome(result, exercise) for result in graded))
            for exercise in exercises
            if exercise.parts
        ],
        mistakes=common_mistakes(graded, exercises),
        missed=missed_items(
            exercises, [pair for each in graded for pair in each.breakdowns.items()]
        ),
        sections=sections_to_teach_again(graded),
        waiting=waiting_by_reason(list(results.values()), assignment),
        results=results,
        link=lambda student: _link(course, assignment, student),
        alike=sum(not each.looked_at for each in class_findings(course, marked_on, results)),
    )
    path = report_path(course, assignment)
    write_whole(path, page)
    return path


def comparable_scores(graded: list[Result], exercises: list[Question]) -> tuple[list[float], float]:
    """Each student's points, and the maximum, over the parts that are marked for everyone."""
    parts = [part for exercise in exercises for part in exercise.parts]
    counted = [part for part in parts if all(part.name in result.marks for result in graded)]
    scores = [sum(result.marks[part.name] for part in counted) for result in graded]
    return scores, round(sum(part.points for part in counted), 9)


def histogram(scores: list[float], out_of: float) -> list[int]:
    """How many scores fall in each tenth of the maximum. The last tenth includes full marks."""
    tenths = [int(round(BINS * score / out_of, 9)) for score in scores] if out_of else []
    counts = Counter(min(max(tenth, 0), BINS - 1) for tenth in tenths)
    return [counts[tenth] for tenth in range(BINS)]


def all_right(result: Result, exercise: Question) -> bool:
    verdicts = [result.verdicts.get(part.name) for part in exercise.parts]
    return all(each.outcome == "right" for each in verdicts if each)


def outcome(result: Result, exercise: Question) -> str:
    score = exercise.earned(result.marks)
    if score is None:
        return "unmarked"
    if score >= exercise.points and (exercise.points or all_right(result, exercise)):
        return "full"
    if score > 0:
        return "part"
    tests = [result.verdicts[part.name] for part in exercise.parts if part.name in result.verdicts]
    untouched = result.answers.get(exercise.name) == exercise.stub.strip()
    untouched |= {test.outcome for test in tests} == {"not started"}
    return "blank" if untouched else "none"


def standing(result: Result) -> dict[str, Verdict]:
    """The verdicts that no marker has overruled."""
    return {key: each for key, each in result.verdicts.items() if not result.is_overruled(key)}


def is_shared(verdict: Verdict) -> bool:
    """Whether others can have made the same mistake. Each faulty line is faulty in its own way."""
    return bool(verdict.mistake) and verdict.mistake_id != FAULTY_LINE.id


def common_mistakes(graded: list[Result], exercises: list[Question]) -> list[CommonMistake]:
    """Most common first, then each exercise's other wrong answers, which have no name.

    A student counts once, however many tests the mistake failed.
    """
    found: dict[tuple[str, str], CommonMistake] = {}
    for result in graded:
        verdicts = standing(result)
        for exercise in exercises:
            theirs = [verdicts[part.name] for part in exercise.parts if part.name in verdicts]
            wrong = [each for each in reversed(theirs) if each.outcome == "wrong"]
            named = {each.mistake_id or each.mistake: each for each in wrong if is_shared(each)}
            for key, verdict in (named or ({"": wrong[-1]} if wrong else {})).items():
                name, section = (verdict.mistake, verdict.section) if key else ("", "")
                new = CommonMistake(name, exercise, section, verdict.message)
                found.setdefault((exercise.name, key), new).students.append(result.label)
    return sorted(found.values(), key=lambda mistake: (not mistake.name, -len(mistake.students)))


def missed_items(
    exercises: list[Question], marked: list[tuple[str, Breakdown]]
) -> list[tuple[Question, Criterion, int, int]]:
    """Each item of a mark scheme, how many lost points on it and of how many; the worst first."""
    by_name = {each.name: each for each in exercises}
    lost: dict[tuple[str, Criterion], list[bool]] = {}
    for name, breakdown in marked:
        for item, met in breakdown.ticks:
            lost.setdefault((name, item), []).append(met == (item.points < 0))
    rows = [(by_name[name], item, sum(each), len(each)) for (name, item), each in lost.items()]
    return sorted(rows, key=lambda row: -row[2])


def sections_to_teach_again(graded: list[Result]) -> list[tuple[str, int]]:
    """The lesson sections behind named mistakes, each with its number of students."""
    counts: Counter[str] = Counter()
    for result in graded:
        wrong = [each for each in standing(result).values() if each.outcome == "wrong"]
        counts.update(sorted({each.section for each in wrong if each.section and is_shared(each)}))
    return counts.most_common()


def waiting_by_reason(results: list[Result], assignment: str) -> list[Reason]:
    """Rare reasons first, so that one damaged file is not lost below 300 unmarked answers."""
    reasons: dict[str, Reason] = {}
    for result in results:
        for wait in result.waiting:
            name = headline(wait, result)
            reason = reasons.setdefault(name, Reason(name, next_step(wait, result, assignment)))
            reason.details.setdefault(result.student, wait.detail if wait.why in EXPLAINED else "")
    return sorted(reasons.values(), key=lambda reason: len(reason.details))


def _link(course: Course, assignment: str, student: str) -> str:
    """From the report to the student's files."""
    folder = os.path.relpath(course.submitted(student, assignment), course.root / "reports")
    return quote(f"{Path(folder).as_posix()}/")
