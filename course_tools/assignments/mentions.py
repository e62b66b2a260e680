"""Which files a notebook's text uses."""

import re
from enum import IntEnum
from fnmatch import fnmatchcase

IMPORT = re.compile(
    r"(?m)(?:^|(?<=;))\s*(?:from [\w.]+ import [^;\n]*"
    r"|import (?:[\w.]+(?: +as \w+)?(?:, *| *(?=[#;]|$)))+)"
)


class Mention(IntEnum):
    NONE = 0
    NEIGHBOUR = 1  # the text names another file by way of a folder that this one is in
    FOLDER = 2  # it names such a folder itself
    FILE = 3  # it names the file, imports it, or has a pattern that fits it


def mention(file: str, text: str) -> tuple[Mention, int]:
    """With how many of the file's folders it names, which tells a/cases.csv from b/cases.csv."""
    *folders, name = file.split("/")
    strings = re.findall(r"""["']([^"'\n]{2,200})["']""", text)
    imported = set(re.findall(r"\w+", " ".join(IMPORT.findall(text))))
    named = imported.union(re.findall(r"([\w-]+)/", text), *(each.split("/") for each in strings))
    depth = len(named.intersection(folders))
    module = file.removesuffix(".py").removesuffix("/__init__").rpartition("/")[2]
    if (
        is_spelt_out(name, text)
        or (file.endswith(".py") and module in imported)
        or any(fnmatchcase(name, pattern) for pattern in map(_as_pattern, strings) if pattern)
    ):
        return Mention.FILE, depth
    paths = [each.split("/") for each in strings if not re.search(r"/[\w -]+\.\w+$", each)]
    if imported.union(*paths).intersection(folders):
        return Mention.FOLDER, depth
    return Mention.NEIGHBOUR if depth else Mention.NONE, depth


def is_spelt_out(file: str, text: str) -> bool:
    name = re.escape(file.rpartition("/")[2])
    return bool(re.search(rf"(?<![\w-]){name}(?!\.?[\w~])", text))


def with_modules(text: str, modules: dict[str, str]) -> str:
    """The text, and that of the modules which it uses."""
    left = dict(modules)
    while used := [name for name in left if mention(name, text)[0] == Mention.FILE]:
        text += "".join(f"\n{left.pop(name)}" for name in used)
    return text


def _as_pattern(string: str) -> str:
    """Such as "sales_*.csv" for f"data/sales_{year}.csv". Empty if it is no pattern for a name."""
    pattern = re.sub(r"\{[^{}]*\}|%\d*[ds]|(?<=_)$", "*", string).rpartition("/")[2]
    return pattern if "*" in pattern and re.search(r"[^\W\d]{2}", pattern) else ""
