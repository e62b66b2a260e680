"""From source/ to what students get, and to the gradebook's list of cells."""

from course_tools.release.gradebook_cells import register
from course_tools.release.handout import write_handout, write_release

__all__ = ["register", "write_handout", "write_release"]
