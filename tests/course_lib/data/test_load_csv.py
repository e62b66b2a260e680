import csv
import io
import re

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from course_lib import KING_COUNTY_FEATURES, king_county, load_csv
from course_lib.data import tables
from course_lib.data.datasets import KING_COUNTY_FILE

CLEAN = ([1180, 2570.5], [221900, -1538000.25])
seeded = settings(derandomize=True, deadline=None, database=None, max_examples=60)


@pytest.fixture(scope="module")
def load(tmp_path_factory):
    path = tmp_path_factory.mktemp("csv") / "houses.csv"

    def load(text, encoding="utf-8", names=("size", "price"), **options):
        path.write_bytes(text.encode(encoding))
        return tuple(column.tolist() for column in load_csv(path, *names, **options))

    return load


@pytest.mark.parametrize(
    "text",
    [
        "size,price\n1180,221900\n2570.5,-1538000.25",
        "price,size\r221900,1180\r-1.53800025E+06,+2570.5\r",
        "size;price\r\n1180;221900\r\n2570,5;-1538000,25\r\n",
        "size\tprice\n1180\t221900\n2570.5\t-1538000.25\n",
        "sep=;\nsize;price\n1.180;221.900 €\n2.570,5;-1.538.000,25 €\n",
        "House size, price and more, 2026\n\n SIZE ; Price \n1180;221900\n;\n2570,5;-1538000,25",
        ",,\n,size,price\n,1180,221900\n,,\n,2570.5,-1538000.25\n\n\n",
        'size, price\n"1,180", "$221,900"\n"2,570.5", "($1,538,000.25)"\n',
        "size;price\n1\xa0180;221\u202f900 kr\n2 570,5;\u22121 538 000,25 kr\n",
        "size;price\n1'180;CHF 221'900\n2'570.5;CHF -1'538'000.25\n",
        "size|price\n1180|₹2,21,900\n2570.5|-₹15,38,000.25\n",
        'note,size,price\n"two\nlines; ""quoted""",1180,221900,\n#2,2570.5,-1538000.25,\n',
    ],
)
def test_a_spreadsheets_file_gives_the_clean_numbers(load, text):
    assert load(text) == CLEAN


@pytest.mark.parametrize(
    ("encoding", "names", "sign"),
    [
        *((each, ("Größe m²", "Preis"), "€") for each in ["utf-8-sig", "utf-16", "utf-16-be"]),
        ("cp1252", ("size", "price"), "£"),
        ("cp1252", ("Größe m²", "Preis"), "€"),
        ("mac_roman", ("Größe", "Preis"), "£"),
        ("cp1250", ("wielkość", "cena"), "zł"),
        ("cp1251", ("площадь", "цена"), "руб."),
        ("cp932", ("面積", "価格"), "円"),
        ("gbk", ("面积", "价格"), "元"),
    ],
)
def test_encodings(load, encoding, names, sign):
    text = f"{','.join(names)}\n1180,221900 {sign}\n2570.5,-1538000.25 {sign}\n"
    assert load(text, encoding, names) == CLEAN


@pytest.mark.parametrize(
    ("rows", "message"),
    [
        ("1,2\n\n3,", "row 4, column 'price': the value is missing"),
        ("1,2\n3", "row 3, column 'price': the value is missing"),
        *((f"1,{text}", f"row 2, column 'price': {text!r} is not a") for text in ["NaN", "1e999"]),
        *((f"1,{text}", "is not a number") for text in ["5k", "1_0", "1 2", "3-4", "--1", "$"]),
        ("1,2\nsize,price", "row 3, column 'size'"),
        ("30 m2,1\n45 m2,2", "'30 m2' is not a number, and nor is anything below it"),
        ("1,2\n1,200,300", "row 3: 3 cells"),
        ('1,2\n3,"4\n5,6', "row 3: a quotation mark"),
        ("1,$2\n3,€4", "row 3, column 'price': '€4' is in €"),
        ("1,5%\n3,6", "row 3, column 'price': '6' is ambiguous"),
        ('1,2.5\n2,3.5\n3,"4,5"', "row 4, column 'price': '4,5' does not fit"),
        ("1,2\nsize,price,note\n3,4,x", "row 3"),
        ("", "no rows"),
    ],
)
def test_a_bad_cell_is_named(load, rows, message):
    with pytest.raises(ValueError, match=re.escape(message)):
        load("size,price\n" + rows)


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("Title\nsize;cost\n1,5;2,5", "no column 'price'. Its columns are: 'size', 'cost'."),
        ("Title\narea;cost\n1,5;2,5", "no column 'size'. Its columns are: 'area', 'cost'."),
        ("size,price,price\n1,2,3", "more than one column"),
        ("street,size,price\na,1,2\nb,3,4\nTotal,4,6", "row 4: 'total' looks like a summary"),
        ("size,price,note\n1,2,\n1,200,300,", "row 3: 4 cells"),
        ("size;price\n1,200;5", "row 2, column 'size': '1,200' is ambiguous"),
        ("size\tprice\n1.200\t5", "'1.200' is ambiguous"),
        (" \n", "empty"),
        ("PK\x03\x04", "workbook"),
    ],
)
def test_a_bad_file_is_refused_with_the_cause(load, text, message):
    with pytest.raises(ValueError, match=re.escape(message)):
        load(text)


def test_what_settles_whether_a_mark_is_for_thousands(load):
    assert load("size;price\n1,200;5", decimal=".")[0] == [1200]
    assert load("size;price\n1,200;5", decimal=",")[0] == [1.2]
    assert load("size;price;baths\n1.200;5;2,5")[0] == [1200]
    assert load("size;price;baths\n1.200;5;2.5")[0] == [1.2]
    assert load('size,price\n"1,200",1.200') == ([1200], [1.2])


def test_a_very_long_cell_in_another_column(load):
    assert load(f"size,price,note\n1,2,{'x' * 200_000}") == ([1], [2])


def test_per_cent_is_the_number_that_the_spreadsheet_holds(load):
    assert load("size,price\n7%,1\n12.5%,2")[0] == [0.07, 0.125]


def test_a_file_over_the_limit_is_refused(load, monkeypatch):
    monkeypatch.setattr(tables, "MAX_MEGABYTES", 1)
    with pytest.raises(ValueError, match="limit of 1 MB"):
        load("size,price\n" + "1,2\n" * 250_000)


def test_king_county_against_numpys_reader():
    x, y = load_csv(KING_COUNTY_FILE, KING_COUNTY_FEATURES, "price")
    assert np.array_equal(
        np.column_stack([x, y]), np.column_stack(king_county(KING_COUNTY_FEATURES))
    )


@seeded
@given(
    st.lists(st.integers(-(10**12), 10**12), min_size=1, max_size=5),
    st.sampled_from([",.", ".,", " ,", "'."]),
    st.sampled_from([0, 2, 3]),
)
def test_a_formatted_number_is_read_rightly_or_called_ambiguous(load, integers, marks, places):
    values = [n / 10**places for n in integers]
    cells = [f"{value:,.{places}f}".translate(str.maketrans(",.", marks)) for value in values]
    try:
        assert load("size;price\n" + "".join(f"{cell};1\n" for cell in cells))[0] == values
    except ValueError as error:
        assert "ambiguous" in str(error) and max(map(abs, integers)) < 10**6


@seeded
@given(
    st.lists(st.text(' ,;\t"\r\n07é', max_size=6), min_size=2, max_size=2),
    st.sampled_from(",;\t"),
    st.sampled_from(["utf-8", "utf-8-sig", "utf-16", "cp1252"]),
)
def test_writing_a_table_back_changes_only_the_chosen_cell(
    tmp_path_factory, cells, separator, encoding
):
    def sheet(mark):
        text = io.StringIO()
        rows = [["Title"], ["id", "name", "note", "mark"], ["007", *cells, mark], [], cells]
        csv.writer(text, delimiter=separator).writerows(rows)
        return text.getvalue().encode(encoding)

    path = tmp_path_factory.getbasetemp() / "sheet.csv"
    path.write_bytes(sheet(""))
    assert tables.read_table(path, ["id", "mark"]).to_bytes({3: {3: "9,5"}}) == sheet("9,5")
