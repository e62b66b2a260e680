"""Whether code is confined: wherever it can be, unless the instructor opts out."""

import os
from pathlib import Path

from course_tools.errors import CourseError
from course_tools.sandbox.confine import readable_paths, why_not_confinable

OPT_OUT = "COURSE_UNCONFINED"


def opted_out(unconfined: bool = False) -> bool:
    return unconfined or os.environ.get(OPT_OUT) == "1"


def confined_if_possible(unconfined: bool = False) -> bool:
    """Enough for trusted code. Before running a class's, call `require_confinement` too."""
    return not (opted_out(unconfined) or why_not_confinable())


def require_confinement(root: Path) -> None:
    folder, reason = root.resolve(), why_not_confinable()
    if not reason and (around := [p for p in readable_paths() if folder.is_relative_to(p)]):
        reason = f"the course lies inside {around[0]}, which Python must read"
    if reason:
        raise CourseError(
            f"Students' code cannot be confined: {reason}. Grade on a current Linux or in a "
            "container (docs/deploying.md), or, only if you trust every submission with "
            f"your files, opt out with `course grade --unconfined` ({OPT_OUT}=1 for nbgrader)."
        )
