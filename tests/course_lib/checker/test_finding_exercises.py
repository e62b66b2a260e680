import shutil
import sys

import pytest
from running import CHECKOUT

from course_lib.checker import CheckFailed, check, hint, require
from course_lib.checker.catalogue import UnknownExercise, exercises_in, lesson_exercises

PS1 = CHECKOUT / "source" / "ps1_model_and_cost"


def write(folder, name, expected, file="quiz_exercises.py"):
    folder.mkdir(exist_ok=True)
    (folder / file).write_text(
        "from course_lib.checker import Case, Exercise\n"
        f"EXERCISES = [Exercise({name!r}, 'Quiz', ('t',), [Case((1.0,), {expected})], 'abc')]\n"
    )


@pytest.fixture(autouse=True)
def in_an_empty_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def test_an_edit_of_the_same_size_is_picked_up_and_no_cache_is_left(tmp_path):
    write(tmp_path, "double", 2.0)
    require("double", lambda t: 2 * t)
    write(tmp_path, "double", 3.0, "new")
    (tmp_path / "new").replace(tmp_path / "quiz_exercises.py")
    with pytest.raises(CheckFailed):
        require("double", lambda t: 2 * t)
    assert [path.name for path in tmp_path.iterdir()] == ["quiz_exercises.py"]


def test_each_folder_has_its_own_and_they_win_over_a_lessons(tmp_path, monkeypatch):
    name = next(iter(lesson_exercises()))
    for expected in (2.0, 3.0):
        write(tmp_path / str(expected), name, expected)
    for expected in (2.0, 3.0, 2.0):
        monkeypatch.chdir(tmp_path / str(expected))
        require(name, lambda t, expected=expected: expected)
        assert sys.modules["quiz_exercises"].EXERCISES[0].cases[0].expected == expected
    monkeypatch.chdir(tmp_path)
    with pytest.raises(CheckFailed) as failure:
        require(name, lambda t: 2.0)
    assert failure.value.section == lesson_exercises()[name].section


def test_a_notebook_without_its_file_says_which_is_missing(tmp_path, capsys):
    shutil.copy(PS1 / "ps1_model_and_cost.ipynb", tmp_path)
    with pytest.raises(UnknownExercise, match=r"ps1_exercises\.py is missing"):
        require("weighted_cost", print)
    hint("weighted_cost")
    assert "ps1_exercises.py is missing" in capsys.readouterr().out


def test_a_damaged_file_is_named_with_the_cause(tmp_path, capsys):
    (tmp_path / "quiz_exercises.py").write_text("EXERCISES = [")
    check("double", print)
    assert "quiz_exercises.py could not be loaded (SyntaxError" in capsys.readouterr().out


def test_a_students_file_with_such_a_name_is_not_run(tmp_path):
    (tmp_path / "my_exercises.py").write_text("raise SystemExit")
    assert exercises_in(tmp_path) == {}


def test_a_test_cell_can_import_from_the_file_by_the_assignments_name():
    exercises_in(PS1)
    from course_lib.exercises.ps1_model_and_cost import PLOT_FACTS

    assert PLOT_FACTS is sys.modules["ps1_exercises"].PLOT_FACTS
