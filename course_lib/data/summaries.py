"""A row of totals would pass for one enormous house. Its arithmetic gives it away."""

import math
from collections.abc import Callable, Iterator

import numpy as np

from course_lib.inputs import Array

BLOCK = 6  # rows that may stand together: a total, an average, a median, the extremes, a count
SEARCHED = 100_000  # rows. Among more, only a total can move a fit
CHANCE = 1e-4  # a row is refused if a real example would fit as well more seldom than this


def find_summary_row(columns: list[Array]) -> int | None:
    """The index of a row that summarises a run of rows above or below it."""
    for index, run, tries in candidates(columns[-1]):
        pairs = [(column[index], column[run]) for column in columns]
        is_last = index == len(columns[0]) - 1
        if is_total(pairs, is_last) or tries * chance_of_statistic(pairs) < CHANCE:
            return index
    return None


def candidates(target: Array) -> Iterator[tuple[int, slice, int]]:
    """A row, the rows that it might summarise, and among how many it was picked for fitting."""
    count = len(target)
    for index in range(max(2, count - BLOCK), count):
        yield index, slice(index), 1 if index == count - 1 else BLOCK
    for start in range(1, min(BLOCK, count - 3) + 1):
        yield start - 1, slice(start, None), 1 if start == 1 else BLOCK

    # The first group's summary stands below it, or above it and perhaps under a grand total.
    top = target[:SEARCHED]
    sizes = np.arange(1, len(top))
    sums = np.cumsum(top)[:-1]
    for size in _closest(top[1:], sums, sizes):
        yield size, slice(size), len(top)
    for index in range(min(2, count)):
        sums = np.cumsum(top[index + 1 :])
        for size in _closest(top[index], sums, sizes[: len(sums)]):
            if size > 2:
                yield index, slice(index + 1, index + 1 + size), len(top)


def _closest(value: Array | float, sums: Array, sizes: np.ndarray) -> Iterator[int]:
    """The sizes of the runs whose sum, or whose mean, is nearest to the value."""
    for statistic in (sums, sums / sizes):
        gaps = np.abs(statistic - value)
        near = np.flatnonzero((gaps < 0.02 * np.abs(value)) & (sizes >= 2))
        yield from (int(sizes[i]) for i in near[np.argsort(gaps[near])[:3]])


def is_total(pairs: list[tuple[float, Array]], is_last: bool) -> bool:
    """Each pair is one column: the row's value, and the others. Short numbers agree by chance,
    as in 1, 2, 3, so the fewer the digits, the more else must fit.
    """
    sums = [(value, others) for value, others in pairs if is_sum(value, others)]
    all_fit = all(is_sum(*pair) or is_mean(*pair) for pair in pairs)
    enormous = [value for value, others in sums if abs(value) > np.abs(others).max()]
    if len(pairs[0][1]) == 2:
        evenly_spaced = all(2 * others.min() == others.max() for _, others in sums)
        telling = is_last or any(digits(value) >= 4 for value in enormous)
        return len(enormous) == len(pairs) and telling and not evenly_spaced
    if not all_fit:
        return any(digits(value) >= 4 for value in enormous) or all(
            is_stale_sum(*pair) for pair in pairs
        )
    return (is_last and bool(enormous)) or any(digits(value) >= 3 for value, _ in sums)


def is_stale_sum(value: float, others: Array) -> bool:
    """Near the sum and far beyond every row, as a total is after a row was added or deleted."""
    return bool(0.7 * others.sum() < value < 1.5 * others.sum() and value > 6 * others.max())


def chance_of_statistic(pairs: list[tuple[float, Array]]) -> float:
    """Roughly how often a real example would be this near to the same statistic in each column."""
    if not 3 <= len(pairs[0][1]) <= SEARCHED:
        return 1.0
    is_repeat = np.all([others == value for value, others in pairs], axis=0).any()
    statistics: list[Callable[[Array], float]] = [np.mean, np.median, np.min, np.max]
    return min(
        math.prod([_chance(value, others, statistic) for value, others in pairs])
        if all(_fits(value, statistic(others)) for value, others in reversed(pairs))
        else 1.0
        for statistic in (statistics[:1] if is_repeat else statistics)
    )


def _fits(value: float, exact: float) -> bool:
    """As a spreadsheet may show it: 386,000 for 386,100, but not 400,000."""
    return bool(abs(value - exact) <= max(last_place(value) / 2, _rounding(value) / 2))


def _rounding(value: float) -> float:
    """1000 for 386,000. Three digits are taken to be meant, so it is 1000 for 400,000 too."""
    size = 10.0 ** np.floor(np.log10(abs(value) or 1))
    return max(size / 10 ** max(digits(value) - 1, 2), last_place(value))


def _chance(value: float, others: Array, statistic: Callable[[Array], float]) -> float:
    """By the width of what would be rounded to the value, and by the rows that hold it too."""
    ties = int(np.count_nonzero(others == value)) - (statistic is not np.mean)
    return min(1.0, _rounding(value) / (2.5 * others.std() or 1e-300) + max(ties, 0) / len(others))


def is_sum(value: float, others: Array) -> bool:
    """A spreadsheet adds the values that it holds, but saves them rounded as it shows them."""
    unit = min(map(last_place, [value, *others[:20]]))
    rounding = min(unit * (len(others) + 1) / 2, abs(value) * (0.02 if unit < 1 else 0.001))
    doubling = len(others) > 2 and value == 2 * others[-1] == 4 * others[-2]
    return bool(abs(value - others.sum()) <= rounding) and not doubling


def is_mean(value: float, others: Array) -> bool:
    return bool(abs(value - others.mean()) <= last_place(value) / 2 + abs(value) * 1e-12)


def last_place(value: float) -> float:
    """1 for 1200, and 0.01 for 3.25."""
    return 10.0 ** -len(np.format_float_positional(value).partition(".")[2])


def digits(value: float) -> int:
    """2 for 1200, and 3 for 3.25."""
    return len(np.format_float_positional(abs(value)).replace(".", "").strip("0"))
