"""What is an item, what is private, and which answer a scheme belongs to."""

import pytest
import small_assignment as small
from nbformat.v4 import new_code_cell, new_markdown_cell
from two_exercises import Classroom, graded_cell

from course_tools.assignments.mark_scheme import Item, read_scheme, scheme_text
from course_tools.assignments.questions import questions_of
from course_tools.assignments.source import load_assignment


def test_items_and_notes():
    scheme = read_scheme(
        "No halves.\n\n"
        "1. Private $x$,\n   on two lines.\n   - Points: 1.5\n   - Students see: Says why.\n"
        "     Also private.\n   - reread: Lesson 3: Cost\n"
        "2. Rude.\n   - Points: -1\n"
        "3. Only a remark.\n\n"
        "- Reread: Lesson 2: Lines\n"
    )
    first, second = scheme.items
    assert (first.points, first.shown, first.reread) == (1.5, "Says why.", "Lesson 3: Cost")
    assert " ".join(first.note.split()) == "Private $x$, on two lines. Also private."
    assert second == Item(-1, note="Rude.")
    assert scheme.notes == "No halves.\n\n3. Only a remark."
    assert scheme.reread == "Lesson 2: Lines"


@pytest.mark.parametrize(
    "text",
    [
        "",
        "One point each.\n\n1. The answer is 59 (1 point).\n2. They cancel.",
        "- [ ] Says 59 (1 point)\n- Points: 3",
        "1. Says 59\n   - Points: one or two\n   - Students see: nothing yet",
    ],
)
def test_free_text_is_all_private(text):
    scheme = read_scheme(text)
    assert (scheme.notes, scheme.items, scheme.reread) == (text, [], "")


def test_a_scheme_in_comments():
    source = "x = 1\n### BEGIN MARK SCHEME\n# - Tidy\n#   - Points: 2\n### END MARK SCHEME"
    assert read_scheme(scheme_text(source, is_code=True)).items == [Item(2, note="Tidy")]


def test_a_scheme_goes_to_the_answer_under_its_own_heading(course):
    source = small.notebook()  # its scheme stands below its answer
    asked = "## Exercise 3\n\n=== BEGIN MARK SCHEME ===\nTHIRD\n=== END MARK SCHEME ==="
    source.cells += [
        small.cell(new_markdown_cell, asked, "asked"),
        new_markdown_cell("A hint.", id="hint"),
        new_markdown_cell("Another.", id="another"),
        small.cell(new_markdown_cell, "So.", "third", solution=True, points=1),
    ]
    small.write(course, source)
    questions = questions_of(load_assignment(course, small.NAME))
    assert [each.scheme.notes for each in questions] == ["", "SECRET_NOTE", "THIRD"]


def test_the_note_on_limits_is_no_part_of_the_first_question(course):
    answer = small.cell(new_code_cell, "n = 7", "n", solution=True)
    cells = [new_markdown_cell("# Sums\n\nAdd 3 and 4."), answer, graded_cell("t", "assert n", 1)]
    assignment = Classroom(course, cells).assignment
    assert "Limits during grading" in assignment.cells[0].released
    assert questions_of(assignment)[0].question == "Add 3 and 4."
