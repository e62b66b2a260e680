"""Chooses what to say about a set of trials. A wrong diagnosis is worse than none."""

from collections.abc import Iterator, Sequence
from contextlib import suppress
from copy import deepcopy
from dataclasses import dataclass, replace
from functools import partial
from itertools import groupby
from types import FunctionType

import numpy as np

from course_lib.checker import crashes, variables
from course_lib.checker.case import Function
from course_lib.checker.catalogue import exercise_called
from course_lib.checker.compare import each_number, is_shallow
from course_lib.checker.exercise import Exercise, Mistake
from course_lib.checker.reference import UsedReference
from course_lib.checker.running import is_marking, run_all
from course_lib.checker.search.allowed import GaveUp
from course_lib.checker.search.repair import Repair, Search
from course_lib.checker.slips import slips_in
from course_lib.checker.symptoms import FORM, first_wrong_entry, fixed_answer, symptom_of
from course_lib.checker.syntax import is_students_function, with_helpers
from course_lib.checker.tracing import StudentLine
from course_lib.checker.trial import Trial

MOST_FINDINGS = 3


@dataclass(frozen=True)
class Diagnosis:
    findings: Sequence[Mistake] = ()  # the first gives the diagnosis its name
    is_named: bool = False  # the first is one of the exercise's own mistakes
    repair: Repair | None = None
    explained: Sequence[StudentLine] = ()  # the lines of the repair that a finding speaks of


def diagnose(
    exercise: Exercise, function: Function, trials: Sequence[Trial], parts: list[slice | None]
) -> Diagnosis:
    """What stops the function from being judged; or a known mistake; or all else that is sure."""
    shown = next(trial for trial in trials if not trial.passed)
    if found := crashes.endless_loop(trials[-1]):
        return Diagnosis([found])
    if not is_students_function(function):
        return _known(exercise, trials) or Diagnosis([*_in_results(exercise, trials, None)])
    if found := variables.wrong_signature(exercise, function, shown) or _no_result(trials):
        return Diagnosis([found])
    earlier = _earlier_answers(function)
    helper = [_builds_on(function, each) for each, is_right in earlier.items() if not is_right][:1]
    if known := _known(exercise, trials):
        return replace(known, findings=[*known.findings, *helper])

    search = repair = None
    if not is_marking.get() and not fixed_answer(trials):
        with suppress(GaveUp, RecursionError):
            search = Search(exercise, function, trials, parts)
            repair = search.repair(sound=[each for each in earlier if earlier[each]])
    if repair and repair[1:] and _names_its_cause(trials, shown):
        repair = None  # two edits would only find a way round it
    return _gathered(function, shown, helper, [*_in_results(exercise, trials, search)], repair)


def _names_its_cause(trials: Sequence[Trial], shown: Trial) -> bool:
    is_unknown_name = type(shown.error) is NameError
    return bool(is_unknown_name or crashes.caret(trials) or crashes.python_slip(trials))


def _gathered(
    function: FunctionType,
    shown: Trial,
    helper: list[Mistake],
    symptoms: list[Mistake],
    repair: Repair | None,
) -> Diagnosis:
    """Causes go before symptoms. What a repair leaves as it is cannot be a cause."""
    slips = slips_in(function, shown.args)
    outside = variables.notebook_variables(function)
    unused = variables.unused_parameters(function)
    explained = []
    if repair:
        slips = [slip for slip in slips if any(slip.line in place.lines for place in repair)]
        replaced = [place for place in repair if place.kind == "notebook variable"]
        outside = [name for name in outside if any(name == place.name for place in replaced)]
        unused = [name for name in unused if any(name in place.reads for place in repair)]
        explained = [slip.line for slip in slips]
        explained += [place.lines[0] for place in replaced if place.name in outside]

    causes = [next(same).mistake for _, same in groupby(slips, lambda slip: slip.mistake.id)]
    causes += [variables.reads_from_notebook(outside)] if outside else []
    ignored = [variables.ignores(unused)] if unused and not outside else []
    if repair:  # a crash may be only the consequence of a cause
        findings = [*causes, *ignored, *(() if causes and shown.error else symptoms)]
    else:
        is_form = bool(symptoms) and symptoms[-1].id in FORM
        findings = [*symptoms, *causes] if is_form else [*causes, *symptoms]
        if shown.error is None and not causes:
            findings += ignored or filter(None, [variables.unused_variable(function)])
            if not any(each.id == "one-entry-wrong" for each in symptoms):
                findings += filter(None, [first_wrong_entry(shown)])
    return Diagnosis([*helper, *findings][:MOST_FINDINGS], False, repair, explained)


def _known(exercise: Exercise, trials: Sequence[Trial]) -> Diagnosis | None:
    if crashes.caret(trials) or _changed_input(exercise, trials):
        return None
    known = [mistake for mistake in exercise.mistakes if explains(mistake, trials)]
    return Diagnosis(known, is_named=True) if len(known) == 1 else None


def _in_results(
    exercise: Exercise, trials: Sequence[Trial], search: Search | None
) -> Iterator[Mistake]:
    """The most telling thing that the results show, after any table that was made by accident."""
    shown = next(trial for trial in trials if not trial.passed)
    if search and search.table:
        yield crashes.accidental_table(search.table)
    rounded = () if exercise.probe else (each for each in ROUNDING if explains(each, trials))
    if found := (
        _no_result(trials)
        or crashes.caret(trials)
        or _changed_input(exercise, trials)
        or crashes.python_slip(trials)
        or (None if exercise.probe else fixed_answer(trials))
        or next(iter(rounded), None)
        or crashes.explain_crash(shown, search.crash if search else None)
        or symptom_of(exercise, trials)
        or symptom_of(exercise, [replace(trial, part=None) for trial in trials])
    ):
        yield found


def _earlier_answers(function: FunctionType) -> dict[FunctionType, bool]:
    """The other exercises' functions that this one builds on, and whether each passes its check."""
    found = {}
    for helper in with_helpers(function)[1:]:
        exercise, code = exercise_called(helper.__name__), helper.__code__
        if exercise and code.co_varnames[: code.co_argcount] == exercise.parameters:
            with suppress(UsedReference):
                found[helper] = all(t.passed for t in run_all(exercise, helper, exercise.cases))
    return found


def _builds_on(function: FunctionType, helper: FunctionType) -> Mistake:
    return Mistake(
        "builds on a wrong answer",
        f"`{function.__name__}` uses your `{helper.__name__}`, which does not pass its own check "
        f"yet. Put `{helper.__name__}` right first, then check this one again.",
    )


def diagnose_hidden(exercise: Exercise, trials: Sequence[Trial]) -> Diagnosis:
    """For an answer that passes the public cases, which rules out the exercise's own mistakes."""
    gives_up = all(trial.error for trial in trials) or fixed_answer(trials)
    if len(trials) >= 3 and gives_up and not any(trial.right for trial in trials):
        message = (
            "Your function is right on the visible examples and on none of the hidden ones. It "
            "has to work the answer out from its parameters."
        )
        return Diagnosis([Mistake("right only on the visible examples", message)])
    return Diagnosis([*filter(None, [_changed_input(exercise, trials)])])


def explains(mistake: Mistake, trials: Sequence[Trial]) -> bool:
    if not all(is_shallow(trial.result) for trial in trials):  # NumPy would unfold it for ever
        return False
    with suppress(Exception):  # a result too odd for the test to read is some other mistake
        if mistake.shows and all(map(mistake.shows, trials)):
            return True
    if all(trial.error for trial in trials):  # many different faults raise the same error
        return False
    forms = [mistake.gives] if callable(mistake.gives) else mistake.gives
    return any(all(_behaves_like(form, trial) for trial in trials) for form in forms)


def _behaves_like(form: Function, trial: Trial) -> bool:
    try:
        value = form(*deepcopy((trial.case.expected, *trial.args)))
    except Exception as error:
        return isinstance(trial.error, type(error))
    return trial.gave(value)


def _no_result(trials: Sequence[Trial]) -> Mistake | None:
    finished = [trial for trial in trials if trial.error is None]
    if not finished or any(trial.result is not None for trial in finished):
        return None
    if any(trial.printed for trial in finished):
        return Mistake(
            "prints instead of returning",
            "Your function prints, but returns nothing. `print` only shows a value on the screen; "
            "`return` hands it back to the code that called the function.",
        )
    return Mistake(
        "returns nothing",
        "Your function returns None. Is its `return` missing, or does it return a name that still "
        "holds None?",
    )


def _changed_input(exercise: Exercise, trials: Sequence[Trial]) -> Mistake | None:
    for trial in trials:
        if trial.changed:
            return Mistake(
                "changes its inputs",
                f"Your function changes the caller's `{exercise.parameters[trial.changed[0]]}`. "
                "`a -= b` and `a[i] = b` alter an array in place; `a = a - b` makes a new one.",
            )
    return None


ROUNDING = [
    Mistake(
        "// or int() drops the fraction",
        "Your result has lost everything after the decimal point. Did you divide with `//`, or "
        "use `int()`? Ordinary division is `/`.",
        [partial(each_number, np.floor), partial(each_number, np.trunc)],
    ),
    Mistake(
        "rounds the result",
        "Your result is the right one, rounded. Return every digit, and round only when you print.",
        [partial(each_number, partial(np.round, decimals=digits)) for digits in range(13)],
    ),
]
