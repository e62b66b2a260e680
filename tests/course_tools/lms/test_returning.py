"""Who reads what, once the LMS has handed out the zip of feedback."""

import json
import shutil
from zipfile import ZipFile

import nbformat
import pytest
import small_assignment as small
from click.testing import CliRunner
from lms_course import collect
from lms_files import CANVAS, MOODLE_HEADER, TUESDAY, moodle_row, write_sheet, zipped
from nbgrader.apps import NbGraderAPI

from course_tools.cli import main
from course_tools.course import Course
from course_tools.grading.batch import grade_class
from course_tools.submissions.collection import read_collection

ANN, BOB, CY = (f"s0{n}@example.org" for n in (1, 2, 3))
ALONE = [MOODLE_HEADER, *(moodle_row(n, n) for n in (1, 2, 3))]
# Each group's id is also the participant number of someone in the other group.
IN_GROUPS = [
    [*row[:4], group, *row[4:]]
    for row, group in zip(ALONE, ["Group", "Red", "Red", "Blue"], strict=True)
]


def answer(body):
    notebook = small.notebook()
    small.find(notebook, "double").source = f"def double(x):\n    return {body}"
    return nbformat.writes(notebook)


RED, BLUE = answer("x + x  # red"), answer("x * x  # blue")
MOODLE_FILES = {
    "Red_3_assignsubmission_file/small.ipynb": RED,
    "Blue_1_assignsubmission_file/small.ipynb": BLUE,
}
CANVAS_FILES = {
    "a_4401_7_small.ipynb": RED,
    "b_4402_7_small.ipynb": RED,
    "c_4403_8_small.ipynb": RED,  # the same file, but uploaded by someone else
}


def mark(course, student, points, comment=None):
    with course.gradebook() as gradebook:
        grade = gradebook.find_grade("why", "small", "small", student)
        grade.manual_score, grade.needs_manual_grade = points, False
        gradebook.find_comment("why", "small", "small", student).manual_comment = comment
        gradebook.db.commit()


@pytest.fixture(scope="module")
def graded(module_course):
    small.write(course := module_course)
    with pytest.MonkeyPatch.context() as patch:
        patch.chdir(course.root)
        collect(course, MOODLE_FILES, IN_GROUPS, "small")
        collect(course, CANVAS_FILES, CANVAS, "small")
    grade_class(course, "small")
    for student in course.students("small"):
        mark(course, student, 2, "Shared remark")
    return course.root


@pytest.fixture
def course(graded, tmp_path, monkeypatch):
    monkeypatch.chdir(shutil.copytree(graded, tmp_path / "course"))
    return Course.find()


def feedback(course, lms):
    output = CliRunner().invoke(main, ["feedback", "small"], catch_exceptions=False).output
    with ZipFile(course.root / f"feedback/small_for_{lms}.zip") as archive:
        files = {name: archive.read(name).decode() for name in archive.namelist()}
    # Both systems read the number after the first underscore.
    return {name.split("_")[1]: text for name, text in files.items()}, output


def as_version_2_stored_it(course):
    path = course.root / "collected/small/collection.json"
    stored = json.loads(path.read_text())
    del stored["individual"]
    stored.update(format=2, unfinished=False)
    for student, hand_in in stored["hand_ins"].items():
        for name in ("part", "arrivals", "given", "is_flat"):
            del hand_in[name]
        hand_in.update({"reply_as": ""} if "@" in student else {"partners": []})
    path.write_text(json.dumps(stored))


def test_moodle_gets_one_page_under_each_groups_id(course):
    pages, _ = feedback(course, "moodle")
    assert pages.keys() == {"3", "1"}
    assert "# red" in pages["3"] and "# blue" in pages["1"]
    assert "Shared remark" in pages["3"] and ">5 <small>of 6" in pages["3"]
    assert not any("Student 0" in each or "example.org" in each for each in pages.values())


@pytest.mark.parametrize(
    ("lms", "group", "ids"), [("moodle", "3", (ANN, BOB)), ("canvas", "4401", ("4401", "4402"))]
)
def test_a_groups_page_holds_nothing_that_is_one_members(course, lms, group, ids):
    mark(course, ids[0], 0.25, "Private remark")
    pages, output = feedback(course, lms)
    assert len(pages) == 2 and "# red" in pages[group] and "3 / 3" in pages[group]
    for own in ["Private", "Shared remark", "0.25", "3.25", "2 / 3", "of 6", "Student 0"]:
        assert own not in pages[group]
    assert all(f"({each}): their group's page leaves out" in output for each in ids)
    assert "Private" in (course.feedback(ids[0], "small") / "small.html").read_text("utf-8")


def test_a_group_waits_for_all_its_members(course):
    (course.submitted(BOB, "small") / "small.ipynb").write_text(BLUE)
    pages, output = feedback(course, "moodle")
    assert pages.keys() == {"1"} and f"({ANN}): their group would see it" in output


def test_canvas_copies_of_one_upload_are_one_group(course):
    collection = read_collection(course, "small")
    assert [collection.partners(each) for each in ("4401", "4403")] == [["4402"], []]


def test_a_download_with_only_one_members_new_work_does_not_part_a_group(course):
    collect(course, zipped({"a_4401_9_small.ipynb": BLUE}, TUESDAY), CANVAS, "small")
    grade_class(course, "small")
    mark(course, "4401", 1)
    pages, output = feedback(course, "canvas")
    assert pages.keys() == {"4403"} and "Not final" not in output


def test_groups_that_version_2_collected(course):
    as_version_2_stored_it(course)
    mark(course, "4401", 1, "Private remark")
    pages, _ = feedback(course, "canvas")
    assert pages.keys() == {"4401", "4403"} and "Private" not in pages["4401"]
    pages, output = feedback(course, "moodle")
    assert not pages and f"({CY}): no download has given the number" in output
    write_sheet(course.root / "w.csv", ALONE)  # as if the Group column had been deleted
    CliRunner().invoke(main, ["export", "small", "--into=w.csv", "--output=out.csv"])
    assert not read_collection(course, "small").individual
    assert "3 unchanged" in collect(course, MOODLE_FILES, IN_GROUPS, "small")
    assert feedback(course, "moodle")[0].keys() == {"3", "1"}


def test_formgrader_renews_the_zip_and_sends_no_stale_page(course):
    def in_zip():
        with ZipFile(course.root / "feedback/small_for_moodle.zip") as archive:
            return {name.split("_")[1]: archive.read(name).decode() for name in archive.namelist()}

    api = NbGraderAPI(course.coursedir, config=course.config)
    assert api.generate_feedback("small")["success"]
    mark(course, CY, 3, "Second thoughts")
    assert api.generate_feedback("small", ANN)["success"]
    assert in_zip().keys() == {"3"}
    assert api.generate_feedback("small", CY)["success"]
    assert "Second thoughts" in in_zip()["1"]


def test_members_with_a_folder_each_are_a_group(course):
    """Moodle before 4.1 gave each member a copy."""
    shutil.rmtree(course.root / "collected")
    folders = {"Red-Simulated Student 01_1": RED, "Red-Simulated Student 02_2": RED}
    folders["Blue-Simulated Student 03_3"] = RED
    files = {f"{name}_assignsubmission_file_/small.ipynb": text for name, text in folders.items()}
    collect(course, files, IN_GROUPS, "small")
    collection = read_collection(course, "small")
    assert [collection.partners(each) for each in (ANN, BOB, CY)] == [[BOB], [ANN], []]
