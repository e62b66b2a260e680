"""Keeps what students wrote from running as a formula in a spreadsheet."""

import re

from course_lib.data.numerals import read_number

FORMULA = re.compile(r"\s*(=|[-+@]\s*\S)")  # a lone dash is Moodle's "never"


def escape_formula(cell: str) -> str:
    """The cell, with an apostrophe in front if a spreadsheet would run it."""
    is_formula = FORMULA.match(cell) and not (read_number(cell, ".") or read_number(cell, ","))
    return f"'{cell}" if is_formula else cell
