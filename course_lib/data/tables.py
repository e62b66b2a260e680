"""A table of text from a CSV file, however a spreadsheet saved it. Rosters are read here too."""

import csv
import io
import unicodedata
from collections.abc import Collection, Iterator, Mapping
from dataclasses import dataclass
from pathlib import Path

MAX_MEGABYTES = 50
HEADER_SEARCH_CHARACTERS = 20_000
SEPARATORS = ",;\t|"
# What spreadsheets write on Windows and macOS, in Western, Slavic and East Asian languages.
ENCODINGS = ["utf_8", "utf_16", "utf_16_le", "utf_16_be", "utf_32", "cp1252", "cp1250", "cp1251"]
ENCODINGS += ["mac_roman", "cp932", "gb18030", "cp949", "cp950"]
BYTE_ORDER_MARK = "\ufeff"
SAVE_AS = "In the spreadsheet, choose Save As and then CSV UTF-8."


@dataclass(frozen=True, slots=True)
class Row:
    number: int  # as a spreadsheet shows it, counting from 1
    cells: list[str]  # without the spaces around them
    text: str  # exactly as it stands in the file

    def __getitem__(self, column: int) -> str:
        return self.cells[column] if column < len(self.cells) else ""


@dataclass(frozen=True)
class Table:
    name: str
    header: Row
    rows: list[Row]  # those below the header that hold anything
    all_rows: list[Row]  # with the title, the header and the empty rows
    separator: str
    encoding: str
    byte_order_mark: str

    def find(self, *names: str) -> int | None:
        """The column with the first of these names that exists, ignoring case and spacing."""
        for name in names:
            found = [i for i, cell in enumerate(self.header.cells) if fold(cell) == fold(name)]
            if len(found) > 1:
                found = [i for i in found if self.header[i] == name]
                if len(found) != 1:
                    raise ValueError(
                        f"{self.name}, row {self.header.number}: more than one column is called "
                        f"{name!r}. Give each column a name of its own."
                    )
            if found:
                return found[0]
        return None

    def to_bytes(self, changes: Mapping[int, Mapping[int, str]]) -> bytes:
        """The file again, with `changes[row number][column]` written in and all else kept."""
        texts = [
            self._rewrite(row, changes[row.number]) if row.number in changes else row.text
            for row in self.all_rows
        ]
        return (self.byte_order_mark + "".join(texts)).encode(self.encoding)

    def _rewrite(self, row: Row, changes: Mapping[int, str]) -> str:
        with_spaces = next(csv.reader(io.StringIO(row.text, newline=""), delimiter=self.separator))
        cells = with_spaces if len(with_spaces) == len(row.cells) else list(row.cells)
        cells += [""] * (max(changes) + 1 - len(cells))
        line = io.StringIO()
        csv.writer(line, delimiter=self.separator).writerow(
            changes.get(column, cell) for column, cell in enumerate(cells)
        )
        line_ending = row.text[len(row.text.rstrip("\r\n")) :]
        return line.getvalue().removesuffix("\r\n") + line_ending


def read_table(path: str | Path, expected: Collection[str]) -> Table:
    """Read a CSV file. The `expected` column names show which row is the header."""
    path = Path(path).expanduser()
    wanted = {fold(name) for name in expected}
    # A few rows seldom settle their encoding, and a title misleads csv.Sniffer. The right
    # encoding and separator are the ones under which a row holds the expected names.
    guesses = [
        (header_score(cells, wanted), encoding, text, separator, number)
        for encoding, text in readings(path)
        for separator in SEPARATORS
        for number, cells in enumerate(first_rows(text, separator), start=1)
        if any(cells)
    ]
    if not guesses:
        raise ValueError(f"{path.name} is empty.")
    names_found = max(score[0] for score, *_ in guesses)
    encoding = next(encoding for score, encoding, *_ in guesses if score[0] == names_found)
    _, _, text, separator, header_number = max(
        (guess for guess in guesses if guess[1] == encoding), key=lambda guess: guess[0]
    )

    rows = list(split_rows(text.removeprefix(BYTE_ORDER_MARK), separator, path.name))
    body = [row for row in rows[header_number:] if any(row.cells)]
    mark = BYTE_ORDER_MARK if text.startswith(BYTE_ORDER_MARK) else ""
    return Table(path.name, rows[header_number - 1], body, rows, separator, encoding, mark)


def fold(name: str) -> str:
    """A name without its case and spacing, for comparing."""
    return "".join(unicodedata.normalize("NFKC", name).casefold().replace("_", " ").split())


def readings(path: Path) -> list[tuple[str, str]]:
    """Each (encoding, text) that the file could be, the likeliest first."""
    from charset_normalizer import from_bytes  # here, so that importing course_lib stays light

    if path.stat().st_size > MAX_MEGABYTES * 1e6:
        raise ValueError(f"{path.name} is larger than the limit of {MAX_MEGABYTES} MB.")
    data = path.read_bytes()
    if data.startswith((b"PK\x03\x04", b"\xd0\xcf\x11\xe0")):
        raise ValueError(f"{path.name} is a workbook or an archive, not a CSV file. {SAVE_AS}")
    matches = sorted(
        from_bytes(data, cp_isolation=ENCODINGS, threshold=1, preemptive_behaviour=False),
        key=lambda match: (
            match.encoding != "utf_8",
            match.chaos,
            "cp1252" not in match.could_be_from_charset,
        ),
    )
    if not matches:
        raise ValueError(f"{path.name} is not text in any common encoding. {SAVE_AS}")
    # Naming the byte order keeps the byte-order mark in the text, so it can be written back.
    order = "_be" if data.startswith((b"\xfe\xff", b"\0\0\xfe\xff")) else "_le"
    names = [m.encoding + (order if m.encoding in ("utf_16", "utf_32") else "") for m in matches]
    return [(name, data.decode(name)) for name in names]


def first_rows(text: str, separator: str) -> list[list[str]]:
    start = text[:HEADER_SEARCH_CHARACTERS].removeprefix(BYTE_ORDER_MARK)
    lines = io.StringIO(start, newline="")
    return list(csv.reader(lines, delimiter=separator, skipinitialspace=True))[:100]


def header_score(cells: list[str], wanted: set[str]) -> tuple[int, int]:
    """How many wanted names a row holds and, where that says little, how many cells of words."""
    found = len(wanted & {fold(cell) for cell in cells})
    return found, sum(any(map(str.isalpha, cell)) for cell in cells) if found < 2 else 0


def split_rows(text: str, separator: str, name: str) -> Iterator[Row]:
    csv.field_size_limit(max(csv.field_size_limit(), len(text)))  # one cell may hold an essay
    lines = io.StringIO(text, newline="").readlines()
    reader = csv.reader(lines, delimiter=separator, skipinitialspace=True, strict=True)
    number = start = 0
    try:
        for number, cells in enumerate(reader, start=1):
            trimmed = [cell.strip().strip("\u200b\u200e\u200f\ufeff\x1a") for cell in cells]
            yield Row(number, trimmed, "".join(lines[start : reader.line_num]))
            start = reader.line_num
    except csv.Error as error:
        raise ValueError(
            f'{name}, row {number + 1}: a quotation mark (") is out of place or never closed '
            f"({error})."
        ) from None


def require_aligned(table: Table, columns: Collection[int]) -> None:
    """Refuse a row that has more cells than the header: its values may have slid sideways."""
    width = len(table.header.cells)
    usual_width = min((len(row.cells) for row in table.rows), default=width)
    last_is_used = width - 1 in columns  # then a slide leaves a value beyond the header
    for row in table.rows:
        too_wide = len(row.cells) > max(width, usual_width)
        if any(row.cells[width:]) or (too_wide and not last_is_used):
            raise ValueError(
                f"{table.name}, row {row.number}: {len(row.cells)} cells, but the header has "
                f"{width}. A value with {table.separator!r} in it needs quotation marks round it."
            )
