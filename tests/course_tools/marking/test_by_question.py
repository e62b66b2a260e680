"""Marking written answers: what reaches the gradebook, the other marker and the student."""

import sqlite3
import time
from concurrent.futures import ThreadPoolExecutor

import marking_class
import pytest
import small_assignment as small
from bs4 import BeautifulSoup
from marking_class import PICTURE, SCHEME, hand_in, work, write_source
from small_assignment import NAME

from course_tools.errors import CourseError
from course_tools.gradebook import answers
from course_tools.gradebook.class_results import class_results
from course_tools.grading.batch import grade_class
from course_tools.marking import by_question
from course_tools.marking.desk import Desk
from course_tools.pages.feedback import Feedback
from course_tools.pages.report import write_report

ANSWERS = {f"s{n}": f"Answer of number {n}." for n in range(5)}
ANSWERS["s0"] += " ![a sketch](attachment:my%20picture.png)"


@pytest.fixture(scope="module")
def graded(module_course):
    return marking_class.graded_class(module_course, ANSWERS)


@pytest.fixture
def desk(graded, tmp_path):
    return Desk(marking_class.copy_of(graded, tmp_path), NAME)


def items(desk):
    with desk.book.step() as step:
        return [each.id for each in step.terms.criteria["why"].now]


def opened(desk, student):
    with desk.course.gradebook() as gradebook:
        answer = gradebook.find_grade("why", NAME, NAME, student).id
    return by_question.reopen(desk, "why", "me", answer)["answer"]


def save(desk, answer, ticks=(), typed=None, comment=""):
    met = None if ticks is None else [items(desk)[number - 1] for number in ticks]
    return by_question.save(desk, "why", answer["id"], answer["version"], met, typed, comment)


def marks(desk):
    """As Formgrader reads them, once the page has asked for its counts."""
    desk.results()
    with desk.course.gradebook() as gradebook:
        return [gradebook.find_grade("why", NAME, NAME, each).manual_score for each in ANSWERS]


def feedback(desk, student, selector="#exercise-2"):
    found = BeautifulSoup(Feedback(desk.course, NAME).page(student), "html.parser").select(selector)
    return " | ".join(" ".join(each.get_text().split()) for each in found)


def mark_four(desk):
    for student, ticks in zip(ANSWERS, [[1], [1, 2], [3], [2, 3]], strict=False):
        save(desk, opened(desk, student), ticks)


def test_ticks_add_up_to_the_gradebooks_mark(desk):
    mark_four(desk)
    assert marks(desk) == [1, 3, 0, 1, None]
    assert [each.score for each in class_results(desk.course, NAME).values()] == [4, 6, 3, 4, None]


def test_an_items_points_change_everyones_mark_and_can_be_changed_back(desk):
    mark_four(desk)
    save(desk, opened(desk, "s4"), [1], typed=1.5)
    by_question.set_points(desk, "why", items(desk)[0], 2)
    assert marks(desk) == [2, 3, 0, 1, 2.5]
    assert grade_class(desk.course, NAME).graded == []
    assert "Says what 2x means. 2 / 2" in feedback(desk, "s0")
    desk.follow_source()  # as when the page is opened again
    assert marks(desk) == [2, 3, 0, 1, 2.5]
    by_question.set_points(desk, "why", items(desk)[0], 1)
    assert marks(desk) == [1, 3, 0, 1, 1.5]


def test_a_change_of_points_does_not_get_in_another_markers_way(desk):
    save(desk, opened(desk, "s0"), [1])
    answer = opened(desk, "s0")
    by_question.set_points(desk, "why", items(desk)[0], 0.5)
    assert "overtaken" not in save(desk, answer, [1, 2])
    assert marks(desk)[0] == 2.5


def test_a_mark_changed_in_formgrader_stands_and_loses_its_ticks(desk):
    mark_four(desk)
    with desk.course.gradebook() as gradebook:
        gradebook.find_grade("why", NAME, NAME, "s0").manual_score = 2.5
        gradebook.db.commit()
    by_question.set_points(desk, "why", items(desk)[0], 0)
    assert marks(desk)[:2] == [2.5, 2]
    assert feedback(desk, "s0", ".items") == ""


def test_ticks_follow_their_items_through_edits_to_the_scheme(desk):
    mark_four(desk)
    first, second = SCHEME.index("1. "), SCHEME.index("2. ")
    without_first = SCHEME[:first] + SCHEME[second:]
    new_first = "1. New\n   - Points: 1\n   - Students see: Something else.\n2. "
    edited = without_first.replace("2. ", new_first).replace("Gives an", "Shows an")
    before, answer = items(desk), opened(desk, "s4")
    write_source(desk.course, edited.replace("Points: 2", "Points: 1.5"))
    desk.follow_source()
    assert marks(desk) == [1, 2.5, 0, 0.5, None]
    refused = by_question.save(desk, "why", answer["id"], answer["version"], before, None, "")
    assert refused == {"overtaken": True}
    shown = feedback(desk, "s1", ".items tr")
    assert shown == "✓ Shows an example. 1.5 / 1.5 | Adjusted by your marker +1"


def test_students_see_their_items_and_what_to_reread_and_no_note(desk):
    mark_four(desk)
    assert feedback(desk, "s0", ".items tr") == (
        "✓ Says what 2x means. 1 / 1 | ✗ Gives an example. Read again: Lesson 3: Examples 0 / 2"
    )
    assert feedback(desk, "s3", ".items tr").endswith("✗ Too long. -1")
    assert not [s for s in ANSWERS if "SECRET" in Feedback(desk.course, NAME).page(s)]


def test_the_report_counts_who_lost_points_on_each_item(desk):
    mark_four(desk)
    save(desk, opened(desk, "s4"), [2])
    report = BeautifulSoup(write_report(desk.course, NAME).read_bytes(), "html.parser")
    rows = [" ".join(row.get_text().split()) for row in report.select("#items tr:has(td)")]
    assert rows == [
        "3 of 5 Says what 2x means. why Lesson 2: Lines",
        "2 of 5 Gives an example. why Lesson 3: Examples",
        "2 of 5 Too long. why",
    ]


def test_a_free_text_scheme_is_for_the_marker_only(desk):
    write_source(
        desk.course, "=== BEGIN MARK SCHEME ===\n1. SECRET (1 point)\n=== END MARK SCHEME ==="
    )
    desk.follow_source()
    assert "SECRET" in by_question.scheme(desk, "why")["html"] and not items(desk)
    save(desk, opened(desk, "s0"), None, typed=2)
    assert marks(desk)[0] == 2
    assert "SECRET" not in Feedback(desk.course, NAME).page("s0")


def test_a_pasted_picture_reaches_the_marker_and_the_feedback(desk):
    assert PICTURE in opened(desk, "s0")["html"]
    assert PICTURE in Feedback(desk.course, NAME).page("s0")


def test_names_are_sent_only_when_asked_for(desk):
    hidden = by_question.take(desk, "why", "me")["answer"]
    shown = by_question.reopen(desk, "why", "me", hidden["id"], names=True)["answer"]
    assert shown["who"] in ANSWERS and shown["who"] not in str(hidden)


def test_markers_on_two_servers_never_get_the_same_answer(desk):
    def mark_all(marker):
        mine, done = Desk(desk.course, NAME) if marker == "b" else desk, []
        while answer := by_question.take(mine, "why", marker)["answer"]:
            assert "overtaken" not in save(mine, answer, [1], comment=marker)
            done.append(answer["id"])
        return done

    with ThreadPoolExecutor(2) as pool:
        first, second = pool.map(mark_all, "ab")
    assert len(first + second) == len({*first, *second}) == len(ANSWERS)


def test_an_answer_is_held_until_its_marker_leaves_or_goes_quiet(desk, monkeypatch):
    held = [by_question.take(desk, "why", marker)["answer"]["id"] for marker in "abcde"]
    assert len(set(held)) == 5 and by_question.take(desk, "why", "f")["answer"] is None
    by_question.release(desk, "why", "c")
    assert by_question.take(desk, "why", "f")["answer"]["id"] == held[2]
    later = time.time() + answers.CLAIM_SECONDS + 1
    monkeypatch.setattr(answers.time, "time", lambda: later)
    assert by_question.take(desk, "why", "g")["answer"]["id"] == held[0]


def test_the_second_save_is_refused_unless_it_is_the_first_again(desk):
    answer = opened(desk, "s0")
    save(desk, answer, [1], comment="First.")
    assert save(desk, answer, [2], comment="Second.") == {"overtaken": True}
    assert "overtaken" not in save(desk, answer, [1], comment="First.")
    assert (marks(desk)[0], opened(desk, "s0")["comment"]) == (1, "First.")


def test_a_mark_is_not_given_to_an_answer_that_the_marker_never_saw(desk):
    save(desk, opened(desk, "s1"), [1])
    answer = opened(desk, "s0")
    for student in ["s0", "s1"]:
        hand_in(desk.course, student, work(desk.course, text="Something better."))
    grade_class(desk.course, NAME)
    assert save(desk, answer, [1]) == {"overtaken": True}
    again = opened(desk, "s1")
    assert again["waiting"] and "Something better" in again["html"] and "number 1" in again["html"]
    save(desk, again, [1])
    assert class_results(desk.course, NAME)["s1"].score == 4


def test_a_comment_alone_leaves_the_answer_unmarked_and_can_be_reused(desk):
    save(desk, opened(desk, "s0"), None, comment="Why?\n\nUnits!")
    save(desk, opened(desk, "s1"), [], comment="Units!")
    reply = by_question.take(desk, "why", "me")
    assert (reply["comments"], reply["progress"]["waiting"]) == (["Units!", "Why?"], 4)


@pytest.mark.parametrize("typed", [-1, 3.5, float("nan")])
def test_a_mark_out_of_range_is_refused(desk, typed):
    with pytest.raises(CourseError, match="between 0 and 3"):
        save(desk, opened(desk, "s0"), typed=typed)
    assert marks(desk)[0] is None


def test_a_save_that_fails_half_way_leaves_nothing(desk):
    with sqlite3.connect(desk.course.root / "gradebook.db") as db:
        db.execute(
            "CREATE TRIGGER full AFTER UPDATE ON grade BEGIN SELECT RAISE(FAIL, 'full'); END"
        )
    with pytest.raises(CourseError, match="cannot be used: full"):
        save(desk, opened(desk, "s0"), [1], comment="Lost?")
    assert (marks(desk)[0], opened(desk, "s0")["comment"]) == (None, "")


def test_a_save_says_what_the_record_holds(desk):
    """Another marker has changed an item's points since both answers were opened."""
    save(desk, opened(desk, "s1"), [1], typed=1.5)
    fresh, typed = opened(desk, "s0"), opened(desk, "s1")
    by_question.set_points(desk, "why", items(desk)[0], 0.5)
    assert save(desk, fresh, [1, 2])["mark"] == 2.5
    seen = typed["id"], typed["version"], typed["met"], typed["typed"]
    assert by_question.save(desk, "why", *seen, "A comment only.", keep_mark=True)["mark"] == 1


def test_a_mark_is_not_saved_out_of_points_that_have_changed(desk):
    answer, source = opened(desk, "s0"), small.notebook()
    small.find(source, "rubric").source = SCHEME
    small.find(source, "why").metadata.nbgrader.points = 5
    small.write(desk.course, source)
    desk.follow_source()
    assert save(desk, answer, [1, 2]) == {"overtaken": True}


def test_new_points_in_the_scheme_count_without_the_page(desk):
    save(desk, opened(desk, "s0"), [1])
    write_source(desk.course, SCHEME.replace("Points: 1\n", "Points: 0.25\n"))
    assert grade_class(desk.course, NAME, students=["s0"]).results[0].score == 3.25
