"""The three calls that notebooks make: check, require and hint."""

import difflib
import sys
import threading
from collections.abc import Iterable, Sequence
from dataclasses import replace

from course_lib.checker.catalogue import (
    UnknownExercise,
    all_exercises,
    exercise_called,
    missing_file,
)
from course_lib.checker.diagnosis import Diagnosis, diagnose, diagnose_hidden
from course_lib.checker.endless import EndlessLoop
from course_lib.checker.exercise import Case, Exercise, Function, Mistake
from course_lib.checker.reference import UsedReference
from course_lib.checker.running import is_explaining, is_marking, marking, no_warnings, run, run_all
from course_lib.checker.syntax import definition_of, is_students_function, with_helpers
from course_lib.checker.tracing import StudentLine, student_line
from course_lib.checker.trial import Trial
from course_lib.checker.wording import SLIP_NAMES, hidden_example, pointer, public_example
from course_lib.progress.bindings import binding_of
from course_lib.progress.live import remember, workspace_here
from course_lib.progress.saved import retired_exercises

_one_at_a_time = threading.RLock()  # a check redirects the whole process's output

FAULTY_LINE = Mistake("a slip in the code", "", id="faulty-line")
HINT_STEPS = ("the idea", "the formula", "the shape of the code")


class CheckFailed(AssertionError):
    """An answer is not right. Its text is fit to show to the student, even from a hidden test."""

    def __init__(
        self,
        message: str,
        outcome: str = "wrong",
        mistake: str = "",
        section: str = "",
        mistake_id: str = "",
        kind: str = "",
        lines: Sequence[StudentLine] = (),
    ):
        super().__init__(message)
        self.outcome = outcome  # "not started" or "wrong"
        self.mistake = mistake  # a few words to show; empty if nothing specific is said
        self.mistake_id = mistake_id  # what to count it under
        self.kind = kind  # "named", "line" or "symptom"; empty if `mistake` is
        self.quotes_answer = False  # whether the text holds a result, print or error text of it
        self.lines = lines  # where the search says to look
        self.section = section

    def _render_traceback_(self) -> list[str]:
        """IPython shows this in place of the checker's frames."""
        return str(self).splitlines()


def check(name: str, function: Function) -> None:
    """Say whether `function` answers the exercise: not started, wrong or right. Never raises."""
    try:
        require(name, function)
    except (CheckFailed, UnknownExercise) as failure:
        print(failure)


def require(
    name: str, function: Function, hidden: Iterable[Case] | None = None, part: str = ""
) -> None:
    """As `check`, for a test cell: raises CheckFailed unless the answer is right.

    With `hidden`, those cases decide instead of the exercise's public ones. With `part`, only
    that part of the exercise is judged.
    """
    exercise = _find(name)
    label = f"{name} ({part})" if part else name
    if not callable(function):
        message = f'Give the function itself, without brackets: check("{name}", {name}).'
        raise CheckFailed(f"Wrong: {label}.\n{message}", "wrong", "", exercise.section)
    parts: list[slice | None]
    if part in exercise.part_cases:
        exercise = replace(exercise, cases=exercise.part_cases[part])
        parts = [exercise.parts.get(part)]
    else:
        parts = [exercise.parts[part]] if part else [*exercise.parts.values()] or [None]
    try:
        with _one_at_a_time, no_warnings():
            if hidden is None:
                failure = _public_failure(exercise, function, parts, label)
            else:
                with marking():
                    failure = _hidden_failure(exercise, function, list(hidden), parts, label)
    except UsedReference as error:
        message = f"Wrong: {label}.\n{error}"
        failure = CheckFailed(
            message,
            "wrong",
            "calls the library's version",
            exercise.section,
            "used-reference",
            "symptom",
        )
    if hidden is None and not is_marking.get() and workspace_here():
        judged = [part] if part else ["", *exercise.parts, *exercise.part_cases]
        _remember(name, function, judged, failure.outcome if failure else "right")
    if failure:
        raise failure
    print(f"Right: {label} passes every {'example' if hidden is None else 'hidden test'}.")


def _remember(name: str, function: Function, parts: list[str], outcome: str) -> None:
    """Only of the notebook's own function of that name, since no other is saved as the answer."""
    own = with_helpers(function) if is_students_function(function) else []
    variables = own[0].__globals__ if own else vars(sys.modules["__main__"])
    if variables.get(name) is function:
        trees = {
            f.__name__: definition_of(f.__code__) for f in own if variables.get(f.__name__) is f
        }
        definitions = {called: binding_of(tree) for called, tree in trees.items() if tree}
        remember(name, parts, outcome, [name], variables, definitions)


def hint(name: str, step: int = 1) -> None:
    """Print a hint: step 1 is the idea, 2 the formula, 3 the shape of the code."""
    try:
        exercise = _find(name)
    except UnknownExercise as error:
        print(error)
        return
    if step not in (1, 2, 3):
        print(f'The hints are numbered 1, 2 and 3. Start with hint("{name}", 1).')
        return
    step = int(step)
    print(f"Hint {step} of 3, {HINT_STEPS[step - 1]}:\n{exercise.hints[step - 1]}")
    if step < 3:
        print(f'\nFor more, run hint("{name}", {step + 1}).')


def _find(name: str) -> Exercise:
    if not isinstance(name, str):
        raise UnknownExercise('Give the name of the exercise first, in quotes: "compute_cost".')
    if not (exercise := exercise_called(name)):
        if file := missing_file(name):
            raise UnknownExercise(
                f'The file {file} is missing, so "{name}" cannot be checked. It belongs in the '
                "same folder as this notebook.\nCopy it from the assignment's handout, or run "
                "`course lab` again, which puts back missing files."
            )
        if lesson := retired_exercises().get(name):
            raise UnknownExercise(
                f"This is an older copy of lesson {lesson}, and its exercise {name} is no longer "
                "checked. You can go on with this notebook.\nThe newer lesson lies beside it in "
                "the file list, with .v2 or a higher number in its name."
            )
        close = difflib.get_close_matches(name, all_exercises(), n=1)
        guess = f' Did you mean "{close[0]}"?' if close else ""
        raise UnknownExercise(f'There is no exercise called "{name}".{guess}')
    return exercise


def _public_failure(
    exercise: Exercise, function: Function, parts: list[slice | None], label: str
) -> CheckFailed | None:
    if is_explaining.get():
        trials = run_all(exercise, function, exercise.cases)
    else:
        trials = _until_one_fails(exercise, function, exercise.cases, parts)
        if exercise.cases and not trials:
            return None
    if all(isinstance(trial.error, NotImplementedError) for trial in trials):
        line = student_line(trials[0].error) if trials and trials[0].error else None
        own = ("", exercise.name, getattr(function, "__name__", ""))
        if line and line.function not in own and exercise_called(line.function):
            message = f"`{exercise.name}` uses your `{line.function}`, which is not started yet."
            found = Diagnosis([Mistake("builds on a missing answer", message)])
            return _wrong(exercise, label, found, f"Write `{line.function}`, then check again.")
        message = (
            f"Not started: {label}.\nReplace `raise NotImplementedError` with your own code, and "
            f'run that cell again. For a nudge, run hint("{exercise.name}", 1).'
        )
        return CheckFailed(message, "not started", "", exercise.section)
    if not (failed := _first_failure(trials, parts)):
        return None
    if isinstance(trials[-1].error, EndlessLoop):
        failed = trials[-1]
    diagnosis = diagnose(exercise, function, trials, parts) if is_explaining.get() else Diagnosis()
    failure = _wrong(exercise, label, diagnosis, public_example(exercise, failed))
    failure.quotes_answer = True
    return failure


def _hidden_failure(
    exercise: Exercise, function: Function, cases: list[Case], parts: list[slice | None], label: str
) -> CheckFailed | None:
    if not cases:
        raise ValueError(
            f"The hidden test of {exercise.name} has no cases, so anything would pass."
        )
    trials = _until_one_fails(exercise, function, cases, parts)
    if not trials:
        return None
    if failure := _public_failure(exercise, function, parts, label):
        return failure
    trials += run_all(exercise, function, cases[len(trials) :])
    failed = _first_failure(trials, parts)
    assert failed is not None
    return _wrong(exercise, label, diagnose_hidden(exercise, trials), hidden_example(failed))


def _until_one_fails(
    exercise: Exercise, function: Function, cases: Iterable[Case], parts: list[slice | None]
) -> list[Trial]:
    """The trials up to the first that fails, or none if all pass."""
    trials: list[Trial] = []
    for case in cases:
        trials.append(run(exercise, function, case))
        if _first_failure(trials[-1:], parts):
            return trials
    return []


def _first_failure(trials: list[Trial], parts: list[slice | None]) -> Trial | None:
    """Leaves every trial set to the part that failed, for the diagnosis to look at."""
    for part in parts:
        for trial in trials:
            trial.part = part
        if failed := next((trial for trial in trials if not trial.passed), None):
            return failed
    return None


def _wrong(exercise: Exercise, label: str, diagnosis: Diagnosis, example: str) -> CheckFailed:
    findings, repair = diagnosis.findings, diagnosis.repair
    places = repair or []
    section = (findings[0].section if findings else "") or exercise.section
    said = [each.message for each in findings]
    said += [pointer(repair, diagnosis.explained)] if repair else []
    ending = f'See "{section}", or run hint("{exercise.name}", 1).'
    text = "\n".join([f"Wrong: {label}.", *said, "", example, "", ending])
    slips = [Mistake(SLIP_NAMES[place.kind], "") for place in places if place.kind in SLIP_NAMES]
    if not (named := [*findings, *slips, *[FAULTY_LINE] * bool(repair)]):
        return CheckFailed(text, "wrong", "", section)
    kind = "named" if diagnosis.is_named else "line" if repair else "symptom"
    lines = [line for place in places for line in place.lines]
    return CheckFailed(text, "wrong", named[0].name, section, named[0].id, kind, lines)
