"""The exercise of ps5_bike_rentals.

Students can read this file. It says how a forecast is judged, and holds neither a model nor any of
the held-back days.

The data is from Hadi Fanaee-T (2013), Bike Sharing, UCI Machine Learning Repository, under
CC BY 4.0. README.md, beside this file, has the full credit.
"""

from pathlib import Path
from typing import Any

import numpy as np

from course_lib import rmse
from course_lib.checker import Case, Exercise, Mistake
from course_lib.checker.compare import as_numbers
from course_lib.checker.exercise import Function
from course_lib.checker.trial import Trial
from course_lib.inputs import Array

KNOWN_DAYS = np.loadtxt(Path(__file__).with_name("bike_rentals.csv"), delimiter=",", skiprows=1)
COUNTS = slice(-3, None)  # the columns casual, registered and cnt
TOO_GOOD = 500  # an RMSE far below what these columns can explain, even on the training days

SHAPE, FINITE = "a flat array, with a number for each coming day", "no nan or inf"
BELIEVABLE, ERROR = "not too good to be true", "RMSE (shown as the target if it is lower)"
LEAKS, BY_TIME = "Lesson 13: Too good to be true", "Lesson 13: A forecast: split by time"


def trial_of(coming: Array, past: Array, size: float, target: float, about: str) -> Case:
    """A forecast of `coming` that must reach `target`, in a city with `size` times the rentals."""
    facts = {SHAPE: True, FINITE: True, BELIEVABLE: True, ERROR: target}
    return Case((np.vstack([past, coming]), len(past), size, target), facts, about)


def judge_forecast(
    function: Function, days: Array, m_past: int, size: float, target: float
) -> dict[str, Any]:
    past, coming = days[:m_past].copy(), days[m_past:].copy()
    past[:, COUNTS] *= size
    coming[:, COUNTS] = np.nan
    forecasts = as_numbers(function(past, coming))
    if forecasts is None or forecasts.shape != (len(coming),):
        return {SHAPE: False}
    if not np.isfinite(forecasts).all():
        return {SHAPE: True, FINITE: False}
    error = rmse(days[m_past:, -1], forecasts / size)
    return {SHAPE: True, FINITE: True, BELIEVABLE: error > TOO_GOOD, ERROR: max(error, target)}


def lacks(fact: str) -> Function:
    return lambda trial: trial.error is None and trial.result.get(fact) is False


def misses_target(trial: Trial) -> bool:
    return trial.error is None and trial.result.get(ERROR, 0) > trial.case.expected[ERROR]


def learns_elsewhere(trial: Trial) -> bool:
    is_same_city = trial.args[2] == 1
    return trial.right or lacks(BELIEVABLE)(trial) if is_same_city else misses_target(trial)


SPRING, BEFORE = KNOWN_DAYS[456:], KNOWN_DAYS[:456]
BASELINE = 3000  # the earlier days' mean misses the spring by 3,007

FORECAST = Exercise(
    name="forecast",
    section=BY_TIME,
    parameters=("past", "coming"),
    probe=judge_forecast,
    cases=[
        trial_of(SPRING, BEFORE, 1, BASELINE, "the first 456 days as the past, and 91 to come"),
        trial_of(SPRING, BEFORE, 3, BASELINE, "the same days, and three times the rentals"),
    ],
    mistakes=[
        Mistake(
            "not one number for each coming day",
            "Return a flat array with one forecast for each row of `coming`, in the same order. "
            "Leave none of its rows out: `dropna` would remove them all.",
            shows=lacks(SHAPE),
            section="Lesson 6: Flat arrays and columns",
        ),
        Mistake(
            "nan in the forecasts",
            "Your model meets nan or inf. Does it use a column that nobody knows until the day is "
            "over? Those are nan in `coming`. If not, look for a constant column, the log of 0, "
            "or a rate that is too large.",
            shows=lambda trial: lacks(FINITE)(trial) or "contains NaN" in str(trial.error),
            section=LEAKS,
        ),
        Mistake(
            "does not learn from the past",
            "Your forecasts do not follow the rentals in `past`. Train inside the function, on "
            "the rows that it is given, and not on the file or on the notebook's own tables.",
            shows=learns_elsewhere,
        ),
        Mistake(
            "too good to be true",
            "No forecast from the calendar and the weather is this close. Has your function seen "
            "the answers? Let it learn from `past` alone.",
            shows=lacks(BELIEVABLE),
            section=LEAKS,
        ),
        Mistake(
            "no better than the baseline",
            "Your forecasts are no better than guessing the mean. Do the coming days go through "
            "the same steps as the past ones? If you trained on logs, did you convert back?",
            shows=misses_target,
            section="Lesson 13: The routine",
        ),
    ],
    hints=(
        "Plot the rentals against the day's number, and against the temperature. What does each\n"
        "picture show that a straight line in the temperature cannot follow?",
        "Growth needs a column for the time. A bend needs powers, and a category needs 0/1\n"
        "columns. Add one idea at a time, and keep it if it helps on the latest days.",
        "Write one function that turns a table of days into your columns, and use it on both\n"
        "tables. List each category's values yourself, because `coming` may lack some of them.",
    ),
)

EXERCISES = [FORECAST]
