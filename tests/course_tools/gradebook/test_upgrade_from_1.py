"""format_1_class.zip is a small simulated class as version 1.0 left it, with that one's exports."""

import csv
import json
import shutil
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from zipfile import ZipFile

import nbformat
import pytest
from click.testing import CliRunner
from running import CHECKOUT, run
from two_exercises import add, find

from course_tools.cli import main
from course_tools.course import Course
from course_tools.gradebook.class_results import class_results
from course_tools.gradebook.result import Why
from course_tools.grading import submission
from course_tools.grading.batch import grade_class

PS2 = "ps2_gradient_descent"


@pytest.fixture
def old(tmp_path, monkeypatch):
    with ZipFile(Path(__file__).with_name("format_1_class.zip")) as archive:
        archive.extractall(tmp_path)
    monkeypatch.chdir(tmp_path)
    return Course.find()


def command(*arguments):
    return CliRunner().invoke(main, arguments, catch_exceptions=False)


def assert_exports_as_it_did(name):
    command("export", name, "--into=roster.csv", "--output=now.csv", f"--column={PS2} (101)")
    assert Path("now.csv").read_bytes() == Path(f"exported/{name}.csv").read_bytes()


def edit(path, change):
    content = json.loads(path.read_bytes())
    change(content)
    path.write_text(json.dumps(content))


def test_it_opens_whole(old):
    def without_reasons(name):
        with open(name, encoding="utf-8") as file:
            return [(*row[:-1], bool(row[-1])) for row in csv.reader(file)]

    run(old, "nbgrader", "export")
    assert without_reasons("grades.csv") == without_reasons("exported/grades.csv")
    for name in (PS2, "two"):
        assert_exports_as_it_did(name)
        command("feedback", name)
        page = old.feedback("4401", name) / f"{name}.html"
        assert "A simulated comment for 4401." in page.read_text(encoding="utf-8")


def test_grading_again_keeps_marks_by_hand_and_lowers_nothing(old):
    before = class_results(old, "two")
    for flags in [(), ("--force",)]:
        assert command("grade", "two", *flags).exit_code == 0
        for student, now in class_results(old, "two").items():
            assert now.final == (before[student].final and student != "4402")
            assert all(now.marks[cell] >= mark for cell, mark in before[student].marks.items())
            assert now.comments == before[student].comments
    after = class_results(old, "two")
    assert after["4401"].marks["output_hidden"] == 2.5
    assert after["4402"].waits_for(Why.LOWER)  # version 1.0 could not see its np.mean
    assert (before["4404"].score, after["4404"].score) == (6.5, 11.5)  # it tripped on `iter = 2`


def test_a_correction_after_the_upgrade_is_noticed_and_touches_only_its_assignment(old):
    def correct(notebook):
        notebook["cells"][3]["source"] = "assert compute_model_output(1, 2, 3) == 5"

    edit(old.source("two") / "two.ipynb", correct)
    assert all(result.stale for result in class_results(old, "two").values())
    assert_exports_as_it_did(PS2)


@pytest.mark.parametrize("source", ["as it was", "today's"])
def test_our_own_assignment_keeps_its_marks_and_names_the_upgrade_step(old, source):
    if source == "today's":
        shutil.copytree(CHECKOUT / "source" / PS2, old.source(PS2), dirs_exist_ok=True)
    stopped = command("grade", PS2)
    assert stopped.exit_code and "Upgrade steps" in stopped.output
    assert_exports_as_it_did(PS2)
    assert command("report", PS2).exit_code == command("feedback", PS2).exit_code == 0


def test_a_newer_format_is_refused(old):
    edit(old.autograded("4402", "two") / "grading.json", lambda record: record.update(format=4))
    for step in ("grade", "feedback"):
        assert "from a newer version of the course" in command(step, "two").output


EVENTS = ["a failure", "new rules", "new limits", "another test", "a new notebook"]


@pytest.mark.parametrize("event", EVENTS)
def test_nothing_that_comes_between_lowers_a_mark_either(old, monkeypatch, event):
    before = class_results(old, "two")["4402"]
    with monkeypatch.context() as broken:
        if event == "a failure":
            broken.setattr(submission, "read_work", lambda *_: 1 / 0)
        grade_4402(old)
    match event:
        case "new rules":
            monkeypatch.setattr("course_tools.grading.batch.this_grader", lambda: "another")
        case "new limits":
            old.config.Limits.threads = 65
        case "another test":
            edit(old.source("two") / "two.ipynb", lambda n: n["cells"][3].update(source="pass"))
        case "a new notebook":
            hints = nbformat.v4.new_notebook(cells=[nbformat.v4.new_markdown_cell("Hints")])
            nbformat.write(hints, old.source("two") / "hints.ipynb")
    after = grade_4402(old)
    assert after.total == before.total and after.waits_for(Why.LOWER)


def grade_4402(course):
    with ThreadPoolExecutor(1) as executor:
        return grade_class(course, "two", students=["4402"], executor=executor).results[0]


@pytest.mark.parametrize("changed", ["the test", "the work"])
def test_a_mark_is_kept_only_for_the_same_work_and_the_same_test(old, changed):
    def rewrite(notebook):
        if changed == "the test":
            find(notebook, "cost_visible")["source"] += ["  # corrected"]
        else:
            add(notebook, "setup", "spare = 1")

    folder = old.submitted("4402", "two") if changed == "the work" else old.source("two")
    edit(folder / "two.ipynb", rewrite)
    assert grade_4402(old).marks["cost_visible"] == 0


@pytest.mark.parametrize("was_opened", [False, True])
def test_without_its_record_a_lower_mark_waits_for_a_person(old, was_opened):
    if was_opened:
        class_results(old, "two")
    (old.autograded("4402", "two") / "grading.json").unlink()
    assert "cost_visible: it had 2 points" in grade_4402(old).why_not_final[0]
