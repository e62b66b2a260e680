"""One small class goes from a download to marks; each test exports from its own copy."""

import copy
import re
import shutil
from datetime import datetime, timedelta
from zipfile import ZipFile

import nbformat
import pytest
import small_assignment as small
from click.testing import CliRunner
from lms_files import CANVAS, MOODLE_HEADER, TUESDAY, moodle_row, read_sheet, write_sheet, zipped

from course_tools.cli import main
from course_tools.course import Course
from course_tools.gradebook import by_hand
from course_tools.gradebook.book import Book
from course_tools.gradebook.class_results import class_results
from course_tools.gradebook.decisions import Absent
from course_tools.gradebook.editions import assignment_of_class
from course_tools.gradebook.people import set_due_date
from course_tools.gradebook.result import LATENESS, Why
from course_tools.grading.batch import grade_class
from course_tools.lms.importing import collect_download
from course_tools.lms.unplaced import give_file
from course_tools.pages.feedback import Feedback
from course_tools.pages.report import write_report
from course_tools.plugins.export import GradebookExport

DAY = timedelta(days=1)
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


def marks(rows, column=-1):
    return [row[column] for row in rows[2:]]


def decide(course, action, student, value):
    with Book(course, assignment_of_class(course, "small")).step([student], "a test") as step:
        action(step, student, value)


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
def test_canvas_gets_the_final_marks_and_no_other_assignments(course, how):
    _, output = export(course, CANVAS, **how)
    filled = edited(CANVAS, (2, MARKS, "6"), (3, MARKS, "2.5"))
    expected = [[*row[:5], row[MARKS]] for row in filled]  # a stale quiz would undo newer marks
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
    with course.gradebook() as gradebook:
        comment = gradebook.find_comment("why", "small", "small", "s11@example.org")
        comment.manual_comment = "Is x < 2?\n<b>See</b> 第3课"
        gradebook.db.commit()
    told = (
        "Your answers earned 2 of 6 points.<br>Exercise 1: twice: 1 of 3.<br>"
        "Exercise 2: why: 1 of 3. Is x &lt; 2? &lt;b&gt;See&lt;/b&gt; &#31532;3&#35838;"
    )
    # Moodle gives a comment back as plain text, and takes what it is given as HTML.
    given_back = (
        "Your answers earned 2 of 6 points.Exercise 1: twice: 1 of 3."
        "Exercise 2: why: 1 of 3. Is x < 2? <b>See</b> 第3课"
    )
    mine = "x<y and y>0   See me", "x&lt;y and y&gt;0<br>See me"
    for before, after in [("", told), (f"<p>{told}</p>", told), (given_back, told), mine]:
        rows, _ = export(course, edited(WORKSHEET, (1, 9, before)))
        assert rows == edited(WORKSHEET, (1, 4, "33.33"), (1, 9, after))


def test_moodle_is_made_to_skip_a_row_that_would_only_lose_its_comments_formatting(course):
    then = "Saturday, 2 January 2027, 2:17 PM"
    sheet = edited(WORKSHEET, (1, 8, then), (1, 9, "Mine"), (2, 8, then), (2, 9, "Where is it?"))
    for before, date in [("33.33", "-"), ("50.00", then)]:
        rows, output = export(course, edited(sheet, (1, 4, before)))
        assert [row[8] for row in rows[1:]] == [date, "-"]
        assert ("its words stay, as plain text" in output) == (date == then)


def test_canvas_hides_the_column_of_an_anonymous_assignment(course):
    hidden = edited(CANVAS, *((row, MARKS, "N/A") for row in range(2, 7)))
    assert "anonymous assignment's grades until" in export(course, hidden, status=1)[1]


def test_extra_credit_is_capped_only_where_the_row_would_be_skipped(course):
    with course.gradebook() as gradebook:
        for student in ("4401", "s11@example.org"):
            gradebook.find_grade("why", "small", "small", student).extra_credit = 4.4
        gradebook.db.commit()
    rows, output = export(course, WORKSHEET)
    assert rows[1][4] == "100" and "106.67 is capped at 100" in output
    assert marks(export(course, CANVAS)[0])[0] == "10.4"


@pytest.mark.parametrize(
    ("maximum", "delimiter", "expected"),
    [("1,000", ",", "416.67"), ("1,000.00", ",", "416.67"), ("1.000,00", ";", "416,67")],
)
def test_a_maximum_of_a_thousand(course, maximum, delimiter, expected):
    rows, _ = export(course, edited(CANVAS, (1, MARKS, maximum)), delimiter=delimiter)
    assert marks(rows)[:2] == ["1000", expected] and rows[1][-1].startswith("1000")


def test_canvas_with_split_names_and_work_that_is_not_set(course):
    rows = [["LastName", "FirstName", *CANVAS[0][1:]], [CANVAS[1][0], "", *CANVAS[1][1:]]]
    rows += [[*row[0].split(", "), *row[1:]] for row in edited(CANVAS, (2, MARKS, "N/A"))[2:]]
    rows, output = export(course, [*rows, ["Student", "Test", "77", "", "0a1b", "", "", "", ""]])
    assert rows[0] == ["LastName", "FirstName", *CANVAS[0][1:5], "Small (8)"]
    assert marks(rows)[:2] == ["N/A", "2.5"] and "(77)" not in output


def test_blackboard_and_brightspace_sheets(course):
    """Their work is found under the login, here that of a Canvas download."""
    who = ["Last Name", "First Name", "Username"]
    quiz, ours = "Quiz [Total Pts: 5 Score] |1", "Small [Total Pts: 1,200 Score] |2"
    sheet = [[*who, quiz, ours], ["Student 02", "Simulated", "4402", "3", "Needs Grading"]]
    rows, _ = export(course, sheet, encoding="utf-16", delimiter="\t")
    assert rows == [[*who, ours], [*sheet[1][:3], "500"]]
    quiz, ours = (f"{title} Points Grade <Numeric MaxPoints:12>" for title in ("Quiz", "Small"))
    end = "End-of-Line Indicator"
    rows, _ = export(course, [["OrgDefinedId", quiz, ours, end], ["#4402", "3", "", "#"]])
    assert rows == [["OrgDefinedId", ours, end], ["#4402", "5", "#"]]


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
        output = CliRunner().invoke(main, ["feedback", "small"]).output
        assert "small_for_moodle.zip\n  Upload the marks first" in output
        with ZipFile(course.root / "feedback/small_for_moodle.zip") as archive:
            return {name: archive.read(name) for name in archive.namelist()}

    ((name, page),) = uploaded().items()
    assert name.split("_", 4)[1:] == ["501", "assignsubmission", "file", "/small.html"]
    assert b"Simulated Student 11" in page
    (course.submitted("s11@example.org", "small") / "small.ipynb").write_text(answer("0"))
    assert uploaded() == {}


def test_canvas_gets_a_notebook_under_the_name_of_each_students_own(course):
    with course.gradebook() as gradebook:
        comment = gradebook.find_comment("why", "small", "small", "4402")
        comment.manual_comment = r"It costs $5, as $J = \frac{1}{2m}$ <script>x</script>"
        gradebook.db.commit()
    output = CliRunner().invoke(main, ["feedback", "small"], catch_exceptions=False).output
    assert "Re-Upload Submissions" in output
    with ZipFile(course.root / "feedback/small_for_canvas.zip") as archive:
        assert archive.namelist() == ["a_4401_1_small (1).ipynb", "b_LATE_4402_2_small.ipynb"]
        notebook = nbformat.reads(archive.read("b_LATE_4402_2_small.ipynb").decode(), 4)
    nbformat.validate(notebook)
    text = "\n".join(cell.source for cell in notebook.cells)
    for expected in ["Student 02", "2.5 of 6", "    return x * x\n```", r"$J = \frac{1}{2m}$"]:
        assert expected in text
    assert "<script>" not in text.replace(r"\<", "") and "font-family" not in text


def test_work_from_the_exchange_is_matched_by_login(course):
    shutil.copytree(course.submitted("4401", "small"), course.submitted("s05", "small"))
    assert "(4405): not graded yet" in export(course, CANVAS)[1]


def test_a_name_like_a_formula_stays_text(course):
    sheet = edited(WORKSHEET, (1, 1, '=HYPERLINK("x")'), (2, 1, "-1+1"), (2, 9, "- good (mostly)"))
    sheet[1][9] = "Seen"
    rows, _ = export(course, sheet)
    assert rows == edited(sheet, (1, 1, '\'=HYPERLINK("x")'), (2, 1, "'-1+1"), (1, 4, "33.33"))


def test_a_due_date_set_after_collection_penalises_only_the_late(course):
    penalise(course, "penalty_method = 'zero'")
    assert marks(export(course, CANVAS)[0])[:2] == ["6", "0"]


def late_students_mark(course):
    rows, output = export(course, CANVAS)
    assert marks(rows)[0] == "6"  # work that was on time never waits
    return marks(rows)[1] or re.search(r"\(4402\): (.*)", output)[1]


def collect_again(course):
    collect_download(course, "small", course.root / "canvas.zip", course.root / "canvas.csv")


def test_a_penalty_by_the_day_waits_until_a_person_says_how_late(course):
    penalise(course, "percent_per_day = 10")
    course = Course.find()  # with the new rule
    collect_again(course)
    assert late_students_mark(course).startswith("say how late it is")
    assert "not final" in Feedback(course, "small").page("4402")
    with course.gradebook() as gradebook:
        GradebookExport(config=course.config, student=["4402"], assignment=["small"]).export(
            gradebook
        )
    assert dict(zip(*read_sheet(course.root / "grades.csv"), strict=True))["score"] == ""

    for late_by, mark in [(timedelta(0), "2.5"), (timedelta(seconds=1), "2.25"), (4 * DAY, "1.5")]:
        decide(course, by_hand.say_how_late, "4402", late_by)
        collect_again(course)
        assert late_students_mark(course) == mark
    decide(course, by_hand.grant_extension, "4402", 3 * DAY)
    grade_class(course, "small")
    assert late_students_mark(course) == "2.25"
    with course.gradebook() as gradebook:  # as Formgrader shows it
        assert gradebook.find_submission("small", "4402").late_submission_penalty == 0.25


def test_late_work_waits_when_the_due_date_moves(course):
    penalise(course, "penalty_method = 'zero'")
    collect_again(course)
    set_due_date(course, "small", "2023-12-24 00:00 UTC")
    assert "the due date has moved" in late_students_mark(course)
    collect_again(course)
    assert late_students_mark(course) == "0"


@pytest.mark.parametrize(
    ("how", "canvas", "moodle", "nbgrader"),
    [
        (Absent.ZERO, "0", ["0", "Nothing was handed in."], ["0.0", ""]),
        (Absent.EXCUSED, "EX", ["", ""], ["", "excused"]),
        (Absent.TO_COME, "", ["", ""], ["", "the work is still to come"]),
    ],
)
def test_those_who_handed_nothing_in(course, how, canvas, moodle, nbgrader):
    decide(course, by_hand.settle_absence, "4405", how)
    assert marks(export(course, CANVAS)[0])[-1] == canvas
    with course.gradebook() as gradebook:
        GradebookExport(config=course.config, student=["4405"], assignment=["small"]).export(
            gradebook
        )
    row = dict(zip(*read_sheet(course.root / "grades.csv"), strict=True))
    assert [row["score"], row["waiting"]] == nbgrader
    collect_download(course, "small", course.root / "moodle.zip", course.root / "moodle.csv")
    decide(course, by_hand.settle_absence, "s12@example.org", how)
    assert export(course, WORKSHEET)[0][2][4::5] == moodle


@pytest.mark.parametrize(("ours", "score"), [(0, 1.8), (1, 1.8), (2, 2)])
def test_an_extension_that_moodle_granted_too_counts_once(course, ours, score):
    penalise(course, "percent_per_day = 10")
    status = (
        "Submitted for grading - 6 hours late - Extension granted until: 2 January 2024, 12:00 AM"
    )
    row = moodle_row(501, 11, None, status, "2 January 2024, 6:00 AM")
    sheet = write_sheet(course.root / "w.csv", [MOODLE_HEADER, row])
    collect_download(course, "small", course.root / "moodle.zip", sheet)
    decide(course, by_hand.grant_extension, "s11@example.org", ours * DAY)
    assert class_results(Course.find(), "small")["s11@example.org"].score == score


@pytest.mark.parametrize(("name", "body"), [("small.ipynb", "x + x"), ("Untitled.ipynb", "x + x")])
def test_an_older_draft_beside_a_placed_file_is_not_final(course, name, body):
    draft = answer(body).replace("SECRET_ANSWER", "A draft")
    (course.root / "new.zip").write_bytes(
        zipped({name: answer("2 * x"), "a_4401_1_small (1).ipynb": answer("x + x")}, TUESDAY)
    )
    (course.root / "old.zip").write_bytes(zipped({"e_4405_5_small.ipynb": draft}))
    collect_download(course, "small", course.root / "new.zip", course.root / "canvas.csv")
    give_file(course, "small", name, ["4405"])
    collect_download(course, "small", course.root / "old.zip", course.root / "canvas.csv")
    (result,) = grade_class(course, "small", students=["4405"]).results
    assert result.answers["why"] != "A draft" or result.waits_for(Why.DOUBT)


@pytest.mark.parametrize(
    ("status", "when", "share"),
    [
        ("Submitted for grading - 1 day late", "Tuesday, 2 January 2024, 12:30 AM", 0.8),
        ("Submitted for grading - 1 day late", "Tuesday, 2 January 2024, 12:00 AM", None),
        ("Submitted for grading - 1 day 1 hour late", "-", 0.8),
        ("Submitted for grading - 23 hours 59 mins late", "-", 0.9),
        ("Afgegee - 2 dae 3 ure laat", "-", None),  # a language that is not read
        ("", "-", None),
    ],
)
def test_moodles_lateness_costs_what_it_must_or_waits(course, status, when, share):
    penalise(course, "percent_per_day = 10")
    write_sheet(course.root / "w.csv", [MOODLE_HEADER, moodle_row(501, 11, None, status, when)])
    collect_download(course, "small", course.root / "moodle.zip", course.root / "w.csv")
    result = class_results(Course.find(), "small")["s11@example.org"]
    assert result.score == (share and 2 * share) and result.waits_for(*LATENESS) == (not share)


def test_a_time_without_its_zone_waits_only_where_the_zone_matters(course):
    penalise(course, "percent_per_day = 10")
    course = Course.find()
    times = {"4401": "2023-12-31-06-00-00", "4402": "2023-12-31-20-00-00"}
    files = {
        f"Small_{student}_attempt_{times[student]}_{path.name}": path.read_bytes()
        for student in times
        for path in course.submitted(student, "small").glob("*.ipynb")
    }
    (course.root / "b.zip").write_bytes(zipped(files))
    arguments = ["collect", "small", "b.zip", "--roster", "canvas.csv"]
    assert "--timezone" in CliRunner().invoke(main, arguments).output
    grade_class(course, "small")
    assert "its time has no zone" in late_students_mark(course)
    for zone, mark in [("Asia/Tokyo", "2.5"), ("America/Toronto", "2.25")]:
        CliRunner().invoke(main, [*arguments, "--timezone", zone])
        CliRunner().invoke(main, arguments)  # forgetting the option loses nothing
        grade_class(course, "small")
        assert late_students_mark(course) == mark


def test_a_late_file_that_a_person_places_is_still_late(course):
    penalise(course, "percent_per_day = 10")
    files = {"a_4401_1_small (1).ipynb": answer("x + x"), "pair_LATE_9_5_x.ipynb": answer("2 * x")}
    (course.root / "canvas.zip").write_bytes(zipped(files))
    collect_again(course)
    give_file(course, "small", "pair_LATE_9_5_x.ipynb", ["4405"])
    (result,) = grade_class(Course.find(), "small", students=["4405"]).results
    assert result.total == 3 and result.waits_for(Why.HOW_LATE)
