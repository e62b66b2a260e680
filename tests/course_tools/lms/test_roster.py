import re

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from lms_files import CANVAS, MOODLE_HEADER, moodle_row, write_sheet

from course_tools.errors import CourseError
from course_tools.lms.mark_column import find_mark_column
from course_tools.lms.roster import safe_id
from course_tools.lms.systems import lms_of, read_sheet_of_class, roster_in
from course_tools.submissions.collection import Collection


@pytest.fixture
def roster(tmp_path):
    def read(rows, labels=(), **how):
        table = read_sheet_of_class(write_sheet(tmp_path / "roster.csv", rows, **how))
        return roster_in(table, labels, Collection())

    return read


def ids(roster):
    return [student.id for student in roster.students]


@pytest.mark.parametrize("delimiter", ",;\t")
@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "cp1252", "utf-16"])
def test_canvas_however_excel_saved_it(roster, encoding, delimiter):
    accented = ["Étudiant 06, Simulé à Århus", "4406.0", "", "", "", "", "", ""]
    rows = [["Autumn term"], [], *CANVAS, accented, [""] * 8]
    found = roster(rows, encoding=encoding, delimiter=delimiter)
    assert lms_of(found.table).name == "Canvas"
    assert ids(found) == ["4401", "4402", "4403", "4404", "4405", "4406"]
    assert found.students[-1].name == accented[0]


def test_canvas_rows_above_the_students(roster):
    rows = [CANVAS[0], ["", *[""] * 5, "Manual Posting"], ["    Mögliche Punkte", *CANVAS[1][1:]]]
    found = roster([*rows, CANVAS[2]])
    assert (ids(found), find_mark_column(found.table, "small", None).maximum) == (["4401"], 6)


def test_moodle_ids_outlast_the_participant_number(roster):
    first = roster([MOODLE_HEADER, moodle_row(501, 1), moodle_row(502, 2)])
    second = roster([MOODLE_HEADER, moodle_row(502, 1), moodle_row(501, 2)])
    assert ids(first) == ids(second) == ["s01@example.org", "s02@example.org"]


def test_namesakes_without_addresses_stay_apart(roster):
    rows = [["Participant 1", "Simulated Twin"], ["Participant 2", "Simulated Twin"]]
    assert len(set(ids(roster([["Identifier", "Full name"], *rows])))) == 2


def test_moodle_in_another_language(roster):
    header = ["ID", "Vollständiger Name", "E-Mail-Adresse", "Status", "Bewertung", "Bestwertung"]
    header += ["Bewertung kann geändert werden", "Zuletzt geändert (Bewertung)"]
    rows = [
        [f"Teilnehmer/in{n}", f"Simuliert {n}", f"s{n}@example.org", "Abgegeben", "", "20,00"]
        + ["Ja", "-"]
        for n in (501, 502)
    ]
    found = roster([header, *rows], delimiter=";", encoding="cp1252")
    assert (lms_of(found.table).name, ids(found)) == (
        "Moodle",
        ["s501@example.org", "s502@example.org"],
    )
    column = find_mark_column(found.table, "small", None)
    assert (column.title, column.maximum, column.decimal) == ("Bewertung", 20, ",")


def test_a_plain_list_keeps_leading_zeros(roster):
    found = roster([["id", "first_name", "last_name"], ["007", "Simulated", "Student 07"]])
    assert (ids(found), found.students[0].name) == (["007"], "Simulated Student 07")


@pytest.mark.parametrize("written", ["2,024,001", "2 024 001", "2.024.001", "2024001.0"])
def test_an_id_that_a_spreadsheet_formatted(roster, written):
    assert ids(roster([["Nr", "Matrikel"], [1, written]], ["2024001_x.ipynb"])) == ["2024001"]


def test_a_wide_plain_list_is_not_taken_for_moodle(roster):
    found = roster([["id", *"abcde"], ["s01", "x", "", "", "", "9"], ["s02", "y", "", "", "", "9"]])
    assert (lms_of(found.table).name, ids(found)) == ("files and folders", ["s01", "s02"])


@pytest.mark.parametrize(
    ("rows", "message"),
    [
        ([*CANVAS, CANVAS[2]], "rows 3 and 8 have the same id"),
        ([CANVAS[0], ["Simulated", "1.2E+17"]], "row 2: the ID '1.2E+17'"),
        ([CANVAS[0], ["Simulated", ""]], "row 2: the ID ''"),
        ([CANVAS[0], ["Student 01", *CANVAS[2]]], "row 2: 9 cells"),
        ([MOODLE_HEADER, ["nobody"]], "row 2: 'nobody'"),
        ([["size", "price"], [1, 2]], "Its columns are: size, price"),
        (CANVAS[:2], "lists no students"),
        ([], "empty"),
    ],
)
def test_a_damaged_roster_is_refused_with_the_cause(roster, rows, message):
    with pytest.raises(CourseError, match=re.escape(message)):
        roster(rows)


@pytest.mark.parametrize(
    ("titles", "chosen"),
    [
        (["PS10 (1)", "PS1 (2)"], "PS1 (2)"),
        (["Problem Set 2 (1)", "Problem Set 1: Model and cost (2)"], "(2)"),
        (["PS1 (1)", "ps1_model_and_cost (2)"], "(2)"),
        (["Quiz (1)", "Model and cost (2)"], "(2)"),
        (["Quiz (1)", "PS1"], "PS1"),
        (["Midterm (1)"], None),
        (["Homework 1 (7)", "Peer Survey 1 (8)"], None),
        (["PS1 resit (1)"], None),
        (["PS1 (1)", "PS 1 (2)"], None),
    ],
)
def test_a_canvas_column_is_chosen_only_when_it_is_certain(roster, titles, chosen):
    found = roster([["Student", "ID", *titles], ["Simulated", "1"]])
    if chosen:
        assert find_mark_column(found.table, "ps1_model_and_cost", None).title.endswith(chosen)
    else:
        with pytest.raises(CourseError, match="--column"):
            find_mark_column(found.table, "ps1_model_and_cost", None)


@settings(derandomize=True, deadline=None, database=None)
@given(st.sets(st.text("ab.*?[]/\\+ @-é学\n", min_size=1, max_size=70), min_size=2, max_size=8))
def test_ids_are_safe_and_distinct(labels):
    made = {safe_id(label) for label in labels}
    assert len(made) == len(labels)
    for each in made:
        assert not set(each) & set("*?[]/\\+ \n")
        assert each[0] not in ".-" and len(each.encode()) < 255


def test_a_gap_in_the_column_that_names_the_files_is_named(roster):
    rows = [["Matrikel", "Name"], ["2024001", "Ann Alpha"], ["", "Bob Beta"]]
    with pytest.raises(CourseError, match="row 3: 'Matrikel' is empty"):
        roster(rows, ["2024001_ps1.ipynb"])


@pytest.mark.parametrize(
    "rows",
    [
        [["id", "name", "quiz"], ["max", "", "3"], ["s2", "Sum", "4"], ["Total", "so far", "7"]],
        [["id", "name"], ["max", "Simulated"], ["s2", "Simulated"], ["", "合计:"], ["Count", "2"]],
        [
            ["OrgDefinedId", "Last Name", "Quiz Points Grade", "End-of-Line Indicator"],
            *([f"#{each}", "Simulated", "3", "#"] for each in ("max", "s2")),
            ["Class average", "", "3", "#"],
        ],
    ],
)
def test_a_row_of_totals_is_not_a_student(roster, rows):
    assert ids(roster(rows)) == ["max", "s2"]


@pytest.mark.parametrize(
    ("kind", "maximum"),
    [
        ("20", 20),
        ("up to 1,200 Score", 1200),
        ("20 Percentage", 100),
        ("20 Letter +/- 2", None),
        ("20 Complete/Incomplete", None),
        ("0 Text", None),
    ],
)
def test_a_blackboard_column_takes_marks_as_it_displays_them(roster, kind, maximum):
    table = roster([["Username", f"Small [Total Pts: {kind}] |7"], ["s01", ""]]).table
    if maximum:
        assert find_mark_column(table, "small", None).maximum == maximum
    else:
        with pytest.raises(CourseError, match="Primary Display to Score"):
            find_mark_column(table, "small", None)
