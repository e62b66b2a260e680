"""A doubtful mark is never final, and trouble of ours never becomes a mark."""

import contextlib
import threading
from concurrent.futures import ThreadPoolExecutor

import psutil
import pytest
from formgrader import enter_mark
from nbformat.v4 import new_code_cell
from nbgrader.apps.api import NbGraderAPI
from running import run
from two_exercises import RIGHT, WRONG, Classroom, add, find, graded_cell, points, source_cells

from course_tools.errors import CourseError
from course_tools.gradebook.class_results import class_results
from course_tools.gradebook.result import Why
from course_tools.grading.batch import grade_class
from course_tools.grading.submission import grade_submission
from course_tools.sandbox import launch
from course_tools.sandbox.confine import why_not_confinable

OUTPUT, COST = RIGHT


def grade(room):
    with ThreadPoolExecutor(2) as executor:
        return {
            each.student: each
            for each in grade_class(room.course, "two", executor=executor).results
        }


def mark(room, cell, score):
    with room.course.gradebook() as gradebook:
        enter_mark(gradebook, room.assignment, "simulated", cell, score)


def test_formgraders_generate_is_course_release(course):
    room = Classroom(course)
    room.hand_in(room.notebook(why="Because."))
    grade(room)
    mark(room, "why", 2)
    cells = [*source_cells(), graded_cell("more", "assert compute_cost(x, x, 1, 0) == 0", 1)]
    cells[9].metadata.nbgrader.points = 1
    room.set_source(cells)
    assert NbGraderAPI(course.coursedir, config=course.config).generate_assignment("two")["success"]
    assert "more" in (course.release("two") / "two.ipynb").read_text()
    assert [wait.why for wait in grade(room)["simulated"].waiting] == [Why.POINTS_CHANGED]


@pytest.mark.skipif(not launch.CAN_FORK, reason="finds the worker by its parent")
def test_a_worker_killed_from_outside_is_tried_again(room):
    room.score(room.notebook())
    parent = psutil.Process(launch.warm_parent(not why_not_confinable()).program.pid)
    killed, done = [], threading.Event()

    def kill_the_one_that_is_ready():
        while not (killed or done.wait(0.01)):
            for worker in parent.children():
                with contextlib.suppress(psutil.Error):
                    if any(file.path.endswith("ready") for file in worker.open_files()):
                        worker.kill()
                        killed.append(worker)

    waits = "    import time\n    with open('ready', 'w'): time.sleep(0.5)\n"
    threading.Thread(target=kill_the_one_that_is_ready).start()
    score = room.score(room.notebook(**{COST: RIGHT[COST].replace(":\n", f":\n{waits}")}))
    done.set()
    assert killed and score == 10


def test_a_missing_folder_is_an_error_of_ours(room, tmp_path):
    with pytest.raises(CourseError, match="cannot see .*gone"):
        grade_submission(room.assignment, tmp_path / "gone", not why_not_confinable())


def test_threads_in_one_judge_take_turns(course):
    room = Classroom(course)
    for number in range(8):
        room.hand_in(room.notebook([RIGHT, WRONG][number % 2]), f"s{number}")
    assert [each.score for each in grade(room).values()] == [10, 0] * 4


def test_a_written_answer_that_may_be_elsewhere_waits_for_the_marker(room):
    in_a_string = add(room.notebook(), "end", '"""Misses would cancel."""')
    comment = "# The misses would cancel each other if they were not squared.\n"
    in_a_comment = room.notebook(**{COST: comment + RIGHT[COST]})
    for work in ({"two.ipynb": room.notebook(), "answer.pdf": "%PDF"}, in_a_string, in_a_comment):
        assert "why" not in room.grade(work).blank
    assert "why" in room.grade(add(room.notebook(), "end", "x + 1")).blank


def test_a_confirmed_zero_is_looked_at_again_once_the_package_is_there(course, monkeypatch):
    room = Classroom(course)
    room.hand_in(room.notebook(**{COST: f"import late_package\n{RIGHT[COST]} * late_package.ONE"}))
    [why] = grade(room)["simulated"].why_not_final
    assert why.startswith("confirm the mark for cost_visible, cost_hidden: the answers import")
    mark(room, "cost_visible", 0)
    assert not grade(room)["simulated"].final  # each test that it failed needs its own decision
    mark(room, "cost_hidden", 0)
    assert grade(room)["simulated"].score == 5

    packages = course.root.parent / "site-packages"
    packages.mkdir()
    (packages / "late_package.py").write_text("ONE = 1")
    monkeypatch.setenv("PYTHONPATH", str(packages))
    run(course, "course", "grade", "two")
    waiting = class_results(course, "two")["simulated"].waiting
    assert [wait.why for wait in waiting] == [Why.TEST_CHANGED] * 2


def test_nbgraders_time_out_and_our_limits_are_settings(course):
    course.config.ExecutePreprocessor.timeout = 1
    course.config.Limits.memory_mb = 500
    room = Classroom(course)
    assert "run for 1 s" in str(room.released) and "500 MB" in str(room.released)
    slow = RIGHT[COST].replace(":\n", ":\n    import time; time.sleep(2)\n")
    assert room.score(room.notebook(**{COST: slow})) == 5
    course.config.Limits.memory = 1
    with pytest.raises(CourseError, match="c.Limits.memory = 1.*memory_mb"):
        Classroom(course)


def test_advice_and_a_failed_test_of_no_points(course):
    cells = source_cells()
    cells[6] = graded_cell(
        "cost_visible", "print('Halve it.')\nassert compute_cost(x, x, 1, 2) == 2", 0
    )
    cells.insert(2, new_code_cell("spare = 1"))
    room = Classroom(course, cells)
    verdict = room.explained(room.notebook(**{COST: WRONG[COST]})).verdicts["cost_visible"]
    assert verdict.outcome == "wrong" and "Halve it." in verdict.message
    assert points(room.grade(room.notebook())) == 8


def test_a_package_that_only_their_own_module_imports_is_a_doubt_too(room):
    notebook = room.notebook(**{COST: f"from mine import ONE\n{RIGHT[COST]} * ONE"})
    record = room.grade({"two.ipynb": notebook, "mine.py": "import not_here\nONE = 1"}).record
    assert {(doubt.cell, doubt.package) for doubt in record.doubts} == {
        ("cost_visible", "not_here"),
        ("cost_hidden", "not_here"),
    }
    assert "not_here" not in record.verdicts["cost_hidden"].message  # it could carry an input


@pytest.mark.parametrize("others", [RIGHT, WRONG])
def test_a_second_chance_does_not_depend_on_another_exercise(room, others):
    begun = "def compute_cost(x, y, w, b):\n    m = len(x)\n    raise NotImplementedError()"
    notebook = room.notebook(others, **{COST: begun})
    add(notebook, "cost_hidden", find(notebook, COST) | {"id": "copy", "source": RIGHT[COST]})
    verdicts = room.grade(notebook).record.verdicts
    assert verdicts["cost_visible"].points + verdicts["cost_hidden"].points == 5
