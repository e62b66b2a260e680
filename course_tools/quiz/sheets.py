"""Shares the questions between a paper's pages, in the same way for every version."""

import math
from itertools import accumulate

from course_lib.questions.version import Version
from course_tools.quiz.versions import Quiz

# In lines of text, as templates/print.css sets them. A page fits both A4 and US Letter.
PAGE, FIRST_HEADING, WORKING, PICTURE = 44, 7, 4, 8
LINE = 78  # characters


def pages_of(quiz: Quiz) -> list[range]:
    """The places on each page. There is one page or an even number, so that with printing on both
    sides no student's paper begins on the back of another's."""
    heights = [max(map(_height, item.versions)) for item in quiz.items]
    heights[0] += FIRST_HEADING
    needed = len(_fill(heights, PAGE))
    count = needed + (needed % 2 if needed > 1 else 0)
    evenest = (_fill(heights, room) for room in range(1, PAGE + 1))
    pages = next(pages for pages in evenest if len(pages) <= count)
    return pages + [range(0)] * (count - len(pages))


def _fill(heights: list[int], room: int) -> list[range]:
    pages, start = [], 0
    while start < len(heights):
        fitting = max(1, sum(total <= room for total in accumulate(heights[start:])))
        pages.append(range(start, start + fitting))
        start += fitting
    return pages


def is_short(version: Version) -> bool:
    """Whether its options fit side by side."""
    return sum(len(text) + 7 for text in version.options.values()) < LINE + 10


def _height(version: Version) -> int:
    lines = [*version.text.splitlines(), *([] if is_short(version) else version.options.values())]
    text = sum(math.ceil(len(line) / LINE) for line in lines)
    return text + PICTURE * bool(version.picture) + (2 if version.options else WORKING)
