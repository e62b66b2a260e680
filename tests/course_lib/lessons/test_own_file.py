"""Lesson 8's cell for your own data explains a problem, and never shows a traceback."""

import matplotlib.pyplot as plt
import numpy as np
import pytest

from course_lib.lessons import own_file

ROWS = "".join(f"{size:,};{3 * size};7\n" for size in range(1500, 2500, 50))


@pytest.fixture
def report(tmp_path, monkeypatch, capsys):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr(own_file, "show", lambda ax: plt.close(ax.figure))
    (tmp_path / "sales.csv").write_text(f"Size;Price;Floor\n{ROWS}")
    (tmp_path / "short.csv").write_text("Size,Price\n1,2\n3,5\n")

    def run(**changes):
        settings = {"path": "sales.csv", "feature": "Size", "target": "Price", "decimal": "."}
        own_file.report_on_file(**settings | {"new_value": "2000"} | changes)
        return capsys.readouterr().out

    return run


@pytest.mark.parametrize("new_value", [2000, "2000", "2,000", " 2 000 "])
def test_it_trains_tests_and_predicts(report, new_value):
    said = report(new_value=new_value, train_function=lambda x, y: np.polyfit(x, y, 1))
    assert "trained on 16 rows, tested on 4" in said
    assert "Price for Size = 2,000: 6,000" in said
    assert "Take care" not in said


def test_a_very_large_price_is_spelt_out(report):
    assert "Price for Size = 150,000,000: 450,000,000" in report(new_value=1.5e8)


@pytest.mark.parametrize(
    ("changes", "words"),
    [
        ({"path": "sale.csv"}, 'The tables here are "sales.csv", "short.csv"'),
        ({"path": "."}, "There is no file"),
        ({"path": "short.csv"}, "has 2 row(s)"),
        ({"decimal": None}, 'decimal="."'),
        ({"decimal": "dot"}, "decimal must be"),
        ({"feature": "Area"}, "Its columns are: 'Size', 'Price', 'Floor'"),
        ({"feature": ["Size", "Floor"]}, "one column"),
        ({"feature": "Floor"}, "the same in every training row"),
        ({"new_value": "large"}, "new_value must be a number"),
        ({"feature": "Price", "decimal": None, "new_value": "1,500"}, "could mean 1.5 or 1500"),
        ({"train_function": lambda x, y: (np.inf, 0)}, "diverged"),
    ],
)
def test_a_problem_is_told_in_words(report, changes, words):
    said = report(**changes)
    assert said.startswith("Stopped. ")
    assert words in said


def test_it_uses_the_learners_function_and_warns(report):
    said = report(train_function=lambda x, y: (0.0, -5.0), new_value=10)
    assert "Price for Size = 10: −5" in said
    assert "did not reach the best line, which has w = 3 " in said
    assert "no better than guessing the mean" in said
    assert "outside the training rows" in said
