"""Count what the checker says about wrong answers that were written without sight of it.

Run: python benchmarks/explanations.py [tuning | held_out] [--show]

With --show, each explanation is printed beside its recorded fault, so that its truth can be judged.
"""

import ast
import io
import linecache
import re
import statistics
import sys
import time
import tomllib
from collections import Counter
from collections.abc import Iterator
from contextlib import chdir, redirect_stdout
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import matplotlib
import nbformat

from course_lib.checker import CheckFailed, require

ANSWERS = Path(__file__).parent / "wrong_answers"
SETS = ("tuning", "held_out")
ROOT = Path(__file__).parents[1]
SOLUTION = re.compile(r"<summary>Solution</summary>.*?```python\n(def .*?)```", re.S)


@dataclass
class Explained:
    answer: dict[str, Any]
    failure: CheckFailed | None  # None if the public cases let it pass
    seconds: float

    @property
    def kind(self) -> str:
        return self.failure.kind or "nothing" if self.failure else "passes"

    @property
    def is_on_a_recorded_line(self) -> bool:
        lines = self.failure.lines if self.failure else ()
        return all(line.number in self.answer["lines"] for line in lines)


def settings() -> dict[str, tuple[Path, list[str]]]:
    """For each exercise, its folder and the cells to run first.

    An assignment has its set-up cell and its model answers. A lesson has its imports, its
    functions and its solutions.
    """
    found: dict[str, tuple[Path, list[str]]] = {}
    for path in ROOT.glob("source/*/*.ipynb"):
        cells = {c.metadata.nbgrader.grade_id: c for c in nbformat.read(path, as_version=4).cells}
        answers = [c for c in cells.values() if c.metadata.nbgrader.solution]
        code = "\n".join(cell.source for cell in answers if cell.cell_type == "code")
        given = [ast.unparse(n) for n in ast.parse(code).body if isinstance(n, ast.FunctionDef)]
        found |= dict.fromkeys(cells, (path.parent, [cells["setup"].source, *given]))
    for path in ROOT.glob("notebooks/*.ipynb"):
        lesson = nbformat.read(path, as_version=4).cells
        code = "\n".join(cell.source for cell in lesson if cell.cell_type == "code")
        kinds = ast.Import | ast.ImportFrom | ast.FunctionDef
        given = [ast.unparse(node) for node in ast.parse(code).body if isinstance(node, kinds)]
        given += SOLUTION.findall("\n".join(cell.source for cell in lesson))
        found |= dict.fromkeys(re.findall(r'^check\("(\w+)"', code, re.M), (path.parent, given))
    return found


def run_cell(text: str, names: dict[str, Any]) -> None:
    """With its text on record, as in a kernel, since the checker reads it."""
    file = f"<cell {hash(text)}>"
    linecache.cache[file] = len(text), None, text.splitlines(keepends=True), file
    exec(compile(text, file, "exec"), names)


def explained(name: str) -> Iterator[Explained]:
    """Each answer of a set, checked as a student would."""
    matplotlib.use("Agg")
    notebooks = settings()
    for answer in tomllib.loads((ANSWERS / f"{name}.toml").read_text(encoding="utf-8"))["answers"]:
        exercise, text = answer["exercise"], answer["source"]
        folder, setup = notebooks[exercise]
        names: dict[str, Any] = {"__name__": "__main__"}
        with chdir(folder), redirect_stdout(io.StringIO()):
            for cell in [*setup, text]:
                run_cell(cell, names)
            failure, start = None, time.process_time()
            try:
                require(exercise, names[exercise])
            except CheckFailed as error:
                failure = error
        yield Explained(answer, failure, time.process_time() - start)


def main() -> None:
    for name in [each for each in SETS if each in sys.argv] or SETS:
        results = list(explained(name))
        for each in results if "--show" in sys.argv else ():
            print(f"{name} [{each.kind}] {each.answer['fault']} {each.answer['lines']}")
            print(str(each.failure).partition("\n\n")[0], end="\n\n")
        counts = Counter(each.kind for each in results)
        seconds = [each.seconds for each in results]
        print(f"{name}: {len(results)} answers; {dict(counts.most_common())}")
        elsewhere = sum(not each.is_on_a_recorded_line for each in results)
        print(f"    shown a line that is not among the recorded ones: {elsewhere}")
        print(f"    CPU seconds: median {statistics.median(seconds):.2f}, most {max(seconds):.2f}")


if __name__ == "__main__":
    main()
