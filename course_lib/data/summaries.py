"""A row of totals would pass for one enormous house. Without a label, the clues must add up.

Each clue multiplies the odds that a row is a summary: its place, how each of its numbers fits a
statistic of the column, a cell unlike all others in its column, and an empty row beside it.
"""

from collections.abc import Iterator, Mapping, Sequence
from functools import cached_property

import numpy as np

from course_lib.data.cell_odds import KINDS, SORTED, STALE, forms_of, number_in, number_odds
from course_lib.inputs import Array

REFUSED = 3000  # the odds from which a row is taken for a summary
BLOCK = 6  # rows that may stand together: a total, an average, a median, the extremes, a count
WHOLE_ROWS = 1000  # in a longer table, the columns that were asked for decide alone
ODD_CELL, SET_APART, TEXT_LIKE_THE_REST = 300, 50, 0.3
OUT_OF_PROPORTION = 5 * REFUSED  # a miss here would move the fit by more than the whole price
MOST_FOR_A_REPEAT = 300  # of numbers that another row has too
LEAST_FOR_THE_REST = 1e-4  # so that no number of other columns can hide an exact total

Run = slice | np.ndarray  # the rows that a row might summarise


class RestOfTable:
    """What a file holds besides the columns that were asked for. `rows` go by their numbers."""

    def __init__(self, rows: Mapping[int, Sequence[str]], asked_for: Sequence[int]) -> None:
        self.rows, self.asked_for = rows, asked_for

    @cached_property
    def columns(self) -> list[tuple[Array, np.ndarray]]:
        """Each column's numbers, and the form of each of its cells."""
        rows, found = self.rows.values(), []
        for i in set(range(min(max(map(len, rows)), 100))) - set(self.asked_for):
            cells = [row[i].strip() if i < len(row) else "" for row in rows]
            read = {cell: number_in(cell) for cell in set(cells)}
            numbers = np.array([read[cell] for cell in cells])
            found.append((numbers, np.array(forms_of(cells, numbers))))
        return found

    def odds(self, index: int, run: Run) -> Array:
        """Odd cells count once, since a row that was typed in a hurry has several."""
        odds, has_odd_cell = np.ones(len(KINDS)), False
        for numbers, forms in self.columns:
            alike = forms[run] == forms[index]
            if not alike.any():
                has_odd_cell = True
            elif forms[index] == "number" and alike.sum() > 1:
                odds = np.minimum(odds * number_odds(numbers[index], numbers[run][alike]), 1e100)
            elif forms[index] != "blank":
                odds *= TEXT_LIKE_THE_REST
        gaps = np.flatnonzero(np.diff(list(self.rows)) > 1)
        is_apart = len(gaps) <= len(self.rows) / 3 and bool({index - 1, index} & set(gaps))
        return np.maximum(odds, LEAST_FOR_THE_REST) * ODD_CELL**has_odd_cell * SET_APART**is_apart


def summary_odds(columns: list[Array], rest: RestOfTable | None) -> dict[int, float]:
    """By the row's index, for the rows at which a summary may stand. The target is last."""
    weights = np.array(list(KINDS.values()))
    count = len(columns[0])
    found: dict[int, float] = {}
    # At the end of a sorted table stands the most extreme of all its examples.
    is_sorted = count > 3 and any(map(_is_sorted, columns))
    for index, run, weight in candidates(columns[-1]):
        odds = np.ones(len(KINDS))
        for column in columns:
            odds = np.minimum(odds * number_odds(column[index], column[run]), 1e100)
        odds *= weights * weight / (min(count, 100) if is_sorted else 1)
        if index == count - 1 and _outweighs_the_rest(columns):
            odds[STALE] += OUT_OF_PROPORTION
        if odds.sum() < 0.1:
            continue
        if np.all([column[run] == column[index] for column in columns], axis=0).any():
            odds = np.minimum(odds, MOST_FOR_A_REPEAT * weights * weight)
        if rest and count <= WHOLE_ROWS:
            odds *= rest.odds(index, run)
        found[index] = max(found.get(index, 0), float(odds.sum()))
    return found


def summary_indices(columns: list[Array], rest: RestOfTable | None = None) -> list[int]:
    """The rows that summarise a run of rows above or below them."""
    with np.errstate(all="ignore"):
        return sorted(i for i, odds in summary_odds(columns, rest).items() if odds >= REFUSED)


def _outweighs_the_rest(columns: list[Array]) -> bool:
    """The last row is as large as all others together, in every column, and not by doubling."""
    *rest, last = columns[-1][-5:]
    if len(rest) < 4 or last <= 2 * max(rest):
        return False
    return all(column.min() >= 0 and column[-1] >= column[:-1].sum() for column in columns)


def _is_sorted(column: Array) -> bool:
    steps = np.diff(column[:SORTED])
    return bool(steps.any() and (steps.min() >= 0 or steps.max() <= 0))


def candidates(target: Array) -> Iterator[tuple[int, Run, float]]:
    """A row, the rows that it might summarise, and how usual that is, with 1 for the last row."""
    count = len(target)
    last = count - 1
    for index in range(max(2, count - BLOCK), count):
        yield index, slice(index), 1 if index == last else 0.01
    for index in range(min(BLOCK, count - 3)):
        yield index, slice(index + 1, None), 0.02 if index else 0.2
    if 3 < count <= SORTED:  # a row was added, which the formula's range does not take in
        added = np.abs(target[:last].sum() - target[last] - target[:last]).argmin()
        yield last, np.delete(np.arange(last), added), 0.3 if added == last - 1 else 0.3 / count

    # The first group's summary stands below it, or above it and perhaps under a grand total.
    top = target[:SORTED]
    sizes = np.arange(1, len(top))
    for size in _closest(top[1:], np.cumsum(top)[:-1], sizes):
        yield size, slice(size), 0.05 / len(top)
    for index in range(min(2, count)):
        sums = np.cumsum(top[index + 1 :])
        for size in _closest(top[index], sums, sizes[: len(sums)]):
            if size > 2:
                yield index, slice(index + 1, index + 1 + size), 0.05 / len(top)


def _closest(value: Array | float, sums: Array, sizes: np.ndarray) -> Iterator[int]:
    """The sizes of the runs whose sum, or whose mean, is nearest to the value."""
    for statistic in (sums, sums / sizes):
        gaps = np.abs(statistic - value)
        near = np.flatnonzero((gaps < 0.02 * np.abs(value)) & (sizes >= 2))
        yield from (int(sizes[i]) for i in near[np.argsort(gaps[near])[:3]])
