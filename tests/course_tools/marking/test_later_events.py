"""A person has decided something, and then the work, the date or the assignment moves on."""

import base64
import shutil
from concurrent.futures import ThreadPoolExecutor
from datetime import timedelta
from pathlib import Path
from unittest.mock import patch

import marking_class
import nbformat
import pytest
import small_assignment as small
from lms_files import CANVAS, MOODLE_HEADER, moodle_row, read_sheet, write_sheet, zipped
from marking_class import hand_in, work
from running import run
from small_assignment import NAME

from course_tools.assignments.versions import versions
from course_tools.demo.marker import say_how_late
from course_tools.errors import CourseError
from course_tools.gradebook.class_results import class_results
from course_tools.gradebook.people import set_due_date
from course_tools.gradebook.result import Why
from course_tools.grading.batch import grade_class
from course_tools.lms import importing
from course_tools.lms.exporting import export_marks
from course_tools.lms.unplaced import give_file, unplaced_files
from course_tools.marking import placing
from course_tools.marking.desk import Desk
from course_tools.pages.feedback import Feedback

WRONG = "def double(x):\n    return x"
IN_MOODLE = "Simulated Student 01_501_assignsubmission_file/small.ipynb"


@pytest.fixture(autouse=True)
def written(course, monkeypatch):
    marking_class.write_source(course)
    course.config.LatePenalty.percent_per_day = 10
    monkeypatch.chdir(course.root)


def collect(course, files, roster):
    Path("download.zip").write_bytes(zipped(files))
    sheet = write_sheet(Path("roster.csv"), roster)
    importing.collect_download(course, NAME, Path("download.zip"), sheet)


def grade(course):
    with ThreadPoolExecutor(1) as executor:
        return {r.student: r for r in grade_class(course, NAME, executor=executor).results}


def on_the_page(course, action, *arguments):
    return action(Desk(course, NAME), *arguments)


def mark(course, student, marks, comments=None):
    on_the_page(course, marking_class.confirm, student, marks, comments)
    return class_results(course, NAME)[student]


def test_marks_for_a_damaged_file_do_not_pass_to_its_whole_copy(course):
    for content in (work(course), work(course)[:200]):
        hand_in(course, "ann", content)
        grade(course)
    assert mark(course, "ann", {"visible": 0, "hidden": 0, "why": 0}).score == 0
    hand_in(course, "ann", work(course))
    assert grade(course)["ann"].waits_for(Why.RESUBMITTED)


def test_marks_for_a_damaged_file_stand_when_a_new_edition_arrives(course):
    hand_in(course, "ann", work(course))
    hand_in(course, "bob", "{")
    grade(course)
    mark(course, "bob", {"visible": 1, "hidden": 2, "why": 2})
    edition = small.notebook()
    edition.metadata["course"] = {"edition": 2}
    small.find(edition, "visible").source = "assert double(3) == 6"
    small.write(course, edition)
    assert class_results(course, NAME)["bob"].score == 5


def test_a_student_who_was_removed_does_not_stop_the_class(course):
    hand_in(course, "ann", work(course))
    hand_in(course, "bob", "{")
    grade(course)
    mark(course, "bob", {"visible": 0, "hidden": 0, "why": 0})
    with course.gradebook() as gradebook:
        gradebook.remove_student("bob")
    assert [each.score for each in grade(course).values()] == [None, 0]


def test_a_chosen_file_does_not_hide_later_work(course):
    hand_in(course, "ann", work(course, WRONG))
    hand_in(course, "ann", work(course, f"{WRONG} + 0"), "draft.ipynb")
    grade(course)
    on_the_page(course, placing.choose_file, "ann", "draft.ipynb")
    assert mark(course, "ann", {"why": 3}).score == 3
    hand_in(course, "ann", "%PDF", "notes.pdf")
    assert grade(course)["ann"].record.repairs == ["graded draft.ipynb"]
    hand_in(course, "ann", work(course))
    assert grade(course)["ann"].total == 6


def test_each_notebook_keeps_the_file_that_was_added_for_it(course):
    shutil.copy(course.source(NAME) / "small.ipynb", course.source(NAME) / "second.ipynb")
    for each in versions(course, NAME):
        small.find(each.student, "double").source = WRONG
        hand_in(course, "ann", nbformat.writes(each.student), f"{each.name}.ipynb")
    grade(course)
    for each in versions(course, NAME):
        small.find(each.student, "double").source = marking_class.RIGHT
        content = base64.b64encode(nbformat.writes(each.student).encode()).decode()
        file = {"name": f"{each.name}.ipynb", "content": content}
        on_the_page(course, placing.add_file, "ann", file)
    assert class_results(course, NAME)["ann"].total == 6


def test_a_given_file_comes_back_to_the_list_when_the_work_is_replaced(course):
    roster = [["id", "name"], ["ann", "Simulated Ann"], ["bob", "Simulated Bob"]]
    files = {"ann/a.pdf": "1", "bob/small.ipynb": work(course), "Untitled.ipynb": work(course)}
    collect(course, files, roster)
    give_file(course, NAME, "Untitled.ipynb", ["ann"])
    collect(course, files, roster)
    assert not unplaced_files(course, NAME)
    collect(course, files | {"ann/a.pdf": "2"}, roster)
    assert [each.name for each in unplaced_files(course, NAME)] == ["Untitled.ipynb"]


def test_a_due_date_that_was_set_after_collecting_is_noticed_when_it_moves(course):
    status = "Submitted for grading - 3 days 2 hours late"
    collect(course, {IN_MOODLE: work(course)}, [MOODLE_HEADER, moodle_row(501, 1, status=status)])
    set_due_date(course, NAME, "2026-10-04 23:59 UTC")
    [student] = grade(course)
    assert mark(course, student, {"why": 3}).score == 3.6
    set_due_date(course, NAME, "2026-10-11 23:59 UTC")
    assert grade(course)[student].waits_for(Why.DUE_DATE_MOVED)


def test_a_fresh_worksheet_settles_a_moved_due_date(course):
    for due, late in [("2026-10-04", "2 days 1 hour"), ("2026-10-05", "1 day 1 hour")]:
        set_due_date(course, NAME, f"{due} 10:00 UTC")
        status, when = f"Submitted for grading - {late} late", "Tuesday, 6 October 2026, 11:01 AM"
        row = moodle_row(501, 1, status=status, when=when)
        collect(course, {IN_MOODLE: work(course)}, [MOODLE_HEADER, row])
    [student] = grade(course)
    assert mark(course, student, {"why": 3}).score == 4.8


def test_how_late_is_asked_again_for_a_later_file(course):
    set_due_date(course, NAME, "2026-10-04 23:59 UTC")
    files = {"student01simulated_LATE_4401_1_small.ipynb": work(course, WRONG)}
    collect(course, files | {"student09simulated_LATE_9999_2_small.ipynb": work(course)}, CANVAS)
    grade(course)
    say_how_late(course, NAME, "4401", timedelta(hours=1))
    assert mark(course, "4401", {"why": 3}).score == 2.7
    give_file(course, NAME, unplaced_files(course, NAME)[0].name, ["4401"])
    assert grade(course)["4401"].waits_for(Why.HOW_LATE)
    hand_in(course, "4401", "2026-10-06 09:00 UTC", "timestamp.txt")
    assert not grade(course)["4401"].waits_for(Why.HOW_LATE)


def test_nothing_is_graded_after_a_collect_that_was_killed(course):
    """Its invented times would pass for a person's word."""
    files = {"student01simulated_LATE_4401_1_small.ipynb": work(course)}
    with patch.object(importing, "_record_roster", side_effect=SystemExit):
        pytest.raises(SystemExit, collect, course, files, CANVAS)
    with pytest.raises(CourseError, match="stopped part-way"):
        grade(course)
    collect(course, files, CANVAS)
    assert grade(course)["4401"].total == 3


@pytest.mark.parametrize("added", ["", "<p>Come and see me.</p>"])
def test_an_exported_comment_is_replaced_only_if_nobody_has_added_to_it(course, added):
    collect(course, {IN_MOODLE: work(course)}, [MOODLE_HEADER, moodle_row(501, 1)])
    [student] = grade(course)
    mark(course, student, {"why": 3})
    export_marks(course, NAME, Path("roster.csv"), Path("marks.csv"))
    rows = read_sheet(Path("marks.csv"))
    rows[1][-1] = f"<p>{rows[1][-1].replace('<br>', '<br />')}</p>{added}"
    mark(course, student, {"why": 2})
    notes = export_marks(course, NAME, write_sheet(Path("new.csv"), rows), Path("marks.csv")).notes
    now = read_sheet(Path("marks.csv"))[1][-1]
    assert ("Come and see me." in now and "stay" in str(notes)) if added else "earned 5 of 6" in now


def test_a_renamed_notebook_leaves_nothing_of_its_old_name_behind(course):
    hand_in(course, "ann", work(course))
    hand_in(course, "ann", "abc", "submission_secret.txt")
    grade(course)
    Feedback(course, NAME).write("ann")
    (course.source(NAME) / "small.ipynb").rename(course.source(NAME) / "week1.ipynb")
    grade(course)
    mark(course, "ann", {"why": 3})
    Feedback(course, NAME).write("ann")
    assert [path.name for path in course.autograded("ann", NAME).glob("*.ipynb")] == ["week1.ipynb"]
    run(course, "nbgrader", "release_feedback", NAME)
    pages = [path.read_text(encoding="utf-8") for path in course.root.glob("exchange/**/*.html")]
    assert pages and all('"big">6 ' in page for page in pages)


def test_next_weeks_draft_does_not_stop_nbgraders_export(course):
    hand_in(course, "ann", work(course))
    grade(course)
    mark(course, "ann", {"why": 3})
    draft = small.notebook()
    small.find(draft, "double").source = "### BEGIN SOLUTION"
    course.source("draft").mkdir()
    nbformat.write(draft, course.source("draft") / "draft.ipynb")
    set_due_date(course, "draft", "2026-10-11 23:59 UTC")
    run(course, "nbgrader", "export")
    rows = {row[0]: row for row in read_sheet(Path("grades.csv"))}
    assert rows[NAME][-3] == "6.0" and "Mend the notebook" in rows["draft"][-1]
