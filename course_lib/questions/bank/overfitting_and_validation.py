"""Questions on lesson 11."""

import numpy as np

from course_lib import compute_cost, design_matrix, powers, ridge_gradient
from course_lib.questions import Line, Question, faulty_step, several, the_others

PENALISED = {
    "w": lambda random: several(2, range(2, 8))(random) * [1, -1],
    "b": range(3, 10),
    "penalty": [0.2, 0.4, 0.6, 0.8],
}
THE_PENALISED = (
    r"A model has the weights $@w$ and the bias @b. The penalty is $\lambda = @penalty$."
)

FITS = {
    "It underfits: give it more freedom": "A model that underfits has two high errors.",
    "It overfits: give it less freedom": "A model that overfits has a low training error and a "
    "high validation error.",
    "It fits well: leave it as it is": "A model that fits well has two errors near the best.",
}
# The training and validation errors of each, as multiples of the best that can be had.
ERRORS = [(1.9, 2.0), (0.3, 2.0), (0.95, 1.05)]

QUESTIONS = [
    Question(
        "polynomial",
        section="bends",
        numbers={"z": [-2, -3], "w": several(3, range(2, 8)), "b": range(50, 200, 10)},
        text="A polynomial of degree 3 has the weights $@w$ on $z$, $z^2$ and $z^3$, and the bias "
        "@b. What does it predict at $z = @z$?",
        answer=lambda z, w, b: (design_matrix(powers([z], 3)) @ [*w, b])[0],
        working=r"The powers are just three features: $@w[0] \times @(z) + @w[1] \times @(z)^2 + "
        r"@w[2] \times @(z)^3 + @b = @answer$.",
        mistakes={
            "The square of a negative number is positive.": (
                lambda answer, z, w: answer - 2 * w[1] * z**2
            ),
            "The cube of a negative number is negative.": (
                lambda answer, z, w: answer - 2 * w[2] * z**3
            ),
            "You left out the bias.": lambda answer, b: answer - b,
        },
    ),
    Question(
        "choose_a_degree",
        section="validation set",
        numbers={
            "degrees": several(4, range(1, 10), rising=True),
            "train": lambda random: several(4, range(110, 200, 5), rising=True)(random)[::-1],
            "val": several(4, range(205, 330, 5)),
            "test": several(4, range(205, 330, 5)),
            "best": lambda val: val.argmin(),
            "degree": lambda degrees, best: degrees[best],
            "lowest": lambda val: val.min(),
        },
        text="Choose one of these four polynomials as you should. What RMSE do you report for new "
        "houses?\n\n"
        "| Degree | @degrees[0] | @degrees[1] | @degrees[2] | @degrees[3] |\n"
        "|:--|--:|--:|--:|--:|\n"
        "| Training RMSE | @train[0] | @train[1] | @train[2] | @train[3] |\n"
        "| Validation RMSE | @val[0] | @val[1] | @val[2] | @val[3] |\n"
        "| Test RMSE | @test[0] | @test[1] | @test[2] | @test[3] |",
        answer=lambda test, best: test[best],
        working="The validation set chooses: degree @degree has its lowest error, @lowest. The "
        "test set then judges that one model, and gives @answer.",
        mistakes={
            "You let the test set choose, so it no longer stands for new houses.": (
                lambda test: test.min()
            ),
            "That is the validation error, which was used to choose and so is too hopeful.": (
                lambda lowest: lowest
            ),
            "You chose by training error, which always favours the highest degree.": (
                lambda test: test[-1]
            ),
            "That is a training error, which says little about new houses.": lambda train: train[
                -1
            ],
        },
    ),
    Question(
        "underfit_or_overfit",
        section="Underfitting",
        numbers={
            "case": range(3),
            "best": range(80, 200, 5),
            "errors": lambda case, best, random: (
                np.round(np.multiply(ERRORS[case], best)) + several(2, range(-3, 4))(random)
            ),
            "reading": lambda case: list(FITS.values())[case],
        },
        text="The best models of some houses have a validation RMSE of about @best. Yours has a "
        "training RMSE of @errors[0], and a validation RMSE of @errors[1]. What do you conclude?",
        answer=lambda case: list(FITS)[case],
        working="Compare each error with @best. @reading",
        mistakes=the_others(FITS),
    ),
    Question(
        "penalised_cost",
        section="penalty",
        numbers={**PENALISED, "J": range(20, 90), "squares": lambda w: w @ w},
        text=rf"{THE_PENALISED} Without it the cost is $J = @J$. What is the cost $J_\lambda$ with "
        "the penalty?",
        answer=lambda J, w, penalty: J + penalty * len(w) * compute_cost(w, [0, 0], 1, 0),
        working=r"The bias goes free. The weights' squares add up to @squares, so $J_\lambda = @J "
        r"+ (@penalty / 2) \times @squares = @answer$.",
        mistakes={
            "You penalised the bias too.": lambda answer, penalty, b: answer + penalty * b**2 / 2,
            "You left out the half.": lambda J, penalty, squares: J + penalty * squares,
            "You did not square the weights.": lambda J, penalty, w: J + penalty * w.sum() / 2,
        },
    ),
    Question(
        "penalised_slope",
        section="penalty",
        numbers={**PENALISED, "slopes": several(3, range(5, 20))},
        text=f"{THE_PENALISED} Without it, the slopes of the cost for these three are $@slopes$. "
        "With it, what is the slope for the second weight?",
        # These three rows and targets have the given slopes.
        answer=lambda w, b, slopes, penalty: ridge_gradient(
            np.eye(3), [*w, b] - 3 * slopes, [*w, b], penalty
        )[1],
        working=r"The penalty adds $\lambda$ times the weight to its slope: $@slopes[1] + @penalty "
        r"\times @(w[1]) = @answer$.",
        mistakes={
            "You lost a sign. The penalty pulls a negative weight up, towards zero.": (
                lambda slopes, penalty, w: slopes[1] - penalty * w[1]
            ),
            "You kept the half, which cancels in the slope.": (
                lambda slopes, penalty, w: slopes[1] + penalty * w[1] / 2
            ),
            "You squared the weight. Only the cost does that.": (
                lambda slopes, penalty, w: slopes[1] + penalty * w[1] ** 2
            ),
        },
    ),
    faulty_step(
        "which_set_for_which_job",
        section="test, once",
        numbers={"m": range(300, 2000, 10), "top": range(5, 13)},
        text="Someone splits @m sales into training, validation and test sets. Which step of their "
        "plan uses the wrong set?",
        steps=[
            Line(
                "scale every set by the training set's spread.",
                "Scaling is part of the model, so it is learned from the training set.",
                {
                    "scale every set by the test set's own spread.": "Scaling is "
                    "part of the model, and nothing in the model may come from the test set."
                },
            ),
            Line(
                "fit each degree from 1 to @top to the training set.",
                "Weights are learned from the training set.",
                {
                    "fit each degree from 1 to @top to the validation set.": "The "
                    "validation set cannot judge weights that were fitted to it."
                },
            ),
            Line(
                "keep the degree that has the lowest error on the validation set.",
                "Choosing between models is what the validation set is for.",
                {
                    "keep the degree that has the lowest error on the training set.": "More "
                    "freedom never raises the training error, so this always keeps the highest.",
                    "keep whichever degree has the lowest error of all on the test set.": "A test "
                    "set that has chosen the model no longer stands for new houses.",
                },
            ),
            Line(
                "tell buyers to expect about the same error that it makes on the test set.",
                "The test set has had no part in any choice, so its error is the one to report.",
                {
                    "tell buyers to expect the same error as it makes on the "
                    "validation set.": "That error chose the model, so it is too hopeful."
                },
            ),
        ],
    ),
]
