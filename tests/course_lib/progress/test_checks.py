"""Which edits of an exercises file make its verdicts those of an older check."""

import pytest
from running import CHECKOUT

from course_lib.checker.catalogue import exercises_in, lesson_exercises
from course_lib.progress.checks import check_of

FILE = '''"""Exercises."""
from dataclasses import replace
from course_lib.checker import Case, Exercise, Mistake, solved
from shared_exercises import LARGE

def twice(x):
    """The solution."""
    return 2 * x

CALLS = [(1,), (LARGE,)]
CALLS.append((3,))
A = Exercise("a", "Lesson 1", ("x",), solved(twice, CALLS), ("idea", "", ""))
EXERCISES = [
    A,
    replace(A, name="b", hints=("notion", "", "")),
    Exercise(
        name="c",
        section="Lesson 2",
        parameters=("x",),
        cases=[Case((4,), 16, "a square")],
        hints=("", "", ""),
        mistakes=[Mistake("doubled", "Twice.", twice)],
    ),
]
'''
SHARED = "LARGE = 1000\nSMALL = 0.5\n"


@pytest.mark.parametrize(
    ("old", "new", "changed"),
    [
        ("idea", "thought", ""),
        ("notion", "thought", ""),
        ("Lesson", "Chapter", ""),
        ("Twice.", "Two times.", ""),
        ("a square", "a power", ""),
        ("The solution.", "What is right.", ""),
        ("\n", "  \r\n", ""),
        ("Case, Exercise", "Case, check, Exercise", ""),
        ("    A,\n", '    A,  # first\n    replace(A, name="d"),\n', ""),
        ("0.5", "0.25", ""),
        ("16,", "17,", "c"),
        ('name="c",', 'name="c", off_limits=("numpy.square",),', "c"),
        ('name="b",', 'name="b", probe=twice,', "b"),
        ("2 * x", "2.0 * x + 1", "ab"),
        ("(3,)", "(-3,)", "ab"),
        ("1000", "10**9", "ab"),
        ("EXERCISES = [", "A.cases.append(Case((0,), 0))\nEXERCISES = [", "ab"),
        ("EXERCISES = [", "EXERCISES = [(", "abc"),
    ],
)
def test_only_what_can_change_a_verdict_changes_its_check(tmp_path, old, new, changed):
    def checks(edit):
        for name, text in {"my": FILE, "shared": SHARED}.items():
            (tmp_path / f"{name}_exercises.py").write_bytes(edit(text).encode())
        return {name: check_of(tmp_path, name) for name in "abc"}

    assert old in FILE + SHARED
    before, after = checks(str), checks(lambda text: text.replace(old, new))
    assert "".join(name for name in "abc" if before[name] != after[name]) == changed


def test_each_of_the_courses_exercises_is_found_and_told_from_the_others():
    programs = [path.stem for path in CHECKOUT.glob("course_lib/lessons/programs/*_program.py")]
    folders = {folder: [*exercises_in(folder)] for folder in CHECKOUT.glob("release/*")}
    for folder, names in (folders | {CHECKOUT: [*lesson_exercises(), *programs]}).items():
        assert len({check_of(folder, name) for name in [*names, "no_such"]}) == len(names) + 1
