import pytest
from source.corpus import RIGHT, WRONG
from source.marking import mark, namespace_with, tasks

from course_lib.checker import check


def label(answer):
    return f"{answer.exercise}: {answer.about}"


@pytest.mark.parametrize("answer", RIGHT, ids=label)
def test_right_answer_earns_every_point(answer):
    assert {test: str(why) for test, why in mark(answer.exercise, answer.source).items()} == {}


@pytest.mark.parametrize("answer", WRONG, ids=label)
def test_wrong_answer_loses_hidden_points_and_gets_its_own_name_or_none(answer):
    failed = mark(answer.exercise, answer.source)
    assert set(failed) & set(tasks()[answer.exercise].hidden_tests)
    first, *others = failed.values()
    assert first.outcome == "wrong"
    if answer.mistake:
        assert first.mistake == answer.mistake, str(first)
    assert {each.mistake for each in (first, *others) if each.kind == "named"} <= {answer.mistake}


MISPLACED = ("history holds the starting point", "history shifted by one")


@pytest.mark.parametrize("answer", [a for a in WRONG if a.mistake in MISPLACED], ids=label)
def test_misplaced_history_keeps_the_final_lines_points(answer):
    failed = mark(answer.exercise, answer.source)
    assert not {"test_gradient_descent_visible", "test_gradient_descent_hidden"} & set(failed)
    assert all("final w and b are right" in str(failure) for failure in failed.values())


def test_check_puts_the_mistake_in_a_learners_words(capsys, monkeypatch):
    monkeypatch.chdir(tasks()["compute_cost"].folder)
    answer = next(answer for answer in WRONG if answer.mistake == "divides by m, not 2m")
    check("compute_cost", namespace_with("compute_cost", answer.source)["compute_cost"])
    assert capsys.readouterr().out == (
        "Wrong: compute_cost.\n"
        "Your cost is exactly twice the right value. Did you divide by m instead of 2m?\n"
        "\n"
        "With\n"
        "    x = [1.0, 2.0, 4.0]\n"
        "    y = [300.0, 450.0, 700.0]\n"
        "    w = 100.0\n"
        "    b = 50.0\n"
        "expected: 20833.333333\n"
        "you gave: 41666.666667\n"
        "\n"
        'See "Lesson 3: The cost formula", or run hint("compute_cost", 1).\n'
    )
