"""Questions on lesson 6."""

import numpy as np

from course_lib import design_matrix, matrix_gradient
from course_lib.questions import Question, several, the_others
from course_lib.questions.question import Formula


def shape(*sizes: int) -> str:
    return f"`{tuple(map(int, sizes))}`"


def table(rows: int, columns: int) -> Formula:
    return lambda random: np.reshape(random.sample(range(1, 10), rows * columns), (rows, columns))


SUBTRACTIONS = {
    "`(@m, @m)`, a square table": "A square table comes from a column and a flat array together.",
    "`(@m, 1)`, a tall column": "A column comes only from two columns.",
    "`(@m,)`, a flat array": "A flat array comes only from two flat arrays.",
}
SQUARE, COLUMN, FLAT = SUBTRACTIONS

QUESTIONS = [
    Question(
        "dot_product",
        section="dot product",
        numbers={"a": several(3, range(2, 10)), "b": several(3, range(2, 10))},
        text="With `a = np.array([@a])` and `b = np.array([@b])`, what is `a @ b`?",
        answer=lambda a, b: a @ b,
        working="Multiply entry by entry, and add up: "
        r"$@a[0] \times @b[0] + @a[1] \times @b[1] + @a[2] \times @b[2] = @answer$.",
        mistakes={
            "You added up each array, and then multiplied.": lambda a, b: a.sum() * b.sum(),
            "You added all six numbers. Multiply the pairs first.": lambda a, b: (a + b).sum(),
            "You took the mean of the products. A dot product adds.": lambda answer: answer / 3,
        },
    ),
    Question(
        "shape_of_a_product",
        section="matrices multiply",
        numbers={"n": several(3, range(2, 10))},
        text="`A` has shape `(@n[0], @n[1])`, and `B` has shape `(@n[0], @n[2])`. What is the "
        "shape of `A.T @ B`?",
        answer=lambda n: shape(*(np.ones(n[:2]).T @ np.ones(n[::2])).shape),
        working="`A.T` has shape `(@n[1], @n[0])`. The inner sizes, @n[0] and @n[0], agree and are "
        "used up. The outer sizes remain: @answer.",
        # Each size stands in as many options as the others, so that none can be found by counting.
        mistakes={
            "The rows come from the left matrix, and the columns from the right.": (
                lambda n: shape(n[2], n[1])
            ),
            "That is the shape of `A` alone.": lambda n: shape(n[0], n[1]),
            "That is the shape of `A.T` alone.": lambda n: shape(n[1], n[0]),
            "That is the shape of `B`. The rows come from `A.T`.": lambda n: shape(n[0], n[2]),
            "That is the shape of `B.T`. The inner size is used up.": lambda n: shape(n[2], n[0]),
        },
    ),
    Question(
        "entry_of_a_product",
        section="matrices multiply",
        numbers={
            "A": table(2, 2),
            "B": table(2, 2),
            "row": lambda A: A[1],
            "column": lambda B: B[:, 0],
        },
        text="With $A = @A$ and $B = @B$, what is the entry in the second row and first column "
        "of $AB$?",
        answer=lambda A, B: (A @ B)[1, 0],
        working="Dot the second row of $A$ with the first column of $B$: "
        r"$@row[0] \times @column[0] + @row[1] \times @column[1] = @answer$.",
        mistakes={
            "You multiplied two entries, as `A * B` does.": lambda A, B: (A * B)[1, 0],
            "That is the first row and the second column.": lambda A, B: (A @ B)[0, 1],
            "You dotted a row with a row. From $B$, take a column.": lambda A, B: A[1] @ B[0],
            "That is an entry of $BA$. The order matters.": lambda A, B: (B @ A)[1, 0],
        },
    ),
    Question(
        "prediction_from_a_design_matrix",
        section="column of ones",
        numbers={"x": several(3, range(2, 10)), "weights": several(2, range(3, 13))},
        text="`X` is the design matrix of the features $@x$, with its column of ones last. With "
        "`weights = np.array([@weights])`, what is the last entry of `X @ weights`?",
        answer=lambda x, weights: (design_matrix(x) @ weights)[-1],
        working=r"The last row of `X` is $@x[2], 1$. Its dot product with the weights is $@x[2] "
        r"\times @weights[0] + 1 \times @weights[1] = @answer$.",
        mistakes={
            "You put the ones first, which swaps $w$ and $b$.": (
                lambda x, weights: weights @ [1, x[2]]
            ),
            "You left out the ones, which bring in the bias.": lambda x, weights: x[2] * weights[0],
            "You multiplied both weights by the feature.": lambda x, weights: x[2] * weights.sum(),
        },
    ),
    Question(
        "matrix_gradient",
        section="gradient as a matrix",
        numbers={
            "x": several(2, range(2, 7), rising=True),
            "X": lambda x: design_matrix(x),
            "weights": several(2, range(2, 7)),
            "r": lambda random: several(2, range(1, 7))(random) * random.sample([1, -1], 2),
            "f": lambda X, weights: X @ weights,
            "y": lambda f, r: f - r,
        },
        text=r"With $X = @X$, $\theta = (@weights)$ and $y = (@y)$, what is the first entry of "
        "the gradient of the cost $J$?",
        answer=lambda X, y, weights: matrix_gradient(X, y, weights)[0],
        working=r"$X \theta = (@f)$, so the residuals are $(@r)$. Dot them with the first column "
        "of $X$, and divide by $m$: "
        r"$(@x[0] \times @(r[0]) + @x[1] \times @(r[1])) / 2 = @answer$.",
        mistakes={
            "You did not divide by $m$.": lambda answer: 2 * answer,
            "You used the first row of $X$. The transpose makes it the first column.": (
                lambda X, r: X[0] @ r / 2
            ),
            "You took the predictions from the targets.": lambda answer: -answer,
            "That is the last entry, the slope for the bias.": lambda r: r.mean(),
        },
    ),
    Question(
        "shape_of_the_residuals",
        section="flat array",
        numbers={
            "m": range(12, 99),
            "n": range(2, 10),
            "ends": lambda random: random.choice(
                [(",", ","), (", 1", ", 1"), random.choice([(",", ", 1"), (", 1", ",")])]
            ),
        },
        text="`X` has shape `(@m, @n)`, `weights` has shape `(@n@ends[0])`, and `y` has shape "
        "`(@m@ends[1])`. What is the shape of `X @ weights - y`?",
        answer=lambda ends: SQUARE if ends[0] != ends[1] else FLAT if ends[0] == "," else COLUMN,
        working="`X @ weights` has shape `(@m@ends[0])`. Two arrays of one shape are subtracted "
        "entry by entry. A column and a flat array give every pair, with no error.",
        mistakes=the_others(SUBTRACTIONS),
    ),
]
