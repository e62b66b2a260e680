import sys
import warnings

import numpy as np
import pytest
from IPython.core.interactiveshell import InteractiveShell
from running import CHECKOUT

from course_lib.checker import Case, CheckFailed, check, hint, marking, require
from course_lib.checker.tracing import StudentLine, student_line


@pytest.fixture(autouse=True)
def in_the_first_assignment(monkeypatch):
    monkeypatch.chdir(CHECKOUT / "source" / "ps1_model_and_cost")


def right_cost(x, y, w, b):
    return np.mean((w * x + b - y) ** 2) / 2


def stub(x, y, w, b):
    raise NotImplementedError


def broken_cost(x, y, w, b):
    total = 1
    return [total / 0 for _ in x]


def failure_of(*args, **options):
    with pytest.raises(CheckFailed) as caught:
        require(*args, **options)
    return caught.value


@pytest.mark.parametrize(
    ("function", "start"),
    [(stub, "Not started: "), (broken_cost, "Wrong: "), (right_cost, "Right: ")],
)
def test_check_says_the_outcome_in_words_and_returns_nothing(function, start, capsys):
    assert check("compute_cost", function) is None
    assert capsys.readouterr().out.startswith(start)


def test_require_raises_with_the_outcome_the_mistake_and_the_section():
    failure = failure_of("compute_cost", lambda x, y, w, b: right_cost(x, y, w, b) * len(x) ** 2)
    assert isinstance(failure, AssertionError)
    assert (failure.outcome, failure.mistake) == ("wrong", "2m without brackets")
    assert failure.section == "Lesson 3: The cost in code"


def test_an_exception_shows_the_students_line_and_none_of_the_checkers():
    text = str(failure_of("compute_cost", broken_cost))
    assert "ZeroDivisionError" in text
    assert "line 3 of broken_cost: return [total / 0 for _ in x]" in text
    assert "course_lib" not in text and "Traceback" not in text


def test_an_error_inside_a_library_shows_the_line_that_called_it():
    def cost(x, y, w, b):
        return np.linalg.inv(x)

    assert "line 2 of cost: return np.linalg.inv(x)" in str(failure_of("compute_cost", cost))


def test_a_line_from_another_process_is_taken_as_given():
    error = ValueError()
    error.student_line = StudentLine("f", 2, "pass")
    assert str(student_line(error)) == "line 2 of f: pass"


def test_a_notebook_shows_the_message_and_the_cells_own_line_without_frames(capsys):
    shell = InteractiveShell()
    shell.run_cell("def cost(x, y, w, b):\n    return x[99]")
    result = shell.run_cell("from course_lib.checker import require\nrequire('compute_cost', cost)")
    shown = capsys.readouterr().out
    assert isinstance(result.error_in_exec, CheckFailed)
    assert "line 2 of cost: return x[99]" in shown and "verdict.py" not in shown


def test_output_and_warnings_of_a_right_answer_go_nowhere(capsys):
    def noisy(*args):
        print("out")
        print("err", file=sys.stderr)
        warnings.warn("careful", stacklevel=1)
        return right_cost(*args)

    require("compute_cost", noisy)
    assert tuple(capsys.readouterr()) == ("Right: compute_cost passes every example.\n", "")


def test_a_wrong_answers_prints_are_shown_but_cut_short():
    text = str(failure_of("compute_cost", lambda *args: print("debug " * 100_000) or 1.0))
    assert "debug debug" in text and len(text) < 1000


def test_check_survives_exit_but_lets_an_interrupt_through(capsys):
    check("compute_cost", lambda *args: sys.exit(1))
    assert "SystemExit" in capsys.readouterr().out

    def interrupted(*args):
        raise KeyboardInterrupt

    with pytest.raises(KeyboardInterrupt):
        check("compute_cost", interrupted)


def test_a_result_passed_in_place_of_the_function_is_explained(capsys):
    check("compute_cost", 12500.0)
    assert "without brackets" in capsys.readouterr().out


def test_an_unknown_name_gets_a_suggestion_and_never_passes_a_test_cell(capsys):
    check("compute_costs", right_cost)
    assert 'Did you mean "compute_cost"?' in capsys.readouterr().out
    with pytest.raises(LookupError):
        require("compute_costs", right_cost)


def test_a_hidden_test_with_no_cases_is_refused():
    with pytest.raises(ValueError, match="no cases"):
        require("compute_cost", right_cost, [])


def test_a_hidden_failure_tells_the_kind_of_input_and_not_its_numbers():
    secret = Case((np.array([8765.0]), np.array([4321.0]), 1.0, 0.0), 999.0, "one house")
    text = str(failure_of("compute_cost", right_cost, [secret]))
    assert "one house" in text
    assert not any(number in text for number in ("8765", "4321", "999", "9874568"))


def test_a_failure_says_whether_it_quotes_the_answer():
    secret = Case((np.array([8765.0]), np.array([4321.0]), 1.0, 0.0), 999.0, "one house")
    assert failure_of("compute_cost", broken_cost, [secret]).quotes_answer
    assert not failure_of("compute_cost", right_cost, [secret]).quotes_answer
    assert not failure_of("compute_cost", stub).quotes_answer


def test_a_grader_can_stop_at_the_first_failure_without_an_explanation():
    calls = []
    with marking(explain=False):
        failure = failure_of("compute_cost", lambda *args: calls.append(1) or 2 * right_cost(*args))
        assert failure_of("compute_cost", stub).outcome == "not started"
    assert (failure.outcome, failure.mistake, calls) == ("wrong", "", [1])


def test_hints_come_one_step_at_a_time(capsys):
    for step, title in enumerate(["the idea", "the formula", "the shape of the code"], start=1):
        hint("compute_cost", step)
        shown = capsys.readouterr().out
        assert shown.startswith(f"Hint {step} of 3, {title}:") and shown.count("Hint") == 1
    hint("compute_cost", 4)
    assert "numbered 1, 2 and 3" in capsys.readouterr().out
