"""What is pointed out in one graded class."""

import json
import math
import re
from collections.abc import Iterator
from dataclasses import dataclass, field
from functools import cache
from pathlib import Path

from course_tools.assignments.assignment import Assignment
from course_tools.copying.likeness import Span, find_likenesses
from course_tools.copying.phrases import Phrase, phrases
from course_tools.course import Course
from course_tools.files import digest
from course_tools.gradebook.book import Book
from course_tools.gradebook.decisions import Decision, Kind, not_undone
from course_tools.gradebook.result import Result
from course_tools.submissions.collection import read_collection
from course_tools.submissions.folder import handed_in
from course_tools.workspace.material import MATERIAL, PACKAGE

# Lines that only the instructor's copy of a notebook has.
MARKERS = re.compile(rb"BEGIN (?:SOLUTION|HIDDEN TESTS|MARK SCHEME)")
LONGEST_READ = 20_000_000  # bytes of a file that are searched for them


@dataclass
class Finding:
    """Two hand-ins that are alike, or one that holds the answer key."""

    first: Result
    second: Result | None
    shared: dict[str, tuple[list[Span], list[Span]]] = field(default_factory=dict)  # by cell
    markers: list[str] = field(default_factory=list)
    bits: float = math.inf
    looked_at: Decision | None = None

    @property
    def id(self) -> str:
        """Another answer makes another finding."""
        who = [(each.student, each.answers) for each in (self.first, self.second) if each]
        return f"alike/{digest(json.dumps(who), {})}"


def class_findings(
    course: Course, assignment: Assignment, results: dict[str, Result]
) -> list[Finding]:
    """The key first, then the most improbable. A group's hand-in is compared once."""
    collection = read_collection(course, assignment.name)
    compared: dict[str, Result] = {}
    for student, result in results.items():
        if result.answers and compared.keys().isdisjoint(collection.partners(student)):
            compared[student] = result
    people = list(compared.values())
    cells = [cell for cell in assignment.cells if cell.role == "answer"]
    given = [p for cell in assignment.cells for p in phrases(cell.released, cell.type == "code")]
    likenesses = find_likenesses(
        [each.answers for each in people],
        {cell.key: cell.type == "code" for cell in cells},
        [*given, *_course_phrases(course.root)],
        {cell.key: cell.model for cell in cells},
    )
    found = [
        Finding(
            people[each.first],
            None if each.second is None else people[each.second],
            each.shared,
            bits=each.bits,
        )
        for each in likenesses
    ]
    with_key = {each.first.student: each for each in found if each.second is None}
    for student, markers in _with_markers(course, assignment, list(compared)):
        if student not in with_key:
            found.insert(0, with_key.setdefault(student, Finding(results[student], None)))
        with_key[student].markers = markers
    note_looks(found, Book(course, assignment))
    return found


def note_looks(findings: list[Finding], book: Book) -> None:
    looks = not_undone(book.decisions(student=[""], kind=[Kind.LOOKED, Kind.UNDO]))
    for each in findings:
        each.looked_at = next((look for look in looks if look.value == each.id), None)


@cache
def _course_phrases(root: Path) -> list[Phrase]:
    """Quoting the lessons, or the library that they tell students to read, is no evidence."""
    texts = [
        (path.read_text(encoding="utf-8"), True) for path in PACKAGE.parent.glob("course_lib/*.py")
    ]
    for path in [path for folder in {MATERIAL, root} for path in folder.glob("notebooks/*.ipynb")]:
        for cell in json.loads(path.read_bytes())["cells"]:
            texts.append((source := "".join(cell["source"]), cell["cell_type"] == "code"))
            texts += [(block, True) for block in re.findall(r"(?s)```\w*\n(.*?)```", source)]
    return [phrase for text, is_code in texts for phrase in phrases(text, is_code)]


def _with_markers(
    course: Course, assignment: Assignment, students: list[str]
) -> Iterator[tuple[str, list[str]]]:
    """In the files as they came, since grading puts the test cells right."""
    released = set(MARKERS.findall("\n".join(cell.released for cell in assignment.cells).encode()))
    for student in students:
        markers = set()
        for name, path in handed_in(course.submitted(student, assignment.name)).items():
            if ".ipynb" in name:
                with path.open("rb") as file:
                    markers.update(MARKERS.findall(file.read(LONGEST_READ)))
        if markers - released:
            yield student, sorted(marker.decode() for marker in markers - released)
