"""One page for each student.

A page is put together from the released text, the grading record and the gradebook, and never
from the autograded notebook, which holds hidden tests and marking notes, but for the pictures that
the student pasted into an answer.
"""

from dataclasses import replace
from pathlib import Path
from typing import Any

from course_tools.assignments.questions import Question, title_of
from course_tools.course import Course
from course_tools.files import write_whole
from course_tools.gradebook.autograded import answer_cell, autograded_cells
from course_tools.gradebook.class_results import counted, graded_results
from course_tools.gradebook.editions import assignment_of_class
from course_tools.gradebook.result import Result
from course_tools.pages.markup import markdown
from course_tools.pages.render import render
from course_tools.submissions.folder import copy_receipts


class Feedback:
    """The pages of one assignment."""

    def __init__(self, course: Course, assignment: str) -> None:
        self.course = course
        self.assignment = assignment_of_class(course, assignment)
        self.results = graded_results(course, self.assignment)
        self.ready = {k: each for k, each in self.results.items() if each.marks or each.unreadable}
        self.written: set[str] = set()
        self.title, self.questions = (
            title_of(self.assignment),
            counted(self.assignment, self.results),
        )
        self.asked = {  # formatted once for the class
            each.name: markdown(each.question, each.pictures, allow_html=True)
            for each in self.questions
        }

    def page(self, student: str) -> str:
        """Without any suggestion that comes from a partner, who may have had it for other work."""
        result = self.results[student]
        cells = {
            key: mark
            for key, mark in result.cells.items()
            if not (mark.wait and mark.decision and mark.decision.student != student)
        }
        result = replace(result, cells=cells)
        return self._render(result, result.breakdowns)

    def group_page(self, members: list[str]) -> tuple[str, bool]:
        """What is the same for every member, and whether that is everything.

        An LMS shows this to them all. There is none unless they have the same answers.
        """
        results = [self.results[each] for each in members]
        first, code = results[0], {each.record and each.record.other_code for each in results}
        if len(code) > 1 or any(each.answers != first.answers for each in results):
            return "", False
        own = [
            (each.marks, each.comments, each.breakdowns, {"score": each.score}) for each in results
        ]
        marks, comments, ticks, score = shared = tuple(map(_shared, zip(*own, strict=True)))
        cells = {key: first.cells[key] for key in marks}
        result = replace(first, cells=cells, said={key: first.said[key] for key in comments})
        has_total = bool(score) and all(each.marks == marks for each in results)
        page = self._render(result, ticks, for_group=True, has_total=has_total)
        return page, all(each == shared for each in own)

    def _render(
        self,
        result: Result,
        breakdowns: dict[str, Any],
        for_group: bool = False,
        has_total: bool = True,
    ) -> str:
        return render(
            "feedback.html.j2",
            title=self.title,
            exercises=self.questions,
            questions=self.asked,
            result=result,
            answers=result.answers,
            for_group=for_group,
            has_total=has_total,
            breakdowns=breakdowns,
            pictures={q.name: self._pictures(result.student, q) for q in self.questions},
            other_code=result.record.other_code if result.record else "",
        )

    def _pictures(self, student: str, question: Question) -> Any:
        if "attachment:" not in self.results[student].answers.get(question.name, ""):
            return None
        cells = autograded_cells(self.course, self.assignment.name, student, question.notebook)
        return answer_cell(cells, question).get("attachments")

    def write(self, student: str) -> None:
        """The page covers the whole assignment. nbgrader hands back one for each notebook."""
        folder, page = self.course.feedback(student, self.assignment.name), self.page(student)
        for path in self._paths(student):
            write_whole(path, page)
        copy_receipts(self.course.autograded(student, self.assignment.name), folder)
        self.written.add(student)

    def final(self) -> dict[str, Path]:
        """By student, the pages on disk that show a final mark, as it stands now."""
        paths = {key: self._paths(key)[0] for key, each in self.ready.items() if each.final}
        return {
            key: path
            for key, path in paths.items()
            if key in self.written
            or (path.exists() and path.read_bytes() == self.page(key).encode())
        }

    def _paths(self, student: str) -> list[Path]:
        folder = self.course.feedback(student, self.assignment.name)
        return [folder / f"{notebook.name}.html" for notebook in self.assignment.notebooks]


def _shared(each: tuple[dict[str, Any], ...]) -> dict[str, Any]:
    first, *others = each
    return {key: value for key, value in first.items() if all(x.get(key) == value for x in others)}
