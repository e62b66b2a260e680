"""The papers, the key and Moodle's bank, from their templates."""

from functools import cache

from jinja2 import ChoiceLoader, Environment, PackageLoader, StrictUndefined
from markupsafe import Markup

from course_lib.questions.version import written
from course_tools.pages.markup import markdown
from course_tools.quiz.sheets import is_short, pages_of
from course_tools.quiz.versions import Quiz

# The check for secrets knows these words, and keeps such a file out of packs and the site.
SECRET = Markup("<!-- BEGIN MARK SCHEME: keep this file from students -->")

_as_html = cache(markdown)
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
}
TEMPLATES.globals |= {"SECRET": SECRET, "is_short": is_short, "pages_of": pages_of}


def render(name: str, quiz: Quiz) -> str:
    return TEMPLATES.get_template(f"{name}.j2").render(quiz=quiz)
