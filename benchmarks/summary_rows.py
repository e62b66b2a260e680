"""How often load_csv misses a summary row that has no label, and how often it refuses a real row.

Run: python benchmarks/summary_rows.py [--tables N] [--tuning]

The rule was tuned on the first halves of the sales and the rentals, which --tuning draws from.
"""

import argparse
import csv
import tempfile
from collections import defaultdict
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from pathlib import Path

import numpy as np

from course_lib import load_csv
from course_lib.data.datasets import KING_COUNTY_FILE

ROOT = Path(__file__).parents[1]
BIKES = ROOT / "source/ps5_bike_rentals/bike_rentals.csv"
TUNING = [(KING_COUNTY_FILE, "price", slice(10_800)), (BIKES, "cnt", slice(270))]
HELD_OUT = [
    (KING_COUNTY_FILE, "price", slice(10_800, None)),
    (BIKES, "cnt", slice(270, None)),
    (ROOT / "notebooks/data/penguins.csv", "body_mass_g", slice(None)),
]
SIZES = (4, 5, 6, 7, 8, 10, 15, 20, 40, 200)
# The file's columns, and what a summary row has in those that are not asked for.
LAYOUTS = ("all summarised", "others blank", "two columns, a gap", "two columns")
Rows = list[list[str]]


def three_digits(values: np.ndarray) -> np.ndarray:
    return np.array([float(f"{value:.3g}") for value in values])


# From a table's numbers, and from two more rows that have been deleted since.
SUMMARIES: dict[str, Callable[[np.ndarray, np.ndarray], np.ndarray]] = {
    "total": lambda table, gone: table.sum(0),
    "total, a row added": lambda table, gone: table[:-1].sum(0),
    "total, a row deleted": lambda table, gone: table.sum(0) + gone[0],
    "total, two deleted": lambda table, gone: table.sum(0) + gone.sum(0),
    "mean": lambda table, gone: table.mean(0),
    "rounded mean": lambda table, gone: three_digits(table.mean(0)),
    "median": lambda table, gone: np.median(table, 0),
}


@dataclass
class Drawn:
    header: list[str]
    rows: Rows
    gone: Rows
    numeric: list[int]
    pair: list[int]  # the columns of x and y

    def numbers(self, rows: Rows, columns: list[int]) -> np.ndarray:
        return np.array([[float(row[i]) for i in columns] for row in rows])

    def is_refused(self, path: Path, rows: Rows, is_bare: bool) -> bool:
        kept = self.pair if is_bare else range(len(self.header))
        lines = (",".join(row[i] for i in kept) if row else "" for row in [self.header, *rows])
        path.write_text("\n".join(lines), encoding="utf-8")
        try:
            load_csv(path, self.header[self.pair[0]], self.header[self.pair[1]], decimal=".")
        except ValueError as error:
            assert "looks like a summary" in str(error), error
            return True
        return False


def draws(path: Path, target: str, part: slice, count: int) -> Iterator[Drawn]:
    """Neighbouring rows, rows at random, or those sorted by y. Each column takes turns as x."""
    header, *rows = csv.reader(path.read_text(encoding="utf-8").splitlines())
    rows = [row for row in rows[part] if "NA" not in row]
    numeric = [i for i, cell in enumerate(rows[0]) if cell.replace(".", "").strip("-").isdigit()]
    y, rng = header.index(target), np.random.default_rng(1)
    features = [i for i in numeric if i != y]
    for turn in range(count):
        size = min(int(rng.choice(SIZES)), len(rows) - 3) + 2
        chosen = rng.choice(len(rows), size, replace=False)
        if turn % 3 == 0:
            chosen = rng.integers(len(rows) - size) + np.arange(size)
        *table, a, b = (rows[i] for i in chosen)
        if turn % 3 == 1:
            table.sort(key=lambda row: float(row[y]))
        x = features[turn // 3 % len(features)]
        if len({row[x] for row in table}) > 1:
            yield Drawn(header, table, [a, b], numeric, [x, y])


def with_summary(drawn: Drawn, summary: str, layout: str) -> Rows:
    columns = drawn.numeric if layout == "all summarised" else drawn.pair
    values = SUMMARIES[summary](*(drawn.numbers(r, columns) for r in (drawn.rows, drawn.gone)))
    cells = dict(zip(columns, (f"{value:.10g}" for value in values), strict=True))
    row = [cells.get(i, "") for i in range(len(drawn.header))]
    return [*drawn.rows, *[[]] * layout.endswith("gap"), row]


def harm(drawn: Drawn, rows: Rows) -> float:
    """The furthest that a fitted value moves, over the real rows, as a share of the mean y."""
    x, y = drawn.numbers(drawn.rows, drawn.pair).T
    all_x, all_y = drawn.numbers([row for row in rows if row], drawn.pair).T
    change = np.polyfit(all_x, all_y, 1) - np.polyfit(x, y, 1)
    return float(np.abs(np.polyval(change, x)).max() / y.mean())


def real_forms(drawn: Drawn, turn: int) -> Iterator[tuple[str, Rows, bool]]:
    yield "All columns", drawn.rows, False
    yield "Two columns", drawn.rows, True
    if turn % 5 == 0:
        *rows, last = drawn.rows
        hurried = [cell if i in drawn.pair else "" for i, cell in enumerate(last)]
        yield "The last row has only x and y", [*rows, hurried], False
        yield "Two columns, a gap above the last row", [*rows, [], last], True


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--tables", type=int, default=3000, help="to draw from each file")
    parser.add_argument("--tuning", action="store_true")
    options = parser.parse_args()

    refused: dict[str, list[bool]] = defaultdict(list)
    harms: dict[tuple[str, str], list[float | None]] = defaultdict(list)  # None if it is caught
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder) / "table.csv"
        for file, target, part in TUNING if options.tuning else HELD_OUT:
            for turn, drawn in enumerate(draws(file, target, part, options.tables)):
                for form, rows, is_bare in real_forms(drawn, turn):
                    refused[form].append(drawn.is_refused(path, rows, is_bare))
                summary = list(SUMMARIES)[turn % len(SUMMARIES)]
                for layout in LAYOUTS if turn % 2 else ():
                    rows = with_summary(drawn, summary, layout)
                    is_caught = drawn.is_refused(path, rows, layout.startswith("two"))
                    harms[summary, layout].append(None if is_caught else harm(drawn, rows))
                    if "total" in summary and not is_caught:
                        print(f"Missed: {summary}, {layout}, {len(drawn.rows)} rows, {file.name}")

    print("Missed, with the median and the largest harm of a miss")
    print(f"| Summary | Tables | {' | '.join(LAYOUTS)} |\n|{'---|' * (2 + len(LAYOUTS))}")
    for summary in SUMMARIES:
        cells = [str(len(harms[summary, LAYOUTS[0]]))]
        for layout in LAYOUTS:
            missed = [each for each in harms[summary, layout] if each is not None]
            moved = f" ({np.median(missed):.1%}, {max(missed):.0%})" if missed else ""
            cells.append(f"{len(missed)}{moved}")
        print(f"| {summary} | {' | '.join(cells)} |")
    for form, outcomes in refused.items():
        print(f"{form}: {sum(outcomes)} of {len(outcomes):,} real tables refused")


if __name__ == "__main__":
    main()
