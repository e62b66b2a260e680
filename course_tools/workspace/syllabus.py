"""The order of a course's lessons and assignments, and the cells and links that follow from it."""

import math
import posixpath
import re
from collections.abc import Callable, Mapping
from dataclasses import dataclass
from pathlib import PurePosixPath
from urllib.parse import quote

from course_lib.progress.places import ASSIGNMENTS, LESSONS, WELCOME
from course_tools.workspace.links import retarget
from course_tools.workspace.notebooks import (
    FILLED_IN,
    ONWARD,
    PAGES,
    Cell,
    Notebook,
    is_filled_in,
    source_of,
    unlinked,
)

LESSON = re.compile(rf"{LESSONS}/([0-9]+)[^/]*\.ipynb")
ASSIGNMENT = re.compile(rf"{ASSIGNMENTS}/([^/]+)/[^/]+\.ipynb")
# A lesson's title, and under it in italics the question that it answers.
OPENING = re.compile(r"^#+ +(.+?)[ \t]*$(?:\s+([*_])([^*_\n].*)\2[ \t]*$)?", re.M)


@dataclass(frozen=True)
class Entry:
    name: str  # the notebook's path in a workspace
    title: str
    question: str
    number: float  # a lesson's own; for an assignment, that of the lesson which it follows

    def link(self, page: str) -> str:
        target = posixpath.relpath(self.name, posixpath.dirname(page) or ".")
        return f"[{_plain(self.title)}]({quote(target, safe='/')})"


@dataclass(frozen=True)
class Syllabus:
    lessons: list[Entry]
    assignments: list[Entry]

    @classmethod
    def of(cls, notebooks: Mapping[str, Notebook]) -> "Syllabus":
        lessons, assignments = [], []
        for name, notebook in notebooks.items():
            if (lesson := LESSON.fullmatch(name)) and name != WELCOME:
                lessons.append(_entry(name, notebook, int(lesson[1])))
            elif ASSIGNMENT.fullmatch(name):
                after = notebook["metadata"].get("course", {}).get("after_lesson")
                assignments.append(
                    _entry(name, notebook, after if type(after) is int else math.inf)
                )
        return cls(sorted(lessons, key=_place), sorted(assignments, key=_place))

    def lesson_before(self, assignment: Entry) -> Entry | None:
        """Where its own lesson is dropped, the one before that stands in."""
        earlier = [each for each in self.lessons if each.number <= assignment.number < math.inf]
        return earlier[-1] if earlier else None

    def contents(self, page: str) -> str:
        lessons = [(each.link(page), each.question) for each in self.lessons]
        assignments = [
            (each.link(page), _plain(before.title) if (before := self.lesson_before(each)) else "")
            for each in self.assignments
        ]
        tables = [
            _table(("Lesson", "The question it answers"), lessons),
            _table(("Assignment", "Do it after"), assignments),
        ]
        return "\n\n".join(filter(None, tables))

    def onward(self, lesson: Entry) -> str:
        ready = [a.link(lesson.name) for a in self.assignments if self.lesson_before(a) == lesson]
        paragraphs = [f"You are ready for {' and '.join(ready)}."] if ready else []
        if following := self.lessons[self.lessons.index(lesson) + 1 :]:
            paragraphs += [f"Next is {following[0].link(lesson.name)}. {following[0].question}"]
        else:
            paragraphs += ["This is the last lesson so far."]
        return "\n\n".join(paragraphs).strip()

    def fill_in(self, name: str, notebook: Notebook) -> None:
        """Write the welcome page's contents or a lesson's link onward, adding that if need be."""
        cells = [cell for cell in notebook["cells"] if is_filled_in(cell)]
        if lesson := next((each for each in self.lessons if each.name == name), None):
            if not cells:
                cells = [{"cell_type": "markdown", "metadata": {}}]
                cells[0] |= {"id": ONWARD} if notebook.get("nbformat_minor", 0) >= 5 else {}
                notebook["cells"] += cells
            _write(cells[-1], self.onward(lesson), filled_in=True)
        elif name == WELCOME and cells:
            _write(cells[-1], self.contents(name), filled_in=True)


def relink(name: str, notebook: Notebook, copy_of: Callable[[str], str | None]) -> None:
    """Send each link to the copy that is in use. Of a link to an absent page, the text is left."""

    def place_of(target: str) -> str | None:
        if not target.endswith(PAGES):
            return ""
        copy = copy_of(re.sub("^release/", f"{ASSIGNMENTS}/", target))
        return copy and quote(posixpath.relpath(copy, posixpath.dirname(name)))

    for cell in filter(_is_prose, notebook["cells"]):
        _write(cell, retarget(source_of(cell), name, place_of), FILLED_IN in cell["metadata"])


def take_links(theirs: Notebook, ours: Notebook) -> None:
    """Bring the links in a student's copy up to date, in the cells that they have not changed."""
    prose = [cell for cell in ours["cells"] if _is_prose(cell)]
    filled_in = [cell for cell in prose if FILLED_IN in cell["metadata"]]
    linked = {unlinked(cell): source_of(cell) for cell in prose}
    for cell in filter(_is_prose, theirs["cells"]):
        if FILLED_IN not in cell["metadata"]:
            _write(cell, linked.get(unlinked(cell), source_of(cell)), filled_in=False)
        elif filled_in and is_filled_in(cell):
            _write(cell, source_of(filled_in[-1]), filled_in=True)


def _is_prose(cell: Cell) -> bool:
    """nbgrader's cells are left alone, because it keeps a checksum of each."""
    return cell["cell_type"] == "markdown" and "nbgrader" not in cell["metadata"]


def _write(cell: Cell, text: str, filled_in: bool) -> None:
    if text != "".join(cell.get("source", "\0")):
        cell["source"] = text.splitlines(keepends=True)
    if filled_in:
        cell["metadata"][FILLED_IN] = text


def _entry(name: str, notebook: Notebook, number: float) -> Entry:
    texts = (source_of(cell) for cell in notebook["cells"] if cell["cell_type"] == "markdown")
    opening = next(filter(None, map(OPENING.search, texts)), None)
    title, question = opening.group(1, 3) if opening else (PurePosixPath(name).stem, "")
    return Entry(name, title, question or "", number)


def _place(entry: Entry) -> tuple[float, str]:
    return entry.number, entry.name


def _plain(title: str) -> str:
    return re.sub(r"[\\\[\]<>]", lambda sign: f"&#{ord(sign[0])};", title)


def _table(heading: tuple[str, str], rows: list[tuple[str, str]]) -> str:
    width = 2 if any(second for _, second in rows) else 1
    lines = [[text.replace("|", "&#124;") for text in row[:width]] for row in [heading, *rows]]
    lines.insert(1, [":--"] * width)
    return "\n".join(f"| {' | '.join(line)} |" for line in lines) if rows else ""
