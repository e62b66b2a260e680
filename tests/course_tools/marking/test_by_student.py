"""Where the queue's actions must refuse or take care. tests/browser/ empties a whole queue."""

import base64
from zipfile import ZipFile

import marking_class
import nbformat
import pytest
import small_assignment as small
from marking_class import hand_in, version, work
from running import CHECKOUT, run
from small_assignment import NAME

from course_tools.course import Course
from course_tools.errors import CourseError
from course_tools.gradebook.by_hand import Overtaken
from course_tools.gradebook.class_results import class_results
from course_tools.gradebook.result import Why
from course_tools.grading.batch import grade_class
from course_tools.lms.exporting import export_marks
from course_tools.marking import by_question, by_student, placing, queue, side_by_side
from course_tools.marking.desk import Desk
from course_tools.pages.feedback import Feedback
from course_tools.submissions.collection import Collection, HandIn, write_collection

LONG = " ".join(f"word{number}" for number in range(80))


@pytest.fixture(scope="module")
def graded(module_course):
    marking_class.write_source(module_course)
    hand_in(module_course, "damaged", "{")
    marking_class.graded_class(module_course, {"ann": LONG, "bob": LONG, "cy": "Mine."})
    return module_course


@pytest.fixture
def desk(graded, tmp_path):
    return Desk(marking_class.copy_of(graded, tmp_path), NAME)


def result(desk, student):
    return class_results(desk.course, NAME)[student]


def test_a_sheet_that_is_out_of_date_saves_nothing(desk):
    seen = version(desk, "cy")
    by_student.save_sheet(desk, "cy", seen, {"visible": 1, "hidden": 1, "why": 2}, {"why": "So."})
    with pytest.raises(Overtaken):
        by_student.save_sheet(desk, "cy", seen, {"hidden": 0})
    with pytest.raises(CourseError, match="between 0 and 3"):
        by_student.save_sheet(desk, "cy", version(desk, "cy"), {"hidden": 0, "why": 4})
    now = result(desk, "cy")
    assert (now.score, now.by_hand, now.comments) == (4, {"hidden", "why"}, {"why": "So."})


def test_marks_for_an_unreadable_file_hold_until_another_arrives(desk):
    marks = {"visible": 1, "hidden": None, "why": None}
    by_student.save_sheet(desk, "damaged", version(desk, "damaged"), marks, confirm=True)
    grade_class(desk.course, NAME, students=["damaged"], force=True)
    assert result(desk, "damaged").score == 1
    assert queue.counts(desk)["queue"] == 0
    assert "has given the marks below" in Feedback(desk.course, NAME).page("damaged")
    hand_in(desk.course, "damaged", work(desk.course))
    grade_class(desk.course, NAME, students=["damaged"])
    assert result(desk, "damaged").waits_for(Why.RESUBMITTED)


def test_nothing_is_written_outside_a_students_folder(desk):
    file = {"name": "notes.txt", "content": base64.b64encode(b"{}").decode()}
    with pytest.raises(CourseError, match="not a notebook"):
        placing.add_file(desk, "cy", file)
    with pytest.raises(CourseError, match="no student"):
        placing.add_file(desk, "../source", file | {"name": "a.ipynb"})
    with pytest.raises(CourseError, match="no longer among"):
        placing.choose_file(desk, "cy", f"../../ann/{NAME}/{NAME}.ipynb")


def test_a_group_is_marked_once_and_is_not_copying(desk):
    assert side_by_side.findings(desk)["count"] == 1
    group = {"ann": HandIn(partners=["bob"]), "bob": HandIn(partners=["ann"])}
    write_collection(desk.course, NAME, Collection(hand_ins=group))
    desk = Desk(desk.course, NAME)
    assert side_by_side.findings(desk)["count"] == 0
    answers = [by_question.take(desk, "why", marker)["answer"] for marker in "abc"]
    assert answers[2] is None
    (shared,) = [each for each in answers[:2] if "word1" in each["html"]]
    by_question.save(desk, "why", shared["id"], shared["version"], None, 2, "")
    assert [result(desk, each).score for each in ["ann", "bob", "cy"]] == [5, 5, None]


def test_two_notebooks_with_one_cell_name_and_a_task(course):
    marking_class.write_source(course)
    second = small.notebook()
    task = small.cell(nbformat.v4.new_markdown_cell, "## Tidy\n\nKeep it tidy.", "tidy")
    task.metadata.nbgrader.update(task=True, points=2)
    second.cells.append(task)
    hand_in(course, "ann", work(course, text="In the first."))
    hand_in(course, "ann", work(course, text="In the second."), "second.ipynb")
    nbformat.write(second, course.source(NAME) / "second.ipynb")
    grade_class(course, NAME)
    desk = Desk(course, NAME)
    for question, (text, mark) in {
        "small/why": ("In the first.", 1),
        "second/why": ("In the second.", 3),
        "second/tidy": ("In the second.", 0.5),
    }.items():
        assert by_question.scheme(desk, question)["html"]
        answer = by_question.take(desk, question, "me")["answer"]
        assert text in answer["html"]
        by_question.save(desk, question, answer["id"], answer["version"], None, mark, question)
    assert result(desk, "ann").score == 6 + 4.5
    assert result(desk, "ann").comments == {name: name for name in desk.book.asked.items}


def test_a_class_that_version_1_graded_can_be_marked_on(tmp_path):
    with ZipFile(CHECKOUT / "tests/course_tools/gradebook/format_1_class.zip") as archive:
        archive.extractall(tmp_path)
    course, name = Course.find(tmp_path), "ps2_gradient_descent"
    before = {student: each.score for student, each in class_results(course, name).items()}
    desk = Desk(course, name)
    queue.queue(desk)
    side_by_side.findings(desk)
    assert all(student in by_student.show_student(desk, student)["html"] for student in before)
    (question,) = desk.book.asked.items
    assert "One point each" in by_question.scheme(desk, question)["html"]
    assert {student: each.score for student, each in class_results(course, name).items()} == before
    answer = by_question.take(desk, question, "me", marked_too=True)["answer"]
    by_question.save(desk, question, answer["id"], answer["version"], None, 0.25, "")
    assert [each.marks.get(question) for each in class_results(course, name).values()].count(
        0.25
    ) == 1


def test_marks_for_an_unreadable_file_hold_only_for_the_assignment_as_it_was(desk):
    hand_in(desk.course, "cy", "{")
    desk.grade(["cy"])
    marks = {"visible": 1, "hidden": 2, "why": 3}
    by_student.save_sheet(desk, "cy", version(desk, "cy"), marks, confirm=True)
    assert result(desk, "cy").score == 6
    run(desk.course, "nbgrader", "export")
    assert ",cy,cy,,,6.0,0.0,6.0,6.0," in (desk.course.root / "grades.csv").read_text()

    source = small.notebook()
    small.find(source, "hidden").metadata.nbgrader.points = 1
    source.cells.append(small.cell(nbformat.v4.new_code_cell, "double(1)", "more", points=0))
    small.write(desk.course, source)
    desk.follow_source()
    assert result(desk, "cy").stale
    desk.grade(["cy"])
    assert result(desk, "cy").waits_for(Why.UNREADABLE_AGAIN)
    with pytest.raises(CourseError, match="2 is not a mark between 0 and 1"):
        by_student.save_sheet(desk, "cy", version(desk, "cy"), marks | {"more": 0}, confirm=True)
    marks |= {"hidden": 1, "more": 0}
    by_student.save_sheet(desk, "cy", version(desk, "cy"), marks, confirm=True)
    assert result(desk, "cy").score == 5


def test_the_page_and_the_sheet_round_a_half_alike(desk):
    by_student.save_sheet(desk, "cy", version(desk, "cy"), {"why": 1.625})
    (sheet := desk.course.root / "list.csv").write_text("id\ncy\n")
    exported = export_marks(desk.course, NAME, sheet, sheet.with_name("marks.csv"))
    assert exported.marks == {"cy": "4.63"}
    assert '"big">4.63 ' in Feedback(desk.course, NAME).page("cy")
