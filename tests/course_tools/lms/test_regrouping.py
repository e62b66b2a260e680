"""A student changes group in Moodle between two downloads."""

import base64
import io
from zipfile import ZipFile, ZipInfo

import marking_class
import pytest
from lms_course import collect
from lms_files import CANVAS, MOODLE_HEADER, moodle_row, write_sheet
from small_assignment import NAME

from course_tools.grading.batch import grade_class
from course_tools.lms.exporting import export_marks
from course_tools.lms.returning import zip_feedback
from course_tools.marking import placing, queue, undoing
from course_tools.marking.desk import Desk
from course_tools.submissions.collection import read_collection

ANN, BOB, CY = (f"s0{n}@example.org" for n in (1, 2, 3))
NUMBERS = {"Red": 7, "Blue": 8, "Green": 9, "Crimson": 7}


def worksheet(groups):
    rows = [MOODLE_HEADER, *(moodle_row(n, n) for n in (1, 2, 3))]
    return [[*r[:4], group, *r[4:]] for r, group in zip(rows, ["Group", *groups], strict=True)]


def download(course, groups, **uploads):
    """`uploads` gives each group's answer, and the day on which it came."""
    data = io.BytesIO()
    with ZipFile(data, "w") as archive:
        for group, (text, day) in uploads.items():
            name = f"{group}_{NUMBERS[group]}_assignsubmission_file/small.ipynb"
            info = ZipInfo(name, (2026, 10, day, 0, 0, 0))
            archive.writestr(info, marking_class.work(course, text=text))
    collect(course, data.getvalue(), worksheet(groups), NAME)
    grade_class(course, NAME)


def first(course):
    download(course, ["Red", "Blue", "Blue"], Red=("Red's.", 1), Blue=("Blue's.", 2))


@pytest.fixture(scope="module")
def marked(module_course):
    marking_class.write_source(module_course)
    with pytest.MonkeyPatch.context() as patch:
        patch.chdir(module_course.root)
        first(module_course)
    desk = Desk(module_course, NAME)
    marking_class.confirm(desk, ANN, {"why": 3}, {"why": "To Red."}, together=True)
    marking_class.confirm(desk, BOB, {"why": 1}, {"why": "To Blue."}, together=True)
    return module_course


@pytest.fixture
def desk(marked, tmp_path, monkeypatch):
    course = marking_class.copy_of(marked, tmp_path)
    monkeypatch.chdir(course.root)
    return Desk(course, NAME)


def outcome(desk):
    return [(each.score, each.comments.get("why")) for each in desk.results().values()]


def readers(desk):
    """Who shares each group's page of feedback."""
    pages, groups = dict.fromkeys([ANN, BOB, CY], desk.course.root / "roster.csv"), []
    zip_feedback(desk.course, NAME, pages, str, lambda group: groups.append(group) or ("", False))
    return [group for group in groups if len(group) > 1]


RED, BLUE = (6, "To Red."), (4, "To Blue.")


def test_a_move_to_a_group_whose_upload_is_older_waits_and_so_does_the_old_download_again(desk):
    download(desk.course, ["Red", "Blue", "Red"], Red=("Red's.", 1), Blue=("Blue's.", 2))
    assert outcome(desk) == [RED, BLUE, (None, "To Red.")]
    assert "Has their group changed?" in queue.queue(desk)["html"]
    marking_class.confirm(desk, CY)
    assert outcome(desk) == [RED, BLUE, RED] and readers(desk) == [[ANN, CY]]

    first(desk.course)
    assert desk.results()[CY].why_not_final == [
        "confirm their group: the last download moved them from Red to Blue"
    ]
    marking_class.confirm(desk, CY)
    marking_class.confirm(desk, CY, {"why": 2}, together=True)
    assert [score for score, _ in outcome(desk)] == [6, 5, 5]


def test_a_download_with_a_new_upload_is_believed(desk):
    download(desk.course, ["Red", "Blue", "Red"], Red=("Red's.", 1), Blue=("Anew.", 3))
    assert outcome(desk) == [RED, (None, None), RED]


def test_one_who_takes_the_same_file_to_another_group_is_no_longer_a_partner(desk):
    uploads = {"Red": ("Red's.", 1), "Blue": ("Blue's.", 2), "Green": ("Blue's.", 3)}
    download(desk.course, ["Red", "Blue", "Green"], **uploads)
    marking_class.confirm(desk, CY, {"why": 0}, {"why": "Alone."}, together=True)
    assert outcome(desk) == [RED, BLUE, (3, "Alone.")] and readers(desk) == []


def test_one_who_leaves_without_other_work_waits_and_hears_no_more_of_the_group(desk):
    download(desk.course, ["Red", "Blue", ""], Red=("Red's.", 1), Blue=("Blue's.", 2))
    marking_class.confirm(desk, BOB, {"why": 2}, {"why": "Later."}, together=True)
    assert outcome(desk) == [RED, (5, "Later."), (None, "To Blue.")]
    first(desk.course)
    assert read_collection(desk.course, NAME).partners(CY) == [BOB]
    marking_class.confirm(desk, CY)
    assert outcome(desk) == [RED, (5, "Later."), (5, "Later.")]


@pytest.mark.parametrize("mover", [ANN, CY])
@pytest.mark.parametrize("together", [True, False])
def test_what_was_given_for_the_old_groups_work_stays_with_it(desk, mover, together):
    """Both groups have the same code, and only the mover's old one has lost points for it."""
    marking_class.confirm(desk, mover, {"hidden": 0}, {"double": "Copied."}, together=together)
    if mover == ANN:
        download(desk.course, ["Blue"] * 3, Blue=("Blue's.", 3))
    else:
        download(desk.course, ["Red", "Blue", "Red"], Red=("Red's.", 3), Blue=("Blue's.", 2))
    new_group = [ANN, BOB, CY] if mover == ANN else [ANN, CY]
    score, comment = BLUE if mover == ANN else RED
    results = [desk.results()[each] for each in new_group]
    assert all((each.score, each.comments) == (score, {"why": comment}) for each in results)

    first(desk.course)
    marking_class.confirm(desk, mover)
    assert desk.results()[mover].comments["double"] == "Copied."


def test_a_group_with_a_new_name_and_a_new_upload_keeps_its_marks(desk):
    marking_class.confirm(desk, ANN, {"hidden": 0}, together=True)
    download(desk.course, ["Crimson", "Blue", "Blue"], Crimson=("Anew.", 3), Blue=("Blue's.", 2))
    marking_class.confirm(desk, ANN, {"why": 3}, {"why": "To Red."}, together=True)
    assert outcome(desk) == [(4, "To Red."), BLUE, BLUE]


def test_one_who_joins_has_the_notebook_that_the_group_mailed_until_that_is_undone(desk):
    content = base64.b64encode(marking_class.work(desk.course, text="Mailed.").encode()).decode()
    placing.add_file(desk, BOB, {"name": "small.ipynb", "content": content}, together=True)
    step = desk.results()[BOB].decisions[-1].step
    marking_class.confirm(desk, BOB, {"why": 2}, {"why": "Better."}, together=True)
    download(desk.course, ["Blue"] * 3, Blue=("Blue's.", 3))
    assert outcome(desk) == [(5, "Better.")] * 3
    undoing.undo(desk, step)
    assert outcome(desk) == [BLUE] * 3
    undoing.undo(desk, step, restore=True)
    assert outcome(desk) == [(5, "Better.")] * 3


def test_one_whose_mailed_notebook_is_taken_back_has_handed_in_nothing_again(desk):
    dee, rows = "s04@example.org", worksheet(["Red", "Blue", "Blue"])
    rows.append([*moodle_row(4, 4)[:4], "", *moodle_row(4, 4)[4:]])
    same = (desk.course.root / "download.zip").read_bytes()
    collect(desk.course, same, rows, NAME)
    queue.settle_absent(desk, {dee: "zero"})
    content = base64.b64encode(marking_class.work(desk.course).encode()).decode()
    placing.add_file(desk, dee, {"name": "small.ipynb", "content": content})
    collect(desk.course, same, rows, NAME)
    undoing.undo(desk, desk.results()[dee].decisions[-1].step)
    assert desk.results()[dee].score == 0


def test_no_mark_is_exported_for_one_whom_the_sheet_has_moved_since(desk):
    sheet = write_sheet(desk.course.root / "later.csv", worksheet(["Red", "Blue", "Red"]))
    done = export_marks(desk.course, NAME, sheet, desk.course.root / "out.csv")
    assert done.marks.keys() == {ANN, BOB}
    assert "has them in Red, but they were collected in Blue" in str(done.blank)


def test_a_members_own_mark_stays_behind_though_both_groups_have_the_same_file(desk):
    same = {"Red": ("Blue's.", 3), "Blue": ("Blue's.", 2)}
    download(desk.course, ["Red", "Blue", "Red"], **same)
    marking_class.confirm(desk, CY, {"why": 0}, {"why": "Absent."})
    download(desk.course, ["Red", "Blue", "Blue"], **same)
    assert "from Red to Blue" in desk.results()[CY].why_not_final[0]
    marking_class.confirm(desk, CY)
    assert outcome(desk)[1:] == [BLUE, BLUE]


def test_a_group_keeps_its_marks_when_all_its_members_are_replaced(desk):
    marking_class.confirm(desk, ANN, {"hidden": 1}, together=True)
    step = desk.results()[ANN].cells["hidden"].decision.step
    download(desk.course, ["Blue", "Red", "Red"], Red=("Red's.", 3), Blue=("Blue's.", 2))
    assert outcome(desk) == [BLUE, (5, "To Red."), (5, "To Red.")]
    undoing.undo(desk, step)
    assert outcome(desk) == [BLUE, RED, RED]


@pytest.mark.parametrize("goes_to", ["Blue", "", None])
def test_one_who_joined_keeps_the_mark_when_the_first_member_leaves(desk, goes_to):
    """With None, she leaves the course. What she is given afterwards is hers alone."""
    uploads = {"Red": ("Red's.", 3), "Blue": ("Blue's.", 2)}
    download(desk.course, ["Red", "Blue", "Red"], **uploads)
    header, ann, *others = worksheet([goes_to, "Blue", "Red"])
    same = (desk.course.root / "download.zip").read_bytes()
    collect(desk.course, same, [header, *[ann] * (goes_to is not None), *others], NAME)
    grade_class(desk.course, NAME)
    marking_class.confirm(desk, ANN, {"why": 0}, {"why": "Later."}, together=True)
    assert (desk.results()[CY].score, desk.results()[CY].comments["why"]) == RED


def test_on_canvas_one_who_joined_keeps_the_mark_when_the_first_member_hands_in_alone(
    course, monkeypatch
):
    def upload(**numbers):
        files = {
            f"simulated{who}_{ids[who]}_{number}_small.ipynb": texts[number]
            for who, number in numbers.items()
        }
        collect(course, files, CANVAS, NAME)
        grade_class(course, NAME)

    monkeypatch.chdir(course.root)
    marking_class.write_source(course)
    ids = {"ann": CANVAS[2][1], "bob": CANVAS[3][1]}
    texts = {50: marking_class.work(course, text="Ours."), 60: marking_class.work(course)}
    upload(ann=50)
    desk = Desk(course, NAME)
    marking_class.confirm(desk, ids["ann"], {"why": 2}, {"why": "Good."})
    upload(ann=50, bob=50)
    upload(ann=60, bob=50)
    marking_class.confirm(desk, ids["ann"], {"why": 0}, {"why": "Alone."})
    assert outcome(desk)[:2] == [(3, "Alone."), (5, "Good.")]
