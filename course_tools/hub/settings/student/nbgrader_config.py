"""nbgrader's settings for a student on the hub."""

import os
from pathlib import Path

from course_lib.progress.places import ASSIGNMENTS
from course_tools.nbgrader_setup import COURSE_ID, EXCHANGE_VARIABLE
from course_tools.plugins.validate import take_over_validate

take_over_validate()
c = get_config()  # type: ignore[name-defined]  # noqa: F821
c.CourseDirectory.course_id = COURSE_ID
c.Exchange.root = os.environ[EXCHANGE_VARIABLE]
c.Exchange.assignment_dir = str(Path.home() / ASSIGNMENTS)
c.Exchange.cache = str(Path.home() / ASSIGNMENTS / ".submitted")  # private, as that folder is
