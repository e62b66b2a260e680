"""The requests of the view in which one question is marked, answer after answer."""

from dataclasses import asdict
from typing import Any

from course_tools.errors import CourseError
from course_tools.gradebook.autograded import answer_cell, autograded_cells
from course_tools.gradebook.by_hand import Overtaken
from course_tools.gradebook.written_answers import Answer, Marking
from course_tools.marking.desk import Desk
from course_tools.pages.markup import markdown

Reply = dict[str, Any]


def scheme(desk: Desk, question: str) -> Reply:
    answers, asked = desk.written[question], desk.questions[question]
    model = next(cell.model for cell in desk.assignment.cells if cell.key == question)
    html = desk.html(
        "scheme.html.j2",
        question=asked,
        items=answers.criteria(),
        model=model,
        out_of=answers.out_of,
    )
    return {"html": html, "out_of": answers.out_of}


def take(
    desk: Desk,
    question: str,
    marker: str,
    after: str = "",
    marked_too: bool = False,
    names: bool = False,
) -> Reply:
    return _showing(desk, question, desk.written[question].take(marker, after, marked_too), names)


def reopen(desk: Desk, question: str, marker: str, answer: str, names: bool = False) -> Reply:
    """Also renews the marker's claim on it."""
    return _showing(desk, question, desk.written[question].open(marker, answer), names)


def release(desk: Desk, question: str, marker: str) -> Reply:
    desk.written[question].release(marker)
    return {}


def save(
    desk: Desk,
    question: str,
    answer: str,
    version: str,
    met: list[str] | None,
    typed: float | None,
    comment: str,
    items: list[str] | None = None,
) -> Reply:
    """`items` are those that the marker had to choose from."""
    if items is not None and items != [each.id for each in desk.written[question].criteria()]:
        raise CourseError("The mark scheme has changed. Reload the page; your ticks are kept.")
    marking = Marking(met if met is None else sorted(met), typed, comment.strip())
    try:
        now = desk.written[question].save(answer, version, marking)
    except Overtaken:
        return {"overtaken": True}
    late = desk.written[question].late_among([now.student, *desk.partners(now.student)])
    return {"version": now.version, "reread": late}


def set_points(desk: Desk, question: str, item: str, points: float) -> Reply:
    answers = desk.written[question]
    return {"changed": answers.set_points(item, points), "reread": answers.late_among(None)}


def preview(desk: Desk, text: str) -> Reply:
    return {"html": markdown(text)}


def whole_notebook(desk: Desk, question: str, answer: str, marker: str) -> Reply:
    student = desk.written[question].open(marker, answer).student
    cells = autograded_cells(desk.course, desk.name, student, desk.questions[question].notebook)
    return {"html": desk.html("notebook.html.j2", cells=cells)}


def _showing(desk: Desk, question: str, answer: Answer | None, names: bool) -> Reply:
    progress, items, comments = desk.written[question].overview()
    return {
        "progress": asdict(progress),
        "points": {item.id: item.points for item in items},
        "comments": comments,
        "answer": answer and _describe(desk, question, answer, names),
    }


def _describe(desk: Desk, name: str, answer: Answer, names: bool) -> Reply:
    student, question = answer.student, desk.questions[name]
    record, partners = desk.record(student), desk.partners(student)
    cells = autograded_cells(desk.course, desk.name, student, question.notebook)
    pasted = {k: v for each in cells for k, v in each.get("attachments", {}).items()}
    earlier = [each for each in record.superseded if each["cell"] == name and answer.waiting]
    html = desk.html(
        "answer.html.j2",
        question=question,
        answer=answer,
        record=record,
        cell=answer_cell(cells, question),
        pictures_beside=pasted,
        names=names,
        partners=partners,
        earlier=earlier[-1] if earlier else None,
        cells=cells,
    )
    who = [desk.label(each) for each in [student, *partners] if names]
    return asdict(answer.marking) | {
        "id": answer.id,
        "version": answer.version,
        "mark": answer.mark,
        "waiting": answer.waiting,
        "who": "; ".join(who),
        "html": html,
    }
