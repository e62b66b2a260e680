"""Validates one notebook, and prints the JSON that fills the Validate button's dialog.

nbgrader's dialog takes HTML only as the error of a failed cell. So the whole page goes there, and
its style hides the words that nbgrader puts round it.
"""

import json
import sys
from pathlib import Path
from typing import Any

from jinja2 import Template

from course_tools.errors import CourseError
from course_tools.grading.validation import validate_notebook

PAGE = Path(__file__).with_suffix(".html.j2")


def dialog_for(path: Path) -> dict[str, Any]:
    try:
        found = validate_notebook(path)
        text = str(found)
    except CourseError as error:
        found, text = None, error.message
    template = Template(PAGE.read_text(encoding="utf-8"), autoescape=True)
    entry = {
        "source": path.name,
        "error": template.render(found=found, text=text),
        "raw_error": text,
    }
    return {"failed": [entry], "is_done": bool(found and found.passed)}


if __name__ == "__main__":
    print("\n" + json.dumps(dialog_for(Path(sys.argv[1]))))
