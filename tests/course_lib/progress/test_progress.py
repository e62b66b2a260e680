"""What the progress page says after checks, edits and updates in a small workspace."""

import json
import re
import sys
from pathlib import Path

import nbformat
import pytest
from IPython.core.interactiveshell import InteractiveShell
from IPython.utils.capture import capture_output
from nbformat.v4 import new_code_cell, new_markdown_cell, new_notebook, new_output
from traitlets.config import Config

from course_lib.checker import Case, check, require
from course_lib.progress import checks, show_progress
from course_lib.progress.adoption import OLD_RECORD
from course_lib.progress.catching_up import catch_up
from course_lib.progress.live import caught_up
from course_lib.progress.page import ELSEWHERE, progress_page
from course_lib.progress.record import RECORD
from course_tools.grading.validation import validate_notebook

EXERCISES = """
from course_lib.checker import Case, Exercise
EXERCISES = [
    Exercise(name, "Lesson 1: A", ("x",), [Case((2,), (4, 6))], ("", "", ""), parts=parts)
    for name, parts in [
        *((name, {}) for name in ("one", "two", "extra", "three")),
        ("pair", {"first": slice(1), "second": slice(1, 2)}),
    ]
]
"""
STUB, RIGHT, HALF = "raise NotImplementedError", "return 2 * x, 3 * x", "return 2 * x, x"
SETUP = "import numpy as np\nfrom course_lib.checker import check, require"
FIRST, SECOND, SET = "lessons/01_a.ipynb", "lessons/02_b.ipynb", "assignments/ps/ps.ipynb"


def right(x):
    return 2 * x, 3 * x


def exercise(number, name, body=STUB, printed="", tests=()):
    outputs = [new_output("stream", text=printed)] if printed else []
    return [
        new_markdown_cell(f"### Exercise {number}: {name}", id=f"about-{name}"),
        new_code_cell(f"def {name}(x):\n    {body}"),
        *(new_code_cell(test, outputs=outputs) for test in tests or [f'check("{name}", {name})']),
    ]


def save(path, title, *cells, **metadata):
    path.parent.mkdir(parents=True, exist_ok=True)
    cells = [new_markdown_cell(f"# {title}"), new_code_cell(SETUP), *cells]
    nbformat.write(new_notebook(cells=cells, metadata=metadata), path)
    (path.parent / "small_exercises.py").write_text(EXERCISES)


def save_assignment(workspace, words="YOUR ANSWER HERE"):
    tests = [f'require("pair", pair, part="{part}")' for part in ("first", "second")]
    about = {"nbgrader": {"solution": True, "grade_id": "why"}}
    written = new_markdown_cell("## Exercise 2: Why"), new_markdown_cell(words, metadata=about)
    cells = *exercise("1", "pair", tests=tests), *written
    save(workspace / "assignments/ps/ps.ipynb", "Set", *cells, course={"after_lesson": 1})


@pytest.fixture
def workspace(tmp_path, monkeypatch):
    optional = new_markdown_cell("## Optional: more"), *exercise("1.3", "extra")
    core = *exercise("1.1", "one"), *exercise("1.2", "two")
    save(tmp_path / "lessons/01_a.ipynb", "First", *core, *optional)
    save(tmp_path / "lessons/02_b.ipynb", "Second", *exercise("2.1", "three"))
    save_assignment(tmp_path)
    monkeypatch.chdir(tmp_path / "lessons")
    return tmp_path


def read(workspace):
    """The page's first line, and its table without the links' targets."""
    advice, table, *_ = progress_page(workspace, workspace / "lessons").split("\n\n")
    lines = re.sub(r"\[(.*?)\]\(.*?\)", r"\1", table).splitlines()[2:]
    rows = [[cell.strip() for cell in line.split("|")[1:-1]] for line in lines]
    return advice, {name: cells for name, *cells in rows}


def test_a_new_student_is_sent_to_the_start_and_sees_the_course_in_order(workspace):
    advice, rows = read(workspace)
    assert advice == "**Next: [First](01_a.ipynb).**"
    assert list(rows.items()) == [
        ("First", ["", "", "1.1, 1.2, 1.3 (optional)"]),
        ("Set", ["", "", "1, 2"]),
        ("Second", ["", "", "2.1"]),
    ]


class Student:
    """Types in notebooks, and runs their cells in a real IPython shell."""

    def __init__(self, workspace, monkeypatch):
        self.workspace, self.monkeypatch = workspace, monkeypatch
        self.shell = InteractiveShell.instance(
            config=Config({"HistoryManager": {"enabled": False}})
        )
        self.shell.kernel = "stands for one"

    def open(self, name, setup=True):
        self.path = self.workspace / name
        self.monkeypatch.chdir(self.path.parent)
        self.notebook = nbformat.read(self.path, 4)
        self.shell.reset()
        caught_up.clear()
        if setup:
            self.run(SETUP)
        return self

    def cell(self, start):
        return next(cell for cell in self.notebook.cells if cell.source.startswith(start))

    def run(self, start):
        cell = self.cell(start)
        with capture_output() as seen:
            self.shell.run_cell(cell.source, store_history=True)
        shown = [new_output("display_data", o.data, metadata=o.metadata) for o in seen.outputs]
        cell.outputs = [*shown, new_output("stream", text=seen.stdout)]
        return seen.stdout

    def type(self, name, body):
        self.cell(f"def {name}").source = f"def {name}(x):\n    {body}"
        return self

    def check(self, name, body):
        self.type(name, body).run(f"def {name}")
        for cell in self.notebook.cells:
            if f'("{name}", ' in cell.source:
                self.run(cell.source)
        return self

    def save(self):
        nbformat.write(self.notebook, self.path)


@pytest.fixture
def student(workspace, monkeypatch):
    monkeypatch.setitem(sys.modules, "__main__", sys.modules["__main__"])  # a shell replaces it
    yield Student(workspace, monkeypatch).open(FIRST)
    InteractiveShell.clear_instance()
    caught_up.clear()


def test_a_verdict_counts_once_its_code_is_saved_and_until_that_changes(workspace, student):
    student.check("one", RIGHT).check("two", HALF)
    assert read(workspace)[1]["First"] == ["", "", "1.1, 1.2, 1.3 (optional)"]
    student.save()
    advice, rows = read(workspace)
    assert rows["First"] == ["1.1", "1.2", "1.3 (optional)"]
    assert advice == "**Go on with [First, exercise 1.2](01_a.ipynb#cell-id=about-two).**"
    student.check("one", HALF)  # and never saved
    assert read(workspace)[1] == rows
    student.type("one", f"# twice, thrice\n    {RIGHT}").type("two", RIGHT).save()
    assert read(workspace)[1]["First"] == ["1.1", "", "1.3 (optional)", "1.2"]
    student.check("two", RIGHT)
    assert read(workspace)[0] == "**Next: [Set](../assignments/ps/ps.ipynb).**"


@pytest.mark.parametrize("start", ["def triple", "factor ="])
def test_a_verdict_rests_on_the_helpers_and_variables_that_the_answer_uses(
    workspace, student, start
):
    cells = [new_code_cell("factor = 3"), new_code_cell("def triple(x): return factor * x")]
    student.notebook.cells[2:2] = cells
    student.run("factor"), student.run("def triple")
    student.check("one", "return 2 * x, triple(x)").save()
    assert read(workspace)[1]["First"][0] == "1.1"
    student.cell(start).source += " + 1"
    student.save()
    assert read(workspace)[1]["First"][::3] == ["", "1.1"]


def test_a_cell_that_stops_above_its_def_does_not_earn_the_old_functions_verdict(
    workspace, student
):
    student.check("one", RIGHT)
    student.cell("def one").source = f"1 / 0\ndef one(x):\n    {HALF}"
    student.run("1 / 0")
    assert student.run('check("one"').startswith("Right")
    student.save()
    assert read(workspace)[1]["First"][::3] == ["", "1.1"]


def test_validate_and_the_table_agree_and_optional_work_fails_nothing(workspace, student):
    student.check("one", HALF).type("one", RIGHT).type("two", "return (").save()
    assert not validate_notebook(student.path).passed
    assert read(workspace)[1]["First"] == ["1.1", "1.2", "1.3 (optional)"]
    student.type("two", RIGHT).save()
    assert read(workspace)[1]["First"][::3] == ["1.1", "1.2"]
    found = validate_notebook(student.path)
    assert found.passed and found.summary == "Exercises done: 2 of 2. Optional: 0 of 1."
    assert read(workspace)[1]["First"] == ["1.1, 1.2", "", "1.3 (optional)"]


def test_a_fresh_copy_is_blank_and_a_renamed_one_keeps_its_verdicts(workspace, student):
    blank = student.path.read_bytes()
    student.check("one", RIGHT).save()
    student.path.rename(workspace / "lessons/mine.ipynb")
    student.path.write_bytes(blank)
    assert list(read(workspace)[1].items())[:2] == [
        ("First, in 01_a.ipynb", ["", "", "1.1, 1.2, 1.3 (optional)"]),
        ("First, in mine.ipynb", ["1.1", "", "1.2, 1.3 (optional)"]),
    ]


@pytest.mark.parametrize("record", [None, "", "[[1]]", "{}", '{"verdicts": [[1]], "adopted": 2}'])
def test_a_notebook_carries_its_verdicts_to_another_computer(workspace, student, record):
    student.check("one", RIGHT).check("two", RIGHT).type("two", HALF).save()
    (workspace / RECORD).unlink() if record is None else (workspace / RECORD).write_text(record)
    assert read(workspace)[1]["First"] == ["1.1", "", "1.3 (optional)", "1.2"]


def test_a_student_who_skips_ahead_goes_on_from_there_and_is_sent_back_at_the_end(
    workspace, student
):
    student.check("one", HALF).save()
    student.open(SECOND).check("three", HALF).save()
    assert "Second, exercise 2.1" in read(workspace)[0]
    student.check("three", RIGHT).save()
    assert "First, exercise 1.1" in read(workspace)[0]


def test_an_exercise_in_parts_is_right_only_when_every_part_is(workspace, student):
    save_assignment(workspace, words="Because.")
    student.open(SET).type("pair", HALF).run("def pair")
    student.run('require("pair", pair, part="first"')
    student.save()
    assert read(workspace)[1]["Set"] == ["2 (written, not marked)", "", "", "1"]
    student.check("pair", HALF)
    assert read(workspace)[1]["Set"][1] == "1"
    student.check("pair", RIGHT).save()
    assert read(workspace)[1]["Set"] == ["1, 2 (written, not marked)", "", ""]
    student.open(FIRST).check("one", RIGHT).check("two", RIGHT).save()
    student.open(SECOND).check("three", RIGHT).save()
    assert "finished every lesson" in read(workspace)[0]
    (workspace / "assignments/ps/small_exercises.py").write_text(EXERCISES.replace("6)", "7)"))
    advice, rows = read(workspace)  # the instructor has corrected its tests
    assert rows["Set"] == ["2 (written, not marked)", "", "", "1"] and "check again" in advice
    student.open(SET).check("pair", RIGHT)
    assert read(workspace)[1]["Set"] == ["2 (written, not marked)", "1", ""]


def test_a_stricter_lesson_takes_back_its_own_verdict_and_no_other(workspace, student, monkeypatch):
    answers = {
        "in_thousands": "def in_thousands(dollars): return dollars / 1000",
        "compute_residuals": "def compute_residuals(x, y, w, b): return w * x + b - y",
    }
    cells = [text for name in answers for text in (answers[name], f'check("{name}", {name})')]
    save(workspace / FIRST, "First", *map(new_code_cell, cells))
    student.open(FIRST)
    for cell in cells:
        student.run(cell)
    student.save()
    assert read(workspace)[1]["First"] == ["1, 2", "", ""]
    name = b'name="compute_residuals",'
    update = {
        module: text.replace(name, name + b"probe=abs,").replace(b"dollars.", b"dollars!")
        for module, text in checks._lessons().items()
    }
    monkeypatch.setattr(checks, "_lessons", lambda: update)
    assert read(workspace)[1]["First"] == ["1", "", "", "2"]


def test_a_corrected_test_cell_takes_back_what_validate_said(workspace):
    def save_with(test):
        labels = {"locked": False, "schema_version": 3, "solution": False, "grade": False}
        answer = {"nbgrader": labels | {"solution": True, "grade_id": "half"}}
        graded = {"nbgrader": labels | {"grade": True, "grade_id": "test", "points": 1}}
        cells = new_code_cell("half = 0.5", metadata=answer), new_code_cell(test, metadata=graded)
        save(workspace / SET, "Set", *cells)

    save_with("assert half > 0")
    assert validate_notebook(workspace / SET).passed
    assert read(workspace)[1]["Set"] == ["1", "", ""]
    save_with("assert half > 1")
    assert read(workspace)[1]["Set"] == ["", "", "", "1"]


def test_an_answer_copied_to_an_exercise_of_the_same_name_elsewhere_is_unchecked(
    workspace, student
):
    student.check("one", RIGHT).save()
    save(workspace / SET, "Set", *exercise("1", "one", RIGHT))
    (workspace / "assignments/ps/small_exercises.py").write_text(EXERCISES.replace("6)", "7)"))
    assert read(workspace)[1]["Set"] == ["", "", "", "1"]
    assert "older check" not in progress_page(workspace, workspace / "lessons")


def test_what_earlier_versions_found_right_has_passed_an_older_check_until_it_is_edited(
    workspace, student
):
    printed = exercise("1.1", "one", "return 1", "Right: one passes every example.\n")
    recorded = exercise("1.2", "two", "return 1", "Right: two passes every example.\n")
    save(workspace / FIRST, "First", *printed, *recorded, *exercise("1.3", "extra"))
    rows = [["lessons", "two", "", "wrong"], ["lessons", "extra", "", "right"]]
    (workspace / OLD_RECORD).write_text(json.dumps(rows))
    for _ in range(2):
        advice, rows = read(workspace)
        assert rows["First"] == ["", "", "1.3", "1.2", "1.1"] and "exercise 1.2" in advice
    student.open(FIRST).type("one", HALF).type("extra", HALF).save()
    assert read(workspace)[1]["First"] == ["", "", "", "1.1, 1.2, 1.3"]


def test_work_in_an_earlier_copy_is_not_credited_to_the_new_version(workspace, student):
    student.check("one", RIGHT).check("two", RIGHT).save()
    save(workspace / "lessons/01_a.v2.ipynb", "First", *exercise("1.1", "one"))
    save(workspace / "lessons/02_b.v2.ipynb", "Second", *exercise("2.1", "three"))
    advice, rows = read(workspace)
    assert rows == {
        "First (your earlier copy)": ["1.1, 1.2", "", "1.3 (optional)"],
        "First (**new version**)": ["", "", "1.1"],
        "Set": ["", "", "1, 2"],
        "Second (**new version**)": ["", "", "2.1"],
    }
    assert "Next: [Set]" in advice


def test_added_lessons_stand_in_order_and_an_exercise_without_a_number_is_counted(workspace):
    save(workspace / "lessons/01b_recap.ipynb", "Recap", *exercise("", "one"))
    save(workspace / "lessons/100_last.ipynb", "Last", *exercise("9", "one"))
    rows = read(workspace)[1]
    assert list(rows) == ["First", "Recap", "Set", "Second", "Last"] and rows["Recap"][2] == "1"


def test_a_new_kernel_catches_up_with_its_own_notebook_and_never_with_a_copy(workspace, student):
    student.notebook.cells.insert(1, new_code_cell("from course_lib.progress import show_progress"))
    student.type("one", "return tuple(np.array([2, 3]) * x)").save()
    student.open(FIRST, setup=False).run("from course_lib.progress")
    assert not catch_up(student.shell, "def helper(): pass")
    assert catch_up(student.shell, 'check("one", one)')
    assert student.run('check("one"').startswith("Right") and "two" not in student.shell.user_ns
    assert read(workspace)[1]["First"][0] == "1.1"

    save(workspace / "lessons/01_a.v2.ipynb", "First", *exercise("1.1", "one"))
    catch_up(student.open("lessons/01_a.v2.ipynb", setup=False).shell, 'check("one", one)')
    assert "check" in student.shell.user_ns and "one" not in student.shell.user_ns


def test_odd_files_and_titles_leave_the_table_whole(workspace):
    (workspace / "lessons/02_b.ipynb").write_text('{"cells": [')
    save(workspace / "lessons/01_a-Copy1.ipynb", "Duplicate", *exercise("1.1", "one"))
    save(workspace / "assignments/ps/Untitled.ipynb", "Scratch")
    save(workspace / "lessons/03_(c) d.ipynb", "<b>$5 | [x](y)", *exercise("3.1", "three"))
    assert list(read(workspace)[1])[2:] == [
        "02_b.ipynb (cannot be read; rename it to get a fresh copy)",
        "&#60;b&#62;&#36;5 &#124; &#91;x&#93;(y)",
    ]
    assert "(03_%28c%29%20d.ipynb)" in progress_page(workspace, workspace / "lessons")


def test_nothing_is_written_for_hidden_cases_or_outside_a_workspace(workspace, capsys):
    require("one", right, [Case((1,), (2, 3))])
    (workspace / "assignments").rename(workspace / "elsewhere")
    before = set(workspace.rglob("*"))
    check("one", right)
    show_progress()
    assert set(workspace.rglob("*")) == before and not (workspace / RECORD).exists()
    assert ELSEWHERE in capsys.readouterr().out


def test_a_record_that_cannot_be_written_does_not_spoil_the_check(workspace, student):
    Path(workspace / RECORD).mkdir()
    student.check("one", RIGHT).save()
    assert read(workspace)[1]["First"][0] == "1.1"
