"""An assignment as a list of questions. Students were given all its text but `scheme`."""

import itertools
import re
from dataclasses import dataclass, field
from typing import Any

from course_tools.assignments.assignment import LIMITS_NOTE, Assignment, Cell, Notebook
from course_tools.assignments.mark_scheme import Scheme, read_scheme, scheme_text
from course_tools.assignments.statements import statements

HEADING = re.compile(r"^#{1,6} +(.+?)(?: \([\d.]+ points?\))?$", re.MULTILINE)
LABELS = {
    "visible": "Visible tests",
    "hidden": "Hidden tests",
    "both": "Visible and hidden tests",
    "by hand": "Marked by hand",
}


@dataclass
class Part:
    """A cell that carries points."""

    name: str  # the cell's key
    kind: str  # a key of LABELS
    number: int  # among the question's parts of that kind
    points: float

    @property
    def by_hand(self) -> bool:
        return self.kind == "by hand"

    @property
    def label(self) -> str:
        return LABELS[self.kind] + f", part {self.number}" * (self.number > 1)


@dataclass
class Question:
    name: str  # the answer cell's key
    title: str  # Markdown, as is the question
    question: str
    is_code: bool
    stub: str  # the answer cell as it was released
    notebook: str
    parts: list[Part] = field(default_factory=list)
    pictures: dict[str, Any] = field(default_factory=dict)  # pasted into the question
    scheme: Scheme = field(default_factory=Scheme)

    @property
    def by_hand(self) -> bool:
        return any(part.by_hand for part in self.parts)

    @property
    def points(self) -> float:
        return round(sum(part.points for part in self.parts), 9)

    def earned(self, marks: dict[str, float]) -> float | None:
        """The points that `marks` gives for this question, or None while a part is unmarked."""
        if any(part.name not in marks for part in self.parts):
            return None
        return round(sum(marks[part.name] for part in self.parts), 9)


def title_of(assignment: Assignment) -> str:
    text = "\n".join(cell.released for cell in assignment.cells if cell.type == "markdown")
    return next(iter(HEADING.findall(text)), assignment.name)


def questions_of(assignment: Assignment) -> list[Question]:
    """A question is an answer cell, the text from the heading above it, and the tests below."""
    return [question for notebook in assignment.notebooks for question in questions_in(notebook)]


def questions_in(notebook: Notebook) -> list[Question]:
    questions: list[Question] = []
    text, pictures = "", dict[str, Any]()
    for cell in notebook.cells:
        if cell.type == "markdown" and cell.role != "answer":
            text += re.sub(LIMITS_NOTE, "", cell.released).rstrip() + "\n\n"
            pictures |= cell.attachments or {}
        by_hand = cell.role == "answer" or (cell.carries_points and cell.role != "test")
        if by_hand or (cell.carries_points and not questions):
            *_, title, asked = [cell.name, *HEADING.split(text)]
            is_code = cell.type == "code"
            new = Question(cell.key, title, asked.strip(), is_code, cell.released, notebook.name)
            new.pictures = pictures
            questions.append(new)
            text, pictures = "", {}
        if cell.carries_points:
            hidden = "both" if statements(cell.released) else "hidden"
            kind = "by hand" if by_hand else hidden if cell.is_hidden else "visible"
            number = 1 + sum(part.kind == kind for part in questions[-1].parts)
            questions[-1].parts.append(Part(cell.key, kind, number, cell.points))
    _add_schemes(notebook.cells, [question for question in questions if question.by_hand])
    return questions


def _add_schemes(cells: list[Cell], questions: list[Question]) -> None:
    """A scheme belongs to the nearest answer under the same heading, or else to the nearest."""
    places = {cell.key: place for place, cell in enumerate(cells)}
    headings = (cell.type == "markdown" and bool(HEADING.search(cell.released)) for cell in cells)
    sections = list(itertools.accumulate(headings, initial=0))[1:]
    texts: dict[str, str] = {}
    for place, cell in enumerate(cells):
        if questions and (text := scheme_text(cell.source, cell.type == "code")):
            *_, nearest = min(
                (sections[at] != sections[place], abs(at - place), at < place, question.name)
                for question in questions
                for at in [places[question.name]]
            )
            texts[nearest] = f"{texts.get(nearest, '')}\n{text}"
    for question in questions:
        question.scheme = read_scheme(texts.get(question.name, ""))
