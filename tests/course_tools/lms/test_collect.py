import stat
from datetime import datetime, timedelta
from zipfile import ZipFile, ZipInfo

import pytest
from click.testing import CliRunner
from lms_course import DUE, PS1, PS2, collect, handed_in_at, set_due_date, versions, work
from lms_files import CANVAS, MOODLE_HEADER, TUESDAY, moodle_row, zipped

from course_tools.cli import main
from course_tools.lms import unpacking
from course_tools.submissions.collection import read_collection


def test_a_canvas_download(course):
    output = collect(
        course,
        {
            "student01simulated_4401_9001_ps1 (1).ipynb": "one",
            "student01simulated_4401_9002_data.csv": "data",
            "_LATE_4402_9003_宿題_4401_7_x.IPYNB": "two",
            "student_03_simulated_4403_9004_LATE_x.ipynb": "three",
            "student04simulated_4404_text.html": "text",
            "stranger_9999_4401_2026_x.ipynb": "not on the roster",
            "anon_aB3x_4401_1_x.ipynb": "anonymous",
            "notes.txt": "stray",
            "__MACOSX/._student01simulated_4401_9001_x.ipynb": "junk",
            ".DS_Store": "junk",
        },
    )
    assert work(course) == {
        "4401": {"ps1 (1).ipynb": "one", "data.csv": "data"},
        "4402": {"宿題_4401_7_x.ipynb": "two"},
        "4403": {"LATE_x.ipynb": "three"},
        "4404": {"text.html": "text"},
    }
    collection = read_collection(course, PS1)
    assert (
        collection.missing(course.students(PS1)) == ["4405"] and "Late (1):\n  Student 02" in output
    )
    assert len(collection.unplaced) == 3
    for expected in [*collection.unplaced, "Student 05, Simulated (4405)", "only text.html"]:
        assert expected in output
    with course.gradebook() as gradebook:
        absent = gradebook.find_student("4405")
        assert (absent.first_name, absent.last_name) == ("Simulated", "Student 05")


def test_moodle_namesakes_keep_their_own_work_across_assignments(course):
    for assignment, (a, b) in [(PS1, (501, 502)), (PS2, (502, 501))]:
        twins = [moodle_row(a, 1, "模拟 学生"), moodle_row(b, 2, "模拟 学生")]
        files = {
            f"all/模拟 学生_{a}_assignsubmission_file/x.ipynb": "one",
            f"模拟 学生_{b}_assignsubmission_file_/sub/y.ipynb": "two",
            "Simulated Student 03_503_assignsubmission_file_my_work.ipynb": "three",
        }
        collect(course, files, [MOODLE_HEADER, *twins, moodle_row(503, 3)], assignment)
        assert work(course, assignment) == {
            "s01@example.org": {"x.ipynb": "one"},
            "s02@example.org": {"y.ipynb": "two"},
            "s03@example.org": {"my_work.ipynb": "three"},
        }


@pytest.mark.parametrize("rows", [[moodle_row(601, 1)], [moodle_row(501, 2), moodle_row(502, 1)]])
def test_another_assignments_worksheet_is_refused(course, rows):
    files = {"Simulated Student 01_501_assignsubmission_file/x.ipynb": "one"}
    assert "worksheet of its own" in collect(course, files, [MOODLE_HEADER, *rows], status=1)


def test_another_assignments_download_is_refused(course):
    files = {f"a_440{n}_900{n}_{PS2}.ipynb": "" for n in (1, 2)}
    assert PS2 in collect(course, files, status=1)
    assert work(course) == {}


def test_plain_folders_with_a_roster(course):
    files = {
        "class/s01/x.ipynb": "one",
        "class/Simulated Student 02/x.ipynb": "two",
        f"class/000733/{PS1}/x.ipynb": "three",
        f"class/000733/{PS2}/x.ipynb": "other",
        "class/stranger/x.ipynb": "stray",
    }
    collect(course, files)
    expected = {"4401": "one", "4402": "two", "4403": "three"}
    assert work(course) == {student: {"x.ipynb": text} for student, text in expected.items()}
    assert len(read_collection(course, PS1).unplaced) == 2


def test_a_folder_named_after_namesakes_is_not_guessed_at(course):
    twins = [MOODLE_HEADER, moodle_row(1, 1, "Simulated Twin"), moodle_row(2, 2, "Simulated Twin")]
    assert "more than one" in collect(course, {"Simulated Twin/x.ipynb": ""}, twins, status=1)


def test_plain_folders_on_disk_without_a_roster(course, tmp_path):
    for student in ["s01", "s02"]:
        (tmp_path / "in" / "class" / student).mkdir(parents=True)
        (tmp_path / "in" / "class" / student / "x.ipynb").write_text(student)
    (tmp_path / "in/class/s01/timestamp.txt").write_text("2026-10-05 10:00:00 UTC")
    assert CliRunner().invoke(main, ["collect", PS1, str(tmp_path / "in")]).exit_code == 0
    assert work(course) == {"s01": {"x.ipynb": "s01"}, "s02": {"x.ipynb": "s02"}}
    assert handed_in_at(course, "s01") == datetime(2026, 10, 5, 10)


@pytest.mark.parametrize(
    ("names", "message"),
    [
        (["submissions/a_4401_1_x.ipynb", "submissions/b_4402_2_x.ipynb"], "--roster must be"),
        ([f"{PS1}/{PS1}.ipynb"], "named after an assignment"),  # the handout, by mistake
    ],
)
def test_without_a_roster_a_wrapping_folder_is_not_taken_for_a_student(course, names, message):
    assert message in collect(course, dict.fromkeys(names, ""), roster=None, status=1)
    assert work(course) == {}


def test_a_students_own_zip_is_unpacked_and_a_bad_one_harms_nobody(course):
    output = collect(
        course,
        {
            "a_4401_1_w.zip": zipped({"a/x.ipynb": "one", "A/X.ipynb": "also", "._x": "junk"}),
            "b_4402_2_w.zip": "cut short",
        },
    )
    assert work(course) == {
        "4401": {"a/x.ipynb": "one", "A/X (2).ipynb": "also"},
        "4402": {"w.zip": "cut short"},
    }
    assert "w.zip stays packed" in output


def test_names_in_utf8_that_the_zip_does_not_declare(course):
    data = zipped({"a_4401_1_??????.ipynb": "one"}).replace(b"??????", "宿題".encode())
    collect(course, data)
    assert work(course) == {"4401": {"宿題.ipynb": "one"}}


@pytest.mark.parametrize("due_date_first", [True, False])
def test_only_canvas_late_work_is_after_the_due_date(course, due_date_first):
    if due_date_first:
        set_due_date(course)
    forged = {"b_LATE_4402_3_timestamp.txt": "2020-01-01 00:00:00 UTC"}
    files = {"a_4401_1_x.ipynb": "", "b_LATE_4402_2_x.ipynb": "", **forged}
    output = collect(course, files)
    assert ("no due date" in output) != due_date_first
    assert handed_in_at(course, "4401") is None
    assert "Late (1):\n  Student 02" in output
    set_due_date(course)
    collect(course, files)
    assert handed_in_at(course, "4402") == DUE + timedelta(seconds=1)


@pytest.mark.parametrize(
    ("status", "when", "hours_late", "remark"),
    [
        ("Submitted for grading - 2 days 3 hours late - Graded", "-", 51, ""),
        ("Zur Bewertung abgegeben - 2 Tage zu spät", "-", 48, ""),
        ("Submitted for grading", "Monday, 5 October 2026, 8:00 AM", 0, ""),  # in Tokyo, say
        # A student or a group can have a due date of their own, which the status does not mention.
        ("Submitted for grading", "Wednesday, 7 October 2026, 1:59 PM", 0, "not late by Moodle's"),
        ("Submitted - Extension granted until: 9 October 2026", "7 October 2026, 1:59 PM", 0, ""),
        ("Draft (not submitted) - Assignment is overdue by: 3 days", "-", 0, "still a draft"),
    ],
)
def test_moodle_lateness(course, status, when, hours_late, remark):
    set_due_date(course)
    roster = [MOODLE_HEADER, moodle_row(501, 1, status=status, when=when)]
    output = collect(course, {"S_501_assignsubmission_file/x.ipynb": ""}, roster)
    late_by = (handed_in_at(course, "s01@example.org") or DUE) - DUE
    assert late_by == timedelta(hours=hours_late)
    assert ("Late (1)" in output) == bool(hours_late)
    assert remark in output and ("Worth a look" in output) == bool(remark)


def test_collecting_again_keeps_a_repair_by_hand_and_students_not_in_the_download(course):
    collect(course, {"a_4401_1_x.ipynb": "broken", "b_4402_2_x.ipynb": "two"})
    (course.submitted("4401", PS1) / "x.ipynb").write_text("mended")
    assert "1 unchanged" in collect(course, {"a_4401_1_x.ipynb": "broken"})
    assert work(course) == {"4401": {"x.ipynb": "mended"}, "4402": {"x.ipynb": "two"}}
    assert read_collection(course, PS1).missing(course.students(PS1)) == ["4403", "4404", "4405"]


@pytest.mark.parametrize("order", [(0, 1), (1, 0), (0, 1, 0, 1, 0)])
@pytest.mark.parametrize("lms", ["Canvas", "Moodle"])
def test_the_newest_work_counts_in_any_order_and_the_rest_is_kept(course, lms, order):
    if lms == "Canvas":
        roster, student = CANVAS, "4401"
        downloads = [{"a_4401_1_old.ipynb": "old"}, {"a_4401_2_new.ipynb": "new"}]
    else:
        roster, student = [MOODLE_HEADER, moodle_row(501, 1)], "s01@example.org"
        folder = "S_501_assignsubmission_file"
        newer = zipped({f"{folder}/new.ipynb": "new"}, TUESDAY)
        downloads = [{f"{folder}/old.ipynb": "old"}, newer]
    for which in order:
        collect(course, downloads[which], roster)
    assert work(course) == {student: {"new.ipynb": "new"}}
    assert versions(course) == ["old"]


def test_collecting_again_keeps_a_time_set_by_hand(course):
    collect(course, {"a_LATE_4401_1_x.ipynb": ""})
    (course.submitted("4401", PS1) / "timestamp.txt").write_text("2026-10-07 12:00:00 UTC")
    set_due_date(course)
    collect(course, {"a_LATE_4401_1_x.ipynb": ""})
    assert handed_in_at(course, "4401") == datetime(2026, 10, 7, 12)


def test_work_put_in_by_hand_is_kept(course):
    course.submitted("4401", PS1).mkdir(parents=True)
    (course.submitted("4401", PS1) / "x.ipynb").write_text("by e-mail")
    assert "Replaced" in collect(course, {"a_4401_1_x.ipynb": "by Canvas"})
    assert versions(course) == ["by e-mail"]


@pytest.mark.parametrize(
    ("files", "limit", "message"),
    [
        ({"../out.ipynb": ""}, {}, "leaves its folder"),
        ({"s01\\..\\..\\out.ipynb": ""}, {}, "leaves its folder"),
        ({"/out.ipynb": ""}, {}, "leaves its folder"),
        ({"C:\\out.ipynb": ""}, {}, "leaves its folder"),
        ({"a/" * 30 + "x": ""}, {}, "limit of 20 folders"),
        ({"a": "", "b": ""}, {"MAX_FILES": 2}, "limit of 2 files"),
        ({"a": "0" * 1_000_001}, {"MAX_FILE_MEGABYTES": 1}, "limit of 1 MB"),
        (dict.fromkeys("ab", "0" * 600_000), {"MAX_TOTAL_MEGABYTES": 1}, "limit of 1 MB"),
    ],
)
def test_a_refused_archive_changes_nothing(course, monkeypatch, files, limit, message):
    for name, value in limit.items():
        monkeypatch.setattr(unpacking, name, value)
    before = set(course.root.parent.rglob("*"))
    output = collect(course, {"a_4401_1_x.ipynb": "fine", **files}, status=1)
    assert message in output and len(output.splitlines()) == 1
    made = {path.name for path in set(course.root.parent.rglob("*")) - before}
    assert made <= {"download.zip", "roster.csv", ".grading.lock"}


def test_a_link_is_refused(course, tmp_path):
    link = ZipInfo("a_4401_1_x.ipynb")
    link.external_attr = stat.S_IFLNK << 16
    with ZipFile(tmp_path / "link.zip", "w") as archive:
        archive.writestr(link, "elsewhere")
    assert "is a link" in collect(course, (tmp_path / "link.zip").read_bytes(), status=1)


def test_a_damaged_download_is_refused(course):
    whole = zipped({"a_4401_1_x.ipynb": "fine" * 50})
    for damaged in [whole[:-30], whole[:50] + b"\xff\xff" + whole[52:]]:
        assert "cannot be read as a zip" in collect(course, damaged, status=1)
    assert work(course) == {}
