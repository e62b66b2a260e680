"""A CSV file's encoding, separator and header row, however a spreadsheet saved it."""

import codecs
import csv
import re
import unicodedata
from collections.abc import Collection, Sequence
from dataclasses import dataclass
from functools import lru_cache
from pathlib import Path

MAX_MEGABYTES = 500
HEADER_SEARCH_ROWS = 100
HEADER_SEARCH_CHARACTERS = 100_000
SEPARATORS = "\t;|,"  # the comma is last, because headings and numbers hold commas too
# What spreadsheets write on Windows and macOS, in Western, Slavic and East Asian languages.
CODE_PAGES = ["cp1252", "cp1250", "cp1251", "mac-roman", "cp932", "gb18030", "cp949", "cp950"]
UNICODE = ["utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "utf-32"]
BYTE_ORDER_MARK = "\ufeff"
SAVE_AS = "In the spreadsheet, choose Save As and then CSV UTF-8 or .xlsx."


@dataclass(frozen=True)
class CsvText:
    text: str
    separator: str
    encoding: str
    byte_order_mark: str


def read_csv_text(path: Path, expected: Collection[str]) -> CsvText:
    """Decode a file, and find its separator in the line that holds the `expected` names."""
    refuse_larger(path.name, path.stat().st_size, MAX_MEGABYTES)
    text, encoding = decode(path.read_bytes(), path.name, expected)
    mark = BYTE_ORDER_MARK if text.startswith(BYTE_ORDER_MARK) else ""
    text = text.removeprefix(mark)
    return CsvText(text, find_separator(text, expected), encoding, mark)


def decode(data: bytes, name: str, expected: Collection[str]) -> tuple[str, str]:
    """The text, with any byte-order mark still in it, and the encoding that writes it back."""
    import chardet  # here, so that importing course_lib stays light

    # Two Chinese headings are also two Korean ones, so the names that were asked for have a say.
    names = [each for each in expected if not each.isascii()]
    pages = [p for p in CODE_PAGES if any(n.encode(p, "namereplace") in data for n in names)]
    encoding = chardet.detect(
        words_of(data),
        include_encodings=UNICODE + (pages or CODE_PAGES),
        compat_names=False,
        no_match_encoding="utf-8",
    )["encoding"]
    encoding = codecs.lookup(encoding or "utf-8").name.removesuffix("-sig")
    if encoding in ("utf-16", "utf-32"):
        encoding += "-le" if data.startswith(b"\xff\xfe") else "-be"
    try:
        return data.decode(encoding), encoding
    except UnicodeDecodeError:
        raise ValueError(f"{name} is not text in any common encoding. {SAVE_AS}") from None


def words_of(data: bytes) -> bytes:
    """Each word once. A code page shows in the language, which a table's numbers would drown."""
    if b"\0" in data:  # UTF-16 or UTF-32, whose bytes must stay in step
        return data[:10_000]
    if data.isascii():  # the same in every code page
        return b""
    spaced = data.translate(bytes.maketrans(b",;\t", b"   "), delete=b"0123456789.-")
    words = dict.fromkeys(spaced.split())
    return b" ".join(sorted(words, key=bytes.isascii))


def find_separator(text: str, expected: Collection[str]) -> str:
    def pieces(line: str) -> list[str]:
        return re.split(f'[{SEPARATORS}"]', line)

    lines = re.split("\r\n|\r|\n", text[:HEADER_SEARCH_CHARACTERS])
    wanted = [piece for name in expected for piece in pieces(name)]
    header = lines[find_header([pieces(line) for line in lines[:HEADER_SEARCH_ROWS]], wanted)]
    sniffer = csv.Sniffer()
    sniffer.preferred = sorted(SEPARATORS, key=lambda s: -names_found(header.split(s), expected))
    try:
        return sniffer.sniff(header[:1000], SEPARATORS).delimiter
    except csv.Error:  # a table of one column
        return ","


def find_header(rows: Sequence[Sequence[str]], expected: Collection[str]) -> int:
    """The first row with most of the names or, if the names say little, with most words."""

    def evidence(index: int) -> tuple[int, int]:
        found = names_found(rows[index], expected)
        return found, sum(any(map(str.isalpha, cell)) for cell in rows[index]) if found < 2 else 0

    return max(range(min(len(rows), HEADER_SEARCH_ROWS)), key=evidence, default=0)


def names_found(cells: Sequence[str], expected: Collection[str]) -> int:
    return len(set(map(fold, expected)) & set(map(fold, cells)) - {""})


@lru_cache(maxsize=4096)  # a gradebook's many titles are compared for each of its rows
def fold(name: str) -> str:
    """A name without its case and spacing, for comparing."""
    return "".join(unicodedata.normalize("NFKC", name).casefold().replace("_", " ").split())


def refuse_larger(name: str, size: int, megabytes: int) -> None:
    if size > megabytes * 1e6:
        raise ValueError(f"{name} is larger than the limit of {megabytes} MB.")
