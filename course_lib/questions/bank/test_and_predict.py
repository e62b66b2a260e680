"""Questions on lesson 8."""

import numpy as np

from course_lib import r_squared, rmse
from course_lib.questions import Line, Question, faulty_step, several
from course_lib.questions.whole_roots import with_a_whole_root

MISSES = {"r": with_a_whole_root(5), "mse": lambda r: np.mean(r**2)}

QUESTIONS = [
    Question(
        "rmse",
        section="Measuring the error",
        numbers={**MISSES, "y": several(5, range(20, 90)), "f": lambda y, r: y + r},
        text="Five test examples have targets $@y$. A model predicts $@f$. What is its RMSE?",
        answer=lambda y, f: rmse(y, f),
        working="The misses are $@r$. The mean of their squares is @mse, and its root is @answer.",
        mistakes={
            "That is the mean squared error. Take its root.": lambda mse: mse,
            "You took the mean miss without squaring.": lambda r: abs(r).mean(),
            "You halved, as the cost does. The RMSE has no half.": lambda mse: np.sqrt(mse / 2),
            "You took the root of the sum, and not of the mean.": lambda r: np.sqrt(r @ r),
        },
    ),
    Question(
        "r_squared",
        section="Measuring the error",
        numbers={
            "baseline": range(20, 420, 10),
            "share": [0.1, 0.2, 0.3, 0.4, 0.6, 0.7, 0.8, 0.9],
            "model": lambda baseline, share: baseline * share,
        },
        text="On the test rows, guessing their mean has an RMSE of @baseline, and a model has an "
        "RMSE of @model. What is the model's $R^2$?",
        answer=lambda baseline, model: r_squared(
            [-baseline, baseline], [model - baseline, model + baseline]
        ),
        working="$R^2$ compares squared errors. The ratio of the RMSEs is $@model / @baseline = "
        "@share$, so $R^2 = 1 - @share^2 = @answer$.",
        mistakes={
            "You compared the RMSEs. $R^2$ compares their squares.": lambda share: 1 - share,
            "That is the share that is left. $R^2$ is the share removed.": lambda share: share**2,
            "You subtracted from 1 and then squared.": lambda share: (1 - share) ** 2,
        },
    ),
    Question(
        "baseline_error",
        section="baseline",
        numbers={
            "mean": range(30, 80, 5),
            "train": lambda random, mean: mean + random.choice([5, 10, 15]) * np.array([-1, -1, 2]),
            **MISSES,
            "test": lambda mean, r: mean - r,
        },
        text="The training targets are $@train$, and the test targets are $@test$. The baseline "
        "learns one number from the training rows, and always guesses it. What is its test RMSE?",
        answer=lambda train, test: rmse(test, train.mean()),
        working="It guesses the training mean, @mean, and so misses the test rows by $@r$. The "
        "mean of the squares is @mse, and its root is @answer.",
        mistakes={
            "You guessed the test rows' own mean, which no model may see.": lambda test: test.std(),
            "You measured it on the training rows.": lambda train: train.std(),
            "That is the mean squared error. Take its root.": lambda mse: mse,
            "That is its guess, and not its error.": lambda mean: mean,
        },
    ),
    Question(
        "rows_in_a_split",
        section="Split",
        numbers={
            "m": range(1100, 6000, 100),
            "fraction": [0.1, 0.2, 0.3, 0.4],
            "test": lambda m, fraction: m * fraction,
        },
        text="A table has @m rows, and we split it with a test fraction of @fraction. From how "
        "many rows do we work out the mean and standard deviation that scale the feature?",
        answer=lambda m, test: m - test,
        working=r"Everything is learned from the training rows, the scaling too. The test takes "
        r"$@fraction \times @m = @test$ rows, which leaves @answer.",
        mistakes={
            "Using every row lets the test rows shape the model.": lambda m: m,
            "Those are the test rows, from which nothing may be learned.": lambda test: test,
        },
    ),
    faulty_step(
        "which_step_leaks",
        section="leak",
        numbers={"m": range(400, 5000, 10), "share": [10, 20, 25, 30]},
        text="Someone has @m sales, and wants to price houses that are not yet sold. Which step of "
        "their plan lets knowledge leak in, so that the test cannot be trusted?",
        steps=[
            Line(
                "use as features the area and the age of each house, as they were before the sale.",
                "Features that are known before the sale can be had for a new house too.",
                {
                    "use as features the area of each house, and the tax that was paid "
                    "on its sale.": "The tax is worked out from the price, and gives it away.",
                    "use as features the age of each house, and what it fetched per "
                    "square foot.": "That is made from the price, and gives it away.",
                },
            ),
            Line(
                "remove repeated rows, shuffle, and set @share% aside for the test.",
                "With the repeats gone, no test row is also a training row.",
                {
                    "copy every row twice, shuffle, and set @share% aside for the test.": "Most "
                    "test rows then have a twin among the training rows."
                },
            ),
            Line(
                "scale both sets by the spread of the training rows.",
                "The scaling is learned from the training rows alone, and then used on both sets.",
                {
                    "scale both sets by the spread of all rows together.": "The test "
                    "rows then help to set the scaling. Learn it from the training rows alone."
                },
            ),
            Line(
                "train until the training slopes are level, and report the test RMSE.",
                "The training rows decide when to stop, so the test rows stay unseen.",
                {
                    "train until the test RMSE is at its lowest, and report that RMSE.": "The "
                    "test rows then choose the model, so they no longer stand for new houses."
                },
            ),
        ],
    ),
]
