"""Markdown, maths and code as HTML that needs no script or network, and can run nothing."""

import html
import keyword
import re
from functools import lru_cache
from typing import Any
from urllib.parse import unquote
from xml.etree import ElementTree

import nh3
from latex2mathml.converter import convert_to_element
from markdown_it import MarkdownIt
from markdown_it.rules_inline import StateInline
from markupsafe import Markup
from mdit_py_plugins.dollarmath import dollarmath_plugin
from mdit_py_plugins.texmath.index import make_inline_func

LONGEST = 20_000  # characters; longer text is shown as it was typed, as formatting it is slow

MATHML = {
    *("math", "mrow", "mi", "mn", "mo", "mtext", "mspace", "mstyle", "mpadded", "mphantom"),
    *("mfrac", "msqrt", "mroot", "msub", "msup", "msubsup", "munder", "mover", "munderover"),
    *("mtable", "mtr", "mtd", "menclose"),
}
MATHML_ATTRIBUTES = {
    *("display", "displaystyle", "mathvariant", "stretchy", "fence", "form", "accent"),
    *("movablelimits", "linethickness", "columnalign", "width", "lspace", "rspace", "alttext"),
}


def _keep_address(tag: str, attribute: str, value: str) -> str | None:
    """Pictures come from the page itself, and links lead to the web."""
    starts = {"src": ("data:image/",), "href": ("https://", "http://")}
    return value if value.startswith(starts.get(attribute, "")) else None


CLEANER = nh3.Cleaner(
    tags=nh3.ALLOWED_TAGS | MATHML,
    attributes=nh3.ALLOWED_ATTRIBUTES | dict.fromkeys(MATHML, MATHML_ATTRIBUTES),
    allowed_classes={"mrow": {"terms"}},
    url_schemes={"data", "http", "https"},
    attribute_filter=_keep_address,
)


# latex2mathml knows only some of the environments that hold several lines.
LINES = re.compile(
    r"\\(begin|end)\{(?:align|flalign|gather|multline|eqnarray)(?:ed)?\*?\}"
    r"|\\(begin|end)\{align(?:ed)?at\*?\}(?:\{\d+\})?"
)
ONE_LINE = re.compile(r"\\(begin|end)\{(equation|displaymath)\*?\}|\\nonumber|\\notag")

# Beside dollar signs: how each kind of maths opens, its pattern, and whether it is displayed.
DELIMITERS = [
    ("\\(", r"\\\((.+?)\\\)", False),
    ("\\\\(", r"\\\\\((.+?)\\\\\)", False),
    ("\\[", r"\\\[(.+?)\\\]", True),
    ("\\begin", r"(\\begin\{([A-Za-z]+\*?)\}.+?\\end\{\2\})", True),
]
MONEY = re.compile(
    r"\$(?=\d[^$]*[(*_~/\"“'–-]\$)"
)  # the next sign opens something, so ends nothing
SPACED = re.compile(r"\$(?=[^$]*\s\$|\s)([^$`]+)\$(?![\d$])")
IS_TEX = re.compile(r"\\[A-Za-z]|^(?!\d)(.*[=^_]|(?!.*\s[A-Za-z]{2,}\s).*[A-Za-z])", re.DOTALL)
BREAKS_BEFORE = set("=+−-<>≤≥≈→⇒")
OPENERS = BREAKS_BEFORE | set("([,")  # a minus after one of these is a sign
LONG_FORMULA = 20  # symbols; a shorter one fits a phone
# The five things that page.css colours, and what HTML needs escaped. A full lexer takes longer
# than all the rest of a page.
TOKENS = re.compile(
    r"(?P<remark>#.*)"
    r"|(?P<string>(?P<long>\"{3}|'{3})(?s:.*?)(?:(?P=long)|\Z)"
    r"|(?P<short>[\"'])(?:\\.|[^\\\n])*?(?:(?P=short)|(?=\\?$)))"
    rf"|(?P<keyword>\b(?:{'|'.join(keyword.kwlist)})\b)"
    r"|(?P<defined>(?:(?<=\bdef )|(?<=\bclass ))\w+)"
    r"|(?P<numeral>\b\d[\d_.]*(?:e[+-]?\d+)?)"
    r"|[<>&]",
    re.MULTILINE,
)
PICTURE_TYPES = ("image/png", "image/jpeg", "image/gif")


@lru_cache(maxsize=4096)
def _maths(tex: str, display: bool) -> str:
    """MathML, which browsers draw by themselves. TeX that cannot be converted is shown as typed."""
    as_typed = f"<code>{html.escape(tex)}</code>"
    if re.search(r"\\(def|(re)?new(command|environment)|Declare)", tex):
        return as_typed  # a few lines of macros can expand without end
    tex = LINES.sub(r"\\\1\2{align*}", ONE_LINE.sub("", tex))
    for attempt in (tex, rf"\begin{{align*}}{tex}\end{{align*}}"):
        try:
            formula = convert_to_element(attempt, display="block" if display else "inline")
        except Exception:  # latex2mathml's errors have no common base
            break
        if not any(each.get("linebreak") for each in formula.iter()):  # browsers join such lines
            for element in formula.iter():
                element.text = html.unescape(element.text or "")  # it leaves entities in the text
            _allow_breaks(formula)
            formula.set("alttext", tex)
            return ElementTree.tostring(formula, encoding="unicode", short_empty_elements=False)
    return as_typed


def _allow_breaks(formula: ElementTree.Element) -> None:
    """Browsers never break a formula. So long rows are cut into terms, which maths.css wraps."""
    for row in [each for each in formula.iter() if each.tag in ("mrow", "mtd") and len(each)]:
        if sum(len(each.text or "") for each in row.iter()) < LONG_FORMULA:
            continue
        start, end = int(_is_fence(row[0])), len(row) - _is_fence(row[-1])  # they grow round it
        terms = [ElementTree.Element("mrow")]
        for part in row[start:end]:
            if part.text in BREAKS_BEFORE and len(terms[-1]) and terms[-1][-1].text not in OPENERS:
                part.set("form", "infix")  # at the head of a row it would be spaced as a sign
                terms.append(ElementTree.Element("mrow"))
            terms[-1].append(part)
        if len(terms) > 1:
            row[start:end] = [ElementTree.Element("mrow", {"class": "terms"})]
            row[start].extend(terms)


def _is_fence(part: ElementTree.Element) -> bool:
    return part.get("fence") == "true"


def _spaced_maths(state: StateInline, silent: bool) -> bool:
    """`$ x^2 $` is maths, as in Jupyter, but `5 $ or 6 $` is money."""
    found = SPACED.match(state.src, state.pos, state.posMax)
    if not (found and IS_TEX.search(found[1])):
        return False
    if not silent:
        state.push("math_inline", "math", 0).content = found[1]
    state.pos = found.end()
    return True


def _money(state: StateInline, silent: bool) -> bool:
    """Keeps the first sign in `$59,000 ($J$)` from opening maths."""
    if not MONEY.match(state.src, state.pos):
        return False
    state.pending += "" if silent else "$"
    state.pos += 1
    return True


def _picture(renderer: Any, tokens: Any, place: int, options: Any, env: Any) -> str:
    """A pasted picture goes into the page. Any other is named, as nothing may be fetched."""
    token = tokens[place]
    address = unquote(token.attrs["src"])
    bundle = env["attachments"].get(address.removeprefix("attachment:"))
    for kind in PICTURE_TYPES if isinstance(bundle, dict) else ():
        if kind in bundle:
            token.attrs["src"] = f"data:{kind};base64,{''.join(map(str, bundle[kind]))}"
    if token.attrs["src"].startswith("data:image/"):
        return renderer.image(tokens, place, options, env)
    return f"<code>{html.escape(f'[picture not included: {address}]')}</code>"


def _parser(allow_html: bool) -> MarkdownIt:
    parser = MarkdownIt("js-default", {"html": allow_html})
    parser.use(
        dollarmath_plugin,
        allow_space=False,
        allow_digits=False,
        allow_labels=False,
        double_inline=True,
    )
    parser.inline.ruler.before("math_inline", "money", _money)
    parser.inline.ruler.after("money", "spaced maths", _spaced_maths)
    for number, (opening, pattern, display) in enumerate(DELIMITERS):
        name = "math_block" if display else "math_inline"
        rule: Any = {"name": name, "tag": opening, "rex": re.compile(pattern, re.DOTALL)}
        parser.inline.ruler.before("escape", f"maths {number}", make_inline_func(rule))
    for name in ("math_inline", "math_inline_double", "math_block"):
        parser.add_render_rule(name, _draw_maths)
    parser.add_render_rule("image", _picture)
    return parser


def _draw_maths(renderer: Any, tokens: Any, place: int, *_: Any) -> str:
    return _maths(tokens[place].content.strip(), tokens[place].type != "math_inline")


PARSERS = {allow_html: _parser(allow_html) for allow_html in (False, True)}


def markdown(source: str, attachments: Any = None, *, allow_html: bool = False) -> Markup:
    """Jupyter's Markdown. HTML tags in it show as text, unless harmless ones are allowed."""
    if len(source) > LONGEST:
        return _plain(source)
    env = {"attachments": attachments if isinstance(attachments, dict) else {}}
    return Markup(CLEANER.clean(PARSERS[allow_html].render(source, env)))


def code(source: str) -> Markup:
    if len(source) > LONGEST:
        return _plain(source)
    marked = TOKENS.sub(_colour, source.strip("\n"))
    return Markup(f'<div class="code"><pre>{marked}\n</pre></div>')


def _colour(token: re.Match[str]) -> str:
    text = html.escape(token[0])
    return f'<span class="{token.lastgroup}">{text}</span>' if token.lastgroup else text


def _plain(source: str) -> Markup:
    return Markup("<pre>{}</pre>").format(source)
