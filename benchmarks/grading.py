"""`course grade` beside `nbgrader autograde` with its default configuration, whole commands.

Both grade simulated students' different submissions into a new gradebook.

    python benchmarks/grading.py                # 200 of our ps2; stock nbgrader grades 20 of them
    python benchmarks/grading.py --scale 2000   # also time and peak memory for a class that large
    python benchmarks/grading.py --plots        # each student also draws a plot of their own
    python benchmarks/grading.py --assignment pandas_homework
    python benchmarks/grading.py --assignment slow_homework --size 12 --stock 3
"""

import argparse
import compileall
import contextlib
import shutil
import subprocess
import tempfile
import time
from pathlib import Path

import nbformat
import psutil
from homework import write_homework
from nbgrader.api import Gradebook

from course_tools.course import Course
from course_tools.demo.students import hand_in

CHECKOUT = Path(__file__).parents[1]
PLOT = "import matplotlib.pyplot as plt\nplt.plot(0.9 ** np.arange(100))\nplt.show()"


def make_class(folder: Path, assignment: str, size: int, plots: bool) -> Path:
    shutil.copytree(CHECKOUT / "source", folder / "source")
    shutil.copy(CHECKOUT / "nbgrader_config.py", folder)
    write_homework(folder / "source", assignment)
    hand_in(Course.find(folder), assignment, size)
    if plots:
        for path in folder.glob("submitted/*/*/*.ipynb"):
            notebook = nbformat.read(path, as_version=4)
            notebook.cells.append(nbformat.v4.new_code_cell(PLOT))
            nbformat.write(notebook, path)
    return folder


def measure(folder: Path, *command: str) -> tuple[float, float]:
    """Seconds, and peak MB over all its processes (shared pages once), sampled each second."""
    start, peak = time.perf_counter(), 0
    with tempfile.TemporaryFile() as log:
        program = psutil.Popen(command, cwd=folder, stdout=log, stderr=log)
        while True:
            with contextlib.suppress(subprocess.TimeoutExpired, psutil.TimeoutExpired):
                status = program.wait(1)
                break
            with contextlib.suppress(psutil.Error):
                family = [program, *program.children(recursive=True)]
                peak = max(peak, sum(each.memory_full_info().pss for each in family))
        log.seek(0)
        assert status == 0, log.read().decode()
    return time.perf_counter() - start, peak / 1e6


def scores(folder: Path, assignment: str) -> dict[str, float]:
    with Gradebook(f"sqlite:///{folder / 'gradebook.db'}") as gradebook:
        return {s.student_id: s.score for s in gradebook.assignment_submissions(assignment)}


def report(label: str, size: int, seconds: float, peak: float) -> float:
    each = seconds / size
    print(f"{label:18} {size:5} in {seconds:6.1f} s  {1000 * each:6.1f} ms each  {peak:4.0f} MB")
    return each


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--size", type=int, default=200)
    parser.add_argument("--stock", type=int, default=20)
    parser.add_argument("--scale", type=int, default=0)
    parser.add_argument("--plots", action="store_true")
    parser.add_argument("--assignment", default="ps2_gradient_descent")
    options = parser.parse_args()
    name = options.assignment
    for package in ("course_lib", "course_tools"):
        compileall.compile_dir(CHECKOUT / package, quiet=1)

    with tempfile.TemporaryDirectory() as scratch:
        ours = make_class(Path(scratch, "ours"), name, options.size, options.plots)
        each = report("course grade", options.size, *measure(ours, "course", "grade", name))
        if options.stock:
            stock = make_class(Path(scratch, "stock"), name, options.stock, options.plots)
            (stock / "nbgrader_config.py").unlink()
            notes_anywhere = "--ClearMarkScheme.enforce_metadata=False"  # untimed set-up
            measure(stock, "nbgrader", "generate_assignment", name, notes_anywhere)
            timing = measure(stock, "nbgrader", "autograde", name)
            ratio = report("nbgrader autograde", options.stock, *timing) / each
            agreed = len(scores(stock, name).items() & scores(ours, name).items())
            print(f"{ratio:.1f} times as fast; {agreed} of {options.stock} totals agree")
        if options.scale:
            large = make_class(Path(scratch, "large"), name, options.scale, options.plots)
            report("course grade", options.scale, *measure(large, "course", "grade", name))


if __name__ == "__main__":
    main()
