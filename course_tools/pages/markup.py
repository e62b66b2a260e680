"""Markdown, maths and code as HTML that needs no script or network, and can run nothing."""

import html
import re
from functools import lru_cache
from typing import Any
from xml.etree import ElementTree

import nh3
import pygments
from latex2mathml.converter import convert_to_element
from markupsafe import Markup
from nbconvert.filters.markdown_mistune import InvalidNotebook, IPythonRenderer, MarkdownWithMath
from pygments.formatters import HtmlFormatter
from pygments.lexers import PythonLexer

LONGEST = 20_000  # characters; longer text is shown as it was typed, as formatting it is slow

MATHML = {
    *("math", "mrow", "mi", "mn", "mo", "mtext", "mspace", "mstyle", "mpadded", "mphantom"),
    *("mfrac", "msqrt", "mroot", "msub", "msup", "msubsup", "munder", "mover", "munderover"),
    *("mtable", "mtr", "mtd", "menclose"),
}
MATHML_ATTRIBUTES = {
    *("display", "displaystyle", "mathvariant", "stretchy", "fence", "form", "accent"),
    *("movablelimits", "linethickness", "columnalign", "width", "lspace", "rspace"),
}


def _keep_address(tag: str, attribute: str, value: str) -> str | None:
    """Pictures come from the page itself, and links lead to the web."""
    starts = {"src": ("data:image/",), "href": ("https://", "http://")}
    return value if value.startswith(starts.get(attribute, "")) else None


CLEANER = nh3.Cleaner(
    tags=nh3.ALLOWED_TAGS | MATHML,
    attributes=nh3.ALLOWED_ATTRIBUTES | dict.fromkeys(MATHML, MATHML_ATTRIBUTES),
    url_schemes={"data", "http", "https"},
    attribute_filter=_keep_address,
)


@lru_cache(maxsize=4096)
def _maths(tex: str, display: str) -> str:
    """MathML, which browsers draw by themselves. TeX that cannot be converted is shown as typed."""
    as_typed = f"<code>{html.escape(tex)}</code>"
    if re.search(r"\\(def|(re)?new(command|environment)|Declare)", tex):
        return as_typed  # a few lines of macros can expand without end
    try:
        formula = convert_to_element(tex, display=display)
    except Exception:  # latex2mathml's errors have no common base
        return as_typed
    for element in formula.iter():
        element.text = html.unescape(element.text or "")  # it leaves entities in the text
    return ElementTree.tostring(formula, encoding="unicode", short_empty_elements=False)


class Renderer(IPythonRenderer):
    def inline_math(self, body: str) -> str:
        if re.fullmatch(r"(?s)\d.*[\s(~–-]", body):  # the text between two sums of money
            return html.escape(f"${body}$")
        return _maths(body, "inline")

    def block_math(self, body: str) -> str:
        return _maths(body, "block")

    def latex_environment(self, name: str, body: str) -> str:
        return _maths(rf"\begin{{{name}}}{body}\end{{{name}}}", "block")


def markdown(source: str, attachments: Any = None, *, allow_html: bool = False) -> Markup:
    """Jupyter's Markdown. HTML tags in it show as text, unless harmless ones are allowed."""
    if len(source) > LONGEST:
        return _plain(source)
    renderer = Renderer(escape=not allow_html, attachments=attachments, exclude_anchor_links=True)
    try:
        return Markup(CLEANER.clean(MarkdownWithMath(renderer).render(source)))
    except (InvalidNotebook, RecursionError):  # a missing attachment, or nesting without end
        return _plain(source)


def code(source: str) -> Markup:
    if len(source) > LONGEST:
        return _plain(source)
    return Markup(pygments.highlight(source, LEXER, FORMATTER))


def _plain(source: str) -> Markup:
    return Markup("<pre>{}</pre>").format(source)


LEXER = PythonLexer()
FORMATTER = HtmlFormatter(cssclass="code")
