"""The requests of the view in which one question is marked, answer after answer."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import replace

from course_tools.errors import CourseError
from course_tools.gradebook import by_hand
from course_tools.gradebook.answers import Answers, student_of
from course_tools.gradebook.autograded import answer_cell, autograded_cells
from course_tools.gradebook.book import Step
from course_tools.gradebook.decisions import Given, Kind, short_digest
from course_tools.gradebook.groups import reach
from course_tools.gradebook.result import Result
from course_tools.marking.desk import Desk, Reply
from course_tools.pages.markup import markdown


def scheme(desk: Desk, question: str) -> Reply:
    with _answers(desk, question) as (step, _):
        items, out_of = step.terms.criteria[question].now, desk.book.asked.points[question]
    model = next(cell.model for cell in desk.assignment.cells if cell.key == question)
    html = desk.html("scheme.html.j2", question=desk.questions[question], items=items, model=model)
    return {"html": html, "out_of": out_of, "version": _scheme_version(step, question)}


def take(
    desk: Desk,
    question: str,
    marker: str,
    after: str = "",
    marked_too: bool = False,
    names: bool = False,
) -> Reply:
    """The next answer that nobody else has open."""
    while True:
        with _answers(desk, question) as (step, answers):
            answers.let_go(marker)
            answer = answers.next_free(after, marked_too, desk.withdrawn)
            reply, group = _claimed(desk, step, answers, marker, answer)
        if not answer:
            return reply | {"answer": None}
        if not marked_too or _stands_for_the_group(desk, question, group):
            return reply | {"answer": _describe(desk, question, answer, group, names, reply)}
        after = answer


def reopen(desk: Desk, question: str, marker: str, answer: str, names: bool = False) -> Reply:
    """Also renews the marker's claim on it."""
    with _answers(desk, question) as (step, answers):
        answers.let_go(marker)
        reply, group = _claimed(desk, step, answers, marker, answer)
    return reply | {"answer": _describe(desk, question, answer, group, names, reply)}


def release(desk: Desk, question: str, marker: str) -> Reply:
    with desk.book.step() as step:
        if question in step.layout.marked:
            Answers(step.db, step.layout, question).let_go(marker)
    return {}


def save(
    desk: Desk,
    question: str,
    answer: str,
    version: str,
    met: list[str] | None,
    typed: float | None,
    comment: str,
    keep_mark: bool = False,
    by: str = "",
) -> Reply:
    """Refuses if the answer is no longer as the marker saw it. `keep_mark` says that they left
    the ticks and the typed mark alone, which may be worth something else by now."""
    group = _group(desk, answer)
    with _answers(desk, question, group, by) as (step, _):
        result, comment = step.results[group[0]], comment.strip()
        now, mark = _state(step, result, question), result.cells[question]
        given = by_hand.ticked(step, question, met, typed)
        if now["version"] != version:
            is_same = (mark.given or Given(), now["comment"], mark.wait) == (given, comment, None)
            # It may have been saved already, though the reply was lost.
            return now if is_same and now["version"][:16] == version[:16] else {"overtaken": True}
        if keep_mark and mark.given:
            given = by_hand.ticked(step, question, now["met"], now["typed"])
        if comment != now["comment"] or now["is_old_comment"]:
            by_hand.give_comment(step, group[0], question, comment, together=True)
        if given != (mark.given or Given()) or (now["waiting"] and given.points is not None):
            by_hand.give_mark(step, group[0], question, given, together=True)
    return _state(step, step.results[group[0]], question)


def set_points(desk: Desk, question: str, item: str, points: float, by: str = "") -> Reply:
    with desk.book.step(by=by) as step:
        by_hand.set_item_points(step, question, item, points)
    return {}


def preview(desk: Desk, text: str) -> Reply:
    return {"html": markdown(text)}


def whole_notebook(desk: Desk, question: str, answer: str) -> Reply:
    student = student_of(desk.course, answer)
    cells = autograded_cells(desk.course, desk.name, student, desk.questions[question].notebook)
    return {"html": desk.html("notebook.html.j2", cells=cells)}


@contextmanager
def _answers(
    desk: Desk, question: str, students: Sequence[str] = (), by: str = ""
) -> Iterator[tuple[Step, Answers]]:
    if question not in desk.book.asked.items:
        raise CourseError(f"The assignment no longer has the question {question}. Reload the page.")
    with desk.book.step(students, by) as step:
        yield step, Answers(step.db, step.layout, question)


def _group(desk: Desk, answer: str) -> list[str]:
    """Whose answer it is, and then their partners."""
    student = student_of(desk.course, answer)
    return [student, *desk.partners(student)]


def _stands_for_the_group(desk: Desk, question: str, group: list[str]) -> bool:
    """A marked group is shown once, as a member who has the group's mark. A second look at the same
    answer would invite the marker to overwrite the mark of a member who was marked apart."""
    if len(group) == 1:
        return True
    with desk.book.step(group) as step:
        own = {
            each: [(kind, question) in step.results[each].own for kind in (Kind.MARK, Kind.COMMENT)]
            for each in sorted(group)
        }
    is_waiting = _state(step, step.results[group[0]], question)["waiting"]
    return is_waiting or group[0] == min(own, key=own.__getitem__)


def _claimed(
    desk: Desk, step: Step, answers: Answers, marker: str, answer: str | None
) -> tuple[Reply, list[str]]:
    group = _group(desk, answer) if answer else []
    criteria = step.terms.criteria[answers.cell].now
    reply = {
        "open_elsewhere": bool(group) and not answers.claim(marker, group),
        "progress": answers.progress(desk.withdrawn),
        "points": {each.id: each.points for each in criteria},
        "comments": answers.comments(),
        "scheme": _scheme_version(step, answers.cell),
    }
    return reply, group


def _scheme_version(step: Step, question: str) -> str:
    """An item's points may change without it."""
    items = [(e.id, replace(e.item, points=0)) for e in step.terms.criteria[question].now]
    return short_digest(items, step.terms.facts.asked.points[question])


def _state(step: Step, result: Result, question: str) -> Reply:
    if question not in result.cells:
        raise CourseError("This work has been taken out of submitted/. Reload the page.")
    mark, said = result.cells[question], result.said.get(question)
    ticks = mark.breakdown.ticks if mark.breakdown else []
    met = sorted(each.id for each, is_met in ticks if is_met) if ticks else None
    earned = by_hand.ticked(step, question, met, None).points
    decided = [each and each.step for each in (mark.decision, said and said.decision)]
    return {
        "met": met,
        "typed": mark.points if mark.given and mark.points != earned else None,
        "comment": said.decision.value if said else "",
        "is_old_comment": bool(said and said.is_on_old_answer),
        "mark": mark.points,
        "waiting": bool(mark.wait or (said and said.is_on_old_answer)),
        "version": short_digest(mark.basis, _scheme_version(step, question))
        + short_digest(decided),
    }


def _describe(
    desk: Desk, name: str, answer: str, group: list[str], names: bool, reply: Reply
) -> Reply:
    question = desk.questions[name]
    with desk.book.step(group) as step:
        result = step.results[group[0]]
    state = _state(step, result, name)
    reached = reach(step, group[0], Kind.MARK, name, together=True).students
    cells = autograded_cells(desk.course, desk.name, result.student, question.notebook)
    html = desk.html(
        "answer.html.j2",
        question=question,
        result=result,
        mark=result.cells[name],
        cell=answer_cell(cells, question),
        cells=cells,
        pictures_beside={k: v for each in cells for k, v in each.get("attachments", {}).items()},
        names=names,
        group=group,
        reached=reached,
        is_own=(Kind.MARK, name) in result.own,
        readers=reach(step, group[0], Kind.COMMENT, name, together=True).students,
        marks=[each.cells[name].points for each in step.results.values() if name in each.cells],
        open_elsewhere=reply["open_elsewhere"],
    )
    who = "; ".join(step.results[each].label for each in reached if names)
    return state | {"id": answer, "who": who, "html": html}
