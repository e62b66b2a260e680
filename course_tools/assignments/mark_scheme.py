"""A question's mark scheme: notes for the marker, and items to tick.

All of it is private but the text after "Students see:" and "Reread:". An item is a list entry
with a "Points:" entry beneath it:

    1. Private: what earns the point, and what does not.
       - Points: 1
       - Students see: Explains why no line reaches a cost of 0.
       - Reread: Lesson 3: The cost formula
"""

import re
import textwrap
from dataclasses import dataclass, field

from markdown_it import MarkdownIt
from markdown_it.tree import SyntaxTreeNode

REGION = re.compile(r"^.*BEGIN MARK SCHEME.*\n((?s:.*?))^.*END MARK SCHEME", re.MULTILINE)
FIELD = re.compile(r"(points|students see|reread): *(.+)", re.IGNORECASE)
NUMBER = re.compile(r"[-+]?(\d{1,6}(\.\d*)?|\.\d+)")
BULLET = re.compile(r"\s*([-+*]|\d+[.)])(\s+|$)")
PARSER = MarkdownIt()


@dataclass(frozen=True)
class Item:
    points: float
    shown: str = ""  # to students, with a tick or a cross
    note: str = ""  # private
    reread: str = ""  # shown to those who miss it


@dataclass
class Scheme:
    notes: str = ""  # private
    items: list[Item] = field(default_factory=list)
    reread: str = ""  # shown to those who lose any point


def scheme_text(source: str, is_code: bool = False) -> str:
    """What stands in a cell's mark scheme regions. In code, that is comments."""
    text = "\n".join(REGION.findall(source))
    return textwrap.dedent(re.sub(r"(?m)^[ \t]*#", "", text) if is_code else text)


def read_scheme(text: str) -> Scheme:
    lines, scheme = text.splitlines(), Scheme()
    taken: set[int] = set()
    for entry in _entries(SyntaxTreeNode(PARSER.parse("\n".join(lines)))):
        span = range(*entry.map or (0, 0))
        fields = {line: match for each in _entries(entry) for line, match in _field(each, lines)}
        values = {match[1].lower(): match[2].strip() for match in fields.values()}
        if NUMBER.fullmatch(values.get("points", "")):
            first, *rest = [lines[number] for number in span if number not in fields] or [""]
            note = f"{BULLET.sub('', first, 1)}\n{textwrap.dedent(chr(10).join(rest))}".strip()
            shown, reread = values.get("students see", ""), values.get("reread", "")
            scheme.items.append(Item(float(values["points"]), shown, note, reread))
            taken.update(span)
        for line, match in _field(entry, lines):
            if match[1].lower() == "reread":
                scheme.reread = match[2].strip()
                taken.add(line)
    scheme.notes = "\n".join(line for n, line in enumerate(lines) if n not in taken).strip()
    return scheme


def _entries(node: SyntaxTreeNode) -> list[SyntaxTreeNode]:
    """The entries of the lists that stand directly in `node`."""
    lists = [child for child in node.children if child.type.endswith("_list")]
    return [entry for each in lists for entry in each.children]


def _field(entry: SyntaxTreeNode, lines: list[str]) -> list[tuple[int, re.Match[str]]]:
    """A field is one line, so that a note on the next line can never become public."""
    line = (entry.map or (0, 0))[0]
    match = FIELD.fullmatch(BULLET.sub("", lines[line], 1))
    return [(line, match)] if match else []
