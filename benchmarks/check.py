"""Time `check` on every exercise of the assignments, and beside a plain assert on the same cases.

Run: python benchmarks/check.py
"""

import io
import os
import statistics
import timeit
from collections.abc import Iterator
from contextlib import redirect_stdout
from functools import partial
from pathlib import Path
from typing import Any

import matplotlib
import nbformat
import numpy as np

from course_lib.checker import check
from course_lib.checker.catalogue import all_exercises
from course_lib.checker.exercise import Function

SOURCE = Path(__file__).parents[1] / "source"


def model_answers() -> Iterator[tuple[str, Function]]:
    for path in sorted(SOURCE.glob("*/*.ipynb")):
        os.chdir(path.parent)
        namespace: dict[str, Any] = {}
        for cell in nbformat.read(path, as_version=4).cells:
            about = cell.metadata.nbgrader
            if cell.cell_type == "code" and (about.solution or about.grade_id == "setup"):
                with redirect_stdout(io.StringIO()):
                    exec(cell.source, namespace)
                if about.solution:
                    yield about.grade_id, namespace[about.grade_id]


def spoilt(answer: Function, *args: Any) -> Any:
    """Wrong in a way that has no name, so that every step of the diagnosis is tried."""
    return [answer(*args), "spoilt", 0, 0, 0]


def plain_assert(name: str, answer: Function) -> None:
    for case in all_exercises()[name].cases:
        np.testing.assert_allclose(answer(*case.args), case.expected)


def milliseconds(work: Function, *args: Any) -> float:
    with redirect_stdout(io.StringIO()):
        return 1000 * statistics.median(timeit.repeat(partial(work, *args), number=1, repeat=9))


def main() -> None:
    matplotlib.use("Agg")
    answers = {}
    print(f"{'ms, median of 9':24}{'right':>8}{'wrong':>8}")
    times = []
    for name, answer in model_answers():
        answers[name] = answer
        times.append([milliseconds(check, name, f) for f in (answer, partial(spoilt, answer))])
        print(f"{name:24}{times[-1][0]:8.1f}{times[-1][1]:8.1f}")
    right, wrong = np.median(times, axis=0)
    print(f"{'median exercise':24}{right:8.1f}{wrong:8.1f}")

    os.chdir(SOURCE / "ps1_model_and_cost")
    ours, peer = (
        milliseconds(work, "compute_cost", answers["compute_cost"])
        for work in (check, plain_assert)
    )
    print(f"\ncompute_cost: check takes {ours / peer:.1f} times as long as assert_allclose")


if __name__ == "__main__":
    main()
