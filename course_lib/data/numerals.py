"""Numbers as spreadsheets write them: 1200.5, $1,200.50, 1.200,50 €, (35), 12%."""

import math
import re

SIGN = r"[-+\u2212\u2013]"
# Ł is the byte of £ in another code page, and a table may hold no word that tells the two apart.
CURRENCY = (
    r"[A-Z]{0,2}[$¢£Ł¤¥\u20a0-\u20c0\uffe5]|[円元원]|kr\.?|Fr\.|Rs\.?|zł|Kč|Ft|руб\.?"
    r"|USD|EUR|GBP|CHF|CAD|AUD|NZD|JPY|CNY|INR|BRL|MXN|SEK|NOK|DKK|PLN|CZK|ZAR"
)


def pattern(decimal: str, thousands: str) -> re.Pattern[str]:
    separator = rf"[{thousands}\s'’]"
    groups = rf"[1-9]\d{{0,2}}(?P<mark>{separator})(?:\d{{3}}(?P=mark))*\d{{3}}"
    indian_groups = rf"[1-9]\d?(?:{separator}\d\d)+{separator}\d{{3}}"
    return re.compile(
        rf"(?P<bracket>\()?(?P<sign>{SIGN})?\s*(?P<before>{CURRENCY})?\s*(?P<late_sign>{SIGN})?"
        rf"(?P<whole>\d*|{groups}|{indian_groups})(?:[{decimal}](?P<fraction>\d*))?"
        rf"(?P<exponent>[eE][-+]?\d+)?\s*(?P<after>{CURRENCY}|%)?(?(bracket)\))"
    )


PATTERNS = {".": pattern(".", thousands=","), ",": pattern(",", thousands=".")}
FULL_WIDTH = str.maketrans("０１２３４５６７８９．，－％＄", "0123456789.,-%$")


def read_number(text: str, decimal: str) -> tuple[float, str] | None:
    """The value and its currency or per cent sign, or None if `text` is not such a number."""
    match = PATTERNS[decimal].fullmatch(text.translate(FULL_WIDTH)) if len(text) <= 100 else None
    if not match or not (match["whole"] or match["fraction"]):
        return None
    signs = [sign for sign in match.group("bracket", "sign", "late_sign") if sign]
    whole = re.sub(r"\D", "", match["whole"])
    exponent = int((match["exponent"] or "e0")[1:]) - (2 if match["after"] == "%" else 0)
    value = float(f"{whole}.{match['fraction'] or 0}e{exponent}")
    if len(signs) > 1 or not math.isfinite(value):
        return None
    unit = (match["before"] or "") + (match["after"] or "")
    return -value if signs and signs != ["+"] else value, unit


def decimal_marks(cells: list[str]) -> list[str]:
    """The decimal marks under which every filled cell is a number: none, one or both."""
    texts = set(cells) - {""}
    return [mark for mark in PATTERNS if all(read_number(text, mark) for text in texts)]
