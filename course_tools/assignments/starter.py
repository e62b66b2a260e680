"""The assignment that `course new` writes."""

import re
from pathlib import Path

from course_tools.course import Course
from course_tools.errors import CourseError
from course_tools.files import write_whole

TEMPLATES = Path(__file__).parent / "starter_files"


def write_starter(course: Course, name: str) -> list[Path]:
    if not re.fullmatch(r"[A-Za-z][\w-]{0,79}", name):
        raise CourseError(
            f"{name!r} cannot name an assignment. Start with a letter, and use only letters, "
            "digits, _ and -, as in ps5_interest."
        )
    folder, module = course.source(name), f"{name.partition('_')[0].replace('-', '_')}_exercises.py"
    if folder.exists():
        raise CourseError(f"{folder} exists already. Choose another name.")
    targets = {"notebook.json": folder / f"{name}.ipynb", "exercises.txt": folder / module}
    for template, path in targets.items():
        text = (TEMPLATES / template).read_text(encoding="utf-8")
        write_whole(path, text.replace("{{name}}", name).replace("{{module}}", module))
    return list(targets.values())
