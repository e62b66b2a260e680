"""A student changes group in Moodle between two downloads."""

import io
from zipfile import ZipFile, ZipInfo

import marking_class
import pytest
from lms_course import collect
from lms_files import MOODLE_HEADER, moodle_row
from small_assignment import NAME

from course_tools.grading.batch import grade_class
from course_tools.lms.returning import zip_feedback
from course_tools.marking import queue
from course_tools.marking.desk import Desk
from course_tools.submissions.collection import read_collection

ANN, BOB, CY = (f"s0{n}@example.org" for n in (1, 2, 3))
NUMBERS = {"Red": 7, "Blue": 8, "Green": 9}


def download(course, groups, **uploads):
    """`uploads` gives each group's answer, and the day on which it came."""
    data = io.BytesIO()
    with ZipFile(data, "w") as archive:
        for group, (text, day) in uploads.items():
            name = f"{group}_{NUMBERS[group]}_assignsubmission_file/small.ipynb"
            info = ZipInfo(name, (2026, 10, day, 0, 0, 0))
            archive.writestr(info, marking_class.work(course, text=text))
    rows = [MOODLE_HEADER, *(moodle_row(n, n) for n in (1, 2, 3))]
    rows = [[*r[:4], group, *r[4:]] for r, group in zip(rows, ["Group", *groups], strict=True)]
    collect(course, data.getvalue(), rows, NAME)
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
    return groups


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
