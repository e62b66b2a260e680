"""Lesson 14's whole program: other right programs pass, and each slip is named at its step."""

import matplotlib.pyplot as plt
import numpy as np
import pytest
from notebooks.reading import NOTEBOOKS

from course_lib.lessons.program import judge
from course_lib.lessons.programs.penguin_program import STEPS

SOLUTION = NOTEBOOKS[14].answers["penguin_program"]
KINDS = 'birds[:, 6] == "male"]'
HER = "0, 1, 0])"

RIGHT = {
    "a column for every value": {
        KINDS: 'birds[:, 6] == "male", birds[:, 0] == "Adelie", birds[:, 6] == "female"]',
        HER: "0, 1, 0, 0, 1])",
    },
    "another shuffle": {"default_rng(0)": "default_rng(5)"},
    "a slower rate": {"0.3 *": "0.1 *"},
    "a rounded answer": {"print(np": "new_mass = round(new_mass)\nprint(np"},
}

# (the step that stops the check, words of its message, the changes)
WRONG = [
    (1, "even the sex", {'np.sum(text == "NA", axis=1) == 0': 'text[:, 5] != "NA"'}),
    (1, "not the masses", {"masses = birds[:, 5]": "masses = birds[:, 4]"}),
    (2, "leaks the target", {KINDS: 'birds[:, 6] == "male", masses]', HER: "0, 1, 0, 0])"}),
    (2, "cannot read the sex", {'"male"': '"Male"'}),
    (2, "too many", {KINDS: 'birds[:, 6] == "male", birds[:, 1] == "Dream"]', HER: "0, 1, 0, 0])"}),
    (2, "constant", {KINDS: 'birds[:, 6] == "male", masses > 0]', HER: "0, 1, 0, 1])"}),
    (3, "exactly one", {"order[140:]": "order[70:]"}),
    (3, "Shuffle first", {"np.random.default_rng(0).permutation": "np.arange"}),
    (4, "exploded", {"0.3 *": "1.0 *"}),
    (4, "more steps", {"range(2000)": "range(20)"}),
    (4, "even if its curve looks level", {"range(2000)": "range(100)", "0.3 *": "0.1 *"}),
    (4, "stopped falling", {"np.ones(": "np.zeros("}),
    (4, "Divide by 2", {"**2) / 2": "**2)"}),
    (4, "train_rows only", {"features[train_rows], masses[train_rows]": "features, masses"}),
    (5, "flipper's first", {"val_errors.append(": "val_errors.insert(0, "}),
    (5, "flipper length alone", {"2:3": "1:2"}),
    (6, "mean of the training", {"np.mean(masses[train_rows])": "np.mean(masses[test_rows])"}),
    (7, "a male", {HER: "0, 1, 1])"}),
    (7, "same order", {"46, 14.5, 214": "214, 14.5, 46"}),
]


def judged(changes):
    program, variables = SOLUTION, {}
    for piece, replacement in changes.items():
        assert piece in program
        program = program.replace(piece, replacement)
    exec(program, variables)
    return judge(STEPS, variables)


@pytest.fixture(autouse=True)
def in_the_lessons_folder(without_painting, monkeypatch):
    monkeypatch.setattr(plt, "show", lambda: None)


@pytest.mark.parametrize("name", RIGHT)
def test_another_right_program_passes(name):
    outcome, lines = judged(RIGHT[name])
    assert outcome == "right", lines


@pytest.mark.filterwarnings("ignore::RuntimeWarning")
@pytest.mark.parametrize(("step", "words", "changes"), WRONG)
def test_the_slip_is_named(step, words, changes):
    outcome, lines = judged(changes)
    assert outcome == "wrong"
    assert lines[step - 1].endswith("not yet.")
    assert words in lines[step]


def test_numbers_that_are_still_text_are_named():
    outcome, lines = judge(STEPS, {"masses": np.array(["3750", "3800"])})
    assert outcome == "wrong"
    assert ".astype(float)" in lines[1]
