"""Questions on lesson 13."""

import numpy as np

from course_lib import Scaler, curvatures
from course_lib.questions import Line, Question, faulty_step, several, the_others

UNSCALED = "A feature with large values is not scaled"
SIGN = "The update adds the slope to the weights"
CONSTANT = "One column holds the same value throughout"
LEAK = "One column was worked out from the target"
SYMPTOMS = {
    UNSCALED: "At a rate of {rate} the cost goes from {cost} to `inf` within {steps} steps. At a "
    "millionth of that rate it falls, slowly.",
    SIGN: "At a rate of {rate} the cost rises from {cost} for all {steps} steps. At a millionth "
    "of that rate it still rises, slowly.",
    CONSTANT: "The cost starts at {cost}. Once the features are standardised, it is `nan` even "
    "before the first of {steps} steps, at a rate of {rate} or any other.",
    LEAK: "At a rate of {rate} the cost falls from {cost} to almost 0 in {steps} steps, and the "
    "test error is tiny. On houses not yet sold, the model is useless.",
}
CAUSES = {
    UNSCALED: "An unscaled feature makes the valley steep. The run explodes at an ordinary rate, "
    "and a tiny rate cures that.",
    SIGN: "With the wrong sign every step goes uphill, however small the rate is.",
    CONSTANT: "A constant column has a standard deviation of 0. Standardising divides 0 by 0, so "
    "the cost is `nan` before any step.",
    LEAK: "A column made from the target gives scores that are too good to be true, and cannot be "
    "had when a prediction is needed.",
}
FACTORS = {
    "It adds up, and does not divide by $m$": "A sum in place of a mean is $m$ times too large.",
    "It takes predictions from the targets": "Residuals the wrong way round turn both signs.",
    "It divides by $2m$, as the cost does": "Dividing by $2m$ makes both slopes half as large.",
    "It gives the slopes in the other order": "Swapped slopes are the same two numbers.",
}

QUESTIONS = [
    Question(
        "cause_of_a_symptom",
        section="routine",
        numbers={
            "case": list(SYMPTOMS),
            "rate": [0.03, 0.05, 0.1],
            "cost": range(1100, 9900, 100),
            "steps": [200, 300, 500],
            "symptom": lambda case, rate, cost, steps: SYMPTOMS[case].format(**locals()),
            "cause": lambda case: CAUSES[case],
        },
        text="A model of house prices is trained by descent. @symptom What is the likeliest cause?",
        answer=lambda case: case,
        working="@cause",
        mistakes=the_others(CAUSES),
    ),
    Question(
        "read_a_gradient_check",
        section="Check the gradient",
        numbers={
            "m": range(3, 9),
            "true": lambda random: several(2, range(12, 60, 2))(random) * random.sample([1, -1], 2),
            "case": range(4),
            "got": lambda true, m, case: [m * true, -true, true / 2, true[::-1]][case],
            "cause": lambda case: list(FACTORS.values())[case],
        },
        text="On @m examples, small steps measure the slopes for $w$ and $b$ as $@true$. A "
        "gradient function returns $@got$. What is wrong with the function?",
        answer=lambda case: list(FACTORS)[case],
        working="Compare the two, slope by slope. @cause",
        mistakes=the_others(FACTORS),
    ),
    Question(
        "limit_after_a_change_of_unit",
        section="explodes",
        numbers={
            "k": [2, 3, 4, 5],
            "new": [round(0.01 * n, 2) for n in range(11, 100)],
            "limit": lambda k, new: new * k**2,
        },
        text="With one weight and no bias, the curvature of the cost is the mean of the feature's "
        "squares. On some data, descent diverges above a rate of @limit. A change of "
        "unit multiplies every value of the feature by @k. What is the limit now?",
        answer=lambda k, limit: 2 / curvatures([[k * np.sqrt(2 / limit)]])[1],
        working="The curvature grows $@k^2$ times. The limit is 2 divided by the curvature, so it "
        "shrinks as much: $@limit / @k^2 = @answer$.",
        mistakes={
            "The curvature grows with the *square* of the feature.": lambda limit, k: limit / k,
            "Larger values make the valley steeper, so the limit falls.": (
                lambda limit, k: limit * k**2
            ),
            "The limit depends on the units, which is why we scale.": lambda limit: limit,
        },
    ),
    Question(
        "residuals_as_a_table",
        section="ignores its features",
        numbers={
            "y": several(2, range(2, 12)),
            "r": lambda random: several(2, range(1, 5))(random) * [1, -1],
            "f": lambda y, r: y + r,
            "table": lambda f, y: f - y[:, None],
        },
        text="With `f = np.array([@f])` and `y = np.array([[@y[0]], [@y[1]]])`, what is "
        "`np.sum((f - y) ** 2)`?",
        answer=lambda table: np.sum(table**2),
        working="`f` is flat and `y` is a column, so every target is taken from every prediction: "
        "$@table$. The four squares add up to @answer.",
        mistakes={
            "That is what was meant. But a flat array minus a column is a table.": lambda r: r @ r,
            "You took the mean of the four squares.": lambda answer: answer / 4,
        },
        keep=lambda f, table: f[0] != f[1] and table.all(),
    ),
    Question(
        "scale_a_test_row",
        section="two prices",
        numbers={
            "means": several(2, range(60, 140, 10)),
            "stds": several(2, [5, 10, 20, 25]),
            "x": range(145, 200, 5),
            "w": range(20, 100, 20),
            "b": range(300, 600, 50),
            "z": lambda means, stds, x: Scaler(means[0], stds[0]).transform([x])[0],
        },
        text="The training areas have mean @means[0] and standard deviation @stds[0]. The test "
        "areas have @means[1] and @stds[1]. On the standardised area, the model has $w_z = @w$ and "
        "$b_z = @b$. What does it predict for a test house of area @x?",
        answer=lambda z, w, b: w * z + b,
        working="Every row is scaled by the training figures: $z = (@x - @means[0]) / @stds[0] = "
        r"@z$. The prediction is $@w \times @z + @b = @answer$.",
        mistakes={
            "You scaled by the test rows, so the price depends on which other houses are tested.": (
                lambda x, means, stds, w, b: w * (x - means[1]) / stds[1] + b
            ),
            "You did not scale the area.": lambda x, w, b: w * x + b,
            "That is the standardised area. Put it into the model.": lambda z: z,
        },
    ),
    faulty_step(
        "which_split_leaks",
        section="forecast",
        numbers={"days": range(400, 1000, 5), "held": [30, 60, 90]},
        text="A shop has @days days of sales, and wants each evening to forecast the next day's. "
        "Which step of its plan uses knowledge of the future?",
        steps=[
            Line(
                "add a column with the mean sales of the three days before each day.",
                "The days before are known on the evening of the forecast.",
                {
                    "add a column with the mean sales of the three days around each day.": "The "
                    "days around a day include that day and the next, which are not yet known."
                },
            ),
            Line(
                "add a column with the rain that was forecast for each day.",
                "A weather forecast is known the evening before.",
                {
                    "add a column with the number of receipts printed each day.": "The receipts "
                    "are counted only when the day is over, and they give its sales away."
                },
            ),
            Line(
                "test on the last @held days, and train on all of the other days.",
                "Training on the past and testing on what follows is how the model will be used.",
                {
                    "test on @held random days, and train on all of the other days.": "The model "
                    "then learns from days after those that it is tested on. Split by time."
                },
            ),
            Line(
                "standardise each column by its mean and spread over the training days.",
                "The training days are all in the past.",
                {
                    "standardise each column by its mean and spread over the whole table.": "The "
                    "whole table includes the test days, which lie in the future."
                },
            ),
        ],
    ),
]
