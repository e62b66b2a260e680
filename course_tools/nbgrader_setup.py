"""Points nbgrader's extension points at this course's code. Called by nbgrader_config.py."""

from pathlib import Path

from traitlets.config import Config

from course_tools.course import put_scripts_on_path

COURSE_ID = "gradient_descent"


def configure(c: Config, root: Path) -> None:
    put_scripts_on_path()
    c.CourseDirectory.root = str(root)
    c.CourseDirectory.course_id = COURSE_ID
