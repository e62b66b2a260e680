from datetime import datetime

import pytest

from course_tools.lms.dates import read_time


@pytest.mark.parametrize(
    "text",
    [
        "Mar 19, 2027 926 PM",
        "19 March, 2027 926 PM",
        "Friday, 19 March 2027, 9:26 PM",
        "19 maart 2027 2126",
        "19 mars 2027 21 h 26",
        "19. März 2027 21_26",
        "19 de marzo de 2027 926 p. m.",
        "19 марта 2027 г. 2126",
        "2027年3月19日 2126",
        "2027-03-19 2126",
        "3-19-2027 926 PM",
        "19.03.2027 21.26",
    ],
)
def test_one_time_in_many_spellings(text):
    assert read_time(text) == datetime(2027, 3, 19, 21, 26)


def test_midnight_and_noon():
    assert [read_time(f"Jan 5, 2027 1201 {half}").hour for half in ("AM", "PM")] == [0, 12]


@pytest.mark.parametrize(
    "text",
    ["01-02-2027 1000", "31 Feb 2027 1000", "9 March 2027", "2027年3月9日 下午 926", "-", ""],
)
def test_a_time_in_doubt_is_not_read(text):
    assert read_time(text) is None
