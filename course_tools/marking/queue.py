"""The requests of "Needs a person". Hand-ins that wait for one cause are one entry."""

from collections import defaultdict
from dataclasses import dataclass, field

from course_tools.errors import CourseError
from course_tools.gradebook import by_hand
from course_tools.gradebook.answers import Answers
from course_tools.gradebook.decisions import Absent, Settlement, short_digest
from course_tools.gradebook.result import Result, Wait, Why
from course_tools.marking.desk import Desk, Reply
from course_tools.pages.next_steps import headline

FOR_MANY = Why.DOUBT, Why.LOWER, Why.POINTS_CHANGED, Why.TEST_CHANGED

Held = dict[str, list[Wait]]  # by student


@dataclass
class Queue:
    results: dict[str, Result]
    files: list[str]
    stale: list[Result] = field(default_factory=list)
    absent: list[Result] = field(default_factory=list)
    unsound: dict[str, Held] = field(default_factory=dict)  # by why
    causes: dict[str, Held] = field(default_factory=dict)  # by headline
    singly: Held = field(default_factory=lambda: defaultdict(list))

    def __len__(self) -> int:
        groups = self.files, self.unsound, self.causes, self.singly
        return bool(self.stale) + bool(self.absent) + sum(map(len, groups))


def queue_of(desk: Desk) -> Queue:
    found = Queue(desk.results(), list(desk.book.collection.unplaced))
    for student, result in found.results.items():
        if result.stale:
            found.stale.append(result)
            continue
        for wait in result.waiting:
            doubts = result.record.doubts_about(wait.cell) if result.record else []
            if wait.why == Why.ABSENT:
                found.absent.append(result)
            elif wait.why == Why.UNSOUND:
                found.unsound.setdefault(wait.detail, defaultdict(list))[student].append(wait)
            elif wait.why in FOR_MANY and not any(doubt.files for doubt in doubts):
                held = found.causes.setdefault(headline(wait, result), defaultdict(list))
                held[student].append(wait)
            elif wait.why == Why.UNMARKED and wait.cell in desk.book.asked.items:
                continue  # it is in its question's tab
            elif wait.why != Why.TO_COME:
                found.singly[student].append(wait)
    return found


def queue(desk: Desk) -> Reply:
    return {"html": desk.html("queue.html.j2", queue=queue_of(desk))}


def counts(desk: Desk) -> Reply:
    """For the tabs. `version` changes whenever a list would, and `runs` when copied work may."""
    found = queue_of(desk)
    with desk.book.step() as step:
        asked = desk.book.asked.items.keys() & step.layout.marked.keys()
        questions = {
            cell: Answers(step.db, step.layout, cell).progress(desk.withdrawn) for cell in asked
        }
    states = [
        (r.total, r.penalty, len(r.waiting), len(r.decisions)) for r in found.results.values()
    ]
    works = [each.record and each.record.work for each in found.results.values()]
    runs = short_digest(works, len(step.terms.facts.decisions))
    return {
        "queue": len(found),
        "questions": {cell: questions.get(cell) for cell in desk.book.asked.items},
        "version": short_digest(states, found.files, len(found), runs),
        "runs": runs,
    }


def show_stale(desk: Desk) -> Reply:
    stale, unfinished = queue_of(desk).stale, desk.book.collection.unfinished
    return {"html": desk.html("stale.html.j2", stale=stale, unfinished=unfinished)}


def grade_stale(desk: Desk) -> Reply:
    students = [each.student for each in queue_of(desk).stale]
    desk.grade(students)
    return {"message": f"Graded {len(students)}."}


def show_cause(desk: Desk, cause: str) -> Reply:
    found = queue_of(desk)
    held = [(found.results[s], waits) for s, waits in _entry(found.causes, cause).items()]
    versions = {result.student: by_hand.version_of(result) for result, _ in held}
    return {"html": desk.html("cause.html.j2", cause=cause, held=held, versions=versions)}


def accept(
    desk: Desk, versions: dict[str, str], marks: dict[str, float | None], by: str = ""
) -> Reply:
    """`marks` go by "student/cell". One that is left empty goes on waiting."""
    with desk.book.step(versions, by) as step:
        if versions != {s: by_hand.version_of(result) for s, result in step.results.items()}:
            raise by_hand.Overtaken
        for name, points in marks.items():
            student, _, cell = name.partition("/")
            alike = all(marks.get(f"{p}/{cell}") == points for p in step.facts[student].partners)
            try:
                if points is not None:
                    by_hand.give_points(step, student, cell, points, together=alike)
            except CourseError as error:
                raise CourseError(f"{step.results[student].label}: {error.message}") from None
        step.new[:] = {(each.student, each.cell): each for each in step.new}.values()
    return {"message": f"Saved {len(step.new)} mark{'s' * (len(step.new) != 1)}."}


def show_unsound(desk: Desk, why: str) -> Reply:
    found = queue_of(desk)
    tests = {wait.cell for waits in _entry(found.unsound, why).values() for wait in waits}
    verdicts = [each.verdicts for each in found.results.values() if not each.stale]
    cells = [cell for cell in desk.assignment.cells if cell.key in tests]
    rows = [(cell, [each[cell.key] for each in verdicts if cell.key in each]) for cell in cells]
    version = desk.assignment.fingerprint
    return {"html": desk.html("unsound.html.j2", why=why, rows=rows, version=version)}


def settle_test(desk: Desk, settlements: dict[str, str], version: str, by: str = "") -> Reply:
    if version != desk.assignment.fingerprint:
        raise by_hand.Overtaken
    with desk.book.step(by=by) as step:
        for test, settlement in settlements.items():
            by_hand.settle_test(step, test, Settlement(settlement))
    return {"message": "That holds for the whole class."}


def show_absent(desk: Desk) -> Reply:
    found = queue_of(desk)
    return {"html": desk.html("absent.html.j2", absent=found.absent, files=found.files)}


def settle_absent(desk: Desk, students: dict[str, str], by: str = "") -> Reply:
    for student in students:
        desk.folder(student)
    with desk.book.step(students, by) as step:
        for student, how in students.items():
            if how != step.results[student].absent:
                by_hand.settle_absence(step, student, Absent(how))
    return {"message": f"Settled {len(step.new)}."}


def _entry(entries: dict[str, Held], name: str) -> Held:
    if name not in entries:
        raise CourseError("This has been dealt with already.")
    return entries[name]
