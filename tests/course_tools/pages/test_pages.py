"""What feedback, the report and nbgrader's export say about a small class, worked out by hand."""

import csv

import marking_class
import nbformat
import pytest
import small_assignment
import small_class
from bs4 import BeautifulSoup
from click.testing import CliRunner
from formgrader import enter_mark
from nbgrader.apps import NbGraderAPI
from small_assignment import NAME, SECRETS

from course_tools.assignments.questions import questions_of
from course_tools.assignments.source import load_assignment
from course_tools.cli import main
from course_tools.course import Course
from course_tools.demo.students import Simulation
from course_tools.grading.batch import grade_class
from course_tools.grading.explaining import explain_class
from course_tools.pages.feedback import Feedback
from course_tools.pages.report import histogram, write_report
from course_tools.plugins.export import GradebookExport

PS1 = "ps1_model_and_cost"


@pytest.fixture(scope="module")
def graded(module_course):
    return small_class.grade_and_mark(module_course)


@pytest.fixture(scope="module")
def pages(graded):
    with pytest.MonkeyPatch.context() as patch:
        patch.chdir(graded.root)
        result = CliRunner().invoke(main, ["feedback", NAME])
    assert "feedback for 6 students" in result.output
    assert "Not final yet: 2." in result.output
    return feedback_files(graded)


def feedback_files(course):
    files = [path for path in course.root.glob(f"feedback/*/{NAME}/**/*") if path.is_file()]
    assert {path.name for path in files} == {f"{NAME}.html"}
    return {path.parts[-3]: path.read_text(encoding="utf-8") for path in files}


def text_of(html, selector="main"):
    found = BeautifulSoup(html, "html.parser").select(selector)
    return " | ".join(" ".join(each.get_text().split()) for each in found)


def test_a_page_has_the_points_the_students_code_and_the_comment(pages):
    assert text_of(pages["squares"], ".big") == "2 of 6 points"
    assert text_of(pages["squares"], "h2") == "Exercise 1: twice 1 / 3 | Exercise 2: why 1 / 3"
    assert "✓Visible tests 1 / 1 | ✗Hidden tests 0 / 2" in text_of(pages["squares"], "h3")
    assert text_of(pages["squares"], ".answer") == "def double(x): return x * x | No idea."
    assert text_of(pages["squares"], ".comment math") == "x=3"


def test_code_from_the_students_own_cells_is_shown_once(pages):
    shown = "def double(x): return add(x, x) | It just is. | from operator import add"
    assert text_of(pages["unmarked"], ".answer") == shown


def test_unfinished_marking_never_reads_as_zero(pages):
    assert text_of(pages["unmarked"], ".big") == "3 of 6 points so far"
    assert "Exercise 2: why not marked yet" in text_of(pages["unmarked"], "h2")
    assert "could not be read" in text_of(pages["damaged"])
    assert text_of(pages["damaged"], ".big") == ""


def test_nothing_hidden_is_on_any_page(graded, pages):
    for_the_marker = (graded.autograded("squares", NAME) / f"{NAME}.ipynb").read_text()
    assert "SECRET_TEST" in for_the_marker and "SECRET_NOTE" in for_the_marker
    for page in pages.values():
        for secret in [*SECRETS, "double(5)", "2 * x"]:
            assert secret not in page + text_of(page)


def test_nbgrader_writes_the_same_pages(graded, pages):
    for page in graded.root.glob(f"feedback/*/{NAME}/*.html"):
        page.write_text("out of date")
    course = Course.find(graded.root)
    api = NbGraderAPI(course.coursedir, config=course.config)  # what Formgrader's button calls
    assert api.generate_feedback(NAME)["success"]
    assert feedback_files(graded) == pages  # also of the student who has no notebook


def test_the_report_counts_the_class(graded):
    report = write_report(graded, NAME).read_text(encoding="utf-8")
    assert text_of(report, ".tile .big") == "6 of 7 | 1 of 3 | 4 | 2"
    labels = [
        tag["aria-label"] for tag in BeautifulSoup(report, "html.parser").select("[role=img]")
    ]
    assert labels[0].endswith(": 2, 0, 0, 1, 0, 0, 0, 0, 0, 2.")
    assert labels[1:] == [
        "2 full marks, 1 some points, 1 no points, 1 not started",
        "1 full marks, 1 some points, 1 no points, 1 not started, 1 not marked yet",
    ]
    assert text_of(report, "#exercises td.number") == "40% of 5 | 25% of 4"
    unreadable, unmarked = text_of(report, "#waiting tr:has(td)").split(" | ")
    assert "unreadable damaged small.ipynb is cut short" in unreadable
    assert unreadable.endswith("Run course mark small and open Needs a person.")
    assert unmarked.endswith("not marked yet unmarked Run course mark small.")
    for link in BeautifulSoup(report, "html.parser").select("#waiting a"):
        assert (graded.root / "reports" / link["href"] / f"{NAME}.ipynb").is_file()
    assert text_of(report, "#waiting").endswith("Nothing handed in Simulated =Absent, A (absent)")


def test_a_score_on_a_boundary_goes_into_the_upper_bar():
    assert histogram([0, 0.1 + 0.2, 0.7, 1, 1.5], out_of=1) == [1, 0, 0, 1, 0, 0, 0, 1, 0, 2]


def test_nbgraders_export_leaves_unknown_marks_blank(graded, tmp_path):
    with graded.gradebook() as gradebook:
        GradebookExport(config=graded.config, to=str(tmp_path / "out.csv")).export(gradebook)
    with (tmp_path / "out.csv").open(encoding="utf-8", newline="") as file:
        rows = {row["student_id"]: row for row in csv.DictReader(file) if row["assignment"] == NAME}
    scores = {"right": "6.0", "squares": "2.0", "active": "0.0", "untouched": "0.0"}
    blanks = dict.fromkeys(["absent", "damaged", "unmarked"], "")
    assert {student: row["score"] for student, row in rows.items()} == scores | blanks
    assert all(rows[student]["waiting"] for student in blanks)
    assert rows["absent"]["last_name"] == "'=Absent, A"


@pytest.mark.parametrize("command", ["feedback", "report"])
def test_before_grading_the_next_step_is_named(graded, monkeypatch, command):
    monkeypatch.chdir(graded.root)
    result = CliRunner().invoke(main, [command, "ps2_gradient_descent"])
    assert result.output.startswith("Error: Nothing has been graded yet. Run `course grade ps2")


def test_named_mistakes_reach_the_student_and_are_counted_once_each(graded):
    simulation = Simulation(graded, PS1)
    over_m = {"compute_cost": simulation.slips["compute_cost"][0]}
    work = {
        "a": over_m,
        "b": over_m | {"best_on_grid": simulation.slips["best_on_grid"][0]},
        "c": {},
    }
    for student, slips in work.items():
        graded.submitted(student, PS1).mkdir(parents=True)
        path = graded.submitted(student, PS1) / simulation.file_name
        nbformat.write(simulation.notebook(slips, skipped=["weighted_cost"]), path)
    grade_class(graded, PS1)
    explain_class(graded, PS1)

    page = Feedback(graded, PS1).page("a")
    told = text_of(page, "#exercise-2 .note")
    assert told.count("The mistake: divides by m, not 2m") == 1
    assert "expected" in told and "Lesson 3" in told
    for secret in ["total / (2 * m)", "np.sum(trust", "judged_by", "default_rng", "One point each"]:
        assert secret in (graded.source(PS1) / simulation.file_name).read_text(encoding="utf-8")
        assert secret not in text_of(page)

    report = write_report(graded, PS1).read_text(encoding="utf-8")
    assert text_of(report, "#mistakes td.number") == "2 | 1"
    assert text_of(report, "#mistakes summary").startswith("divides by m, not 2m | ")
    assert "The cost formula. It lies behind the mistakes of 2 of 3" in text_of(report)


def test_an_exercises_tests_have_different_labels(graded):
    exercises = questions_of(load_assignment(graded, "ps2_gradient_descent"))
    labels = [[part.label for part in exercise.parts] for exercise in exercises]
    assert max(map(len, labels)) > 2
    assert all(len(set(each)) == len(each) for each in labels)


def test_a_failed_test_of_0_points_and_a_mark_changed_by_hand(course):
    source = small_assignment.notebook()
    advice = "print('Try it on 3.')\nassert double(3) == 6"
    source.cells.insert(
        4, small_assignment.cell(nbformat.v4.new_code_cell, advice, "free", points=0)
    )
    small_assignment.write(course, source)
    work = {"squares": "def double(x):\n    return x * x", "package": "from tidy import double"}
    for student, code in work.items():
        marking_class.hand_in(course, student, marking_class.work(course, code))
    grade_class(course, NAME)
    explain_class(course, NAME)
    pages = Feedback(course, NAME)
    assert "✗Visible tests, part 2 0 / 0" in text_of(pages.page("squares"), "h3")
    assert "Try it on 3." in text_of(pages.page("squares"), ".note")
    told = text_of(pages.page("package"))
    assert "tidy" in text_of(pages.page("package"), ".note") and "yet to check" in told
    assert not [each for each in pages.results["package"].record.doubts if each.text in told]

    with course.gradebook() as gradebook:
        for cell, mark in {"visible": 1, "free": None, "hidden": 2}.items():
            enter_mark(gradebook, pages.assignment, "package", cell, mark)
    page = Feedback(course, NAME).page("package")
    assert "✓Hidden tests 2 / 2" in text_of(page, "h3")
    assert text_of(page).count("gave this mark by hand") == 2 and "yet to check" not in page
    assert text_of(page, ".note").count("|") == 0  # only the test that nobody overruled
