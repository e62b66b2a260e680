"""`course feedback` beside `nbgrader generate_feedback` with nbgrader's default configuration.

    python benchmarks/feedback.py [PAGES [STOCK_PAGES]]

Both are timed as whole commands on the same graded class. Stock nbgrader may be given fewer pages:
its time for PAGES is then worked out from that run and a run of one page, so that its start-up is
counted only once.
"""

import compileall
import shutil
import subprocess
import sys
import sysconfig
import tempfile
import time
from pathlib import Path

from course_tools.course import CONFIG_FILE, Course
from course_tools.demo.students import hand_in
from course_tools.grading.batch import grade_class

ASSIGNMENT = "ps2_gradient_descent"
CHECKOUT = Path(__file__).parents[1]


def seconds(folder: Path, pages: int, program: str, *arguments: str) -> float:
    shutil.rmtree(folder / "feedback", ignore_errors=True)
    command = [str(Path(sysconfig.get_path("scripts")) / program), *arguments, ASSIGNMENT]
    start = time.perf_counter()
    subprocess.run(command, cwd=folder, check=True, capture_output=True)
    elapsed = time.perf_counter() - start
    assert len(list(folder.glob("feedback/*/*/*.html"))) == pages
    return elapsed


def stock_seconds(course: Course, students: list[str], folder: Path) -> float:
    """In a folder with no configuration file."""
    for student in students:
        graded = course.autograded(student, ASSIGNMENT)
        shutil.copytree(graded, folder / graded.relative_to(course.root))
    shutil.copy(course.root / "gradebook.db", folder)
    return seconds(folder, len(students), "nbgrader", "generate_feedback")


def main(pages: int = 200, stock_pages: int = 20) -> None:
    for package in ("course_lib", "course_tools"):
        compileall.compile_dir(CHECKOUT / package, quiet=1)
    with tempfile.TemporaryDirectory() as scratch:
        root = Path(scratch) / "course"
        shutil.copytree(CHECKOUT / "source", root / "source")
        shutil.copy(CHECKOUT / CONFIG_FILE, root)
        course = Course.find(root)
        students = hand_in(course, ASSIGNMENT, pages)
        grade_class(course, ASSIGNMENT)

        ours = seconds(root, pages, "course", "feedback")
        one = stock_seconds(course, students[:1], Path(scratch) / "one")
        several = stock_seconds(course, students[:stock_pages], Path(scratch) / "several")
    stock = one + (several - one) / (stock_pages - 1) * (pages - 1)
    print(f"course feedback   {pages} pages in {ours:.1f} s")
    print(f"stock nbgrader    {stock_pages} pages in {several:.1f} s, so {pages} in {stock:.1f} s")
    print(f"course feedback takes {ours / stock:.1%} of the time: {stock / ours:.1f} times faster")


if __name__ == "__main__":
    main(*map(int, sys.argv[1:]))
