"""The requests of a student's sheet: their marks, comments and lateness."""

from datetime import timedelta
from operator import attrgetter

from course_tools.errors import CourseError
from course_tools.gradebook import by_hand
from course_tools.gradebook.book import Step
from course_tools.gradebook.decisions import Kind
from course_tools.gradebook.groups import reach
from course_tools.gradebook.result import LATENESS, Result, Why
from course_tools.marking.desk import Desk, Reply
from course_tools.marking.file_previews import previews
from course_tools.marking.history import steps_of
from course_tools.submissions.folder import handed_in

LONGEST_DAYS = 1000
Length = dict[str, float | None]  # "days" and "hours", as they were typed


def class_list(desk: Desk) -> Reply:
    return {"html": desk.html("class_list.html.j2", results=desk.results().values())}


def show_student(desk: Desk, student: str) -> Reply:
    group = with_partners(desk, student, together=True)
    with desk.book.step(group) as step:
        result = step.results[student]
    files = [
        each
        for each in step.terms.facts.decisions
        if each.kind == Kind.UNDO or (each.kind == Kind.FILE and student in each.value["students"])
    ]
    # One who joined a group later has marks and comments from steps that name only the others.
    counting = [mark.decision for mark in result.cells.values()]
    counting += [said.decision for said in result.said.values()]
    shared = [each for each in counting if each and each.student != student]
    html = desk.html(
        "student.html.j2",
        student=student,
        result=result,
        version=by_hand.version_of(result),
        held=_held(result),
        partners=[step.results[each].label for each in group[1:]],
        apart=lambda kind, cell: _apart(step, student, Kind(kind), cell),
        files=previews(desk.assignment, handed_in(desk.folder(student))),
        due=step.terms.facts.due,
        how_late=[wait for wait in result.waiting if wait.why in LATENESS],
        moved=next((wait.detail for wait in result.waiting if wait.why == Why.MOVED), ""),
        settlements=step.terms.settlements,
        steps=steps_of(sorted([*files, *shared, *result.decisions], key=attrgetter("at"))),
    )
    return {"html": html}


def save_sheet(
    desk: Desk,
    student: str,
    version: str,
    marks: dict[str, float | None] | None = None,
    comments: dict[str, str] | None = None,
    extras: dict[str, float | None] | None = None,
    late: Length | None = None,
    extension: Length | None = None,
    confirm: bool = False,
    together: bool = False,
    by: str = "",
) -> Reply:
    """Saves what differs from the record. With `confirm`, also what waits and is unchanged."""
    late_by, extra = _length(late), _length(extension)
    with desk.book.step(with_partners(desk, student, together), by) as step:
        result = step.results[student]
        if by_hand.version_of(result) != version:
            raise by_hand.Overtaken
        confirmed = _held(result) if confirm else set()
        if confirm and result.waits_for(Why.MOVED):
            by_hand.confirm_move(step, student)
        if confirm and result.unreadable:  # the empty boxes show 0
            marks = {cell: points or 0 for cell, points in (marks or {}).items()}
        for cell, points in (extras or {}).items():  # which is one student's own
            if points != result.cells[cell].extra or (confirm and result.cells[cell].extra_is_old):
                by_hand.give_extra(step, student, cell, points)
        # To confirm what the group was given does not make it this member's own.
        for cell, points in (marks or {}).items():
            mark = result.cells.get(cell)
            is_changed = not mark or points != mark.points
            if is_changed or (cell in confirmed and mark and mark.wait):
                by_hand.give_points(step, student, cell, points, together or not is_changed)
        for cell, text in (comments or {}).items():
            is_changed = text.strip() != _comment(result, cell)
            if is_changed or cell in confirmed & result.said.keys() - result.comments.keys():
                by_hand.give_comment(step, student, cell, text, together or not is_changed)
        for each in step.results:
            if late_by is not None:
                by_hand.say_how_late(step, each, late_by, together)
            if extra is not None:
                by_hand.grant_extension(step, each, extra)
    return {"message": "Saved." if step.new else "Nothing had changed."}


def with_partners(desk: Desk, student: str, together: bool) -> list[str]:
    desk.folder(student)
    return [student, *(desk.partners(student) if together else ())]


def _apart(step: Step, student: str, kind: Kind, cell: str) -> list[Result]:
    """The partners whom a change on this sheet would not reach."""
    reached = reach(step, student, kind, cell, together=True).students
    return [each for each in step.results.values() if each.record and each.student not in reached]


def _comment(result: Result, question: str) -> str:
    said = result.said.get(question)
    return said.decision.value.replace("\r\n", "\n").strip() if said else ""


def _held(result: Result) -> set[str]:
    """The cells and comments that a person can confirm on this sheet."""
    if result.waits_for(Why.UNREADABLE, Why.UNREADABLE_AGAIN, Why.GRADER_FAILED):
        return {*result.cells, *result.said}
    return {w.cell for w in result.waiting if w.cell and w.why not in (Why.UNMARKED, Why.UNSOUND)}


def _length(typed: Length | None) -> timedelta | None:
    days, hours = (typed or {}).get("days"), (typed or {}).get("hours")
    if days is None and hours is None:
        return None
    if not 0 <= (days or 0) + (hours or 0) / 24 <= LONGEST_DAYS:
        raise CourseError(f"Type a time between 0 and {LONGEST_DAYS} days.")
    return timedelta(days=days or 0, hours=hours or 0)
