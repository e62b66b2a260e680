import sys
from concurrent.futures import ThreadPoolExecutor
from contextlib import nullcontext, suppress

import pytest
from running import CHECKOUT

from course_lib import compute_cost
from course_lib.checker import CheckFailed, require
from course_lib.checker.catalogue import exercises_in
from course_lib.checker.reference import UsedReference, call_without

ARGS = ([1], [2], 3, 4)


def in_a_thread(*args):
    with ThreadPoolExecutor(1) as pool:
        return pool.submit(compute_cost, *args).result()


def test_the_reference_is_caught_even_if_the_error_is_swallowed_and_works_again_afterwards():
    def answer(*args):
        with suppress(BaseException):
            compute_cost(*args)

    code = compute_cost.__code__
    with pytest.raises(UsedReference, match="compute_cost"):
        call_without(["compute_cost"], answer, ARGS)
    assert compute_cost.__code__ is code


def test_other_library_functions_stay_allowed():
    assert call_without(["compute_gradient"], compute_cost, ARGS) == 12.5


def test_another_thread_may_use_the_library_unless_it_is_the_answers():
    assert call_without(["compute_cost"], in_a_thread, ARGS) == 12.5
    with pytest.raises(UsedReference):
        call_without(["compute_cost"], in_a_thread, ARGS, every_thread=True)


def test_an_interruption_at_any_line_leaves_the_library_working(monkeypatch):
    monkeypatch.setattr("course_lib.checker.reference._calls", {})
    monkeypatch.setattr("course_lib.checker.reference._swapping", nullcontext())
    monkeypatch.setattr(compute_cost, "__code__", compute_cost.__code__)
    for lines in range(20):
        left = iter(range(lines))

        def interrupt(frame, event, arg, left=left):
            if frame.f_code is not call_without.__code__:
                return None
            if event == "line" and next(left, None) is None:
                raise KeyboardInterrupt
            return interrupt

        sys.settrace(interrupt)
        with suppress(KeyboardInterrupt):
            call_without(["compute_cost"], max, (1, 2), every_thread=True)
        sys.settrace(None)
        assert compute_cost(*ARGS) == 12.5
        with pytest.raises(UsedReference):
            call_without(["compute_cost"], compute_cost, ARGS)


QUIZ = """
from course_lib.checker import Case, Exercise
def doubled(t): return 2 * t
def handed(t): return doubled(t)
EXERCISES = [
    Exercise("double", "Quiz", ("t",), [Case((1.0,), 2.0)], "abc"),
    Exercise("apply", "Quiz", ("f",), [Case((handed,), 2.0)], "abc"),
]
"""


@pytest.mark.parametrize("imported_first", [False, True])
def test_calling_into_an_exercises_file_earns_nothing(tmp_path, monkeypatch, imported_first):
    (tmp_path / "quiz_exercises.py").write_text(QUIZ)
    monkeypatch.chdir(tmp_path)
    monkeypatch.syspath_prepend(tmp_path)
    sys.modules.pop("quiz_exercises", None)
    if not imported_first:
        exercises_in(tmp_path)
    from quiz_exercises import doubled

    with pytest.raises(CheckFailed, match=r"code from quiz_exercises\.py") as failure:
        require("double", lambda t: doubled(t))
    assert failure.value.mistake == "calls the library's version"
    require("apply", lambda f: f(1.0))
    assert doubled(4) == 8


def test_a_mistakes_formula_is_off_limits_too():
    exercise = exercises_in(CHECKOUT / "source" / "ps1_model_and_cost")["compute_cost"]
    form = next(each.gives for each in exercise.mistakes if callable(each.gives))
    with pytest.raises(UsedReference):
        call_without([], form, (1.0, *exercise.cases[0].args))
