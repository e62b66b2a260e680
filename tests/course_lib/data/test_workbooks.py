import csv
import io
import zipfile

import openpyxl
import pytest

from course_lib import load_csv
from course_lib.data import workbooks
from course_lib.data.tables import read_table


@pytest.fixture
def workbook(tmp_path):
    def workbook(*sheets, active=0, name="houses.xlsx", formats=None):
        book = openpyxl.Workbook()
        book.remove(book.active)
        for rows in sheets:
            sheet = book.create_sheet()
            for row in rows:
                sheet.append(row)
        for cell, number_format in (formats or {}).items():
            sheet[cell].number_format = number_format
        book.active = active
        book.save(tmp_path / name)
        return tmp_path / name

    return workbook


def load(path, **options):
    return [column.tolist() for column in load_csv(path, "size", "price", **options)]


@pytest.mark.parametrize("decimal", [None, ".", ","])
def test_stored_numbers_are_never_in_doubt(workbook, decimal):
    path = workbook([["Sales"], [], [None, "Size", "Price"], [None, 700, 1e-7], [None, 3.125, -2]])
    assert load(path, decimal=decimal) == [[700, 3.125], [1e-7, -2]]


def test_numbers_typed_as_text(workbook):
    assert load(workbook([["size", "price"], [1, "$1,200.50"], [2.5, 7]]))[1] == [1200.5, 7]
    with pytest.raises(ValueError, match="row 2, column 'price': '1,200' is ambiguous"):
        load(workbook([["size", "price"], [2.5, "1,200"]]))


def test_the_sheet_is_the_one_with_the_columns_or_else_the_open_one(workbook):
    notes, first, second = [["Notes"]], [["size", "price"], [1, 2]], [["size", "price"], [3, 4]]
    assert load(workbook(notes, first, name="misnamed.csv")) == [[1], [2]]
    assert load(workbook(notes, first, second, active=2)) == [[3], [4]]


@pytest.mark.parametrize(
    ("row", "message"),
    [
        ([3], "row 4, column 'price': the value is missing"),
        ([3, True], "'True' is not a number"),
        ([3750, 759900], "row 4 looks like a summary"),
    ],
)
def test_a_bad_row_is_named(workbook, row, message):
    with pytest.raises(ValueError, match=message):
        load(workbook([["size", "price"], [1180, 221900], [2570, 538000], row]))


def test_a_workbook_is_written_back_as_csv(workbook):
    rows = [["id", "name", "mark"], [7, "Zoë, 张"], [4401.0, "  Indented", 2.5]]
    table = read_table(workbook(rows, formats={"A2": "000"}), ["id", "mark"])
    text = table.to_bytes({2: {2: "9.5"}}).decode("utf-8-sig")
    assert list(csv.reader(io.StringIO(text)))[1:] == [
        ["007", "Zoë, 张", "9.5"],
        ["4401", "  Indented", "2.5"],
    ]


def test_what_is_no_workbook_or_too_large_is_refused(workbook, tmp_path, monkeypatch):
    with zipfile.ZipFile(tmp_path / "houses.zip", "w") as archive:
        archive.writestr("houses.csv", "size,price\n1,2")
    with pytest.raises(ValueError, match="not an .xlsx workbook"):
        load(tmp_path / "houses.zip")
    with pytest.raises(ValueError, match="is empty"):
        load(workbook([]))
    path = workbook([["size", "price"], [1, 2]])
    monkeypatch.setattr(workbooks, "MAX_CELLS", 3)
    with pytest.raises(ValueError, match="limit for a workbook, 3 cells"):
        load(path)
    monkeypatch.setattr(workbooks, "MAX_UNPACKED_MEGABYTES", 0)
    with pytest.raises(ValueError, match="0 MB unpacked"):
        load(path)
