"""What the progress page says after checks, edits and updates in a small workspace."""

import re
from pathlib import Path

import nbformat
import pytest
from nbformat.v4 import new_code_cell, new_markdown_cell, new_notebook, new_output

from course_lib.checker import Case, CheckFailed, check, require
from course_lib.progress import show_progress
from course_lib.progress.page import ELSEWHERE, progress_page
from course_lib.progress.record import RECORD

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
STUB = "raise NotImplementedError"


def right(x):
    return 2 * x, 3 * x


def half_right(x):
    return 2 * x, x


def unstarted(x):
    raise NotImplementedError


def exercise(number, name, body=STUB, printed="", tests=()):
    outputs = [new_output("stream", text=printed)] if printed else []
    return [
        new_markdown_cell(f"### Exercise {number}: {name}", id=f"about-{name}"),
        new_code_cell(f"def {name}(x):\n    {body}"),
        *(new_code_cell(test, outputs=outputs) for test in tests or [f'check("{name}", {name})']),
    ]


def save(path, title, *cells, **metadata):
    path.parent.mkdir(parents=True, exist_ok=True)
    nbformat.write(
        new_notebook(cells=[new_markdown_cell(f"# {title}"), *cells], metadata=metadata), path
    )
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


def test_checks_count_before_the_notebook_is_saved_and_the_last_one_stands(workspace):
    check("one", right)
    check("two", half_right)
    advice, rows = read(workspace)
    assert rows["First"] == ["1.1", "1.2", "1.3 (optional)"]
    assert advice == "**Go on with [First, exercise 1.2](01_a.ipynb#cell-id=about-two).**"
    check("two", right)
    assert read(workspace)[0] == "**Next: [Set](../assignments/ps/ps.ipynb).**"
    check("one", unstarted)
    assert read(workspace)[1]["First"] == ["1.2", "", "1.1, 1.3 (optional)"]


def test_a_student_who_skips_ahead_goes_on_from_there_and_is_sent_back_at_the_end(workspace):
    check("one", half_right)
    check("three", half_right)
    assert "Second, exercise 2.1" in read(workspace)[0]
    check("three", right)
    assert "First, exercise 1.1" in read(workspace)[0]


def test_an_exercise_in_parts_is_right_only_when_every_part_is(workspace, monkeypatch):
    monkeypatch.chdir(workspace / "assignments/ps")
    require("pair", half_right, part="first")
    assert read(workspace)[1]["Set"] == ["", "", "2", "1"]
    with pytest.raises(CheckFailed):
        require("pair", half_right, part="second")
    assert read(workspace)[1]["Set"] == ["", "1", "2"]
    check("pair", right)
    save_assignment(workspace, words="Because.")
    assert read(workspace)[1]["Set"] == ["1, 2 (written, not marked)", "", ""]
    monkeypatch.chdir(workspace / "lessons")
    for name in ("one", "two", "three"):
        check(name, right)
    assert "finished every lesson" in read(workspace)[0]


@pytest.mark.parametrize("record", [None, "", "[[1]]", "{}", "7", '[[[], 1, 2, "right"]]'])
def test_without_a_record_the_saved_outputs_tell(workspace, record):
    if record is not None:
        (workspace / RECORD).write_text(record)
    done = exercise("1.1", "one", "return 1", "Right: one passes every example.\n")
    failed = exercise("1.2", "two", "return 1", "Wrong: two.\nexpected: 4")
    unchecked = exercise("1.3", "extra", "return 1", "Not started: extra.")
    save(workspace / "lessons/01_a.ipynb", "First", *done, *failed, *unchecked)
    assert read(workspace)[1]["First"] == ["1.1", "1.2", "", "1.3"]
    check("two", right)
    assert read(workspace)[1]["First"] == ["1.1, 1.2", "", "", "1.3"]


def test_work_in_an_earlier_copy_is_not_credited_to_the_new_version(workspace):
    save(workspace / "lessons/01_a.ipynb", "First", *exercise("1.1", "one", "return 1"))
    save(workspace / "lessons/01_a.v2.ipynb", "First", *exercise("1.1", "one"))
    save(workspace / "lessons/02_b.v2.ipynb", "Second", *exercise("2.1", "three"))
    check("one", right)
    advice, rows = read(workspace)
    assert rows == {
        "First (your earlier copy)": ["1.1", "", ""],
        "First (**new version**)": ["", "", "1.1"],
        "Set": ["", "", "1, 2"],
        "Second (**new version**)": ["", "", "2.1"],
    }
    assert "Next: [Set]" in advice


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


def test_a_record_that_cannot_be_written_does_not_spoil_the_check(workspace, capsys):
    Path(workspace / RECORD).mkdir()
    check("one", right)
    assert capsys.readouterr().out.startswith("Right: one")
