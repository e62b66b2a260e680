"""Downloads, interruptions and a person's placings, one after another."""

import json
import shutil
from itertools import permutations
from pathlib import Path
from unittest.mock import patch

import pytest
from lms_course import DUE, PS1, collect, handed_in_at, set_due_date, versions, work
from lms_files import MONDAY, MOODLE_HEADER, TUESDAY, moodle_row, zipped

from course_tools.errors import CourseError
from course_tools.files import content_digest, fill_folder, write_whole
from course_tools.gradebook.upgrade import upgrade
from course_tools.lms.unplaced import (
    dismiss_file,
    give_file,
    take_back,
    unplaced_files,
)
from course_tools.submissions.collection import read_collection, write_collection

WEDNESDAY = (2026, 10, 7, 9, 0, 0)
HOUR, DAY, ANN = 3600, 86400, "s01@example.org"


def arrivals(course, student):
    return read_collection(course, PS1).arrivals(student, course.submitted(student, PS1))


def from_moodle(course, status, when, saved=MONDAY, options=()):
    download = zipped({"S_501_assignsubmission_file/x.ipynb": "same"}, saved)
    sheet = [MOODLE_HEADER, moodle_row(501, 1, status=f"{status} -  - ", when=when)]
    return collect(course, download, sheet, options=options)


@pytest.mark.parametrize("order", list(permutations(range(3))))
def test_the_same_file_uploaded_again_late_is_on_time(course, order):
    """Canvas renames a second upload."""
    set_due_date(course)
    uploads = [("a_4401_1_x", "same"), ("a_LATE_4401_2_x", "other"), ("a_LATE_4401_3_x-1", "same")]
    for name, content in (uploads[each] for each in order):
        output = collect(course, {f"{name}.ipynb": content})
    assert work(course) == {"4401": {"x-1.ipynb": "same"}}
    assert sorted(each.least for each in arrivals(course, "4401")) == [0, 1]
    assert "Late" not in output and handed_in_at(course, "4401") is None


@pytest.mark.parametrize("saved", [MONDAY, TUESDAY])
def test_moodle_keeps_the_first_arrival_of_the_same_file(course, saved):
    set_due_date(course)
    from_moodle(course, "Submitted for grading", "Sunday, 4 October 2026, 4:00 PM")
    for _ in range(2):
        late = "Submitted for grading - 8 days 2 hours late"
        from_moodle(course, late, "Tuesday, 13 October 2026, 1:59 AM", saved)
    assert [each.least for each in arrivals(course, ANN)] == [0, 8 * DAY + 2 * HOUR]


def test_a_worksheet_from_before_the_upload_does_not_make_it_on_time(course):
    set_due_date(course)
    assert "worksheet is older" in from_moodle(course, "No submission", "-")
    assert [each.most for each in arrivals(course, ANN)] == [None]
    from_moodle(course, "Submitted for grading - 2 hours late", "5 October 2026, 1:59 AM", TUESDAY)
    from_moodle(course, "No submission", "-")
    assert [each.least for each in arrivals(course, ANN)] == [2 * HOUR]


@pytest.mark.parametrize(
    ("until", "zone", "extension"),
    [
        ("Monday, 5 October 2026, 11:59 PM", None, DAY),
        ("Tuesday, 6 October 2026, 1:59 AM", "Europe/Paris", DAY),
        ("Tuesday, 6 October 2026, 1:59 AM", None, None),
        (None, None, None),  # an override, which only the time gives away
    ],
)
def test_moodles_own_extension(course, until, zone, extension):
    set_due_date(course)
    status = "Submitted for grading - 6 hours 10 mins late"
    status += f" - Extension granted until: {until}" if until else ""
    options = [f"--timezone={zone}"] if zone else []
    for each in (options, []):  # forgetting the option loses nothing
        from_moodle(course, status, "Tuesday, 6 October 2026, 6:09 AM", options=each)
        (arrival,) = arrivals(course, ANN)
        assert (arrival.least, arrival.extension) == (6 * HOUR + 600, extension)


def stop_part_way(course, download, killed):
    """At the second student. A kill leaves the record as it was written before the first."""
    record, move, seen = course.root / "collected" / PS1 / "collection.json", shutil.move, []

    def moving(source, to):
        if "4402" in str(to):
            seen.append(record.read_bytes())
            raise SystemExit(9)
        move(source, to)

    with patch.object(shutil, "move", moving):
        collect(course, download, status=9)
    if killed:
        record.write_bytes(seen[0])


@pytest.mark.parametrize("killed", [False, True])
@pytest.mark.parametrize(("upload", "text"), [(3, "new"), (5, "old")])
def test_a_stopped_collection_is_finished_only_by_work_as_new(course, killed, upload, text):
    def download(upload, text):
        return {f"a_4401_{upload}_x.ipynb": text, f"b_4402_{upload + 1}_x.ipynb": text}

    collect(course, download(1, "old"))
    stop_part_way(course, download(3, "new"), killed)
    assert read_collection(course, PS1).unfinished
    assert "all marks wait" in collect(course, download(1, "old"))
    assert read_collection(course, PS1).unfinished
    assert "Next: course grade" in collect(course, download(upload, text))
    assert work(course) == {each: {"x.ipynb": text} for each in ("4401", "4402")}
    assert not read_collection(course, PS1).unfinished


def test_a_given_file_stays_beside_older_work_and_gives_way_to_newer(course):
    collect(course, zipped({"b_4402_2_x.ipynb": "two", "x.ipynb": "placed"}, TUESDAY))
    give_file(course, PS1, "x.ipynb", ["4401"])
    assert "stays beside" in collect(course, {"a_4401_1_x.ipynb": "draft"})
    assert work(course)["4401"] == {"x.ipynb": "draft", "x (2).ipynb": "placed"}
    assert not unplaced_files(course, PS1)
    collect(course, zipped({"a_4401_3_x.ipynb": "new"}, WEDNESDAY))
    assert work(course)["4401"] == {"x.ipynb": "new"}
    assert [each.name for each in unplaced_files(course, PS1)] == ["x.ipynb"]


def test_taking_a_file_back_leaves_all_as_it_was(course):
    pair = zipped({"x.ipynb": "ours", "data.csv": "d"})
    collect(
        course, {"a_4401_1_x.ipynb": "mine", "a_4401_2_data.csv": "d", "z_LATE_9_3_w.zip": pair}
    )
    before, (file,) = (work(course), read_collection(course, PS1)), unplaced_files(course, PS1)
    give_file(course, PS1, file.name, ["4401", "4402"])
    assert [each.least for each in arrivals(course, "4401")] == [0, 1]
    (course.submitted("4402", PS1) / "x.ipynb").write_text("mended")

    take_back(course, PS1, file.name)
    after = read_collection(course, PS1)
    assert (work(course), after.hand_ins) == (before[0], before[1].hand_ins)
    assert "4402" in after.missing(course.students(PS1)) and versions(course) == ["mended"]
    with pytest.raises(CourseError, match="neither given nor dismissed"):
        take_back(course, PS1, file.name)
    dismiss_file(course, PS1, file.name)
    assert not unplaced_files(course, PS1)
    take_back(course, PS1, file.name)
    assert [each.name for each in unplaced_files(course, PS1)] == [file.name]


def test_a_collection_that_version_2_wrote(course):
    """4401 and 4402 share an upload, 4403's time is a person's, and 4405 was given a late file."""
    stored = json.loads(Path(__file__).with_name("collection_format_2.json").read_text())
    for student, hand_in in stored["hand_ins"].items():
        time = "2026-10-07 01:59:00 UTC" if student == "4403" else hand_in["timestamp"]
        fill_folder(course.submitted(student, PS1), {"x.ipynb": student, "timestamp.txt": time})
    given = course.submitted("4405", PS1) / "x.ipynb"
    stored["kept"]["z_LATE_9_4_small.ipynb"]["digest"] = content_digest(given)[:16]
    write_whole(course.root / "collected" / PS1 / "collection.json", json.dumps(stored))

    for _ in range(2):  # the second time, there is nothing to convert
        upgrade(course, PS1)
        said = {
            student: [
                (x.time, x.zone_is_unknown, x.least, x.most) for x in arrivals(course, student)
            ]
            for student in course.students(PS1)
        }
        on_time, late = [("", False, 0, 0)], [("", False, 1, None)]
        assert said == {
            **dict.fromkeys(["4401", "4402", ANN], on_time),
            **dict.fromkeys(["4404", "4405"], late),
            "4403": [("2026-10-07 01:59:00", False, 0, 0)],
            "bb": [("2026-10-07 12:00:00", True, 0, 0)],
            "s02@example.org": [("", False, 30 * HOUR + 600, 30 * HOUR + 600)],
        }
        assert arrivals(course, "4405")[0].due == str(DUE)
        assert read_collection(course, PS1).partners("4401") == ["4402"]
        assert not unplaced_files(course, PS1)
        write_collection(course, PS1, read_collection(course, PS1))
    take_back(course, PS1, "z_LATE_9_4_small.ipynb")
    assert "4405" not in course.students(PS1)
