"""An assignment as a list of exercises, read from the version that students get."""

import re
from dataclasses import dataclass, field

from nbgrader.utils import is_grade, is_solution, is_task

from course_tools.assignments.versions import Versions

HEADING = re.compile(r"^#{1,6} +(.+?)(?: \([\d.]+ points?\))?$", re.MULTILINE)


@dataclass
class Part:
    """A cell that carries points."""

    name: str
    label: str
    points: float
    by_hand: bool


@dataclass
class Exercise:
    name: str  # the answer cell's grade_id
    title: str  # Markdown, as is the question
    question: str
    is_code: bool
    stub: str  # the answer cell as it was released
    parts: list[Part] = field(default_factory=list)

    @property
    def points(self) -> float:
        return round(sum(part.points for part in self.parts), 9)

    def earned(self, marks: dict[str, float]) -> float | None:
        """The points that `marks` gives for this exercise, or None while a part is unmarked."""
        if any(part.name not in marks for part in self.parts):
            return None
        return round(sum(marks[part.name] for part in self.parts), 9)


def title_of(notebook: Versions) -> str:
    text = "\n".join(cell.source for cell in notebook.student.cells if cell.cell_type == "markdown")
    return next(iter(HEADING.findall(text)), notebook.name)


def exercises_of(notebook: Versions) -> list[Exercise]:
    """An exercise is an answer cell, the text from the heading above it, and the tests below."""
    exercises: list[Exercise] = []
    text = ""
    for cell, master in zip(notebook.student.cells, notebook.marker.cells, strict=True):
        if cell.cell_type == "markdown" and not is_solution(cell):
            text += f"{cell.source}\n\n"
        name = cell.metadata.get("nbgrader", {}).get("grade_id", "")
        by_hand = is_solution(cell) or is_task(cell)
        if by_hand or (is_grade(cell) and not exercises):
            *_, title, question = [name, *HEADING.split(text)]
            exercises.append(
                Exercise(name, title, question.strip(), cell.cell_type == "code", cell.source)
            )
            text = ""
        if is_grade(cell) or is_task(cell):
            label = "Visible tests" if cell.source == master.source else "Hidden tests"
            if earlier := sum(part.label.startswith(label) for part in exercises[-1].parts):
                label += f", part {earlier + 1}"
            points = float(cell.metadata.nbgrader.points)
            exercises[-1].parts.append(Part(name, label, points, by_hand))
    return exercises
