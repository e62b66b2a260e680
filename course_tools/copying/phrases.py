"""An answer as overlapping phrases, read in four ways."""

import builtins
import keyword
import re
from dataclasses import dataclass
from enum import Enum
from functools import lru_cache

LONGEST = 20_000  # characters of an answer that are compared

UNSPACED = "\u0e00-\u0e7f\u3040-\u30ff\u3400-\u9fff"  # Thai, Japanese and Chinese
WORD = re.compile(rf"[{UNSPACED}]|[^\s{UNSPACED}]+")
TOKEN = re.compile(
    r'''(?P<prose>#.*|"""(?s:.*?)"""|\'\'\'(?s:.*?)\'\'\')|"[^"\n]*"|'[^'\n]*'|\.?\w+|\S'''
)
FIXED_NAMES = {*keyword.kwlist, *dir(builtins)}


class Reading(Enum):
    """With the number of words or tokens in a phrase."""

    WORDS = 5  # prose, comments and docstrings, without case or punctuation
    PASSAGE = 35  # the same, at a length that nobody matches by chance
    CODE = 10  # as written, but for spaces and comments
    SHAPE = 14  # the same without its names, which are the first thing that a copier changes


@dataclass(frozen=True, slots=True)
class Phrase:
    reading: Reading
    text: str
    start: int
    end: int


Token = tuple[str, int, int]


@lru_cache(maxsize=256)  # many short answers are the same
def phrases(source: str, is_code: bool) -> tuple[Phrase, ...]:
    source = source[:LONGEST]
    if not is_code:
        return _prose(_words(source, 0, len(source)))
    matches = list(TOKEN.finditer(source))
    words = [word for each in matches if each["prose"] for word in _words(source, *each.span())]
    code = [(each[0], *each.span()) for each in matches if not each["prose"]]
    shape = [("_" if _is_own_name(text) else text, start, end) for text, start, end in code]
    return (*_prose(words), *_join(Reading.CODE, code), *_join(Reading.SHAPE, shape))


def _prose(words: list[Token]) -> tuple[Phrase, ...]:
    return *_join(Reading.WORDS, words), *_join(Reading.PASSAGE, words)


def _is_own_name(token: str) -> bool:
    return token.isidentifier() and token not in FIXED_NAMES


def _words(source: str, start: int, end: int) -> list[Token]:
    """TeX is left out, as there are few ways to write a formula. Two Chinese signs count as one."""
    found = [
        (re.sub(r"\W", "", each[0]).casefold(), *each.span())
        for each in WORD.finditer(source, start, end)
        if "\\" not in each[0]
    ]
    # By its code and not its place, so that an inserted sign does not shift all that follow.
    return [w for w in found if w[0] and not (re.match(f"[{UNSPACED}]", w[0]) and ord(w[0][0]) % 2)]


def _join(reading: Reading, tokens: list[Token]) -> list[Phrase]:
    texts, size = [text for text, _, _ in tokens], reading.value
    return [
        Phrase(reading, " ".join(texts[at : at + size]), tokens[at][1], tokens[at + size - 1][2])
        for at in range(len(tokens) - size + 1)
    ]
