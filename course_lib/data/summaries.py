"""A row of totals would pass for one enormous house. Its arithmetic gives it away."""

import numpy as np

from course_lib.inputs import Array

CLOSING_ROWS = 3  # a total, an average and one more
FIRST_SUBTOTAL_WITHIN = 100_000


def find_summary_row(columns: list[Array]) -> int | None:
    """The index of a row that sums or averages the rows above it, or sums all those below it."""
    count = len(columns[0])
    closing = range(max(2, count - CLOSING_ROWS), count)
    target = columns[-1][:FIRST_SUBTOTAL_WITHIN]
    near_sum = np.abs(2 * target - np.cumsum(target)) < 0.02 * np.abs(target)
    subtotals = [int(i) for i in np.flatnonzero(near_sum)[:10] if i >= 2]
    for index in sorted({*subtotals, *closing}):
        pairs = [(column[index], column[:index]) for column in columns]
        if is_summary(pairs, is_last=index == count - 1):
            return index
    if count > 3 and is_summary([(column[0], column[1:]) for column in columns], is_last=False):
        return 0
    return None


def is_summary(pairs: list[tuple[float, Array]], is_last: bool) -> bool:
    """Each pair is one column: the row's value, and the others. Short numbers agree by chance,
    as in 1, 2, 3, so the fewer the digits, the more else must fit.
    """
    sums = [(value, others) for value, others in pairs if is_sum(value, others)]
    means = [(value, others) for value, others in pairs if is_mean(value, others)]
    all_fit = all(is_sum(*pair) or is_mean(*pair) for pair in pairs)
    enormous = [value for value, others in sums if abs(value) > np.abs(others).max()]
    if len(pairs[0][1]) == 2:
        evenly_spaced = all(2 * others.min() == others.max() for _, others in sums)
        telling = is_last or any(digits(value) >= 4 for value in enormous)
        return len(enormous) == len(pairs) and telling and not evenly_spaced
    if not all_fit:
        return any(digits(value) >= 4 for value in enormous)
    return (
        (is_last and bool(enormous))
        or any(digits(value) >= 3 for value, _ in sums)
        or any(0 < 1e4 * last_place(value) < others.std() for value, others in means)
    )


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
