"""Makes Formgrader's marking page draw maths offline, and keeps students' text inert there."""

from jinja2 import pass_context
from jinja2.runtime import Context
from nbgrader.utils import is_solution

from course_tools.pages.markup import markdown


@pass_context
def markdown2html(context: Context, source: str) -> str:
    """Takes the place of nbconvert's template filter of this name."""
    cell = context["cell"]
    return str(markdown(source, cell.get("attachments"), allow_html=not is_solution(cell)))
