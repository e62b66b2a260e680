"""Warm-ups and practice in a workspace, driven through the card as a learner does."""

import json
import shutil
from datetime import date, timedelta
from pathlib import Path
from random import Random

import pytest

from course_lib.practice import practice, start, warm_up
from course_lib.practice.session import Session, Unreadable
from course_lib.progress.schedule import SCHEDULE, read_schedule, what_is_due
from course_lib.questions import QuestionError
from course_lib.questions.lessons import choose_lessons, lessons_in

NOTEBOOKS = Path(__file__).parents[3] / "notebooks"
DAY = date(2027, 3, 1)
OWN = """
from course_lib.questions import Question

QUESTIONS = [
    Question("quarters", "Sharing", {"n": [-5000]}, "What is @n / 4?", lambda n: n / 4,
             "It is @answer.", {"You divided by 3.": lambda n: n / 3}),
]
"""


@pytest.fixture
def workspace(tmp_path, monkeypatch):
    (tmp_path / "assignments").mkdir()
    (tmp_path / "lessons").mkdir()
    for path in NOTEBOOKS.glob("0[0-6]*.ipynb"):
        shutil.copy(path, tmp_path / "lessons")
    monkeypatch.chdir(tmp_path / "lessons")
    return tmp_path


@pytest.fixture
def shown(monkeypatch):
    cards = []
    monkeypatch.setattr(start, "display", lambda card, **_: cards.append(card))
    return cards


def sitting(workspace, lessons="1-5", day=DAY, seed=0):
    chosen = choose_lessons(lessons_in(workspace / "lessons"), lessons)
    return Session(chosen, workspace, Random(seed), lambda: day)


def add_lesson(workspace, questions=OWN):
    cell = {"cell_type": "markdown", "id": "s", "source": "## Sharing out"}
    (workspace / "lessons/20_mine.ipynb").write_text(json.dumps({"cells": [cell]}))
    (workspace / "lessons/20_mine_questions.py").write_text(questions)


def type_in(card, text):
    card.box.value = text
    card.button.click()
    return card.verdict.value + "".join(o["data"]["text/markdown"] for o in card.solution.outputs)


def lessons_of(card):
    return {lesson.number for lesson, _ in card.session.pool.values()}


@pytest.mark.parametrize("share_right", [0, 0.7, 1])
def test_three_hundred_questions_on_five_lessons_never_repeat_their_numbers(workspace, share_right):
    session, luck, met = sitting(workspace), Random(1), []
    for _ in range(300):
        met.append(version := session.ask())
        session.answer(version.shown_answer if luck.random() < share_right else "?")
    assert len({(v.text, v.picture) for v in met}) == 300
    assert {v.question for v in met} == {question for _, question in session.pool.values()}


def test_a_miss_comes_back_soon_but_not_at_once(workspace):
    session = sitting(workspace)
    missed = session.ask().question
    session.answer("?")
    later = []
    for _ in range(12):
        later.append(session.ask().question)
        session.answer(session.version.shown_answer)
    assert later.count(missed) == 1
    assert 3 <= later.index(missed) <= 4


def test_a_learner_who_misses_every_warm_up_still_meets_a_new_question_in_each(workspace):
    met = set()
    for before in range(2, 8):
        session = sitting(workspace, f"1-{before - 1}", seed=before)
        for _ in range(start.WARM_UP):
            session.ask()
            session.answer("?")
        assert set(session.asked) - met
        assert not met or session.asked[0] in met
        met |= set(session.asked)


def test_right_answers_on_the_day_make_the_wait_longer_and_a_miss_ends_it(workspace):
    add_lesson(workspace)

    def wait_after(day, typed):
        session = sitting(workspace, 20, day)
        session.ask()
        session.answer(typed)
        return (read_schedule(workspace)["mine", "quarters"].due - day).days

    day, waits = DAY, []
    for _ in range(6):
        waits.append(wait_after(day, "-1250"))
        assert wait_after(day, "-1250") == waits[-1]
        day += timedelta(waits[-1])
    assert waits == [1, 3, 7, 21, 60, 60]
    assert wait_after(day - timedelta(30), "7") == 0


def test_what_is_due_is_announced_and_asked_first(workspace):
    assert what_is_due(workspace, DAY) == ""
    for lesson in (2, 4):
        session = sitting(workspace, lesson)
        session.answer(session.ask().shown_answer)
    assert what_is_due(workspace, DAY) == "No practice question is due until 2 March."
    tomorrow = DAY + timedelta(1)
    assert "2 practice questions are due**, from lessons 2 and 4" in what_is_due(
        workspace, tomorrow
    )
    session = sitting(workspace, day=tomorrow)
    session.ask(), session.ask()
    assert set(session.asked) == set(read_schedule(workspace))
    next(workspace.glob("lessons/04*")).unlink()
    assert "1 practice question is due**, from lesson 2." in what_is_due(workspace, tomorrow)


def test_two_open_notebooks_keep_each_others_answers(workspace):
    sessions = [sitting(workspace, 1), sitting(workspace, 2)]
    for session in sessions:
        session.ask()
        session.answer("?")
    assert len(read_schedule(workspace)) == 2


@pytest.mark.parametrize("content", ["", "{", "[1]", '[["a", "b", 1, "soon"]]', '{"a": 1}', "null"])
def test_a_damaged_schedule_starts_afresh(workspace, content):
    (workspace / SCHEDULE).write_text(content)
    session = sitting(workspace)
    assert session.answer(session.ask().shown_answer).right
    assert len(read_schedule(workspace)) == 1


@pytest.mark.parametrize(
    "typed",
    ["-1250", " −1250.0 ", "-1,250", "-1250,0", "-1 250", "-2500/2", "-1.25e3", "w = -1250"],
)
def test_a_number_is_read_as_people_type_it(workspace, typed):
    add_lesson(workspace)
    session = sitting(workspace, 20)
    session.ask()
    assert session.answer(typed).right


@pytest.mark.parametrize("typed", ["", "B", "1/0", "12 houses", "nan", "1, 2", "9" * 500, "2+2"])
def test_what_is_no_number_costs_nothing(workspace, typed):
    add_lesson(workspace)
    session = sitting(workspace, 20)
    session.ask()
    with pytest.raises(Unreadable):
        session.answer(typed)
    assert not read_schedule(workspace)


def test_a_known_mistake_is_named_with_the_working_and_the_section(workspace, shown):
    add_lesson(workspace)
    practice(20)
    said = type_in(shown[0], "-1666.67")
    for words in ["Not right", "You divided by 3.", "It is -1250.", "(20_mine.ipynb#cell-id=s)"]:
        assert words in said
    type_in(shown[0], "")
    assert "mistake" not in type_in(shown[0], "1250")


def test_a_warm_up_asks_three_on_earlier_lessons_and_stores_none_of_them(workspace, shown):
    warm_up(before=4), warm_up(before=4)
    card = shown[0]
    assert lessons_of(card) == {1, 2, 3}
    for _ in range(3):
        said = type_in(card, card.session.version.shown_answer.lower())
        card.button.click()
    assert "3 of 3 right" in said and card.button.disabled
    assert len({lesson for lesson, _ in card.session.asked}) == len(card.session.asked) == 3
    for kind in ["text/html", "text/plain"]:
        assert card._repr_mimebundle_()[kind] == shown[1]._repr_mimebundle_()[kind]


def test_practice_covers_the_lessons_reached_that_are_in_the_folder(workspace, shown):
    practice()
    gradient = workspace / "lessons/04_gradient.ipynb"
    gradient.write_bytes(gradient.read_bytes().replace(b"raise NotImplementedError", b"return 1"))
    practice()
    next(workspace.glob("lessons/02*")).unlink()
    practice()
    assert list(map(lessons_of, shown)) == [{1}, {1, 2, 3, 4}, {1, 3, 4}]


def test_a_lesson_keeps_its_questions_under_a_new_number_and_in_its_newest_copy(workspace):
    lessons = workspace / "lessons"
    (lessons / "04_gradient.ipynb").rename(lessons / "30_gradient.ipynb")
    for copy in ["30_gradient.v2.ipynb", "30_gradient-Copy1.ipynb", "30_gradient (1).ipynb"]:
        shutil.copy(lessons / "30_gradient.ipynb", lessons / copy)
    (lesson,) = choose_lessons(lessons_in(lessons), 30)
    assert lesson.path.name == "30_gradient.v2.ipynb"
    assert "slope_for_w" in [question.name for question in lesson.questions]


@pytest.mark.parametrize("wanted", ["1-3,5", "1 – 3; 5", "5, 3-1", "01 to 03 5", [1, 2, 3, 5]])
def test_lessons_are_named_in_several_ways(workspace, wanted):
    chosen = choose_lessons(lessons_in(workspace / "lessons"), wanted)
    assert [lesson.number for lesson in chosen] == [1, 2, 3, 5]


@pytest.mark.parametrize(
    ("old", "new", "message"),
    [
        ("QUESTIONS = [", "QUESTIONS = (", "20_mine_questions.py does not run. SyntaxError"),
        ("QUESTIONS", "ITEMS", "must set QUESTIONS"),
        ("is @n", "is @m", "quarters does not work. Its text has @m"),
        ("lambda n: n / 4", "lambda k: k / 4", "quarters does not work. TypeError.*'k'"),
        ("n / 3", "n / 4", "quarters has no fair version"),
        ("n / 4,", "n / 7,", "exact in two decimals"),
    ],
)
def test_a_fault_in_an_instructors_question_is_named(workspace, old, new, message):
    add_lesson(workspace, OWN.replace(old, new))
    with pytest.raises(QuestionError, match=message):
        practice(20)
