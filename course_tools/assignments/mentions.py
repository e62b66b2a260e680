"""Which files a notebook's text uses."""

import re
from enum import IntEnum
from fnmatch import fnmatchcase


class Mention(IntEnum):
    NONE = 0
    FOLDER = 1  # the text names only a folder that the file is in
    FILE = 2  # it names the file, imports it, or has a pattern that fits it


def mention(file: str, text: str) -> Mention:
    *folders, name = file.split("/")
    if re.search(rf"(?<![\w-]){re.escape(name)}(?!\.?[\w~])", text) or _imports(file, text):
        return Mention.FILE
    strings = re.findall(r"""["']([^"'\n]{2,200})["']""", text)
    if any(fnmatchcase(name, pattern) for pattern in map(_as_pattern, strings) if pattern):
        return Mention.FILE
    parts = {part for string in strings for part in string.split("/")}
    return Mention.FOLDER if parts.intersection(folders) else Mention.NONE


def with_modules(text: str, modules: dict[str, str]) -> str:
    """The text, and that of the modules which it uses."""
    left = dict(modules)
    while used := [name for name in left if mention(name, text) == Mention.FILE]:
        text += "".join(f"\n{left.pop(name)}" for name in used)
    return text


def _imports(file: str, text: str) -> bool:
    if not file.endswith(".py"):
        return False
    module = file.removesuffix(".py").removesuffix("/__init__").rpartition("/")[2]
    lines = re.findall(r"(?m)^\s*(?:from|import) .*", text)
    return any(re.search(rf"\b{re.escape(module)}\b", line) for line in lines)


def _as_pattern(string: str) -> str:
    """Such as "sales_*.csv" for f"data/sales_{year}.csv". Empty if it is no pattern for a name."""
    pattern = re.sub(r"\{[^{}]*\}|%\d*[ds]|(?<=_)$", "*", string).rpartition("/")[2]
    return pattern if "*" in pattern and re.search(r"[^\W\d]{2}", pattern) else ""
