"""Split, train, test and predict on a learner's own file, with problems told in plain words."""

from collections.abc import Collection
from pathlib import Path

import numpy as np

from course_lib.data.numerals import read_number
from course_lib.data.own_data import load_csv
from course_lib.evaluation import rmse, train_test_split
from course_lib.fitting import fit
from course_lib.inputs import as_number
from course_lib.plots import Labels, plot_model, show
from course_lib.plots.drawing.learner import Function, drawable, name_of
from course_lib.plots.labels import number

FEWEST_ROWS = 5
TABLES = {".csv", ".tsv", ".txt", ".xlsx"}


def report_on_file(
    path: str | Path,
    feature: str,
    target: str,
    new_value: float | str,
    *,
    decimal: str | None = None,
    keep: Collection[int] = (),
    train_function: Function | None = None,
) -> None:
    """Print a line's test error and its prediction for `new_value`, and draw it.

    `train_function(x, y)` returns (w, b); without one, `fit` trains. If the file or a setting
    cannot be used, this prints why, and no traceback.
    """
    try:
        _report(Path(path).expanduser(), feature, target, new_value, decimal, keep, train_function)
    except (OSError, ValueError) as error:
        print(f"Stopped. {error}")


def _report(
    path: Path,
    feature: str,
    target: str,
    new_value: float | str,
    decimal: str | None,
    keep: Collection[int],
    train_function: Function | None,
) -> None:
    _require_file(path)
    if not isinstance(feature, str):
        raise ValueError("feature must be the heading of one column, in quotes.")
    x, y = load_csv(path, feature, target, decimal, keep=keep)
    new_x = _as_value(new_value, decimal)
    if len(y) < FEWEST_ROWS:
        raise ValueError(f"{path.name} has {len(y)} row(s). A test needs {FEWEST_ROWS} or more.")
    x_train, x_test, y_train, y_test = train_test_split(x, y)
    if np.ptp(x_train) == 0:
        raise ValueError(f"{feature!r} is the same in every training row. Choose another column.")
    best = fit(x_train, y_train)
    w, b = best.w, best.b
    if train_function:
        with np.errstate(all="ignore"):
            w, b = drawable(train_function(x_train, y_train))
        if np.isnan(w + b):
            raise ValueError(f"{name_of(train_function)} diverged on these rows.")
        if rmse(best.predict(x_train), w * x_train + b) > 0.01 * y_train.std():
            print(
                f"Take care: {name_of(train_function)} did not reach the best line, which has "
                f"w = {number(best.w)} and b = {number(best.b)}. "
                "If it passes its check, does its tolerance suit these units?"
            )

    baseline, error = rmse(y_test, y_train.mean()), rmse(y_test, w * x_test + b)
    print(f"trained on {len(y_train):,} rows, tested on {len(y_test):,}")
    print(f"baseline's test RMSE: {number(baseline)}")
    print(f"line's test RMSE:     {number(error)}")
    print(f"{target} for {feature} = {number(new_x)}: {number(w * new_x + b)}")
    if error >= baseline:
        print("Take care: the line does no better than guessing the mean.")
    if not x_train.min() <= new_x <= x_train.max():
        print(
            f"Take care: that is outside the training rows, which run from "
            f"{number(x_train.min())} to {number(x_train.max())}."
        )
    show(plot_model(x, y, w, b, predict_at=new_x, labels=Labels(feature, target)))


def _require_file(path: Path) -> None:
    if path.is_file():
        return
    nearby = [*Path().glob("*"), *Path("data").glob("*")]
    tables = sorted(f'"{file.as_posix()}"' for file in nearby if file.suffix.lower() in TABLES)
    here = f"The tables here are {', '.join(tables[:10])}." if tables else "No table is here yet."
    raise ValueError(
        f'There is no file "{path}". Drag yours into the file list, beside this notebook, and '
        f"give its whole name. {here}"
    )


def _as_value(value: float | str, decimal: str | None) -> float:
    """A number, or text that is read like a cell of the file."""
    if not isinstance(value, str):
        return as_number(value, "new_value")
    readings = (read_number(value.strip(), mark) for mark in decimal or ".,")
    values = {reading[0] for reading in readings if reading}
    if not values:
        raise ValueError(f'new_value must be a number, such as "2000", but it is {value!r}.')
    if len(values) > 1:
        raise ValueError(
            f"new_value {value!r} could mean {min(values):g} or {max(values):g}. Say which is the "
            'decimal mark: set decimal="." or decimal=",".'
        )
    return values.pop()
