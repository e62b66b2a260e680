"""Fills the templates. Every value is escaped, unless markup.py has made it safe."""

from functools import lru_cache
from typing import Any

from jinja2 import Environment, PackageLoader, StrictUndefined, Template
from markupsafe import Markup

from course_tools.gradebook.result import rounded
from course_tools.pages import markup
from course_tools.pages.next_steps import headline


@lru_cache(maxsize=1024)  # the same questions stand on every student's page
def _course_text(source: str) -> Markup:
    return markup.markdown(source, allow_html=True)


def _heading(source: str) -> Markup:
    return _course_text(f"# {source}").strip().removeprefix("<h1>").removesuffix("</h1>")


TEMPLATES = Environment(
    loader=PackageLoader("course_tools.pages"),
    autoescape=True,
    undefined=StrictUndefined,
    trim_blocks=True,
    lstrip_blocks=True,
    auto_reload=False,
)
TEMPLATES.filters |= {
    "code": markup.code,
    "markdown": markup.markdown,
    "course_text": _course_text,
    "heading": _heading,
    "headline": headline,
    "number": lambda value: f"{rounded(value):g}",
}


def render(template: str | Template, **values: Any) -> str:
    page = TEMPLATES.get_template(template).render(**values)
    return page.encode(errors="replace").decode()  # JSON can hold half a character; UTF-8 cannot
