"""Which files a notebook's text uses."""

import re


def is_named(file: str, text: str) -> bool:
    """Whether text mentions a file or a folder that it is in, or imports it."""
    *folders, name = file.split("/")
    module = re.escape(folders[0] if folders else name.removesuffix(".py"))
    patterns = [rf"(?<![\w-]){re.escape(name)}(?!\.?[\w~])"]
    patterns += [rf"""["'/]{re.escape(folder)}(/?["']|/[^"']*[*{{%])""" for folder in folders]
    if name.endswith(".py"):
        patterns.append(rf"(?m)^\s*(from|import( .*,)?) *{module}\b")
    return any(re.search(pattern, text) for pattern in patterns)


def with_modules(text: str, modules: dict[str, str]) -> str:
    """The text, and that of the modules which it uses."""
    left = dict(modules)
    while used := [name for name in left if is_named(name, text)]:
        text += "".join(f"\n{left.pop(name)}" for name in used)
    return text
