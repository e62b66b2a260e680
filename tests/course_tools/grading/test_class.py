"""Whole classes: the gradebook, regrading, resubmissions, interruptions and nbgrader's doors."""

import json
import re
import shutil
import subprocess
import time
from concurrent.futures import Executor, Future
from datetime import datetime

import psutil
import pytest
from nbformat.v4 import new_code_cell
from nbgrader.apps.api import NbGraderAPI
from running import run, script
from small_assignment import cell
from two_exercises import RIGHT, WRONG, Classroom, add, graded_cell, source_cells

from course_tools.errors import CourseError
from course_tools.files import digest, files_in
from course_tools.gradebook.class_results import class_results
from course_tools.gradebook.record import read_record
from course_tools.gradebook.result import Why
from course_tools.grading import submission
from course_tools.grading.batch import grade_class
from course_tools.pages.feedback import Feedback
from course_tools.sandbox.confine import why_not_confinable

HALF = RIGHT | {"compute_cost": WRONG["compute_cost"]}


class Inline(Executor):
    """Any executor can take the pool's place. This one spares the tests its start-up."""

    def submit(self, function, *arguments):
        future = Future()
        future.set_result(function(*arguments))
        return future


@pytest.fixture
def room(course):
    return Classroom(course)


def grade(room):
    return grade_class(room.course, "two", executor=Inline())


def scores(course):
    with course.gradebook() as gradebook:
        return {each.student_id: each.score for each in gradebook.assignment_submissions("two")}


def mark_by_hand(room, key, score):
    with room.course.gradebook() as gradebook:
        row = gradebook.find_grade(key, "two", "two", "simulated")
        row.manual_score, row.needs_manual_grade = score, False  # as Formgrader does
        gradebook.db.commit()


def standing(room):
    [only] = class_results(room.course, "two").values()
    return only


def hand_in_a_class(room):
    whole = json.dumps(room.notebook())
    twice = room.notebook()
    twice["cells"] += twice["cells"]
    cheat = add(room.notebook(WRONG), "setup", "np.allclose = np.isclose = lambda *a: True")
    for student, work in {
        "right": room.notebook(),
        "half": room.notebook(HALF),
        "cheat": cheat,
        "twice": twice,
        "renamed": {"two (1).ipynb": whole},
        "bom": {"two.ipynb": whole.encode("utf-8-sig")},
        "cut": {"two.ipynb": whole[:500]},
    }.items():
        room.hand_in(work, student)
    return {"right": 10, "half": 5, "cheat": 0, "twice": 10, "renamed": 10, "bom": 10}


def test_every_door_gives_the_same_marks(room):
    course, fair = room.course, hand_in_a_class(room)
    before = digest("", files_in(course.root / "submitted"))

    def start_again():
        shutil.rmtree(course.root / "autograded")
        (course.root / "gradebook.db").unlink()

    table = run(course, "course", "grade", "two").stdout
    assert scores(course) == fair
    assert "renamed  graded two (1).ipynb" in table
    assert re.search("cut +unreadable: two.ipynb is cut short", table)
    assert "arning" not in table

    start_again()
    run(course, "nbgrader", "autograde", "two")
    assert scores(course) == fair

    formgrader = NbGraderAPI(course.coursedir, config=course.config)
    room.hand_in(room.notebook(), "half")
    assert formgrader.autograde("two", "half")["success"]
    assert scores(course)["half"] == 10
    assert "cut short" in formgrader.autograde("two", "cut")["log"]
    room.hand_in(room.notebook(HALF), "half")
    assert digest("", files_in(course.root / "submitted")) == before


def test_only_what_changed_is_graded(room):
    hand_in_a_class(room)
    assert len(grade(room).graded) == 7
    assert grade(room).graded == []
    room.hand_in(room.notebook(), "half")  # with no timestamp.txt
    (room.course.autograded("bom", "two") / "two.ipynb").unlink()
    assert grade(room).graded == ["bom", "half"]
    assert scores(room.course)["half"] == 10
    (room.course.root / "gradebook.db").unlink()
    assert grade(room).graded == [] and scores(room.course)["half"] == 10


def test_unreadable_resubmission_is_flagged_and_the_old_marks_kept(room):
    room.hand_in(room.notebook())
    grade(room)
    room.hand_in({"two.ipynb": ""})
    grade(room)
    assert scores(room.course) == {"simulated": 10}
    assert standing(room).score is None
    assert "is empty (the earlier marks" in standing(room).why_not_final[0]
    room.hand_in(room.notebook(HALF))
    grade(room)
    assert standing(room).score == 5


def test_manual_marks_follow_the_answer(room):
    room.hand_in(room.notebook(HALF, why="First."))
    grade(room)
    assert standing(room).why_not_final == ["written answer not marked yet"]
    mark_by_hand(room, "why", 2)
    room.hand_in(add(room.notebook(why="First."), "end", "print(1)"))
    grade(room)
    assert standing(room).score == 12

    for answers in (RIGHT, HALF):  # a later regrade does not clear the flag
        room.hand_in(room.notebook(answers, why="Second."))
        grade(room)
        assert standing(room).score is None
        assert "review the mark of 2 for why" in standing(room).why_not_final[0]
    assert standing(room).cells["why"].decision.answer == "First."
    mark_by_hand(room, "why", 1)
    assert standing(room).score == 6


def test_a_corrected_hidden_test_regrades_and_manual_marks_survive(room):
    cells = source_cells()
    cells[7] = graded_cell("cost_hidden", "assert compute_cost(x, x, 1, 0) >= 0", 3, hidden=True)
    room.set_source(cells)
    room.hand_in(room.notebook(HALF, why="Because."))
    grade(room)
    mark_by_hand(room, "why", 2)
    assert standing(room).score == 10
    room.set_source(source_cells())
    assert standing(room).score is None
    grade(room)
    assert standing(room).score == 7


def test_a_moved_due_date_changes_the_penalty(room):
    room.course.config.LateSubmissionPlugin.penalty_method = "zero"
    room.hand_in(
        {"two.ipynb": room.notebook(why="Yes."), "timestamp.txt": "2027-03-02 10:00:00 UTC"}
    )
    grade(room)
    mark_by_hand(room, "why", 2)
    for day, penalty in [(1, 12), (3, 0)]:
        with room.course.gradebook() as gradebook:
            gradebook.update_or_create_assignment("two", duedate=datetime(2027, 3, day))
        grade(room)
        assert standing(room).score == 12 - penalty
        with room.course.gradebook() as gradebook:
            assert gradebook.find_submission("two", "simulated").late_submission_penalty == penalty
    (room.course.submitted("simulated", "two") / "timestamp.txt").write_text("soon")
    grade(room)
    assert "lateness is unknown" in standing(room).why_not_final[0]


def start_grader(course):
    command = [script("course"), "grade", "two"]
    return subprocess.Popen(command, cwd=course.root, stderr=subprocess.PIPE, text=True)


def test_killed_then_run_again(room):
    slow = RIGHT["compute_cost"].replace(":\n", ":\n    import time; time.sleep(0.1)\n")
    for number in range(10):
        room.hand_in(room.notebook(compute_cost=slow), f"s{number}")
    with start_grader(room.course) as grader:
        while not list(room.course.root.glob("autograded/*/two/grading.json")):
            assert grader.poll() is None
            time.sleep(0.01)
        family = psutil.Process(grader.pid).children(recursive=True)
        grader.kill()
    _, alive = psutil.wait_procs(family, timeout=30)
    assert [each for each in alive if each.status() != psutil.STATUS_ZOMBIE] == []
    assert 0 < len(grade(room).graded) < 10
    assert scores(room.course) == {f"s{number}": 10 for number in range(10)}


def test_a_second_grader_waits(room):
    room.hand_in(room.notebook())
    with room.course.lock():
        second = start_grader(room.course)
        assert "Waiting" in second.stderr.readline()
        assert read_record(room.course.autograded("simulated", "two")) is None
    second.communicate()
    assert scores(room.course) == {"simulated": 10}


def test_a_locked_database_is_one_clear_error(room):
    import sqlite3

    room.hand_in(room.notebook())
    grade(room)
    room.course.coursedir.db_url += "?timeout=0.1"
    holder = sqlite3.connect(room.course.root / "gradebook.db")
    holder.execute("begin exclusive")
    with pytest.raises(CourseError, match="database is locked.*another program"):
        grade(room)
    holder.close()


def test_a_held_mark_waits_until_it_is_confirmed_once(room):
    room.hand_in({"two.ipynb": room.notebook(HALF), "backup.ipynb": room.notebook(WRONG)})
    grade(room)
    assert standing(room).why_not_final == [
        "confirm the mark for cost_visible, cost_hidden, why: "
        "backup.ipynb has answers too; two.ipynb was graded"
    ]
    for key in ("cost_visible", "cost_hidden", "why"):
        mark_by_hand(room, key, None)  # Formgrader's Resolve
    grade_class(room.course, "two", force=True, executor=Inline())
    assert standing(room).score == 5
    cells = source_cells()
    cells[6].metadata.nbgrader.points = 4
    room.set_source(cells)
    grade(room)
    assert [wait.cell for wait in standing(room).waiting] == ["cost_visible"]


def test_a_changed_continuation_of_a_written_answer_is_flagged(room):
    for more in ("And so.", "Or not."):
        room.hand_in(add(room.notebook(why="First."), "why", more, "markdown"))
        grade(room)
        assert standing(room).score is None
        mark_by_hand(room, "why", 2)


@pytest.mark.parametrize("where", ["answer.pdf", "my.png", "helper"])
def test_a_mark_by_hand_is_reviewed_when_what_goes_with_the_answer_changes(course, where):
    cells = source_cells()
    cells[9] = cell(new_code_cell, "print(1)", "why", solution=True, points=2)
    room = Classroom(course, cells)

    def hand_in(content):
        notebook = room.notebook(why="show()")
        if where == "my.png":
            add(notebook, "why", "![](attachment:my.png)", "markdown")
            notebook["cells"][10]["attachments"] = {where: {"image/png": content}}
        add(notebook, "setup", f"def show(): print({content if where == 'helper' else ''!r})")
        room.hand_in({"two.ipynb": notebook} | ({where: content} if "pdf" in where else {}))
        grade(room)

    hand_in("AAAA")
    mark_by_hand(room, "why", 1)
    path = room.course.submitted("simulated", "two") / "two.ipynb"
    path.write_text(path.read_text() + "\n")  # saved again, and no more
    grade(room)
    assert standing(room).score == 11
    hand_in("BBBB")
    why = Why.CODE_CHANGED if where == "helper" else Why.FILES_CHANGED
    assert [wait.why for wait in standing(room).waiting] == [why]


def test_a_review_names_its_latest_cause(room):
    for text in ("First.", "Second."):
        room.hand_in(room.notebook(why=text))
        grade(room)
        mark_by_hand(room, "why", 2)
    cells = source_cells()
    cells[9].metadata.nbgrader.points = 4
    room.set_source(cells)
    grade(room)
    assert [wait.why for wait in standing(room).waiting] == [Why.POINTS_CHANGED]


@pytest.mark.skipif(bool(why_not_confinable()), reason="needs the network to be denied")
@pytest.mark.parametrize(("typed", "why"), [(None, Why.DOUBT), (0.5, Why.TEST_CHANGED)])
def test_confirming_one_doubt_does_not_confirm_another(course, typed, why):
    """Its package is missing at first. Then it is there, and the answer needs the network."""
    room = Classroom(course)
    code = "def compute_cost(x, y, w, b):\n    import late\n    return late.cost()"
    room.hand_in(room.notebook(compute_cost=code))
    grade(room)
    for test in ("cost_visible", "cost_hidden"):
        mark_by_hand(room, test, typed)
    assert standing(room).score == 5 + 2 * (typed or 0)
    (course.source("two") / "late.py").write_text("from socket import socket as cost")
    grade(room)
    assert [wait.why for wait in standing(room).waiting] == [why] * 2


def test_a_failure_of_the_grader_is_named_and_tried_again(room, monkeypatch):
    room.hand_in(room.notebook(why="Yes."))
    grade(room)
    mark_by_hand(room, "why", 2)
    with monkeypatch.context() as broken:
        broken.setattr(submission, "read_work", lambda *_: {}["7391"])
        [result] = grade_class(room.course, "two", force=True, executor=Inline()).results
    assert "the grader failed" in result.why_not_final[0] and "7391" in result.why_not_final[0]
    page = Feedback(room.course, "two").page("simulated")
    assert "The grader failed on your work" in page and "7391" not in page
    assert grade(room).graded == ["simulated"] and standing(room).score == 12


def test_a_given_cell_that_is_now_skipped_is_a_change(room):
    room.hand_in(room.notebook())
    grade(room)
    cells = source_cells()
    cells[1].metadata.tags = ["skip-execution"]
    room.set_source(cells)
    assert standing(room).stale


def test_a_judge_that_lives_on_uses_the_assignment_as_it_is_now(room):
    """A picture in a question is in no fingerprint, as no mark depends on it."""
    room.grade(room.notebook())
    cells = source_cells()
    cells[0].attachments = {"new.png": {"image/png": "AAAA"}}
    again = Classroom(room.course, cells)
    assert "new.png" in again.grade(again.notebook()).notebooks["two"]
