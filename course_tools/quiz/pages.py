"""The papers, the key and Moodle's bank, from their templates."""

import shlex
from functools import cache

from jinja2 import ChoiceLoader, Environment, PackageLoader, StrictUndefined
from markupsafe import Markup

from course_lib.questions.version import written
from course_tools.pages.markup import markdown
from course_tools.quiz.sheets import is_short, pages_of
from course_tools.quiz.versions import Quiz

# The check for secrets knows these words, and keeps such a file out of packs and the site.
SECRET = "BEGIN MARK SCHEME: keep this from students"

# An LMS takes no style sheet, and would run a table's numbers together and leave brackets small.
TABLE = '<table border="1" cellpadding="6">'
MATHS = """<math style="font-family: 'Cambria Math', 'STIX Two Math', 'DejaVu Math TeX Gyre'" """

_as_html = cache(markdown)


def _for_moodle(page: Markup) -> str:
    """As plain text, so that the template escapes it once more."""
    return str(page).replace("<table>", TABLE).replace("<math ", MATHS)


TEMPLATES = Environment(
    loader=ChoiceLoader([PackageLoader("course_tools.quiz"), PackageLoader("course_tools.pages")]),
    autoescape=True,
    undefined=StrictUndefined,
    trim_blocks=True,
    lstrip_blocks=True,
)
TEMPLATES.filters |= {
    "markdown": _as_html,
    "inline": lambda text: _as_html(text).strip().removeprefix("<p>").removesuffix("</p>"),
    "written": written,
    "quoted": shlex.quote,
    "for_moodle": _for_moodle,
}
TEMPLATES.globals |= {"SECRET": SECRET, "is_short": is_short, "pages_of": pages_of}


def render(name: str, quiz: Quiz) -> str:
    return TEMPLATES.get_template(f"{name}.j2").render(quiz=quiz)
