"""Which files a notebook's text uses."""

import re
from enum import IntEnum
from fnmatch import fnmatchcase

IMPORT = re.compile(
    r"(?m)^\s*(?:from [\w.]+ import .*|import (?:[\w.]+(?: +as \w+)?(?:, *| *(?=[#;]|$)))+)"
)


class Mention(IntEnum):
    NONE = 0
    FOLDER = 1  # the text names only a folder that the file is in
    FILE = 2  # it names the file, imports it, or has a pattern that fits it


def mention(file: str, text: str) -> tuple[Mention, int]:
    """With how many of the file's folders it names, which tells a/cases.csv from b/cases.csv."""
    *folders, name = file.split("/")
    strings = re.findall(r"""["']([^"'\n]{2,200})["']""", text)
    imported = set(re.findall(r"\w+", " ".join(IMPORT.findall(text))))
    depth = len(imported.union(*(string.split("/") for string in strings)).intersection(folders))
    module = file.removesuffix(".py").removesuffix("/__init__").rpartition("/")[2]
    if (
        re.search(rf"(?<![\w-]){re.escape(name)}(?!\.?[\w~])", text)
        or (file.endswith(".py") and module in imported)
        or any(fnmatchcase(name, pattern) for pattern in map(_as_pattern, strings) if pattern)
    ):
        return Mention.FILE, depth
    # "data/train.csv" says nothing of the other files in data/.
    paths = [each.split("/") for each in strings if not re.search(r"/[\w -]+\.\w+$", each)]
    is_named = imported.union(*paths).intersection(folders)
    return (Mention.FOLDER, depth) if is_named else (Mention.NONE, 0)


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
