"""Whose each file is, from its name alone. None stands for a file that waits for a person."""

from datetime import datetime
from random import Random

import pytest
from lms_files import CANVAS, MOODLE_HEADER, moodle_row, write_sheet

from course_tools.lms.durations import DAY, HOUR, read_duration
from course_tools.lms.interface import Download, Unplaced
from course_tools.lms.systems import lms_of, place_files, read_sheet_of_class, roster_in
from course_tools.submissions.collection import Collection

PS1 = "ps1_model_and_cost"


@pytest.fixture
def place(tmp_path):
    def place(rows, names):
        paths, roster = [tuple(name.split("/")) for name in names], None
        if rows:
            table = read_sheet_of_class(write_sheet(tmp_path / "roster.csv", rows))
            roster = roster_in(table, [part for path in paths for part in path], Collection())
        found = place_files(Download(paths, roster, [PS1, "ps2"], datetime(2027, 1, 5, 23, 59)))
        return {"/".join(path): found[path][1] for path in paths}

    return place


@pytest.fixture
def expect(place):
    def expect(rows, owners):
        found = {
            name: None if isinstance(each, Unplaced) else " ".join(one.student for one in each)
            for name, each in place(rows, owners).items()
        }
        assert found == owners

    return expect


@pytest.mark.parametrize("language", ["English", "French", "French, blind"])
def test_a_moodle_group_is_not_the_participant_of_its_number(expect, language):
    header = ["Identifier", "Full name", "Status", "Group", "Grade", "Maximum Grade", "Changed"]
    if language != "English":
        header = ["Identifiant", "Nom complet", "Statut", "Groupe", "Note", "Note max", "Modifié"]
    groups = ["Team 1.1", "Team 11", "Team 11", "R&D_a - b"]
    rows = [header] + [
        [f"Participant {n}", f"S{n}", "Remis", group, "", "100.00", "-"]
        for n, group in enumerate(groups, start=1)
    ]
    if language.endswith("blind"):
        rows = [[row[0], *row[2:]] for row in rows]
    s = "participant-{}".format if language.endswith("blind") else "s{}".format
    expect(
        rows,
        {
            "Team 11_1_assignsubmission_file/x.ipynb": f"{s(2)} {s(3)}",
            "Team 1.1_2_assignsubmission_file/x.ipynb": s(1),
            "RD a - b_77_assignsubmission_file_x.ipynb": s(4),
            "Team Gone_3_assignsubmission_file/x.ipynb": None,
            "Default group_assignsubmission_file/x.ipynb": None,
            "Team 11-S3_3_assignsubmission_file_/x.ipynb": s(3),  # before Moodle 4.1
        },
    )


def test_group_work_with_a_worksheet_that_has_no_groups(expect):
    expect([MOODLE_HEADER, moodle_row(1, 1)], {"Team Red_1_assignsubmission_file/x.ipynb": None})


def test_moodle_blind_in_french(place):
    header = ["Identifiant", "Statut", "Note", "Note maximale", "Modifiable", "Remis le", "Noté le"]
    status = "Remis pour évaluation - En retard de 2 jours 3 heures - Noté -  - "
    rows = [
        ["Participant32", status, "", "20,00", "Oui", "vendredi 8 janvier 2027, 03:10", "-"],
        ["Participant33", "Remis pour évaluation -  - ", "", "20,00", "Oui", "-", "-"],
    ]
    names = [f"Participant_{n}_assignsubmission_file/x.ipynb" for n in (32, 33)]
    (late,), (on_time,) = place([header, *rows], names).values()
    assert (late.student, late.delay.least) == ("participant-32", 51 * HOUR + 11 * 60)
    assert on_time.delay.most == 0


def test_moodle_in_japanese(place, tmp_path):
    header = "ID,フルネーム,メールアドレス,ステータス,評点,最大評点,評定変更,提出,評定,コメント"
    status = "評定のため提出済み - 1 日 2 時間 遅く提出"
    row = ["参加者54", "模擬 学生", "s@example.org", status, "", "100.00", "Yes", "-", "-", ""]
    name = "模擬 学生_54_assignsubmission_file/x.ipynb"
    (owner,) = place([header.split(","), row], [name])[name]
    assert (owner.student, owner.delay.least) == ("s@example.org", 26 * HOUR)
    table = read_sheet_of_class(tmp_path / "roster.csv")
    assert (lms_of(table).mark_column(table, PS1), lms_of(table).comment_column(table)) == (4, 9)


@pytest.mark.parametrize(
    "text",
    [
        *("2 days 3 hours late", "2 Tage 3 Stunden später", "2 dies 3 hores tard"),
        *("2 días 3 horas después", "'2 dias 3 horas' atrasado", "2 dagen 3 uur laat"),
        *("2 giorni 3 ore in ritardo", "2 gün 3 saat sonrası", "Muộn 2 ngày 3 giờ"),
        *("2 天 3 小时之后", "закончился 2 дн. 3 ч. назад", "2 일 3 시간 늦음"),
    ],
)
def test_durations_in_many_languages(text):
    assert read_duration(text) == (2 * DAY + 3 * HOUR, HOUR)


@pytest.mark.parametrize("text", ["Team 2", "2 blorps 3 hours", "3 hours 2 days", "late"])
def test_what_is_not_a_duration(text):
    assert read_duration(text) is None


def test_canvas_groups_and_its_test_student(expect, place):
    test_student = ["Student, Test", "77", "", "0a1b", "", "", "", ""]
    owners = {
        "Team_3_4402_9003_x.ipynb": "4402",
        "Team_4_LATE_4403_9004_x.ipynb": "4403",
        "studenttest_77_9005_x.ipynb": "",
        "student01simulated_4401_1_Bob_5_assignsubmission_file_x.ipynb": "4401",
    }
    expect([*CANVAS, test_student], owners)
    (owner,) = place(CANVAS, owners)["Team_3_4402_9003_x.ipynb"]
    assert [part for part in owner.reply_as.split("_") if part.isdigit()] == ["4402", "9003"]
    with_user_3 = [*CANVAS, ["Student 06, Simulated", "3", "", "", "", "", "", ""]]
    expect(with_user_3, {"Team_3_4402_9003_x.ipynb": None})


CHINESE = [["序号", "学号", "姓名", "班级"]] + [
    [n, f"202400{n}", name, "一班"] for n, name in enumerate(["张三", "李四", "王五"], start=1)
]


@pytest.mark.parametrize("id_title", ["学号", "Matrikel"])
def test_an_id_that_is_a_whole_word_of_the_name(expect, id_title):
    expect(
        [["序号", id_title, "姓名", "班级"], *CHINESE[1:]],
        {
            "2024001_张三.ipynb": "2024001",
            "2024002-李四.zip": "2024002",
            "一班/王五2024003/ps1 (1).ipynb": "2024003",
            f"{PS1}_2024003 (2).ipynb": "2024003",
            "李四.ipynb": "2024002",
            "20240011_赵六.ipynb": None,
            "2024001_李四.ipynb": None,  # one's number and another's name
            "2024001_2024002.ipynb": None,
            "2.ipynb": None,
        },
    )


def test_logins_and_short_ids_are_not_found_by_chance(expect):
    expect(
        [["id"], ["ann"], ["ann.lee"], ["cost"], ["2"], ["2027"]],
        {
            "ann_ps1.ipynb": "ann",
            "ps1-ann.lee.ipynb": "ann.lee",
            "ann/with ann.lee.ipynb": "ann",
            "joann.ipynb": None,
            f"{PS1}.ipynb": None,
            "copy (2).ipynb": None,
            "ps1 2027.ipynb": None,
            "2/x.ipynb": "2",
        },
    )


def test_a_folder_round_the_class_is_nobodys(expect):
    roster = [["id"], ["1"], ["2"], ["3"]]
    expect(roster, {f"1/{n}/x.ipynb": n for n in "123"} | {"read me.txt": None})
    expect(roster, {f"1/{n}.ipynb": n for n in "23"})
    expect(roster, {"1/x.ipynb": "1", "1/utils/maths.py": "1"})
    expect(roster, {"1/2/x.ipynb": None})
    expect(roster, {"1/x.ipynb": "1", "2/1/x.ipynb": None, "2/3/x.ipynb": None})


def test_other_accents_make_another_name(expect):
    names = {"Lê Thị Hạ/x.ipynb": None, "Lê Thị Hà/x.ipynb": "s1", "Le Thi Ha/x.ipynb": "s1"}
    expect([["id", "name"], ["s1", "Lê Thị Hà"]], names)


def test_without_a_roster_a_folder_of_students_is_a_question(expect):
    expect(None, dict.fromkeys(["Monday/ann/x.ipynb", "Monday/bob/x.ipynb", "Friday/cy/x.ipynb"]))
    expect(None, {"ann/work/x.ipynb": "ann", "bob/work/x.ipynb": "bob"})
    expect(None, {f"ann/{PS1}/x.ipynb": "ann", "bob/x.ipynb": "bob", "bob/old/x.ipynb": "bob"})


def test_blackboard_usernames_may_hold_underscores(expect):
    rows = [["Username", "PS_1 [Total Pts: 9 Score] |1"], ["dam", ""], ["de_wit", ""], ["wit", ""]]
    name = "PS_1_{}_attempt_2027-01-05-12-00-00_x.ipynb".format
    owners = {"dam": "dam", "de_wit": "de_wit", "wit": "wit", "van_dam": None, "Group 1": None}
    expect(rows, {name(who): owner for who, owner in owners.items()})


def test_brightspace_namesakes_are_not_guessed_at(expect):
    rows = [["OrgDefinedId", "Last Name", "First Name", "End-of-Line Indicator"]]
    rows += [[f"#0{n}", last, "Sim", "#"] for n, last in enumerate(["A", "Twin", "Twin", "B"])]
    name = "{}-222 - Sim {} - Jan 5, 2027 1159 PM{}x.ipynb".format
    expect(
        rows,
        {
            name(1, "A", "/"): "00",
            name(1, "A", " - "): "00",
            name(2, "Twin", "/"): None,
            name(3, "B", "/"): None,  # one of the two has left the class
            name(4, "B", "/"): None,
            "index.html": "",
        },
    )


@pytest.mark.parametrize("lms", ["Canvas", "Moodle", "Blackboard", "Brightspace", "folders"])
def test_no_name_that_a_student_gives_a_file_sends_it_to_another(place, lms):
    random = Random(lms)
    people = [(4401 + n, f"s{n}x", f"Sim{'abcdef'[n]}") for n in range(6)]
    header, row, name = {
        "Canvas": ("Student,ID,SIS Login ID", "{2},{0},{1}", "{2}_{0}_77_{3}"),
        "Moodle": (
            "Identifier,Full name,Username",
            "Participant {0},{2},{1}",
            "{2}_{0}_assignsubmission_file/{3}",
        ),
        "Blackboard": (
            "Username,Student ID,Last Name,Availability",
            "{1},{0},{2},Yes",
            "PS1_{1}_attempt_2027-01-05-12-00-00_{3}",
        ),
        "Brightspace": (
            "OrgDefinedId,Username,Last Name",
            "#{0},#{1},{2}",
            "{0}-9 - {2} - Jan 5, 2027 1159 PM/{3}",
        ),
        "folders": ("username,ID number,name", "{1},{0},{2}", "{1}/{3}"),
    }[lms]
    pieces = [str(each) for person in people for each in person] + ["LATE", "3", "2027", "attempt"]
    pieces += [name.format(*person, "").replace("/", "_") for person in people]
    pieces += ["4402_77", "4403_assignsubmission_file", "s1x_attempt_2027-01-05-12-00-00"]
    owners = {}
    for _ in range(300):
        person = random.choice(people)
        own = random.choice(["_", " - ", " "]).join(random.sample(pieces, random.randint(1, 3)))
        owners[name.format(*person, f"{own}.ipynb")] = {str(person[0]), person[1]}
    rows = [line.split(",") for line in [header, *(row.format(*each) for each in people)]]
    found = {name: each for name, each in place(rows, owners).items() if isinstance(each, list)}
    assert [name for name, (owner,) in found.items() if owner.student not in owners[name]] == []
    assert len(found) > len(owners) / 2
