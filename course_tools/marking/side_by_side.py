"""The requests of the view of copied work."""

from course_tools.copying.findings import Finding, class_findings, note_looks
from course_tools.copying.likeness import Span
from course_tools.errors import CourseError
from course_tools.gradebook.decisions import Decision, Kind
from course_tools.marking.desk import Desk, Reply


def findings(desk: Desk, names: bool = False) -> Reply:
    results = {student: each for student, each in desk.results().items() if not each.absent}
    graded = [(each.student, each.answers) for each in results.values()]
    if graded != desk.compared:
        desk.findings, desk.compared = class_findings(desk.course, desk.assignment, results), graded
    note_looks(desk.findings, desk.book)
    html = desk.html("findings.html.j2", called=_Names(desk, names))
    return {"html": html, "count": sum(not each.looked_at for each in desk.findings)}


def show_finding(desk: Desk, finding: str, names: bool = False) -> Reply:
    found = _find(desk, finding)
    key = {cell.key: cell.model for cell in desk.assignment.cells}
    sides = found.first.answers, found.second.answers if found.second else key
    rows = []
    for name, question in desk.questions.items():
        spans = found.shared.get(name, ([], []))
        pieces = [
            _pieces(side.get(name, ""), each) for side, each in zip(sides, spans, strict=True)
        ]
        rows.append((question, name in found.shared, pieces))
    html = desk.html("finding.html.j2", finding=found, rows=rows, called=_Names(desk, names))
    return {"html": html}


def look_at(desk: Desk, finding: str, by: str = "") -> Reply:
    with desk.book.step(by=by) as step:
        step.new.append(Decision(Kind.LOOKED, value=_find(desk, finding).id))
    return {"message": "No mark was changed."}


class _Names(dict[str, str]):
    """By student. While names are hidden, a number shows who is in more than one pair."""

    def __init__(self, desk: Desk, shown: bool) -> None:
        for result in (r for each in desk.findings for r in (each.first, each.second) if r):
            self.setdefault(result.student, result.label if shown else f"Hand-in {len(self) + 1}")


def _find(desk: Desk, finding: str) -> Finding:
    for each in desk.findings:
        if each.id == finding:
            return each
    raise CourseError("These answers have changed. Open Copied work again.")


def _pieces(text: str, spans: list[Span]) -> list[str]:
    """Every second piece is shared."""
    cuts = [0, *(place for span in spans for place in span), len(text)]
    return [text[start:end] for start, end in zip(cuts, cuts[1:], strict=False)]
