import csv
import io
import re

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from course_lib import KING_COUNTY_FEATURES, king_county, load_csv
from course_lib.data import csv_text, own_data, tables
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
        "size,price\n１１８０,２２１，９００円\n２５７０．５,－１５３８０００．２５円\n",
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
        ("cp950", ("面積", "價格"), "元"),
        ("cp949", ("면적", "가격"), "원"),
        ("gbk", ("面积", "价格"), "元"),
    ],
)
def test_encodings(load, encoding, names, sign):
    text = f"{','.join(names)}\n1180,221900 {sign}\n2570.5,-1538000.25 {sign}\n"
    assert load(text, encoding, names) == CLEAN
    many = "".join(f"{size},{size * 7}\n" for size in range(500, 900))
    assert load(f"{','.join(names)}\n{many}", encoding, names)[1][-1] == 899 * 7


def test_a_letter_far_down_the_file_settles_the_encoding(load):
    text = "size,price,town\n" + "1,2,Bonn\n" * 30_000 + "3,4,Köln\n"
    assert load(text, "cp1252")[1][-1] == load(text, "utf-8")[1][-1] == 4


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
        ("street,size,price\na,1,2\nb,3,4\nTotal,4,6", "row 4 looks like a summary"),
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
    monkeypatch.setattr(csv_text, "MAX_MEGABYTES", 2)
    assert len(load("size,price\n" + "1,2\n" * 250_000)[0]) == 250_000
    with pytest.raises(ValueError, match=r"limit of 1 MB .* plain numbers.*'\$2'"):
        load("size,price\n" + "1,$2\n" * 250_000)
    with pytest.raises(ValueError, match="limit of 2 MB"):
        load("size,price\n" + "1,2\n" * 500_000)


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


@pytest.mark.parametrize(
    "rows",
    [
        "700,230.000 €\n800,310.000 €",
        "700,$230.000\n800,$310.000",
        "700,1\n3.310,2",
        "700,1\n3.000,2",
        "700,1\n" * 500 + "3.310,2",
    ],
)
def test_a_point_that_could_separate_thousands_between_commas(load, rows):
    with pytest.raises(ValueError, match="is ambiguous"):
        load("size,price\n" + rows)
    grouped, plain = (load("size,price\n" + rows, decimal=mark) for mark in ",.")
    assert {
        round(a / b) for a, b in zip(grouped[0] + grouped[1], plain[0] + plain[1], strict=True)
    } == {1, 1000}


def test_three_decimals_in_a_clean_file(load):
    assert load("size,price\n1.234,5\n2.500,6")[0] == [1.234, 2.5]
    assert load("size,price\n2,5\n2.125,6\n2.5,9")[0] == [2, 2.125, 2.5]


def as_csv(rows, separator=","):
    lines = [separator.join(map(str, row)) for row in [("street", "size", "price"), *rows]]
    return "\n".join(lines)


SALES = [("Elm", 1180, 221900), ("Oak", 2570, 538000), ("Ash", 770, 180000), ("Fir", 1960, 604500)]


@pytest.mark.parametrize("label", ["Total sales", "合计", "Итого", ""])
@pytest.mark.parametrize(
    ("above", "summary", "below"),
    [
        (SALES, (6480, 1544400), []),
        (SALES, (1620, 1544400), []),  # a mean beside a sum
        (SALES, (4, 1544400), []),  # a count beside a sum
        (SALES, (1620, 386100), [("", 6480, 1544400)]),
        (SALES, (6480, 1544400), SALES),  # a subtotal
        ([], (6480, 1544400), SALES),
        (SALES[:2], (3750, 759900), []),
        ([("a", 1, 5), ("b", 4, 2), ("c", 2, 2)], (7, 9), []),
        ([("a", 1.2, 5.1), ("b", 2.3, 2.4), ("c", 3.4, 2.2)], (7.0, 9.6), []),  # rounded as shown
    ],
)
def test_a_summary_is_told_by_its_arithmetic(load, label, above, summary, below):
    with pytest.raises(ValueError, match=f"row {len(above) + 2} looks like a summary"):
        load(as_csv([*above, (label, *summary), *below]))


HOUSES = np.column_stack(king_county("sqft_living")).astype(int)
STATISTICS = {"Average": np.mean, "Total": np.sum, "Min": np.min, "Max": np.max}


def named(houses):
    return [(f"{i} Elm St", *house) for i, house in enumerate(houses)]


def with_summaries(houses, label):
    """Files as people leave them. `label` gives each summary row's first cell."""

    def row(name, numbers):
        return label(name), *np.round(numbers).astype(int)

    rows, total = named(houses), row("Total", houses.sum(0))
    block = [row(name, statistic(houses, 0)) for name, statistic in STATISTICS.items()]
    groups = np.split(houses, [9, 22])
    yield [*rows, *block, row("Count", [40, 40])]
    yield [*block, *rows]
    yield [*rows[1:], total]
    yield [*rows, ("New", 1500, 400000), total]
    yield [*rows, total, ("New", 1500, 400000)]
    yield [*rows, row("Median", np.median(houses, 0))]
    yield [*rows, row("Average", [houses[:, 0].mean(), houses[:, 1].mean().round(-3)])]
    yield [each for g in groups for each in [row("North Total", g.sum(0)), *named(g)]]
    yield [each for g in groups for each in [*named(g), row("North Average", g.mean(0))]]


@pytest.mark.parametrize("label", [str, str.upper, lambda name: ""])
@pytest.mark.parametrize("start", [0, 4000, 9000])
def test_no_summary_of_forty_real_sales_is_taken_for_a_house(load, start, label):
    for rows in with_summaries(HOUSES[start : start + 40], label):
        with pytest.raises(ValueError, match="looks like a summary"):
            load(as_csv(rows))


@pytest.mark.parametrize(
    "label",
    ["Total", "Grand total:", "Sub-total", "Sum of price", "Avg.", "Median", "Итого", "合计"],
)
@pytest.mark.parametrize("at", [0, 200, 400])
def test_a_label_is_enough_whatever_the_numbers(load, label, at):
    rows = named(HOUSES[:400])
    rows.insert(at, (label, 1500, 400000))
    with pytest.raises(ValueError, match=f"row {at + 2} looks like a summary"):
        load(as_csv(rows))


WIDE = np.column_stack(king_county(KING_COUNTY_FEATURES))[16_000:16_200]


def wide_csv(rows):
    header = ["size", "bedrooms", "bathrooms", "grade", "built", "price"]
    return "\n".join(",".join(map(str, row)) for row in [header, *rows])


@pytest.mark.parametrize("x", ["size", "bedrooms", "grade"])
@pytest.mark.parametrize("count", [4, 6, 8])  # the median of 5 is made of real cells, and may pass
def test_the_other_columns_give_away_a_summary_of_a_few_rows(load, x, count):
    for start in range(0, 200, 40):
        houses, deleted = WIDE[start : start + count], WIDE[start + count]
        rounded = [float(f"{mean:.3g}") for mean in houses.mean(0)]
        assert len(load(wide_csv(houses), names=(x, "price"))[0]) == count
        for summary in (np.median(houses, 0), rounded, houses.sum(0) + deleted):
            with pytest.raises(ValueError, match=f"row {count + 2} looks like a summary"):
                load(wide_csv([*houses, summary]), names=(x, "price"))


FIVE = [("Elm", 3, 220000), ("Oak", 3, 540000), ("Ash", 2, 180000), ("Fir", 4, 600000)]
FIVE.append(("Yew", 3, 510000))


@pytest.mark.parametrize("separator", ",;")
def test_a_blank_cell_or_an_empty_row_tips_the_balance(load, separator):
    def with_last(*rows):
        return load(as_csv([*FIVE, *rows], separator), decimal="." if separator == "," else ",")

    assert with_last(("Box", 3, 410000))[1][-1] == 410000  # the mean, but it could be a house
    assert with_last(("", 4, 730000))[1][-1] == with_last((), ("Box", 4, 730000))[1][-1] == 730000
    for rows in ([("", 3, 410000)], [("#DIV/0!", 3, 410000)], [(), ("", 3, 510000)]):
        with pytest.raises(ValueError, match=f"row {6 + len(rows)} looks like a summary"):
            with_last(*rows)


def test_a_row_out_of_all_proportion_is_refused_in_a_bare_table(load):
    with pytest.raises(ValueError, match="row 6 looks like a summary"):
        load("size,price\n0,431\n1,7200\n0,1800\n1,5100\n2,21000")


@pytest.mark.parametrize("count", [40, 3000])
@pytest.mark.parametrize("decimal", ".,")  # the quick reader, and the careful one
def test_the_refusal_says_how_to_keep_a_real_example(load, count, decimal):
    houses = HOUSES[:count]
    text = "Sales\n\n" + as_csv([("Max", 900, 99000), *named(houses), ("", *houses.sum(0))])
    keep = []
    for expected in ([4], [4, count + 5]):
        with pytest.raises(ValueError, match=re.escape(f"add keep={expected}.")):
            load(text, decimal=decimal, keep=keep)
        keep = expected
    assert len(load(text, decimal=decimal, keep=keep)[0]) == count + 2


@pytest.mark.parametrize("keep", [7, "7", [7.5], None])
def test_keep_must_list_row_numbers(load, keep):
    with pytest.raises(ValueError, match="keep must be a list"):
        load("size,price\n1,2", keep=keep)


def test_every_labelled_row_is_listed(load):
    rows = [*SALES, ("Total for Kent", 9000, 3000000), ("Min", 1, 2), ("Count", 5, 5)]
    with pytest.raises(ValueError, match=r"row 6 looks.*row 7, 8\."):
        load(as_csv(rows))


@pytest.mark.parametrize(
    "labels",
    [
        ["Good", "Average", "Poor", "Average"],
        ["Good", "Above average", "Poor", "Fair"],
        ["Elm St", "Mean Street", "Max Planck Way", "Summit Road"],
        ["sunny", "needs total renovation", "total renovation", "quiet"],
    ],
)
def test_words_that_describe_a_house_are_no_labels(load, labels):
    rows = [(label, *sale[1:]) for label, sale in zip(labels, SALES, strict=True)]
    assert load(as_csv(rows))[0] == [1180, 2570, 770, 1960]


@pytest.mark.parametrize(
    "x",
    [
        [1, 2, 3],
        [100, 200, 300],
        [1, 1, 2, 3, 5, 8],
        [0] * 5,
        [5] * 5,
        [-1, 1, -2, 2, 0],
        [2**n for n in range(22)],
    ],
)
def test_numbers_that_only_happen_to_add_up_are_data(load, x):
    assert load(as_csv([("Total", each, 2 * each) for each in x]))[0] == x


def test_real_sales_are_not_taken_for_summaries(load):
    sales = np.column_stack(king_county("bedrooms"))
    for start in range(0, 3000, 10):
        rows = sales[start : start + 3 + start % 7]
        assert len(load(as_csv([("", *row) for row in rows]))[0]) == len(rows)


@settings(seeded, max_examples=300)
@given(
    st.lists(
        st.tuples(
            st.sampled_from(["a", "", '"b,\n""c"""', '"d', 'e"f', ' "g,h"', '"i"j', "#", "k,l"]),
            *[st.sampled_from(["700", "3.310", "2.5", " 7 ", '"8"', "-1e3", "inf", "1_0", ""])] * 2,
        ),
        min_size=1,
        max_size=3,
    ),
    st.sampled_from(",;\t"),
)
def test_the_quick_reader_agrees_with_the_careful_one(tmp_path_factory, rows, separator):
    path = tmp_path_factory.getbasetemp() / "either.csv"
    path.write_text('"A\ntitle"\n\n' + as_csv(rows, separator))
    arguments = path, ["size", "price"], None
    if quick := own_data.read_all_at_once(*arguments):
        assert np.array_equal(quick, own_data.read_cell_by_cell(*arguments))


def test_a_clean_file_is_not_read_cell_by_cell(load, monkeypatch):
    monkeypatch.delattr(own_data, "read_cell_by_cell")
    assert (
        load(
            'Sales\r\n\r\nstreet,size,price\r\n"Elm, 4",1180,221900\r\nÅs,2570.5,-1538000.25',
            "utf-8-sig",
        )
        == CLEAN
    )
