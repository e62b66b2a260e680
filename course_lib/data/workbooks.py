"""The cells of an .xlsx workbook."""

import warnings
import zipfile
from collections.abc import Collection, Iterator
from itertools import islice
from pathlib import Path
from typing import Any

from course_lib.data.csv_text import HEADER_SEARCH_ROWS, SAVE_AS, names_found

MAX_UNPACKED_MEGABYTES = 100
MAX_CELLS = 3_000_000

Cell = tuple[str, float | None]  # its text, and its value if the workbook stores it as a number


class TooLarge(ValueError):
    pass


def is_workbook(path: Path) -> bool:
    """Told by the content, whatever the file is called. An old .xls file counts."""
    with path.open("rb") as file:
        return file.read(4) in (b"PK\x03\x04", b"\xd0\xcf\x11\xe0")


def read_sheet(path: Path, expected: Collection[str]) -> list[list[Cell]]:
    """The sheet with most of the `expected` names. Among equals, the one that was left open."""
    import openpyxl  # here, so that importing course_lib stays light

    def names_in(sheet: Any) -> int:
        rows = islice(rows_of(sheet), HEADER_SEARCH_ROWS)
        return max((names_found([text for text, _ in row], expected) for row in rows), default=0)

    try:
        # openpyxl warns of styles and extensions that it would not save, and we save nothing.
        with path.open("rb") as file, warnings.catch_warnings(action="ignore"):
            unpacked = sum(part.file_size for part in zipfile.ZipFile(file).infolist())
            if unpacked > MAX_UNPACKED_MEGABYTES * 1e6:
                raise TooLarge(f"{MAX_UNPACKED_MEGABYTES} MB unpacked")
            book = openpyxl.load_workbook(file, read_only=True, data_only=True)
            sheets = sorted(book.worksheets, key=lambda sheet: sheet is not book.active)
            return list(rows_of(max(sheets, key=names_in)))
    except TooLarge as limit:
        raise ValueError(
            f"{path.name} is larger than the limit for a workbook, {limit}. Save it as CSV UTF-8."
        ) from None
    except Exception as error:  # openpyxl has no one error for a file that it cannot read
        raise ValueError(
            f"{path.name} is not an .xlsx workbook that can be read. It may be an .xls or .ods "
            f"file, an archive, damaged, or locked with a password. {SAVE_AS}"
        ) from error


def rows_of(sheet: Any) -> Iterator[list[Cell]]:
    sheet.reset_dimensions()  # some programs state a wrong size, which would cut rows off
    filled_rows = width = 0
    for row in sheet.iter_rows():
        filled_rows, width = filled_rows + bool(row), max(width, len(row))
        if filled_rows * width > MAX_CELLS:
            raise TooLarge(f"{MAX_CELLS:,} cells")
        yield [text_and_number(cell) for cell in row]


def text_and_number(cell: Any) -> Cell:
    value = cell.value
    if type(value) not in (int, float):
        return "" if value is None else str(value), None
    text = str(value).removesuffix(".0")
    if text.isdigit() and set(cell.number_format) == {"0"}:
        text = text.zfill(len(cell.number_format))  # an id such as 007
    return text, float(value)
