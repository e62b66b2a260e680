"""Questions on lesson 14."""

import numpy as np

from course_lib import compute_model_output, least_squares, one_hot
from course_lib.questions import Question, several

QUESTIONS = [
    Question(
        "rows_with_nothing_missing",
        section="Missing values",
        numbers={
            "m": range(210, 400, 10),
            "lack": several(3, range(8, 25)),
            "both": range(2, 8),
            "lost": lambda lack, both: lack[0] + lack[1] - both,
        },
        text="Of @m penguins, @lack[0] have no mass and @lack[1] have no flipper length. Those "
        "counts include @both that lack both. Another @lack[2] lack only their sex. How many rows "
        "can train a model of mass from flipper length?",
        answer=lambda m, lost: m - lost,
        working="Only the two columns in use matter. $@lack[0] + @lack[1] - @both = @lost$ rows "
        "lack one or both, which leaves @answer.",
        mistakes={
            "You dropped the rows that lack both twice.": lambda answer, both: answer - both,
            "You dropped rows for a column that the model does not use.": (
                lambda answer, lack: answer - lack[2]
            ),
            "A row is of no use if either value is missing.": lambda m, both: m - both,
        },
    ),
    Question(
        "slope_within_groups",
        section="changes sign",
        numbers={
            "start": range(13, 17),
            "x": lambda start: start + np.array([0, 2, 4, 6]),
            "w": range(2, 10),
            "top": range(50, 70),
            "drop": [12, 16, 20, 24],
            "y": lambda top, w, drop: top + np.array([0, 2 * w, -drop, 2 * w - drop]),
        },
        text="Two penguins of one species have $(x, y) = (@x[0], @y[0])$ and $(@x[1], @y[1])$. Two "
        "of another have $(@x[2], @y[2])$ and $(@x[3], @y[3])$. A model has $x$ and a column for "
        "the species, and fits all four exactly. What is its weight on $x$?",
        answer=lambda x, y: least_squares(np.c_[x, one_hot([0, 0, 1, 1], [1])], y)[0][0],
        working="The species has a column of its own, so the weight is the slope *within* a "
        "species: $(@y[1] - @y[0]) / (@x[1] - @x[0]) = @answer$. Across both, $y$ falls.",
        mistakes={
            "That is the slope between the species, which the species' column takes up.": (
                lambda drop: -drop / 4
            ),
            "That is the slope of one line through all four.": lambda x, y: least_squares(x, y)[0],
            "You did not divide the rise by the run.": lambda w: 2 * w,
        },
    ),
    Question(
        "prediction_with_a_category",
        section="whole program",
        numbers={
            "w": [25, 30],
            "b": range(-2000, -1100, 100),
            "extra": several(2, range(150, 900, 50)),
            "x": range(190, 230, 10),
            "pick": [0, 1],
            "species": lambda pick: ["Chinstrap", "Gentoo"][pick],
            "own": lambda extra, pick: extra[pick],
        },
        text="A model of a penguin's mass has the weight @w on flipper length, @extra[0] on a "
        "column for Chinstrap and @extra[1] on a column for Gentoo. Its bias is $@b$. What does it "
        "predict for a @species with flippers of @x?",
        answer=lambda x, pick, w, extra, b: compute_model_output(
            np.c_[[x], one_hot([pick], [0, 1])], [w, *extra], b
        )[0],
        working="Its own species' column holds 1, and the other holds 0: "
        r"$@w \times @x + @own + @(b) = @answer$.",
        mistakes={
            "You left out the species.": lambda answer, own: answer - own,
            "You added both species' weights. One of the columns holds 0.": (
                lambda answer, own, extra: answer - own + extra.sum()
            ),
            "You left out the bias.": lambda answer, b: answer - b,
        },
    ),
    Question(
        "width_of_a_range",
        section="resampling",
        numbers={"slopes": several(10, range(31, 70)), "ranked": lambda slopes: np.sort(slopes)},
        text="Ten resamples of a table give the slopes $@slopes$. How wide is the range that holds "
        "the middle 80% of them, from its lowest slope to its highest?",
        answer=lambda ranked: ranked[-2] - ranked[1],
        working="In order they are $@ranked$. Leave out 10% at each end, which is one slope: "
        "$@ranked[8] - @ranked[1] = @answer$.",
        mistakes={
            "That range holds all of them.": lambda ranked: ranked[-1] - ranked[0],
            "You left out 20% at each end. It is 20% in all.": lambda ranked: ranked[7] - ranked[2],
            "You did not sort them first.": lambda slopes: abs(slopes[8] - slopes[1]),
        },
    ),
    Question(
        "ranges_that_miss",
        section="resampling",
        numbers={"studies": range(120, 1000, 20), "level": [80, 90, 95], "n": [500, 1000, 2000]},
        text="Each of @studies studies measures its own penguins, resamples them @n times, and "
        "gives a range that should hold the true slope @level% of the time. If the ranges are as "
        "good as they claim, about how many of them miss it?",
        answer=lambda studies, level: studies * (100 - level) / 100,
        working="Such a range holds the truth in @level studies of 100. The rest miss: "
        r"$@studies \times (100 - @level) / 100 = @answer$.",
        mistakes={
            "That is how many hold it.": lambda studies, answer: studies - answer,
            "You counted the misses on one side only.": lambda answer: answer / 2,
            "You counted resamples. Each study gives one range.": (
                lambda n, level: n * (100 - level) / 100
            ),
        },
    ),
]
