"""Points nbgrader's extension points at this course's code. Called by nbgrader_config.py."""

from pathlib import Path

from traitlets.config import Config

from course_tools.course import put_scripts_on_path

COURSE_ID = "gradient_descent"


def configure(c: Config, root: Path) -> None:
    put_scripts_on_path()
    c.CourseDirectory.root = str(root)
    c.CourseDirectory.course_id = COURSE_ID

    # release/ is in git, so without this a fresh clone's generate_assignment would skip everything.
    c.GenerateAssignment.force = True
    c.ClearMarkScheme.enforce_metadata = False  # marking notes may stand in any read-only cell
