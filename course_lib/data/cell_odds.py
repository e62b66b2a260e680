"""How much likelier a cell is in a summary row than in a real example.

Each figure is a ratio of two rough chances. Above 1 it speaks for a summary, and below 1 against.
"""

import math
from collections.abc import Sequence

import numpy as np

from course_lib.data.numerals import read_number
from course_lib.inputs import Array

# What a row may be, and its weight. Totals weigh most, because they move a fit furthest.
KINDS = {
    "total": 5,
    "total of rounded cells": 0.3,
    "stale total": 2,
    "mean": 0.5,
    "stale mean": 0.05,
    "median": 0.3,
    "smallest": 0.05,
    "largest": 0.05,
    "count": 0.05,
    "deviation": 0.05,
}
MIXED = [list(KINDS).index(kind) for kind in ("total", "mean", "count")]  # as a count beside a sum
STALE = list(KINDS).index("stale total")
MOST_FOR_SIZE = 30_000  # one huge cell, alone, is an outlier and no total
ORDINARY, ANOTHER = 0.02, 0.005  # how often a summary's cell is no statistic, or one of the MIXED
SAMPLE = 1000  # rows that show what a column's values are like
SORTED = 100_000  # rows. Among more, a median or an extreme cannot move a fit


def number_odds(value: float, others: Array) -> Array:
    """For each of the KINDS, how well `value` passes for that statistic of the `others`."""
    if value and not 1e-100 < abs(value) < 1e100:  # the arithmetic below would overflow
        return np.ones(len(KINDS))
    count, total, unit = len(others), float(others.sum()), unit_of(value)
    sample = others[:: -(-count // SAMPLE)]
    spread = _deviation(sample)
    ranked = np.sort(others) if 2 < count <= SORTED else np.array([np.nan])
    median = (ranked[len(ranked) // 2] + ranked[(len(ranked) - 1) // 2]) / 2
    mean = total / count if count > 2 else np.nan
    # Rows were deleted or filtered out, as a rule. A real mansion seldom outdoes all the rest.
    is_beyond = count > 2 and value * total > 0 and abs(value) > np.abs(sample).max()
    drift = math.log(value / total) if is_beyond else math.inf
    stale = _bell(drift - 1 / count, 0.7 / count) + _bell(drift, 0.5) / 4
    as_summary = [
        _shown_as(value, unit, total),
        unit * _bell(value - total, min(unit, 1) * math.sqrt(count / 6)),
        unit / abs(value or 1) * stale * (1 if drift > 0 else 0.05),
        _shown_as(value, unit, mean),
        min(1, unit * _bell(value - mean, max(spread / count, unit)) / 2) if count > 2 else 0,
        _shown_as(value, unit, median),
        value == ranked[0],
        value == ranked[-1],
        value == count,
        _shown_as(value, unit, float(others.std(ddof=1))) if 2 < count <= SORTED else 0,
    ]
    before, last = others[-2:]
    continues = math.isclose(value - last, last - before) or value * before == last * last != 0
    odds = np.array(as_summary) / (1 if continues else _chance_in_example(value, unit, sample))
    odds[STALE] = min(odds[STALE], MOST_FOR_SIZE)
    return np.nan_to_num(odds + ORDINARY + ANOTHER * odds[MIXED].sum())


def _chance_in_example(value: float, unit: float, sample: Array) -> float:
    """That a real example holds exactly this value, erring on the high side."""
    count = len(sample)
    if value > 0 and sample.min() > 0:  # prices and sizes spread by factors
        scaled, place, step, wide = np.log(sample), math.log(value), unit / value, 0.3
    else:
        scaled, place, step, wide = sample, value, unit, float(np.abs(sample).max())
    gap, spread = place - scaled.sum() / count, _deviation(scaled) * (1 + 1 / count)
    nearby = step * max(_bell(gap, max(spread, step / 2)), _bell(gap, max(wide, step)))
    nearby *= 3 if round(value / unit) % 5 == 0 else 1  # people like 725,000 more than 724,000
    tens = sample / (10 * unit)
    as_fine = np.count_nonzero(np.abs(tens - tens.round()) > 1e-6)  # 3.4 is odd among 2, 3 and 4
    repeats = max(np.count_nonzero(sample == value) - 0.9, 0)  # a median is one of the values
    return min(1.0, max(nearby * (as_fine + 0.3) / (count + 0.3) + repeats / count, 1e-30))


def _shown_as(value: float, unit: float, exact: float) -> float:
    """That a spreadsheet saves `exact` as `value`: often 386,000 for 386,100, seldom 400,000."""
    if not abs(value - exact) <= unit * 0.5001:
        return 0.0
    return 1.0 if math.isclose(value, exact) else 0.5 if unit <= max(1, abs(value) / 100) else 0.05


def _bell(gap: float, width: float) -> float:
    """A bell curve with the long tails of real data: Student's t, with 5 degrees of freedom."""
    return 0.38 / width * (1 + min(abs(gap) / width, 1e20) ** 2 / 5) ** -3


def _deviation(values: Array) -> float:
    gaps = values - values.sum() / len(values)
    return math.sqrt(gaps @ gaps / len(values))


def unit_of(value: float) -> float:
    """The place of the last digit that is not 0: 100 for 1200, and 0.01 for 3.25."""
    digits, exponent = f"{value:.9e}".split("e")
    return 10.0 ** (int(exponent) - len(digits.partition(".")[2].rstrip("0")))


def number_in(cell: str) -> float:
    """In a column that was not asked for, where a misreading only loses a clue."""
    return (read_number(cell, ".") or read_number(cell, ",") or (math.nan,))[0]


def forms_of(cells: Sequence[str], numbers: Array) -> list[str]:
    """A spreadsheet's #DIV/0! or a dash is as good as a blank. A date or a street has digits."""
    return [
        "number"
        if not math.isnan(number)
        else "blank"
        if cell.endswith("!") and cell.startswith("#") or not any(map(str.isalnum, cell))
        else "code"
        if any(map(str.isdigit, cell))
        else "words"
        for cell, number in zip(cells, numbers, strict=True)
    ]
