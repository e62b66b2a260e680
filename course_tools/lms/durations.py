"""Lengths of time in words, such as "2 days 3 hours" or "2 jours 3 heures"."""

import re
from functools import cache
from itertools import product

from babel.units import format_unit

MINUTE, HOUR, DAY, YEAR = 60, 3_600, 86_400, 365 * 86_400
UNITS = {"year": YEAR, "day": DAY, "hour": HOUR, "minute": MINUTE, "second": 1}
NEXT_UNIT = {YEAR: DAY, DAY: HOUR, HOUR: MINUTE, MINUTE: 1, 1: 1}
LANGUAGES = (
    "ar bg ca cs da de el es et eu fa fi fr gl he hi hr hu id it ja ko lt lv ms nb nl pl pt ro ru "
    "sk sl sr sv th tr uk vi zh zh_Hant"
)
AMOUNT = re.compile(r"(\d{1,3})\s*([^\d\s]*)")

Duration = tuple[int, int]  # seconds, and the unit to which they were rounded down


def read_duration(text: str) -> Duration | None:
    """It has at most two units, one after the other. None unless it has just one meaning."""
    amounts = AMOUNT.findall(text.casefold())
    if in_english := _read(amounts, "en"):
        return in_english
    readings = {_read(amounts, language) for language in LANGUAGES.split()} - {None}
    return readings.pop() if len(readings) == 1 else None


def _read(amounts: list[tuple[str, str]], language: str) -> Duration | None:
    units = [_unit(word, language) for _, word in amounts]
    if not units or not units[0] or units[1:] not in ([], [NEXT_UNIT[units[0]]]):
        return None
    seconds = sum(int(number) * unit for (number, _), unit in zip(amounts, units, strict=True))
    return seconds, NEXT_UNIT[units[0]]


def _unit(word: str, language: str) -> int:
    """The seconds in it, or 0. In Chinese and Japanese, more text follows without a space."""
    word, known = word.strip(".,'\""), _words(language)
    ends = [len(word)] if word.islower() else range(len(word), 0, -1)
    return next((known[word[:end]] for end in ends if word[:end] in known), 0)


@cache
def _words(language: str) -> dict[str, int]:
    """From the Unicode Consortium's locale data, which Babel holds."""
    words = {"mins": MINUTE, "min": MINUTE, "secs": 1, "giờ": HOUR}  # Moodle's own
    counts = (1, 2, 3, 5, 11)  # between them, these take every plural form
    for unit, length, count in product(UNITS, ("long", "short"), counts):
        text = format_unit(count, f"duration-{unit}", length, locale=language)  # type: ignore[arg-type]
        words[re.sub(r"[\d\s.]", "", text).casefold()] = UNITS[unit]
    return words
