"""A date and time as an LMS writes it in its user's language: "9 maart 2027 1000"."""

import re
from collections import defaultdict
from datetime import datetime
from functools import cache

from babel.dates import get_month_names

from course_tools.lms.durations import LANGUAGES

DATE_AND_TIME = re.compile(
    r"(?P<date>.*\d{4}.*?)[, ]+(?P<hour>\d\d?) ?[:_.h]? ?(?P<minute>\d\d)"
    r"(?:\s?(?P<half>[ap])\.?\s?m\.?)?"
)


def read_time(text: str) -> datetime | None:
    """None unless it has just one meaning, which 01/02/2027 has not."""
    if not (match := DATE_AND_TIME.fullmatch(text.casefold().strip())):
        return None
    hour = int(match["hour"])
    if match["half"]:
        hour = hour % 12 + 12 * (match["half"] == "p")
    # A day of the week stands before a comma, and may be spelt like a month.
    date = re.sub(r"^[^\d,]+,", "", match["date"])
    numbers = [int(each) for each in re.findall(r"\d+", date)]
    words = re.findall(r"[^\W\d_]+", date)
    match numbers:
        case [day, year]:
            months = _months(words, "en") or _months(words, LANGUAGES)
            dates = {(year, month, day) for month in months}
        case [year, month, day] if year > 31 and set(words) <= set("年月日년월일"):
            dates = {(year, month, day)}
        case [first, second, year] if not words:
            dates = {(year, a, b) for a, b in [(first, second), (second, first)] if a <= 12}
        case _:
            return None
    try:
        (only,) = dates
        return datetime(*only, hour, int(match["minute"]))
    except (ValueError, OverflowError):
        return None


def _months(words: list[str], languages: str) -> set[int]:
    return {month for word in words for month in _names(languages).get(word, ())}


@cache
def _names(languages: str) -> dict[str, set[int]]:
    """From the Unicode Consortium's locale data, which Babel holds."""
    names = defaultdict(set)
    for language in languages.split():
        for width in ("wide", "abbreviated"):
            for month, name in get_month_names(width, locale=language).items():
                names[name.casefold().rstrip(".").split()[-1]].add(month)
    return names
