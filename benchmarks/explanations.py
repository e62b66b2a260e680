"""Count what the checker says about wrong answers that were written without sight of it.

Run: python benchmarks/explanations.py [--show]

With --show, each explanation is printed beside its recorded fault, so that its truth can be judged.
"""

import io
import linecache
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
SOURCE = Path(__file__).parents[1] / "source"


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


def explained(name: str) -> Iterator[Explained]:
    """Each answer of a set, run after its notebook's set-up cell and checked as a student would."""
    matplotlib.use("Agg")
    notebooks: dict[str, tuple[Path, str]] = {}
    for path in SOURCE.glob("*/*.ipynb"):
        cells = {c.metadata.nbgrader.grade_id: c for c in nbformat.read(path, as_version=4).cells}
        notebooks |= dict.fromkeys(cells, (path.parent, cells["setup"].source))
    for answer in tomllib.loads((ANSWERS / f"{name}.toml").read_text(encoding="utf-8"))["answers"]:
        exercise, text = answer["exercise"], answer["source"]
        folder, setup = notebooks[exercise]
        names: dict[str, Any] = {"__name__": "__main__"}
        linecache.cache["answer"] = len(text), None, text.splitlines(keepends=True), "answer"
        with chdir(folder), redirect_stdout(io.StringIO()):
            exec(setup, names)
            exec(compile(text, "answer", "exec"), names)
            failure, start = None, time.process_time()
            try:
                require(exercise, names[exercise])
            except CheckFailed as error:
                failure = error
        yield Explained(answer, failure, time.process_time() - start)


def main() -> None:
    for name in ("tuning", "held_out"):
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
