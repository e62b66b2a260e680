"""Whom a mark or comment reaches, when several students handed in the same work."""

import marking_class
import pytest
from marking_class import hand_in, version, work
from small_assignment import NAME

from course_tools.gradebook.class_results import class_results
from course_tools.grading.batch import grade_class
from course_tools.marking import by_question, by_student, queue, undoing
from course_tools.marking.desk import Desk
from course_tools.pages.feedback import Feedback
from course_tools.submissions.collection import Collection, HandIn, write_collection

EVERYONE = "ann", "bob", "cy"


@pytest.fixture(scope="module")
def graded(module_course):
    return marking_class.graded_class(module_course, dict.fromkeys(EVERYONE, "Ours."))


@pytest.fixture
def desk(graded, tmp_path):
    desk = Desk(marking_class.copy_of(graded, tmp_path), NAME)
    form_group(desk, *EVERYONE)
    return desk


def form_group(desk, *members):
    hand_ins = {each: HandIn(partners=sorted({*members} - {each})) for each in members}
    write_collection(desk.course, NAME, Collection(hand_ins=hand_ins))


def card_of(desk, student):
    with desk.course.gradebook() as gradebook:
        answer = gradebook.find_grade("why", NAME, NAME, student).id
    return by_question.reopen(desk, "why", "me", answer)["answer"]


def on_card(desk, student, points, text):
    answer = card_of(desk, student)
    by_question.save(desk, "why", answer["id"], answer["version"], None, points, text)


def on_sheet(desk, student, points, text, together=True):
    seen = version(desk, student)
    by_student.save_sheet(desk, student, seen, {"why": points}, {"why": text}, together=together)


def alone(desk, student, points, text):
    on_sheet(desk, student, points, text, together=False)


def in_formgrader(desk, student, points, text):
    with desk.course.gradebook() as gradebook:
        grade = gradebook.find_grade("why", NAME, NAME, student)
        grade.manual_score, grade.needs_manual_grade = points, False
        gradebook.find_comment("why", NAME, NAME, student).manual_comment = text
        gradebook.db.commit()


def written(desk):
    """Each student's final mark for the written answer, and their comment."""
    results = class_results(desk.course, NAME).values()
    return [(r.marks["why"] if r.final else None, r.comments.get("why")) for r in results]


@pytest.mark.parametrize("for_all", [on_card, on_sheet])
@pytest.mark.parametrize("for_one", [alone, in_formgrader])
def test_a_members_own_mark_outlasts_every_change_to_the_groups(desk, for_all, for_one):
    for_all(desk, "cy", 3, "Good.")
    for_one(desk, "bob", 2, "Absent.")
    for_all(desk, "ann", 2, "Absent.")  # which happens to be the same as his
    for_all(desk, "cy", 1, "Poor.")
    assert written(desk) == [(1, "Poor."), (2, "Absent."), (1, "Poor.")]
    assert "reach <bdi>bob</bdi>, who has 2" in by_student.show_student(desk, "ann")["html"]
    assert "different marks: 2, 1, 1. This is one member's own" in card_of(desk, "bob")["html"]
    for_all(desk, "bob", 0, "")
    assert written(desk) == [(1, "Poor."), (0, None), (1, "Poor.")]


@pytest.mark.parametrize("for_all", [on_card, on_sheet])
@pytest.mark.parametrize("third", [2, 3])
def test_members_who_were_given_the_same_in_formgrader_change_together(desk, for_all, third):
    for student, points in zip(EVERYONE, [3, 3, third], strict=True):
        in_formgrader(desk, student, points, "Good.")
    for_all(desk, "ann", 1, "Poor.")
    assert written(desk) == [(1, "Poor."), (1, "Poor."), (1 if third == 3 else 2, "Poor.")]


@pytest.mark.parametrize("first", [["ann"], ["ann", "bob"]])
def test_one_who_joins_later_has_what_the_group_was_given(desk, first):
    form_group(desk, *first)
    on_card(desk, "ann", 2, "Good.")
    marking_class.confirm(desk, "ann", {"hidden": 0.5}, together=True)
    if "bob" in first:
        alone(desk, "bob", 1, "Absent.")
    assert queue.counts(desk)["questions"]["why"]["waiting"] == 3 - len(first)
    form_group(desk, *EVERYONE)
    assert queue.counts(desk)["questions"]["why"]["waiting"] == 0
    cy = class_results(desk.course, NAME)["cy"]
    assert (cy.score, cy.comments) == (3.5, {"why": "Good."})
    assert "Gave 2 of 3 for why" in by_student.show_student(desk, "cy")["html"]
    undoing.undo(desk, cy.cells["why"].decision.step)
    assert desk.results()["cy"].score is None


@pytest.mark.parametrize("apart", EVERYONE)
@pytest.mark.parametrize("points", [1, 3])
def test_going_through_marked_answers_again_leaves_a_members_own_alone(desk, apart, points):
    on_card(desk, "ann", 3, "Good.")
    alone(desk, apart, points, "Absent.")
    answer, shown = {"id": ""}, 0
    while answer := by_question.take(desk, "why", "me", answer["id"], marked_too=True)["answer"]:
        by_question.save(desk, "why", answer["id"], answer["version"], None, 2, "Fair.")
        shown += 1
    own = (1 if points == 1 else 2, "Absent.")
    assert written(desk) == [own if each == apart else (2, "Fair.") for each in EVERYONE]
    assert shown == 1


def test_one_who_leaves_takes_nothing_from_the_rest(desk):
    on_card(desk, "ann", 2, "Good.")
    hand_in(desk.course, "ann", work(desk.course, text="Mine."))
    grade_class(desk.course, NAME)
    on_card(desk, "ann", 0, "Alone.")
    assert written(desk) == [(0, "Alone."), (2, "Good."), (2, "Good.")]


def test_marks_that_were_given_before_the_group_was_known_are_kept(desk):
    form_group(desk)
    on_card(desk, "ann", 3, "")
    on_card(desk, "bob", 1, "")
    form_group(desk, "ann", "bob")
    assert [points for points, _ in written(desk)] == [3, 1, None]
    on_card(desk, "ann", 2, "")
    assert [points for points, _ in written(desk)] == [2, 2, None]


def test_undoing_a_members_own_mark_gives_them_the_groups_latest(desk):
    on_card(desk, "ann", 3, "Good.")
    alone(desk, "bob", 1, "Absent.")
    on_card(desk, "ann", 2, "Fair.")
    undoing.undo(desk, desk.results()["bob"].cells["why"].decision.step)
    assert written(desk) == [(2, "Fair.")] * 3


def test_what_a_new_member_was_given_in_another_group_is_only_suggested(desk):
    form_group(desk, "ann", "bob")
    marking_class.confirm(desk, "ann", {"hidden": 0}, {"double": "Copied."}, together=True)
    for student in ("ann", "cy"):
        hand_in(desk.course, student, work(desk.course, text="Another group's."))
    form_group(desk, "ann", "cy")
    grade_class(desk.course, NAME)
    on_card(desk, "cy", 3, "")
    assert (desk.results()["cy"].score, desk.results()["cy"].comments) == (None, {})
    marking_class.confirm(desk, "cy", {"hidden": 2}, {"double": ""}, together=True)
    assert [(each.score, each.comments) for each in desk.results().values()] == [
        (6, {}),
        (None, {"double": "Copied."}),
        (6, {}),
    ]


def test_a_mark_in_formgrader_is_for_that_member_only(desk):
    in_formgrader(desk, "bob", 1, "Absent.")
    assert written(desk) == [(None, None), (1, "Absent."), (None, None)]
    on_card(desk, "ann", 3, "")
    assert written(desk) == [(3, None), (1, "Absent."), (3, None)]


def test_one_who_comes_back_from_other_work_has_the_groups_latest(desk):
    form_group(desk, "ann", "bob")
    on_card(desk, "ann", 2, "Old.")
    for members, text, marked in [([], "Mine.", ["bob", "ann"]), (["ann", "bob"], "Ours.", [])]:
        form_group(desk, *members)
        hand_in(desk.course, "bob", work(desk.course, text=text))
        grade_class(desk.course, NAME)
        for points, student in enumerate(marked):
            on_card(desk, student, points, f"To {student}.")
    assert written(desk)[:2] == [(1, "To ann.")] * 2


def test_where_groups_have_no_names_a_former_groups_mark_is_only_suggested(desk):
    form_group(desk, "ann", "bob")
    marking_class.confirm(desk, "ann", {"hidden": 0}, together=True)
    for student in ("ann", "cy"):
        hand_in(desk.course, student, work(desk.course, text="Another group's."))
    form_group(desk, "ann", "cy")
    grade_class(desk.course, NAME)
    on_card(desk, "cy", 3, "")
    assert "review the mark of 0 for hidden" in desk.results()["ann"].why_not_final[0]


def test_one_who_joins_with_new_work_waits_with_the_others_and_mended_code_is_suggested(desk):
    form_group(desk, "ann", "bob")
    for student in ("ann", "bob"):
        hand_in(desk.course, student, work(desk.course, "def double(x): return 4"))
    grade_class(desk.course, NAME)
    marking_class.confirm(desk, "ann", {"hidden": 1}, together=True)
    for student in EVERYONE:
        hand_in(desk.course, student, work(desk.course, text="With Cy."))
    form_group(desk, *EVERYONE)
    grade_class(desk.course, NAME)
    on_card(desk, "cy", 3, "")
    for each in desk.results().values():
        assert each.why_not_final == [
            "review the mark of 1 for hidden: the answer was resubmitted since"
        ]
        assert each.marks["hidden"] == 2
    marking_class.confirm(desk, "cy", {"hidden": 2})
    assert [each.score for each in desk.results().values()] == [6, 6, 6]


@pytest.mark.parametrize(("to_cy", "to_ann"), [("Good.", "Good."), ("Absent.", None)])
def test_what_all_the_others_were_given_in_formgrader_is_suggested(desk, to_cy, to_ann):
    in_formgrader(desk, "bob", 2, "Good.")
    in_formgrader(desk, "cy", 2, to_cy)
    ann = class_results(desk.course, NAME, ["ann"])["ann"]
    assert (ann.score, ann.marks["why"], ann.comments) == (None, 2, {})
    assert ("why" in ann.said) == bool(to_ann)
    assert '<p class="big">3 <small>' in Feedback(desk.course, NAME).page("ann")  # her code alone
    marking_class.confirm(desk, "ann", {"why": 2}, {"why": to_ann or ""})
    assert written(desk) == [(2, to_ann), (2, "Good."), (2, to_cy)]
