"""Downloads beyond the ordinary Canvas and Moodle ones, and files that wait for a person."""

import json
from datetime import datetime
from pathlib import Path
from zipfile import ZipFile

import openpyxl
import pytest
from click.testing import CliRunner
from lms_course import PS1, PS2, collect, handed_in_at, versions, work
from lms_files import MOODLE_HEADER, TUESDAY, moodle_row, zipped

from course_tools.cli import main
from course_tools.course import Course
from course_tools.errors import CourseError
from course_tools.gradebook.class_results import class_results
from course_tools.lms import unpacking
from course_tools.lms.unplaced import dismiss_file, give_file, unplaced_files
from course_tools.submissions.collection import read_collection


def test_subfolders_survive_and_wrapping_folders_do_not(course):
    collect(
        course,
        {
            "a_4401_1_w.zip": zipped({"mine/x.ipynb": "one", "mine/utils/maths.py": "m"}),
            "b_4402_2_x.ipynb": "two",
            "b_4402_3_utils.zip": zipped({"utils/maths.py": "m"}),
            "c_4403_4_w.zip": zipped({"a": "file", "a/b.py": "under it", "a/b.py/c": "and that"}),
        },
    )
    found = work(course)
    assert found["4401"] == {"x.ipynb": "one", "utils/maths.py": "m"}
    assert found["4402"] == {"x.ipynb": "two", "utils/maths.py": "m"}
    assert sorted(found["4403"].values()) == ["and that", "file", "under it"]


def test_one_student_may_hand_in_as_many_notebooks_as_the_assignment_has(course):
    (course.source(PS1) / "second.ipynb").write_text("{}")
    collect(course, {"ann/a.ipynb": "1", "ann/b.ipynb": "2"}, roster=None)
    assert work(course) == {"ann": {"a.ipynb": "1", "b.ipynb": "2"}}


def test_every_member_of_a_moodle_group_gets_its_work(course):
    groups = ["Group", "Team Blue", "Team_R&D", "Team_R&D"]
    rows = [MOODLE_HEADER, *(moodle_row(n, n) for n in (1, 2, 3))]
    rows = [[*row[:4], group, *row[4:]] for row, group in zip(rows, groups, strict=True)]
    collect(course, {"Team Ramp;D_1_assignsubmission_file/x.ipynb": "red"}, rows)
    assert work(course) == {f"s0{n}@example.org": {"x.ipynb": "red"} for n in (2, 3)}
    collection = read_collection(course, PS1)
    assert collection.participants["s03@example.org"] == "3"
    assert collection.partners("s02@example.org") == ["s03@example.org"]


def test_a_student_keeps_their_id_when_moodle_reveals_their_name(course):
    rows = [MOODLE_HEADER, moodle_row(501, 1)]
    blind = [[row[0], *row[3:]] for row in rows]
    collect(course, {"Participant_501_assignsubmission_file/x.ipynb": "one"}, blind)
    collect(course, {". Student_501_assignsubmission_file/x.ipynb": "one"}, rows)
    assert work(course) == {"participant-501": {"x.ipynb": "one"}}


def test_blackboard(course):
    rows = [["Last Name", "First Name", "Username", "PS1 [Total Pts: 100 Score] |123"]]
    rows += [["Student 01", "Simulated", "s01", ""]]
    first, second = (f"PS1_s01_attempt_2027-01-0{day}-12-00-00" for day in (4, 5))
    files = {f"{second}_b.ipynb": "new", f"{first}_a.ipynb": "old", f"{first}_data.csv": "d"}
    files |= {f"{first}.txt": "receipt", f"{second}.txt": "receipt"}
    for outcome in ("1 new", "1 unchanged"):
        how = {"encoding": "utf-16", "delimiter": "\t"}
        assert outcome in collect(course, files, rows, options=["--timezone=Europe/Paris"], **how)
        assert work(course) == {"s01": {"b.ipynb": "new", "data.csv": "d"}}
        assert versions(course) == ["old"]
    assert handed_in_at(course, "s01") == datetime(2027, 1, 5, 11)
    assert "not a time zone" in collect(course, files, rows, options=["--timezone=X"], status=1)


BRIGHTSPACE = [
    ["OrgDefinedId", "Username", "Last Name", "First Name", "End-of-Line Indicator"],
    ["#N0123456", "#s01", "Student", "Simulated", "#"],
    ["#N0123457", "#s02", "Other", "Simulated", "#"],
]


@pytest.mark.parametrize(
    ("name", "old", "new"),
    [
        ("Simulated Student - {}/x.ipynb", "Mar 10, 2027 959 AM", "Mar 10, 2027 1159 PM"),
        ("Simulated Student - {} - x.ipynb", "9 maart 2027 1000", "10 maart 2027 2359"),
        (
            "N0123456 - Simulated Student- {} - x.ipynb",
            "9 March, 2027 926 PM",
            "10 March, 2027 1159 PM",
        ),
    ],
)
def test_two_brightspace_hand_ins_are_two_attempts(course, name, old, new):
    files = {f"1-2 - {name.format(new)}": "new", f"1-2 - {name.format(old)}": "old"}
    files["index.html"] = "list"
    assert "Not placed" not in collect(course, files, BRIGHTSPACE, options=["--timezone=UTC"])
    assert (work(course), versions(course)) == ({"s01": {"x.ipynb": "new"}}, ["old"])
    assert handed_in_at(course, "s01") == datetime(2027, 3, 10, 23, 59)


def test_brightspace_attempts_in_an_unknown_order_are_not_merged(course):
    files = {f"1-2 - Simulated Student - {d}-2027 1000/x.ipynb": d for d in ("01-02", "02-01")}
    files["3-2 - Simulated Other - 01-02-2027 1000/x.ipynb"] = "only"
    assert "to say which is last" in collect(course, files, BRIGHTSPACE)
    assert work(course) == {"s02": {"x.ipynb": "only"}}
    assert [each.candidates for each in unplaced_files(course, PS1)] == [["s01"], ["s01"]]


def zipped_on_windows(names, encoding):
    """zipfile writes only UTF-8, so stand-ins of the same length are swapped afterwards."""
    encoded = {f"{n}".ljust(len(x.encode(encoding)), "~"): x for n, x in enumerate(names)}
    data = zipped(dict.fromkeys(encoded, "work"))
    for stand_in, name in encoded.items():
        data = data.replace(stand_in.encode(), name.encode(encoding))
    return data


@pytest.mark.parametrize("with_roster", [False, True])
@pytest.mark.parametrize(
    ("encoding", "names"),
    [
        ("gbk", ["张三", "李四", "王五"]),
        (
            "cp932",
            ["山田太郎", "ソニー表", "佐藤花子"],
        ),  # two of these hold the byte of a backslash
        ("cp850", ["Müller", "Weiß", "François"]),
        ("cp866", ["Иванов", "Петрова", "Сидоров"]),
        ("cp949", ["홍길동", "김철수", "이영희"]),
    ],
)
def test_zips_made_on_windows(course, encoding, names, with_roster):
    roster = [["id", "name"], *([f"s{n}", name] for n, name in enumerate(names))]
    data = zipped_on_windows([f"{name}/work.ipynb" for name in names], encoding)
    collect(course, data, roster if with_roster else None)
    assert set(work(course)) == ({"s0", "s1", "s2"} if with_roster else set(names))


def test_a_workbook_for_a_roster_and_a_log_that_cannot_hold_its_names(course):
    book = openpyxl.Workbook()
    for row in [["名单"], ["序号", "学号", "姓名"], [1, 2024001, "张三"], [2, 2024002, "李四"]]:
        book.active.append(row)
    book.save("class.xlsx")
    Path("work.zip").write_bytes(zipped({"2024001-张三.zip": zipped({"作业.ipynb": "one"})}))
    arguments = ["collect", PS1, "work.zip", "--roster", "class.xlsx"]
    done = CliRunner(charset="cp1252").invoke(main, arguments, catch_exceptions=False)
    assert "(2024002)" in done.output
    assert work(course) == {"2024001": {"作业.ipynb": "one"}}


def test_one_students_crowded_zip_leaves_the_next_ones_alone(course, monkeypatch):
    monkeypatch.setattr(unpacking, "MAX_FILES", 5)
    monkeypatch.setattr(unpacking, "MAX_FILES_OF_STUDENT", 3)
    sizes = {4401: 3, 4402: 4, 4403: 3}
    files = {f"a_{id_}_1_w.zip": zipped(dict.fromkeys("abcd"[:n], "")) for id_, n in sizes.items()}
    assert "(4402): w.zip stays packed" in collect(course, files)
    assert (course.submitted("4403", PS1) / "c").is_file()


def test_an_unplaced_file_waits_until_it_is_given_or_dismissed(course):
    pair = zipped({"w/x.ipynb": "ours", "w/utils/maths.py": "m"})
    files = {"a_4401_1_x.ipynb": "mine", "s01 and s02.zip": pair, "notes.txt": "stray"}
    collect(course, files)
    shared, stray = unplaced_files(course, PS1)
    assert (shared.candidates, stray.path.read_text()) == (["4401", "4402"], "stray")
    for students in ([], ["4401", "../x"]):
        with pytest.raises(CourseError, match="student"):
            give_file(course, PS1, shared.name, students)

    give_file(course, PS1, shared.name, shared.candidates)
    dismiss_file(course, PS1, stray.name)
    with pytest.raises(CourseError, match="not waiting"):
        give_file(course, PS1, shared.name, ["4403"])
    assert "Not placed" not in collect(course, files)
    assert work(course) == {
        "4401": {"x.ipynb": "mine", "x (2).ipynb": "ours", "utils/maths.py": "m"},
        "4402": {"x.ipynb": "ours", "utils/maths.py": "m"},
    }
    assert (
        "4402" not in read_collection(course, PS1).missing(course.students(PS1))
        and stray.path.is_file()
    )
    collect(course, files | {"notes.txt": "another file of that name"})
    assert [each.name for each in unplaced_files(course, PS1)] == ["notes.txt (2)"]
    assert read_collection(course, PS1).partners("4402") == ["4401"]
    collect(course, {"a_4401_2_x.ipynb": "mine again"})
    assert read_collection(course, PS1).partners("4402") == []


def test_a_better_roster_places_what_was_unplaced(course):
    files = {"s1/x.ipynb": "one", "s2/x.ipynb": "two"}
    assert "Not placed" in collect(course, files, [["id"], ["s1"]])
    assert "Not placed" not in collect(course, files, [["id"], ["s1"], ["s2"]])


def test_a_class_in_format_1_is_unchanged_by_collecting_again(tmp_path, monkeypatch):
    with ZipFile(Path(__file__).parents[1] / "gradebook/format_1_class.zip") as archive:
        archive.extractall(tmp_path)
    monkeypatch.chdir(tmp_path)
    course = Course.find()
    scores = {student: each.score for student, each in class_results(course, PS2).items()}
    texts = {student: files[f"{PS2}.ipynb"] for student, files in work(course, PS2).items()}
    files = {f"a_{s}_{int(s) + 4600}_{PS2}.ipynb": texts[s] for s in ("4401", "4412")}
    files["a_4402_9002_w.zip"] = zipped({f"w/{PS2}.ipynb": texts["4402"]})
    files[f"a_LATE_4404_9004_{PS2}.ipynb"] = texts["4404"]
    Path("again.zip").write_bytes(zipped(files, (2030, 1, 1, 0, 0, 0)))
    done = CliRunner().invoke(main, ["collect", PS2, "again.zip", "--roster=roster.csv"])
    assert "4 unchanged" in done.output and scores["4404"]
    assert {student: each.score for student, each in class_results(course, PS2).items()} == scores


@pytest.mark.parametrize(
    ("extra", "digest", "repair"),
    [({}, "da5755825c20", "mended"), ({".gitignore": "g"}, "338a34bf20ce", "one")],
)
def test_work_that_format_1_flattened_is_unchanged(course, extra, digest, repair):
    """The digests are those that version 1.0 gave these zips."""
    flat = {"x.ipynb": repair, "maths.py": "m"} | {name[1:]: text for name, text in extra.items()}
    course.submitted("4401", PS1).mkdir(parents=True)
    for name, text in flat.items():
        (course.submitted("4401", PS1) / name).write_text(text)
    hand_in = {"digest": digest, "upload": 1, "saved": "", "participant": ""}
    (course.root / "collected" / PS1).mkdir(parents=True)
    (course.root / "collected" / PS1 / "collection.json").write_text(
        json.dumps({"hand_ins": {"4401": hand_in}})
    )
    inside = {"x.ipynb": "one", "utils/maths.py": "m", **extra}
    for _ in range(2):
        assert "1 unchanged" in collect(course, zipped({"a_4401_1_w.zip": zipped(inside)}, TUESDAY))
    assert work(course) == {"4401": flat}
    collect(course, {"a_4401_2_w.zip": zipped(inside | {"x.ipynb": "new"})})
    assert work(course) == {"4401": {"x.ipynb": "new", "utils/maths.py": "m"}}
