"""nbgrader's settings for this course. The `course` command reads them too."""

from pathlib import Path

from course_tools.nbgrader_setup import configure

c = get_config()  # noqa: F821
configure(c, root=Path(__file__).resolve().parent)
