"""Varied text from patterns, in which {a|b} stands for a or b."""

import random
import re
from collections.abc import Sequence

CHOICE = re.compile(r"\{((?:[^{}]|\{[^{}|]*\})*\|(?:[^{}]|\{[^{}|]*\})*)\}")


def pick(options: Sequence[str], rng: random.Random) -> str:
    """As with people's words, the nth most common is used about 1/n as often as the first."""
    return rng.choices(options, [1 / (rank + 1) for rank in range(len(options))])[0]


def draw(pattern: str, rng: random.Random) -> str:
    """Braces with no | in them, as in TeX, are text."""
    while CHOICE.search(pattern):
        pattern = CHOICE.sub(lambda match: pick(match[1].split("|"), rng), pattern)
    return pattern


def draw_text(sentences: Sequence[Sequence[str]], rng: random.Random) -> str:
    return " ".join(filter(None, (draw(pick(patterns, rng), rng) for patterns in sentences)))
