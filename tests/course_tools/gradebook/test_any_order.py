"""Random histories through the real grader, gradebook and page. test_histories.py has the many.

COURSE_GENERATED=200 tries more histories than CI has time for.
"""

import os
import random
import shutil
from concurrent.futures import ThreadPoolExecutor
from unittest.mock import patch

import marking_class
import pytest
import small_assignment as small
from nbformat.v4 import new_code_cell
from small_assignment import NAME

from course_tools.gradebook.class_results import class_results
from course_tools.grading import submission
from course_tools.grading.batch import grade_class
from course_tools.marking.desk import Desk

SOURCES = {"hidden": [2, 4], "why": [3, 1], "argument": [5, 2], "more": [None, 1]}
WORK = {
    "code": ["x + x", "x * x", "0", "__import__('not_here')"],
    "text": ["Because.", "It is so."],
    "pdf": ["", "", "%PDF one", "%PDF two"],
    "broken": [False, False, True],
}


class History:
    """One simulated student and their instructor, with a plain account of what each has done."""

    def __init__(self, course, rng):
        self.course, self.rng = course, rng
        self.source = {name: choices[0] for name, choices in SOURCES.items()}
        self.work = {name: choices[0] for name, choices in WORK.items()}
        self.given = []  # each mark that the instructor sent: its cell, and what it was for
        self.backup = None
        self.write_source()
        self.write_work()
        self.grade()

    @property
    def points(self):
        cells = {"visible": 1} | {name: self.source[name] for name in ("hidden", "why", "more")}
        return {cell: points for cell, points in cells.items() if points}

    def automatic(self, cell):
        """None where only a person can say."""
        x = {"visible": 2, "hidden": self.source["argument"], "more": 0}.get(cell)
        if x is None or self.work["broken"] or "import" in self.work["code"]:
            return None
        return self.points[cell] * (eval(self.work["code"], {"x": x}) == 2 * x)

    def basis(self, cell):
        answer = self.work["text" if cell == "why" else "code"], self.work["pdf"]
        return "broken" if self.work["broken"] else answer, self.points[cell]

    def write_source(self):
        notebook, x = small.notebook(), self.source["argument"]
        hidden = small.find(notebook, "hidden")
        hidden.source = hidden.source.replace("(5) == 10", f"({x}) == {2 * x}")
        if self.source["more"]:
            notebook.cells.insert(
                5, small.cell(new_code_cell, "assert not double(0)", "more", points=1)
            )
        for cell, points in self.points.items():
            small.find(notebook, cell).metadata.nbgrader.points = points
        small.write(self.course, notebook)

    def write_work(self):
        shutil.rmtree(self.course.submitted("ann", NAME), ignore_errors=True)
        code = f"def double(x):\n    return {self.work['code']}"
        whole = marking_class.work(self.course, code, self.work["text"])
        marking_class.hand_in(self.course, "ann", whole[:99] if self.work["broken"] else whole)
        if self.work["pdf"]:
            marking_class.hand_in(self.course, "ann", self.work["pdf"], "answer.pdf")

    def correct_the_assignment(self):
        name = self.rng.choice([*SOURCES])
        if name != "more" or not self.source["more"]:  # taking a marked cell away is refused
            self.source[name] = self.rng.choice(SOURCES[name])
        self.write_source()

    def resubmit(self):
        name = self.rng.choice([*WORK])
        self.work |= {"broken": False, name: self.rng.choice(WORK[name])}
        self.write_work()

    def grade(self, force=False):
        with ThreadPoolExecutor(1) as executor:
            grade_class(self.course, NAME, force=force, executor=executor)

    def grade_and_fail(self):
        with patch.object(submission, "read_work", side_effect=MemoryError):
            self.grade(force=True)

    def lose_the_record(self):
        (self.course.autograded("ann", NAME) / "grading.json").unlink(missing_ok=True)

    def back_up(self):
        self.backup = (self.course.root / "gradebook.db").read_bytes(), list(self.given)

    def restore(self):
        if self.backup:
            (self.course.root / "gradebook.db").write_bytes(self.backup[0])
            self.given = list(self.backup[1])

    def mark_in_formgrader(self):
        """Nothing of ours runs afterwards, so the next event finds it there."""
        self.grade()
        if not self.work["broken"]:
            mark = self.rng.choice([0.25, 0.75])
            with self.course.gradebook() as gradebook:
                row = gradebook.find_grade("why", NAME, NAME, "ann")
                row.manual_score, row.needs_manual_grade = mark, False
                gradebook.db.commit()
            self.given.append(("why", mark, self.basis("why")))

    def mark(self):
        """Gives a mark to each cell that waits, and to one more."""
        self.grade()
        waiting = {wait.cell for wait in self.result().waiting} | {self.rng.choice([*self.points])}
        cells = [cell for cell in self.points if cell in waiting or self.work["broken"]]
        marks = {cell: self.rng.choice([0, 0.5, self.points[cell]]) for cell in cells}
        marking_class.confirm(Desk(self.course, NAME), "ann", marks)
        self.given += [(cell, mark, self.basis(cell)) for cell, mark in marks.items()]
        result = self.result()
        assert result.final and marks.items() <= result.marks.items()

    def result(self):
        return class_results(self.course, NAME)["ann"]

    def check(self):
        result = self.result()
        for cell in self.points if result.final else ():
            mark = result.marks[cell]
            fits = [m for c, m, basis in self.given if (c, basis) == (cell, self.basis(cell))]
            assert mark in fits or (cell not in result.by_hand and mark == self.automatic(cell))
            assert cell != "why" or mark == fits[-1]


EVENTS = {
    History.resubmit: 5,
    History.correct_the_assignment: 3,
    History.grade: 5,
    History.mark: 3,
    History.grade_and_fail: 1,
    History.lose_the_record: 1,
    History.mark_in_formgrader: 2,
    History.back_up: 2,
    History.restore: 2,
}


@pytest.mark.parametrize("seed", range(int(os.environ.get("COURSE_GENERATED", 3))))
def test_a_final_mark_is_for_the_work_and_the_questions_as_they_are(course, seed):
    rng = random.Random(seed)
    history = History(course, rng)
    for event in [History.mark, *rng.choices([*EVENTS], [*EVENTS.values()], k=12), History.mark]:
        event(history)
        print(event.__name__, history.source, history.work, history.given)
        if event != History.mark_in_formgrader:
            history.check()
