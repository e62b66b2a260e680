"""Two notebooks that differ only in a written answer."""

import marking_class
import pytest
import small_assignment as small
from marking_class import hand_in, work
from nbformat import reads, writes
from nbformat.v4 import new_markdown_cell
from small_assignment import NAME

from course_tools.grading.batch import grade_class
from course_tools.marking import by_question, by_student, placing
from course_tools.marking.desk import Desk


@pytest.mark.parametrize("has_tests", [True, False])
def test_the_mark_waits_for_a_choice_though_another_answer_is_blank(course, has_tests):
    marking_class.write_source(course)
    drafts = [reads(work(course, text=text), 4) for text in ("Draft.", "Final.")]
    source = small.notebook()
    source.cells.append(small.cell(new_markdown_cell, "Model.", "more", points=1, solution=True))
    if not has_tests:
        source.cells = [c for c in source.cells if c.id not in ("visible", "hidden")]
    small.write(course, source)
    for draft, name in zip(drafts, [f"{NAME}.ipynb", "final.ipynb"], strict=True):
        draft.cells = [c for c in draft.cells if has_tests or c.id not in ("visible", "hidden")]
        hand_in(course, "ann", writes(draft), name)
    grade_class(course, NAME)

    desk = Desk(course, NAME)
    assert "Which file counts?" in by_student.show_student(desk, "ann")["html"]
    card = by_question.take(desk, "why", "me")["answer"]
    assert "Choose the file first" in card["html"]
    by_question.save(desk, "why", card["id"], card["version"], None, 1, "")
    assert desk.results()["ann"].score is None
    placing.choose_file(desk, "ann", "final.ipynb")
    assert desk.results()["ann"].answers["why"] == "Final."
    marking_class.confirm(desk, "ann", {"why": 3, "more": 0})
    assert desk.results()["ann"].score == 3 + 3 * has_tests
