"""A table of text from a CSV file or a workbook. Rosters are read here too."""

import csv
import io
from collections.abc import Collection, Iterable, Iterator, Mapping
from dataclasses import dataclass
from itertools import islice
from pathlib import Path

from course_lib.data.csv_text import (
    BYTE_ORDER_MARK,
    HEADER_SEARCH_CHARACTERS,
    HEADER_SEARCH_ROWS,
    CsvText,
    find_header,
    fold,
    read_csv_text,
    refuse_larger,
)
from course_lib.data.workbooks import is_workbook, read_sheet

__all__ = ["Row", "Table", "fold", "read_table", "require_aligned", "top_of"]

MAX_MEGABYTES = 50


@dataclass(frozen=True, slots=True)
class Row:
    number: int  # as a spreadsheet shows it, counting from 1
    cells: list[str]  # without the spaces around them
    text: str  # exactly as it stands in the file
    stored: tuple[float | None, ...] = ()  # in a workbook, the value of each cell that is a number

    def __getitem__(self, column: int) -> str:
        return self.cells[column] if column < len(self.cells) else ""

    def stored_number(self, column: int) -> float | None:
        return self.stored[column] if column < len(self.stored) else None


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
        """The file again, with `changes[row number][column]` written in and all else kept.

        A workbook's sheet comes back as a CSV file in UTF-8.
        """
        texts = [
            self._rewrite(row, changes[row.number]) if row.number in changes else row.text
            for row in self.all_rows
        ]
        return (self.byte_order_mark + "".join(texts)).encode(self.encoding)

    def _rewrite(self, row: Row, changes: Mapping[int, str]) -> str:
        with_spaces = next(csv.reader(io.StringIO(row.text, newline=""), delimiter=self.separator))
        cells = with_spaces if len(with_spaces) == len(row.cells) else list(row.cells)
        cells += [""] * (max(changes) + 1 - len(cells))
        line = csv_line((changes.get(i, cell) for i, cell in enumerate(cells)), self.separator)
        line_ending = row.text[len(row.text.rstrip("\r\n")) :]
        return line.removesuffix("\r\n") + line_ending


def read_table(path: str | Path, expected: Collection[str]) -> Table:
    """Read a CSV or .xlsx file. The `expected` column names show which row is the header."""
    path = Path(path).expanduser()
    if not is_workbook(path):
        refuse_larger(path.name, path.stat().st_size, MAX_MEGABYTES)
        file = read_csv_text(path, expected)
        rows = list(split_rows(file.text, file.separator, path.name))
        return arrange(rows, file, path.name, expected)
    sheet = read_sheet(path, expected)
    width = max(map(len, sheet), default=0)
    rows = []
    for number, cells in enumerate(sheet, start=1):
        # Every filled row is as wide as the sheet, as in the CSV file that a spreadsheet saves.
        texts = [text for text, _ in cells] + [""] * (width - len(cells) if cells else 0)
        stored = tuple(value for _, value in cells)
        rows.append(Row(number, trim(texts), csv_line(texts, ","), stored))
    return arrange(rows, CsvText("", ",", "utf-8", BYTE_ORDER_MARK), path.name, expected)


def top_of(file: CsvText, name: str, expected: Collection[str]) -> Table:
    """The header and the first rows, at the same small cost for a file of any size."""
    start = file.text[: 10 * HEADER_SEARCH_CHARACTERS]
    rows = islice(split_rows(start, file.separator, name), 2 * HEADER_SEARCH_ROWS)
    return arrange(list(rows), file, name, expected)


def arrange(rows: list[Row], file: CsvText, name: str, expected: Collection[str]) -> Table:
    if not any(any(row.cells) for row in rows):
        raise ValueError(f"{name} is empty.")
    header = rows[find_header([row.cells for row in rows[:HEADER_SEARCH_ROWS]], expected)]
    body = [row for row in rows[header.number :] if any(row.cells)]
    return Table(name, header, body, rows, file.separator, file.encoding, file.byte_order_mark)


def csv_line(cells: Iterable[str], separator: str) -> str:
    line = io.StringIO()
    csv.writer(line, delimiter=separator).writerow(cells)
    return line.getvalue()


def trim(cells: list[str]) -> list[str]:
    return [cell.strip().strip("\u200b\u200e\u200f\ufeff\x1a") for cell in cells]


def split_rows(text: str, separator: str, name: str) -> Iterator[Row]:
    csv.field_size_limit(max(csv.field_size_limit(), len(text)))  # one cell may hold an essay
    lines = io.StringIO(text, newline="").readlines()
    reader = csv.reader(lines, delimiter=separator, skipinitialspace=True, strict=True)
    number = start = 0
    try:
        for number, cells in enumerate(reader, start=1):
            yield Row(number, trim(cells), "".join(lines[start : reader.line_num]))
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
