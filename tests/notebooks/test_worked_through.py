"""nbval runs the untouched lessons. These run them with the exercises filled in."""

import pytest
from notebooks.reading import NOTEBOOKS, name_of

# For one function of a lesson: a piece of its solution, and what a learner wrote in its place.
SLIPS = [
    (2, "my_model", "w * x + b", "b * x + w"),
    (3, "my_cost", "residuals**2", "residuals"),
    (4, "my_gradient", "residuals * x", "residuals * x * np.nan"),
    (5, "one_step", "w - alpha * dj_dw, b - alpha", "w + alpha * dj_dw, b + alpha"),
    (5, "final_cost", "alpha * np.mean(residuals * x)", "np.mean(residuals * x)"),
    (6, "my_matrix_gradient", " / m", ""),
    (7, "my_standardise", "np.std", "np.var"),
    (7, "descend_until_level", "np.max(np.abs(gradient))", "np.max(gradient)"),
    (7, "train_weights", " / len(y)", ""),
    (8, "price_range", "y[similar]", "x[similar]"),
    (8, "my_train", "w = weights[0] / std", "w = weights[0] * np.inf"),
]


def work_through(notebook, answers):
    """Each sitting starts with no variables, as it does on another day."""
    for sitting in notebook.sittings:
        namespace = {}
        for cell in sitting.cells("code"):
            for name, answer in answers.items():
                if f'check_program("{name}"' in cell.source:
                    exec(answer, namespace)
            exec(cell.source, namespace)
            for name, answer in answers.items():
                if f"def {name}(" in cell.source:
                    exec(answer, namespace)


@pytest.mark.parametrize("notebook", NOTEBOOKS, ids=name_of)
def test_the_learners_code_runs_each_sitting(notebook, without_painting, capsys):
    work_through(notebook, notebook.answers)
    printed = capsys.readouterr().out
    assert printed.count("Right: ") == len(notebook.answers)
    assert "Using your " in printed or not notebook.exercises
    assert "Using the library's" not in printed


@pytest.mark.parametrize(("lesson", "name", "right", "slip"), SLIPS)
def test_a_wrong_answer_is_used_and_the_lesson_goes_on(
    lesson, name, right, slip, without_painting, capsys
):
    wrong = NOTEBOOKS[lesson].answers[name].replace(right, slip)
    work_through(NOTEBOOKS[lesson], {name: wrong})
    assert f"Using your {name}, which does not pass" in capsys.readouterr().out
