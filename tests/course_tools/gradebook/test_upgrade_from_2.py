"""format_2_class.zip is a simulated class as version 2.0 left it, with every kind of decision.

exported/ in it holds that version's own exports and results.
"""

import csv
import json
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from unittest.mock import patch
from zipfile import ZipFile

import marking_class
import pytest
from running import run
from small_assignment import NAME

from course_tools.course import Course
from course_tools.gradebook import upgrade
from course_tools.gradebook.class_results import class_results
from course_tools.gradebook.decisions import Kind
from course_tools.gradebook.result import Why
from course_tools.grading.batch import grade_class
from course_tools.lms.exporting import export_marks
from course_tools.marking import by_student, queue, side_by_side, undoing
from course_tools.marking.desk import Desk


@pytest.fixture
def old(tmp_path, monkeypatch):
    with ZipFile(Path(__file__).with_name("format_2_class.zip")) as archive:
        archive.extractall(tmp_path)
    monkeypatch.chdir(tmp_path)
    return Course.find()


def grade(course):
    with ThreadPoolExecutor(1) as executor:
        return grade_class(course, NAME, executor=executor)


def assert_whole(course):
    export_marks(course, NAME, Path("roster.csv"), Path("now.csv"))
    assert Path("now.csv").read_bytes() == Path("exported/small.csv").read_bytes()
    then = json.loads(Path("exported/results.json").read_bytes())
    for student, now in class_results(course, NAME).items():
        ticks = now.breakdowns.get("why")
        assert then[student] == {
            "score": now.score,
            "marks": now.marks,
            "comments": {cell: said.decision.value for cell, said in now.said.items()},
            "waits": [wait.why for wait in now.waiting if wait.why != Why.OLD_COMMENT],
            "ticks": ticks and [[each.item.shown, each.points, met] for each, met in ticks.ticks],
        }, student


def test_it_opens_whole_and_stays_so_when_it_is_graded_again(old):
    assert_whole(old)
    desk = Desk(old, NAME)
    assert side_by_side.findings(desk)["count"] == 0 and desk.findings
    assert "Simulated answer 8" in by_student.show_student(desk, "4408")["html"]
    assert len(grade(old).graded) == 15
    assert_whole(old)


def test_nbgraders_export_is_the_same(old):
    def without_reasons(name):
        with open(name, encoding="utf-8") as file:
            return [(*row[:-1], bool(row[-1])) for row in csv.reader(file)]

    run(old, "nbgrader", "export")
    assert without_reasons("grades.csv") == without_reasons("exported/grades.csv")


def test_a_conversion_that_was_stopped_is_finished_and_adds_nothing_twice(old):
    written = iter([upgrade.write_record] * 3)
    with patch.object(upgrade, "write_record", lambda *a: next(written)(*a)):
        pytest.raises(StopIteration, class_results, old, NAME)
    assert_whole(old)
    kinds = [each.kind for each in class_results(old, NAME)["4406"].decisions]
    assert sorted(kinds) == [Kind.CHOICE, Kind.COMMENT, Kind.MARK]


def test_an_old_backup_does_not_pass_its_marks_to_later_work(old):
    backup = Path("gradebook.db").read_bytes()
    marking_class.hand_in(old, "4401", marking_class.work(old, text="No idea."))
    grade(old)
    Path("gradebook.db").write_bytes(backup)
    now = class_results(old, NAME)["4401"]
    assert now.waits_for(Why.NO_BASIS) and now.marks["why"] == 2.5


def test_a_file_that_version_2_placed_can_be_taken_back(old):
    desk = Desk(old, NAME)
    (given,) = [each for each in desk.book.decisions(kind=[Kind.FILE]) if each.value["students"]]
    undoing.undo(desk, given.step)
    now = queue.queue_of(desk)
    assert now.files == ["stranger_9999_1_small.ipynb"] and now.results["4412"].absent
