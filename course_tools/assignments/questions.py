"""An assignment as a list of questions, with only the text that students were given."""

import re
from dataclasses import dataclass, field

from course_tools.assignments.assignment import Assignment, Notebook

HEADING = re.compile(r"^#{1,6} +(.+?)(?: \([\d.]+ points?\))?$", re.MULTILINE)


@dataclass
class Part:
    """A cell that carries points."""

    name: str  # the cell's key
    label: str
    points: float
    by_hand: bool


@dataclass
class Question:
    name: str  # the answer cell's key
    title: str  # Markdown, as is the question
    question: str
    is_code: bool
    stub: str  # the answer cell as it was released
    parts: list[Part] = field(default_factory=list)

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
    text = ""
    for cell in notebook.cells:
        if cell.type == "markdown" and cell.role != "answer":
            text += f"{cell.released}\n\n"
        by_hand = cell.role == "answer" or (cell.carries_points and cell.role != "test")
        if by_hand or (cell.carries_points and not questions):
            *_, title, asked = [cell.name, *HEADING.split(text)]
            is_code = cell.type == "code"
            questions.append(Question(cell.key, title, asked.strip(), is_code, cell.released))
            text = ""
        if cell.carries_points:
            label = "Hidden tests" if cell.is_hidden else "Visible tests"
            if earlier := sum(part.label.startswith(label) for part in questions[-1].parts):
                label += f", part {earlier + 1}"
            questions[-1].parts.append(Part(cell.key, label, cell.points, by_hand))
    return questions
