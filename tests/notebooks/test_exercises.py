"""The exercises in the notebooks agree with the checker's catalogue."""

import ast
import importlib
import re

import pytest
from notebooks.reading import LESSONS, NOTEBOOKS, WELCOME, name_of

from course_lib.checker import CheckFailed, require
from course_lib.checker.catalogue import all_exercises, lesson_exercises
from course_lib.exercises import RETIRED
from course_lib.lessons import check_program, mine_or_library

each_exercise = pytest.mark.parametrize(
    ("notebook", "name"),
    [(notebook, name) for notebook in NOTEBOOKS for name in notebook.exercises],
    ids=name_of,
)


@each_exercise
def test_the_stub_is_not_started(notebook, name):
    with pytest.raises(CheckFailed) as failure:
        require(name, notebook.definitions()[name])
    assert failure.value.outcome == "not started"


@each_exercise
def test_the_folded_solution_is_right(notebook, name, capsys):
    (sitting,) = (each for each in notebook.sittings if name in each.exercises)
    namespace = sitting.definitions()
    for earlier in sitting.exercises[: sitting.exercises.index(name) + 1]:
        exec(sitting.answers[earlier], namespace)
    require(name, namespace[name])
    assert capsys.readouterr().out.startswith("Right: ")


@each_exercise
def test_later_cells_reach_the_answer_only_through_the_fallback(notebook, name, capsys):
    calls = [node for node in ast.walk(ast.parse(notebook.code)) if isinstance(node, ast.Call)]
    assert name not in [ast.unparse(call.func) for call in calls]
    if f"mine_or_library({name})" in notebook.code:
        exercise = all_exercises()[name]
        assert mine_or_library(notebook.definitions()[name]) is exercise.library_version
        assert capsys.readouterr().out.endswith(f"because {name} is not started.\n")


@each_exercise
def test_hints_are_offered_and_mistakes_named(notebook, name):
    exercise = all_exercises()[name]
    assert f'# hint("{name}", 1)' in notebook.code
    assert "hint" in notebook.definitions()
    assert len(set(exercise.hints)) == 3
    assert exercise.mistakes


@pytest.mark.parametrize(
    ("notebook", "name"),
    [(notebook, name) for notebook in NOTEBOOKS for name in notebook.programs],
    ids=name_of,
)
def test_a_program_starts_empty_and_needs_nothing_of_ours(notebook, name, without_painting, capsys):
    cells = notebook.cells("code")
    (at,) = (i for i, cell in enumerate(cells) if f'check_program("{name}"' in cell.source)
    assert ast.parse(cells[at - 1].source).body == []
    assert notebook.printed_by(cells[at].id).startswith("Not started: "), "a name is taken"

    steps = importlib.import_module(f"course_lib.lessons.programs.{name}").STEPS
    hinted = set(re.findall(r"<summary>Hint for step (\d+)", notebook.prose))
    assert hinted >= {str(number + 1) for number in range(len(steps))}

    assert "course_lib" not in notebook.answers[name]
    namespace = {}
    exec(notebook.answers[name], namespace)
    capsys.readouterr()
    check_program(name, namespace)
    assert capsys.readouterr().out.startswith("Right: ")


def test_the_catalogue_holds_just_the_exercises_of_todays_lessons():
    used = [name for notebook in NOTEBOOKS for name in notebook.exercises]
    assert sorted(used) == sorted(lesson_exercises())
    assert not set(used) & set(RETIRED)


def test_every_section_that_the_checker_names_is_a_heading():
    real = {f"Lesson {lesson.number}: {title}" for lesson in LESSONS for title in lesson.headings}
    real |= {f"Welcome: {title}" for title in WELCOME.headings}
    exercises = all_exercises().values()
    named = {exercise.section for exercise in exercises}
    named |= {mistake.section for exercise in exercises for mistake in exercise.mistakes}
    assert named - real - {""} == set()
