"""Release names what it finds, and goes on. Settings are honoured, or refused by name."""

import zipfile
from concurrent.futures import ThreadPoolExecutor

import pytest
from nbformat.v4 import new_code_cell, new_markdown_cell
from small_assignment import cell
from two_exercises import Classroom, add, graded_cell, source_cells

from course_tools.assignments.source import load_assignment
from course_tools.errors import CourseError
from course_tools.grading.releasing import release_assignment

ANSWER = cell(new_code_cell, "n = 7", "n", solution=True)


def release(course):
    with ThreadPoolExecutor(1) as executor:
        return "\n".join(release_assignment(course, "two", executor))


def room_with(course, files, *cells):
    for name, text in files.items():
        (course.source("two") / name).parent.mkdir(parents=True, exist_ok=True)
        (course.source("two") / name).write_text(text)
    return Classroom(course, [*cells])


def marks(record):
    return [verdict.points for verdict in record.verdicts.values()]


def test_files_that_only_hidden_tests_open_stay_behind(course):
    files = dict.fromkeys(
        ["secret0.txt", "secret1.txt", "part0.txt", "part1.txt", "spare.txt"], "7"
    )
    load = "def load(i): return int(open(f'part{i}.txt').read())"
    hidden = (
        "for i in range(2):\n    assert int(open('secret' + str(i) + '.txt').read()) == load(1)"
    )
    answer = cell(new_code_cell, load, "load", solution=True)
    room_with(
        course,
        files,
        answer,
        graded_cell("t", "assert load(0)", 1),
        graded_cell("u", hidden, 1, True),
    )
    assert "Kept back secret1.txt" in release(course)
    with zipfile.ZipFile(course.root / "handouts/two.zip") as handout:
        assert handout.namelist() == ["two/part0.txt", "two/spare.txt", "two/two.ipynb"]
    room = room_with(
        course, {}, answer, graded_cell("t", "assert load(0)", 1), graded_cell("u", hidden, 1, True)
    )
    assert room.assignment.data.keys() == {"part0.txt", "spare.txt"}  # these go into feedback
    assert room.score(room.notebook({"load": load})) == 2


def test_unsound_tests_are_named_and_run_for_everyone(course):
    tests = [
        "assert n == 7",
        "import numpy as np\nnp.float(n)",
        "assert n\n  assert n",
        "assert n == 8",
    ]
    room = Classroom(course, [ANSWER, *(graded_cell(f"t{i}", t, 1) for i, t in enumerate(tests))])
    said = release(course)
    assert "Unsound: t1. The model answers fail it: AttributeError" in said and "t0" not in said
    assert (course.release("two") / "two.ipynb").exists()
    record = room.grade(room.notebook({"n": "n = 8"})).record
    assert [*record.unsound] == ["t1", "t2", "t3"]
    assert marks(record) == [0, 0, 0, 1] and not record.doubts


def test_a_source_with_no_model_answers_is_one_case(course):
    stub = cell(new_code_cell, "# YOUR CODE HERE\nraise NotImplementedError()", "n", solution=True)
    room = Classroom(
        course, [stub, graded_cell("t", "assert n", 1), graded_cell("u", "assert n == 7", 1)]
    )
    assert "Unsound: t, u. The source has no model answers" in release(course)
    record = room.grade(room.notebook({"n": "n = 8"})).record
    assert marks(record) == [1, 0] and not record.doubts and len({*record.unsound.values()}) == 1


def test_without_a_model_the_tests_say_which_names_are_asked_for(course):
    empty = cell(new_code_cell, "### BEGIN SOLUTION\n### END SOLUTION", "f", solution=True)
    room = Classroom(course, [empty, graded_cell("t", "assert f() == 7", 1)])
    record = room.grade(
        add(room.notebook({"f": "def f(): return 8"}), "t", "def f(): return 7")
    ).record
    assert "no model answers" in record.unsound["t"] and record.doubts[0].kind == "other copy"


def test_a_source_whose_answers_go_into_unlabelled_cells(course):
    room = Classroom(
        course,
        [new_code_cell("def f(): return 7", id="f"), graded_cell("t", "assert f() == 7", 1, True)],
    )
    right, wrong = (room.grade(room.notebook({"f": f"def f(): return 3 + {n}"})) for n in (4, 5))
    assert marks(right.record) == [1] and not right.record.doubts
    assert marks(wrong.record) == [0] and not wrong.record.doubts


def test_a_test_that_the_model_fails_once_by_chance_is_sound(course, monkeypatch):
    from course_tools.sandbox.session import Session

    room, run, tries = Classroom(course, [ANSWER, graded_cell("t", "assert n", 1)]), Session.run, []

    def unlucky(session, code, *args, **options):
        tries.append(code)
        return run(
            session, "assert 0" if tries == ["n = 7", "assert n"] else code, *args, **options
        )

    monkeypatch.setattr(Session, "run", unlucky)
    record = room.grade(room.notebook({"n": "n = 1"})).record
    assert tries.count("n = 7") > 1 and marks(record) == [1] and not record.unsound


def test_a_file_that_students_are_to_edit_is_theirs(course):
    course.config.Autograde.exclude_overwriting = {"two": ["mine.py"]}
    room = room_with(
        course,
        {"mine.py": "N = 7"},
        ANSWER,
        graded_cell("t", "from mine import N\nassert N == n", 1),
    )
    notebook = room.notebook({"n": "n = 7"})
    assert [room.score({"two.ipynb": notebook, "mine.py": f"N = {n}"}) for n in (7, 8)] == [1, 0]
    assert room.grade(notebook).record.doubts


def test_standard_error_that_nbgrader_is_set_to_ignore(course):
    course.config.IgnorePattern.enabled, course.config.IgnorePattern.pattern = True, "divide by"
    room = Classroom(course, [ANSWER, graded_cell("t", "import numpy\nassert numpy.log(n) < 9", 1)])
    record = room.grade(room.notebook({"n": "n = 0"})).record
    assert marks(record) == [1] and not record.doubts


def test_a_shared_folder(course, tmp_path):
    (tmp_path / "data").mkdir()
    (tmp_path / "data/n").write_text("7")
    course.config.Limits.shared_folders = [tmp_path / "data"]
    room = Classroom(course, [ANSWER, graded_cell("t", "assert n == 7", 1)])
    assert (
        room.score(room.notebook({"n": f"n = int(open({str(tmp_path / 'data/n')!r}).read())"})) == 1
    )
    for folder in (tmp_path, course.root / "source", "data"):
        course.config.Limits.shared_folders = [folder]
        with pytest.raises(CourseError, match="c.Limits.shared_folders"):
            load_assignment(course, "two")


def test_other_settings_are_refused_or_named(course):
    Classroom(course, [ANSWER])
    course.config.NotebookClient.startup_timeout = 600
    course.config.ExecutePreprocessor.kernel_name = "python3"
    assert "no effect here: c.NotebookClient.startup_timeout." in release(course)
    course.config.BaseConverter.post_convert_hook = print
    with pytest.raises(CourseError, match="sets c.BaseConverter.post_convert_hook, which"):
        release(course)


def test_points_for_an_untouched_answer_are_named_and_never_final(course):
    answer = cell(
        new_code_cell, "v = []\n### BEGIN SOLUTION\nv += [1]\n### END SOLUTION", "v", solution=True
    )
    room = Classroom(course, [answer, graded_cell("t", "assert type(v) is list", 1)])
    assert "An untouched notebook earns points in: t." in release(course)
    record = room.grade(room.notebook({})).record
    assert marks(record) == [0] and record.doubts[0].kind == "left over"


def test_a_missing_header_is_named(course):
    course.config.IncludeHeaderFooter.header = "source/top.ipynb"
    with pytest.raises(CourseError, match="needs .*top.ipynb, which is missing"):
        Classroom(course)


def test_a_picture_in_a_mark_scheme_is_refused_with_the_reason(course):
    cells = source_cells()
    cells[
        8
    ].source += "\n=== BEGIN MARK SCHEME ===\n![a](attachment:a.png)\n=== END MARK SCHEME ==="
    with pytest.raises(CourseError, match="a picture is pasted into a mark scheme"):
        Classroom(course, cells)


def test_the_handout_states_the_points_that_the_cells_carry(course):
    hidden = "# Hidden tests (2 points)\n### BEGIN HIDDEN TESTS\nassert n\n### END HIDDEN TESTS"
    cells = [
        new_markdown_cell("## One (3 points)\n\n### A hint"),
        ANSWER,
        graded_cell("t", "assert n", 1),
    ]
    cells += [
        graded_cell("u", hidden, 4),
        new_markdown_cell("## Two (1 point)\n```\n# a comment\n```"),
        graded_cell("v", "assert n", 1),
    ]
    Classroom(course, cells)
    assert "says '## One (5 points)'" in release(course)
    handout = (course.release("two") / "two.ipynb").read_text()
    assert all(each in handout for each in ("One (5 points)", "tests (4 points)", "Two (1 point)"))
