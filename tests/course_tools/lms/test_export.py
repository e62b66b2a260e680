"""One small class goes from a download to marks; each test exports from its own copy."""

import copy
import shutil
from datetime import datetime
from zipfile import ZipFile

import nbformat
import pytest
import small_assignment as small
from click.testing import CliRunner
from lms_files import CANVAS, MOODLE_HEADER, moodle_row, read_sheet, write_sheet, zipped

from course_tools.cli import main
from course_tools.course import Course
from course_tools.grading.batch import grade_class
from course_tools.lms.importing import collect_download
from course_tools.pages.feedback import Feedback
from course_tools.pages.report import write_report
from course_tools.plugins.export import GradebookExport

MARKS = 6  # the column in CANVAS
WORKSHEET = [MOODLE_HEADER, moodle_row(501, 11), moodle_row(502, 12)]


def answer(body):
    notebook = small.notebook()
    small.find(notebook, "double").source = f"def double(x):\n    return {body}"
    return nbformat.writes(notebook)


@pytest.fixture(scope="module")
def graded(module_course):
    """01 is right, 02 half right and late, 03 unreadable, 04 not marked and 05 absent."""
    course = module_course
    small.write(course)
    canvas = {
        "a_4401_1_small (1).ipynb": answer("x + x"),
        "b_LATE_4402_2_small.ipynb": answer("x * x"),
        "c_4403_3_small.ipynb": answer("x + x")[:200],
        "d_4404_4_small.ipynb": answer("x + x"),
    }
    moodle = {"S_501_assignsubmission_file/small.ipynb": answer("x * x")}
    for name, files, roster in [("moodle", moodle, WORKSHEET), ("canvas", canvas, CANVAS)]:
        (course.root / f"{name}.zip").write_bytes(zipped(files))
        sheet = write_sheet(course.root / f"{name}.csv", roster)
        collect_download(course, "small", course.root / f"{name}.zip", sheet)
    grade_class(course, "small")
    with course.gradebook() as gradebook:
        for student, mark in [("4401", 3), ("4402", 1.5), ("s11@example.org", 1)]:
            grade = gradebook.find_grade("why", "small", "small", student)
            grade.manual_score, grade.needs_manual_grade = mark, False
        gradebook.db.commit()
    return course.root


@pytest.fixture
def course(graded, tmp_path, monkeypatch):
    monkeypatch.chdir(shutil.copytree(graded, tmp_path / "course"))
    return Course.find()


def export(course, rows, *options, status=0, **how):
    write_sheet(course.root / "in.csv", rows, **how)
    arguments = ["export", "small", "--into", "in.csv", "--output", "out.csv", *options]
    result = CliRunner().invoke(main, arguments, catch_exceptions=False)
    assert result.exit_code == status, result.output
    assert (course.root / "out.csv").exists() == (status == 0)
    return (read_sheet(course.root / "out.csv", **how) if status == 0 else None), result.output


def edited(rows, *changes):
    rows = copy.deepcopy(rows)
    for row, column, text in changes:
        rows[row][column] = text
    return rows


def marks(rows, column=MARKS):
    return [row[column] for row in rows[2:]]


def penalise(course, setting):
    with (course.root / "nbgrader_config.py").open("a") as config:
        config.write(f"\nc.LatePenalty.{setting}\n")
    with course.gradebook() as gradebook:
        gradebook.update_or_create_assignment("small", duedate=datetime(2024, 1, 1))


@pytest.mark.parametrize(
    "how",
    [
        {},
        {"encoding": "utf-8-sig", "lineterminator": "\n"},
        {"encoding": "cp1252", "delimiter": ";"},
        {"encoding": "utf-16", "delimiter": "\t"},
    ],
)
def test_only_the_final_marks_change_the_bytes(course, how):
    _, output = export(course, CANVAS, **how)
    expected = edited(CANVAS, (2, MARKS, "6"), (3, MARKS, "2.5"))
    write_sheet(course.root / "expected.csv", expected, **how)
    assert (course.root / "out.csv").read_bytes() == (course.root / "expected.csv").read_bytes()
    for line in ["(4403): unreadable", "(4404): written answer", "(4405): nothing handed in"]:
        assert line in output
    assert "(4402): late, with no penalty" in output
    assert "(s11@example.org): 2 of 6" in output  # has a mark, but no row
    assert "scaled" not in output


def test_marks_are_scaled_and_keep_the_sheets_decimal_comma(course):
    rows, output = export(course, edited(CANVAS, (1, MARKS, "10,00")), delimiter=";")
    assert marks(rows) == ["10", "4,17", "", "", ""]
    assert "scaled from a maximum of 6 to the sheet's 10" in output


def test_marks_already_in_the_sheet(course):
    before = edited(CANVAS, (2, MARKS, "EX"), (3, MARKS, "1"), (6, MARKS, "5"))
    rows, output = export(course, before)
    assert marks(rows) == ["EX", "2.5", "", "", "5"]
    assert "2.5 replaces the sheet's 1" in output and "5 is left as it was" in output


def test_choosing_and_adding_a_column(course):
    renamed = edited(CANVAS, (0, MARKS, "Homework (8)"))
    assert "'Homework (8)'" in export(course, renamed, status=1)[1]
    assert "'Homework (8)'" in export(course, renamed, "--column", "Homwork", status=1)[1]
    assert marks(export(course, renamed, "--column", "homework")[0])[:2] == ["6", "2.5"]
    rows, _ = export(course, [row[:5] for row in CANVAS])
    assert [row[5] for row in rows] == ["small", "6", "6", "2.5", "", "", ""]


def test_a_moodle_worksheet(course):
    assert export(course, WORKSHEET)[0] == edited(WORKSHEET, (1, 4, "33.33"))


def test_a_moodle_student_whose_address_changed(course):
    assert export(course, edited(WORKSHEET, (1, 2, "new@example.org")))[0][1][4] == "33.33"


def test_the_wrong_sheet_is_refused(course):
    other_assignment = [MOODLE_HEADER, moodle_row(601, 11)]
    assert "another assignment's worksheet" in export(course, other_assignment, status=1)[1]
    other_class = [CANVAS[0], ["Simulated", "77", "", "", "", "", "", ""]]
    assert "Nobody in in.csv" in export(course, other_class, status=1)[1]
    assert "overwrite" in export(course, CANVAS, "--output", "in.csv", status=1)[1]
    assert "in .csv" in export(course, CANVAS, "--output", "gradebook.db", status=1)[1]
    assert "who a student is" in export(course, CANVAS, "--column", "id", status=1)[1]


def test_a_half_is_rounded_up(course):
    assert marks(export(course, edited(CANVAS, (1, MARKS, "1.5")))[0])[1] == "0.63"


def test_the_report_misses_only_those_on_the_roster_that_was_collected(course):
    report = write_report(course, "small").read_text(encoding="utf-8")
    assert "Simulated Student 05 (4405)" in report
    assert "Student 12" not in report  # on an earlier roster, and so still in the gradebook


def test_moodle_gets_each_final_page_under_its_students_number(course):
    def uploaded():
        assert "small_for_moodle.zip" in CliRunner().invoke(main, ["feedback", "small"]).output
        with ZipFile(course.root / "feedback/small_for_moodle.zip") as archive:
            return {name: archive.read(name) for name in archive.namelist()}

    ((name, page),) = uploaded().items()
    assert name.split("_", 4)[1:] == ["501", "assignsubmission", "file", "/small.html"]
    assert b"Simulated Student 11" in page
    (course.submitted("s11@example.org", "small") / "small.ipynb").write_text(answer("0"))
    assert uploaded() == {}


def test_work_from_the_exchange_is_matched_by_login(course):
    shutil.copytree(course.submitted("4401", "small"), course.submitted("s05", "small"))
    assert "(4405): not graded yet" in export(course, CANVAS)[1]


def test_a_name_like_a_formula_stays_text(course):
    sheet = edited(WORKSHEET, (1, 1, '=HYPERLINK("x")'), (2, 1, "-1+1"), (2, 9, "- good (mostly)"))
    rows, _ = export(course, sheet)
    assert rows == edited(sheet, (1, 1, '\'=HYPERLINK("x")'), (2, 1, "'-1+1"), (1, 4, "33.33"))


def test_a_due_date_set_after_collection_penalises_only_the_late(course):
    penalise(course, "penalty_method = 'zero'")
    assert marks(export(course, CANVAS)[0])[:2] == ["6", "0"]


def test_a_penalty_by_the_day_never_counts_to_the_time_of_collection(course):
    penalise(course, "percent_per_day = 10")
    rows, output = export(course, CANVAS)
    assert marks(rows)[:2] == ["6", ""] and "`course collect`" in output
    course = Course.find()  # with the new rule
    assert "not final" in Feedback(course, "small").page("4402")
    with course.gradebook() as gradebook:
        GradebookExport(config=course.config, student=["4402"], assignment=["small"]).export(
            gradebook
        )
    assert dict(zip(*read_sheet(course.root / "grades.csv"), strict=True))["score"] == ""
    collect_download(course, "small", course.root / "canvas.zip", course.root / "canvas.csv")
    grade_class(course, "small")
    assert marks(export(course, CANVAS)[0])[:2] == ["6", "2.25"]
