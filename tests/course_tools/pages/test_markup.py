"""Whatever a student types comes out as text or harmless formatting."""

import re

import nbformat
import pytest
from bs4 import BeautifulSoup
from hypothesis import given, settings
from hypothesis import strategies as st
from running import CHECKOUT

from course_tools.pages.markup import LONGEST, code, markdown

ACTIVE = [
    "<script>document.title = 'ran'</script>",
    "<img src=x onerror=\"document.title = 'ran'\">",
    "<style>body { display: none }</style>",
    "[link](javascript:void(0))",
    "[link](data:text/html,hello)",
    "![picture](http://127.0.0.1:9/picture.png)",
    "$\\text{<script>document.title = 'ran'</script>}$",
    "$\\href{javascript:void(0)}{x}$",
    "$\\style{position:fixed}{x}$",
    "```mermaid\n<script></script>\n```",
]


def parsed(html):
    return BeautifulSoup(html, "html.parser")


def assert_inert(html):
    for tag in parsed(html).find_all():
        assert tag.name not in {"script", "style", "iframe", "svg", "form", "object"}
        assert not [name for name in tag.attrs if name.startswith("on") or name == "style"]
        assert tag.get("href", "https://").startswith(("https://", "http://"))
        assert tag.get("src", "data:image/").startswith("data:image/")


@settings(derandomize=True, deadline=None, max_examples=60)
@given(st.lists(st.sampled_from([*ACTIVE, "$", "`", "\n\n", "*", "<", '"']), max_size=5))
def test_nothing_active_survives(pieces):
    text = "".join(pieces)
    for html in [markdown(text), markdown(text, allow_html=True), code(text)]:
        assert_inert(html)


@pytest.mark.parametrize("text", [*ACTIVE[:3], "x <y and y> z", "I paid $5"])
def test_a_students_tags_stay_readable(text):
    assert parsed(markdown(text)).get_text().strip() == text
    assert parsed(code(text)).get_text().strip() == text


@settings(derandomize=True, deadline=None, max_examples=100)
@given(st.lists(st.sampled_from([*"\"'#<>&\\\n 1", '"""', "def ", "x", "<b>", "&lt;"])))
def test_coloured_code_keeps_every_character(pieces):
    text = "".join(["a", *pieces, "z"])
    page = parsed(code(text))
    assert page.pre.get_text() == f"{text}\n"
    assert {tag.name for tag in page.find_all()} <= {"div", "pre", "span"}


def test_code_is_coloured_by_kind():
    page = parsed(code("def f(x1):  # it's\n    return 'a # if' if x1 else 2.5e-3"))
    assert [(tag["class"][0], tag.text) for tag in page.select("span")] == [
        *[("keyword", "def"), ("defined", "f"), ("remark", "# it's"), ("keyword", "return")],
        *[("string", "'a # if'"), ("keyword", "if"), ("keyword", "else"), ("numeral", "2.5e-3")],
    ]


def test_maths_becomes_mathml():
    page = parsed(markdown("Since $a<b$,\n\n$$\\frac{1}{2m} \\sum_i r_i^2 \\text{<b>}$$"))
    inline, block = page.find_all("math")
    assert (inline.get_text(), block["display"]) == ("a<b", "block")
    assert [part.get_text() for part in block.mfrac.children] == ["1", "2m"]
    assert block.mtext.get_text() == "<b>"


@pytest.mark.parametrize("tex", ["x^", "\\def\\a{\\a\\a}\\a", "{" * 3000 + "x" + "}" * 3000])
def test_maths_that_cannot_be_drawn_is_shown_as_typed(tex):
    assert parsed(markdown(f"${tex}$")).code.get_text() == tex


@pytest.mark.parametrize("path", sorted(CHECKOUT.glob("release/*/*.ipynb")), ids=lambda p: p.stem)
def test_all_the_assignments_maths_can_be_drawn(path):
    cells = [cell for cell in nbformat.read(path, 4).cells if cell.cell_type == "markdown"]
    page = parsed("".join(markdown(cell.source, allow_html=True) for cell in cells))
    assert bool(page.find_all("math")) == any("$" in cell.source for cell in cells)
    assert not re.findall(r"\\[a-z]+|\$", page.get_text())  # no TeX is left showing


def test_pasted_pictures_show_and_a_missing_one_costs_no_text():
    text = "See ![it](attachment:a.png)"
    shown = parsed(markdown(text, {"a.png": {"image/png": "AAAA"}}))
    assert shown.img["src"] == "data:image/png;base64,AAAA"
    assert (
        parsed(markdown(text)).get_text().strip() == "See [picture not included: attachment:a.png]"
    )


def test_very_long_text_is_kept_whole():
    text = "[*" * LONGEST
    assert parsed(markdown(text)).get_text() == parsed(code(text)).get_text() == text


@pytest.mark.parametrize(
    ("text", "words", "formulas"),
    [
        (
            "a miss of $59,000, not $1736, as $2J$ says",
            "a miss of $59,000, not $1736, as says",
            ["2J"],
        ),
        ("$50-$60 or <b>$5</b> ($6)", "$50-$60 or <b>$5</b> ($6)", []),
        (r"about $59,000, because $J = \frac{1}{2m}$", "about $59,000, because", ["J=12m"]),
        ("**$59,000**, not $1,736", "$59,000, not $1,736", []),
        ("$59,000 ($2J$)", "$59,000 ()", ["2J"]),
        (
            r"so $ \sqrt{2J} $, $w = 3 $ and $ b$ for $5 or $6",
            "so , and for $5 or $6",
            ["2J", "w=3", "b"],
        ),
        ("5 $ + 6 $, or $7 if $x$", "5 $ + 6 $, or $7 if", ["x"]),
        ("59 000 $ or 60 000 $", "59 000 $ or 60 000 $", []),
        (
            r"so \(a_1 b_1\), \\(c\\) and \[d\] and $$e$$ too",
            "so , and and too",
            ["a1b1", "c", "d", "e"],
        ),
        (r"`$x$` and \$y\$", "$x$ and $y$", []),
    ],
)
def test_maths_is_told_from_money_and_code(text, words, formulas):
    page = parsed(markdown(text))
    assert [each.extract().get_text() for each in page.select("math")] == formulas
    assert " ".join(page.get_text().split()) == words


@pytest.mark.parametrize("around", ["$$%s$$", "So\n$$\n%s\n$$\nfollows.", "So:\n%s"])
@pytest.mark.parametrize("name", ["aligned", "align", "align*", "gather", "eqnarray", "split"])
def test_lines_of_maths_stay_lines(around, name):
    tex = f"\\begin{{{name}}}\na &= 1 \\\\\nb &= 2\n\\end{{{name}}}"
    assert [row.get_text() for row in parsed(markdown(around % tex)).select("mtr")] == [
        "a=1",
        "b=2",
    ]


def test_a_long_formula_is_cut_into_terms_that_can_wrap():
    page = parsed(markdown("$$y = -1000 a + 2000 (b - c) + 3000 d$$ and $a + b$"))
    terms = [each.get_text() for each in page.select(".terms > mrow")]
    assert terms == ["y", "=−1000a", "+2000(b", "−c)", "+3000d"]


def test_a_bare_line_break_in_maths_is_kept():
    rows = parsed(markdown(r"$$a = 1 \\ b = 2$$")).select("mtr")
    assert [row.get_text() for row in rows] == ["a=1", "b=2"]
