"""Which of a sheet's columns is titled as an assignment is called."""

import re

from course_lib.data.tables import Table
from course_tools.errors import CourseError
from course_tools.lms.roster import name_key

# Initials in general say too little: "Peer Survey 1" is not ps1.
ABBREVIATIONS = {"problemset": "ps", "pset": "ps", "homework": "hw"}


def column_for(table: Table, short_titles: dict[int, str], assignment: str) -> int:
    if (exact := table.find(assignment)) is not None:
        return exact
    every = dict(enumerate(table.header.cells)) | short_titles
    found = [i for i, title in every.items() if name_key(title) == name_key(assignment)]
    found = found or [i for i, title in every.items() if _is_part_of(title, assignment)]
    if len(found) != 1:
        choices = ", ".join(repr(table.header[index]) for index in found or short_titles or every)
        raise CourseError(
            f"It is not clear which column of {table.name} is {assignment}. "
            f"Add --column with one of: {choices}."
        )
    return found[0]


def titles_matching(table: Table, pattern: re.Pattern[str]) -> dict[int, str]:
    matches = enumerate(map(pattern.fullmatch, table.header.cells))
    return {index: match["title"] for index, match in matches if match}


def _is_part_of(title: str, assignment: str) -> bool:
    """Whether "PS 1", "Problem Set 1" or "Model and cost" is the title of ps1_model_and_cost."""
    code, _, subject = map(name_key, assignment.partition("_"))
    key = name_key(title)
    for long, short in ABBREVIATIONS.items():
        key = re.sub(f"^{long}", short, key) if code.startswith(short) else key
    return key != "" and key in (code, subject, code + subject)
