"""A decision counts while its basis stands, shows who made it, and can be undone."""

import base64
import shutil
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import marking_class
import nbformat
import pytest
import small_assignment as small
from lms_files import write_sheet, zipped
from marking_class import RIGHT, confirm, hand_in, version, work
from nbformat.v4 import new_code_cell
from running import run
from small_assignment import NAME

from course_tools.course import Course
from course_tools.demo.students import Simulation
from course_tools.errors import CourseError
from course_tools.gradebook.by_hand import Overtaken, version_of
from course_tools.gradebook.class_results import class_results
from course_tools.gradebook.people import set_due_date
from course_tools.gradebook.result import Why
from course_tools.grading.batch import grade_class
from course_tools.lms.exporting import export_marks
from course_tools.lms.importing import collect_download
from course_tools.marking import by_student, history, placing, queue, undoing
from course_tools.marking.desk import Desk
from course_tools.pages.feedback import Feedback

NEEDS_A_PACKAGE = "def double(x):\n    import tidy\n    return tidy.double(x)"
ROSTER = [["id", "name"], *([who, f"Simulated {who}"] for who in ("ann", "bob", "cy"))]


@pytest.fixture(autouse=True)
def written(course, monkeypatch):
    marking_class.write_source(course)
    monkeypatch.chdir(course.root)


def grade(course):
    with ThreadPoolExecutor(1) as executor:
        grade_class(course, NAME, executor=executor)
    return Desk(course, NAME)


def ann(course, code=RIGHT, text="A."):
    hand_in(course, "ann", work(course, code, text))
    return grade(course)


def now(desk, student="ann"):
    return class_results(desk.course, NAME, absent_too=True)[student]


def causes(desk):
    return [wait.why for wait in now(desk).waiting]


def with_points(course, points):
    source = small.notebook()
    small.find(source, "why").metadata.nbgrader.points = points
    small.write(course, source)


def in_formgrader(course, cell, mark, comment=None):
    with course.gradebook() as gradebook:
        row = gradebook.find_grade(cell, NAME, NAME, "ann")
        row.manual_score, row.needs_manual_grade = mark, False
        if comment:
            gradebook.find_comment(cell, NAME, NAME, "ann").manual_comment = comment
        gradebook.db.commit()


def collect(course, files):
    Path("download.zip").write_bytes(zipped(files))
    collect_download(course, NAME, Path("download.zip"), write_sheet(Path("roster.csv"), ROSTER))
    return grade(course)


def undo_latest(desk, restore=False):
    undoing.undo(desk, history.steps_of(desk.book.decisions())[0].decisions[0].step, restore)


def test_an_answer_that_comes_back_has_its_own_mark_and_comment_again(course):
    confirm(ann(course), "ann", {"why": 3}, {"why": "On A."})
    desk = ann(course, text="B.")
    assert causes(desk) == [Why.RESUBMITTED, Why.OLD_COMMENT] and not now(desk).comments
    assert "On A." in by_student.show_student(desk, "ann")["html"]
    assert "On A." not in Feedback(course, NAME).page("ann")
    confirm(desk, "ann", {"why": 1}, {"why": ""})
    assert (now(desk).score, now(desk).comments) == (4, {})
    assert (now(ann(course)).score, now(desk).comments) == (6, {"why": "On A."})


def test_points_that_come_back_need_no_second_look(course):
    ann(course, text="Earlier.")
    confirm(ann(course), "ann", {"why": 3})
    with_points(course, 2)
    assert causes(grade(course)) == [Why.POINTS_CHANGED]
    with_points(course, 3)
    assert now(grade(course)).score == 6


def test_a_comment_on_another_cell_confirms_nothing(course):
    confirm(ann(course), "ann", {"why": 3})
    with_points(course, 10)
    confirm(Desk(course, NAME), "ann", {"why": 3, "visible": 1}, {"double": "Tidy."})
    desk = grade(course)
    by_student.save_sheet(desk, "ann", version(desk, "ann"), {"why": 3}, {"double": "Neat."})
    assert causes(desk) == [Why.POINTS_CHANGED]


@pytest.mark.parametrize("where", ["on the page", "in Formgrader"])
def test_a_restored_backup_does_not_pass_a_mark_to_a_later_answer(course, where):
    desk = ann(course)
    confirm(desk, "ann", {"why": 3}) if where == "on the page" else in_formgrader(course, "why", 3)
    backup = Path("gradebook.db").read_bytes()
    confirm(ann(course, text="No idea."), "ann", {"why": 0})
    Path("gradebook.db").write_bytes(backup)
    assert causes(desk) == [Why.RESUBMITTED] and not desk.results()["ann"].final
    assert now(ann(course)).score == 6


@pytest.mark.parametrize(
    ("cell", "new", "waits"),
    [
        ("double", "def double(x):\n    return x", True),
        ("given", "size = 4", True),
        ("later", "def triple(x):\n    return x + x + x", False),
    ],
)
def test_a_mark_on_code_follows_the_code_that_it_uses(course, cell, new, waits):
    source = small.notebook()
    source.cells[5:] = [
        new_code_cell("size = 3", id="given"),
        small.cell(new_code_cell, "print(double(size))", "why", solution=True, points=3),
        small.cell(new_code_cell, "def triple(x):\n    return 3 * x", "later", solution=True),
    ]
    small.write(course, source)
    notebook = Simulation(course, NAME).notebook()
    hand_in(course, "ann", nbformat.writes(notebook))
    confirm(grade(course), "ann", {"why": 3})
    small.find(notebook, cell).source = new
    hand_in(course, "ann", nbformat.writes(notebook))
    assert causes(grade(course)) == [Why.CODE_CHANGED] * waits


@pytest.mark.parametrize("resubmitted", [False, True])
def test_a_mark_entered_after_stock_nbgrader_is_adopted(course, resubmitted):
    settings = Path("nbgrader_config.py")
    ours = settings.read_text()
    hand_in(course, "ann", work(course))
    settings.write_text("c.ClearMarkScheme.enforce_metadata = False")
    run(course, "nbgrader", "generate_assignment", NAME, "--force")
    run(course, "nbgrader", "autograde", NAME)
    in_formgrader(course, "why", 2, "Good.")
    settings.write_text(ours)
    if resubmitted:
        hand_in(course, "ann", work(course, text="No idea."))
    found = now(grade(course))
    assert found.marks["why"] == 2 and found.said["why"].decision.value == "Good."
    assert found.score == (None if resubmitted else 5)


def test_formgrader_confirms_a_mark_with_the_comment_that_it_shows(course):
    confirm(ann(course), "ann", {"why": 3}, {"why": "Good."})
    desk = ann(course, text="B.")
    in_formgrader(course, "why", 3)
    assert (now(desk).score, now(desk).comments) == (6, {"why": "Good."})
    assert "Formgrader" in now(desk).cells["why"].decision.by


def test_extra_credit_does_not_pass_to_another_answer(course):
    confirm(ann(course), "ann", {"why": 3})
    with course.gradebook() as gradebook:
        gradebook.find_grade("visible", NAME, NAME, "ann").extra_credit = 1
        gradebook.db.commit()
    assert now(ann(course, text="B.")).total == 7
    desk = ann(course, "def double(x):\n    return 0")
    assert causes(desk) == [Why.OLD_EXTRA]
    confirm(desk, "ann", extras={"visible": 0})
    assert (now(desk).score, now(ann(course)).score) == (3, 7)


def test_each_step_is_signed_and_can_be_undone_and_restored(course):
    desk = ann(course)
    confirm(desk, "ann", {"why": 1}, by="First <Marker>")
    confirm(desk, "ann", {"why": 3}, {"why": "Good."}, by="Second")
    page = history.show_history(desk, "latest")["html"]
    assert page.index("By Second, ") < page.index("By First &lt;Marker&gt;, ")
    for _ in range(2):
        undo_latest(desk)
        assert (now(desk).score, now(desk).comments) == (4, {})
        with pytest.raises(CourseError, match="undone already"):
            undo_latest(desk)
        undo_latest(desk, restore=True)
        assert (now(desk).score, now(desk).comments) == (6, {"why": "Good."})


def test_a_file_that_went_to_the_wrong_student_is_taken_back(course):
    desk = collect(course, {"ann/small.ipynb": work(course), "Untitled.ipynb": work(course)})
    placing.give_file(desk, "Untitled.ipynb", ["bob"])
    assert "Gave Untitled.ipynb to bob" in by_student.show_student(desk, "bob")["html"]
    assert now(desk, "bob").total == 3
    undo_latest(desk)
    assert now(desk, "bob").absent and queue.queue_of(desk).files == ["Untitled.ipynb"]
    assert queue.counts(desk)["questions"]["why"] == {"total": 1, "waiting": 1}
    placing.dismiss_file(desk, "Untitled.ipynb")
    undo_latest(desk)
    placing.give_file(desk, "Untitled.ipynb", ["cy"])
    file = {"name": "mailed.ipynb", "content": base64.b64encode(work(course).encode()).decode()}
    placing.add_file(desk, "bob", file)
    undo_latest(desk)
    assert now(desk, "bob").absent and now(desk, "cy").total == 3
    undo_latest(desk, restore=True)
    assert now(desk, "bob").total == 3


def test_those_who_handed_in_nothing_are_settled_together(course):
    desk = collect(course, {"ann/small.ipynb": work(course)})
    confirm(desk, "ann", {"why": 3})
    assert queue.counts(desk)["queue"] == 1
    queue.settle_absent(desk, {"bob": "zero", "cy": "excused"})
    assert queue.counts(desk)["queue"] == 0
    exported = export_marks(course, NAME, Path("roster.csv"), Path("marks.csv"))
    assert {who: float(mark) for who, mark in exported.marks.items()} == {"ann": 6, "bob": 0}
    hand_in(course, "bob", work(course))
    assert now(desk, "bob").stale and queue.counts(desk)["queue"] == 1


def test_hand_ins_with_one_cause_are_one_entry(course):
    for who in ("ann", "bob", "cy"):
        hand_in(course, who, work(course, NEEDS_A_PACKAGE))
    desk = grade(course)
    (cause,) = queue.queue_of(desk).causes
    assert queue.counts(desk)["queue"] == 1 and "tidy" in queue.show_cause(desk, cause)["html"]
    seen = {who: version_of(each) for who, each in desk.results().items()}
    marks = {f"{who}/{cell}": 0 for who in seen for cell in ("visible", "hidden")}
    with pytest.raises(CourseError, match="cy: 9 is not a mark"):
        queue.accept(desk, seen, marks | {"cy/hidden": 9})
    queue.accept(desk, seen, marks | {"cy/hidden": None})
    assert list(queue.queue_of(desk).causes[cause]) == ["cy"]
    with pytest.raises(Overtaken):
        queue.accept(desk, seen, marks)


@pytest.mark.parametrize(
    ("settlement", "score", "out_of"), [("count", 4, 6), ("give", 6, 6), ("leave out", 4, 4)]
)
def test_an_unsound_test_is_settled_once_for_the_class(course, settlement, score, out_of):
    source = small.notebook()
    hidden = small.find(source, "hidden")
    hidden.source = hidden.source.replace("== 10", "== 11")
    small.write(course, source)
    hand_in(course, "bob", work(course))
    confirm(desk := ann(course), "ann", {"why": 3})
    (why,) = queue.queue_of(desk).unsound
    assert causes(desk) == [Why.UNSOUND] and "0 of 2" in queue.show_unsound(desk, why)["html"]
    queue.settle_test(desk, {"hidden": settlement}, desk.assignment.fingerprint)
    assert (now(desk).score, now(desk).max_score) == (score, out_of)
    assert f'"big">{score} <small>of {out_of} ' in Feedback(course, NAME).page("ann")
    assert queue.counts(desk)["queue"] == 0
    small.write(course)
    assert (now(grade(course)).score, now(desk).max_score) == (6, 6)


def test_a_penalty_in_plain_settings_and_a_folder_with_a_question_mark(course, tmp_path_factory):
    folder = tmp_path_factory.mktemp("term") / "ML 2027? draft"
    shutil.copytree(course.source(NAME), folder / "source" / NAME)
    settings = "c.ClearMarkScheme.enforce_metadata = False\nc.LatePenalty.percent_per_day = 10"
    (folder / "nbgrader_config.py").write_text(settings)
    plain = Course.find(folder)
    set_due_date(plain, NAME, "2027-03-01 09:00 UTC")
    hand_in(plain, "ann", "2027-03-02 15:00 UTC", "timestamp.txt")
    confirm(desk := ann(plain), "ann", {"why": 3})
    assert now(desk).score == 4.8
    confirm(desk, "ann", extension={"days": 1, "hours": None})
    assert now(desk).score == 5.4 and "of 1 day." in by_student.show_student(desk, "ann")["html"]
    assert list(folder.parent.iterdir()) == [folder] and (folder / "gradebook.db").is_file()
