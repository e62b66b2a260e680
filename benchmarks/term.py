"""`course report` on a whole term, beside `nbgrader export` of the same gradebook.

    python benchmarks/term.py [STUDENTS [DIR]]

Twenty simulated students are graded on each assignment. The others are copies of them.
"""

import shutil
import subprocess
import sys
import sysconfig
import tempfile
import time
from pathlib import Path

from course_tools.course import Course
from course_tools.demo.students import hand_in
from course_tools.folder.starting import start
from course_tools.gradebook.class_results import class_results
from course_tools.gradebook.record import RECORD_FILE
from course_tools.grading.batch import grade_class

GRADED = 20
STOCK = ["export", "--ExportApp.plugin_class=nbgrader.plugins.CsvExportPlugin"]


def make_term(root: Path, size: int) -> None:
    start(root, Path(__file__).parent)
    course = Course.find(root)
    for week, name in enumerate(course.assignments()):
        graded = hand_in(course, name, GRADED)
        grade_class(course, name, unconfined=True)  # the code is the course's own
        for number in range(GRADED + 1, size + 1):
            if number % (23 + week):  # some hand in nothing
                student, model = f"simulated{number:04}", graded[number % GRADED]
                shutil.copytree(course.submitted(model, name), course.submitted(student, name))
                course.autograded(student, name).mkdir(parents=True)
                record = course.autograded(model, name) / RECORD_FILE
                shutil.copy(record, course.autograded(student, name))
        class_results(course, name)  # enters the copies in the gradebook


def seconds(root: Path, program: str, *arguments: str) -> float:
    script, began = Path(sysconfig.get_path("scripts"), program), time.perf_counter()
    subprocess.run([str(script), *arguments], cwd=root, check=True, capture_output=True)
    return time.perf_counter() - began


def main(size: str = "2000", folder: str = "") -> None:
    with tempfile.TemporaryDirectory() as temporary:
        root = Path(folder or temporary).resolve()
        if not (root / "submitted").is_dir():
            make_term(root, int(size))
        ours = seconds(root, "course", "report")
        print(f"{size} students: course report {ours:.1f} s", flush=True)
        theirs = seconds(root, "nbgrader", *STOCK)
        print(f"nbgrader export {theirs:.1f} s, {theirs / ours:.1f} times as long")


if __name__ == "__main__":
    main(*sys.argv[1:])
