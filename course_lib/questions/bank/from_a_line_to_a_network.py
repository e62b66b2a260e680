"""Questions on lesson 12."""

import numpy as np

from course_lib import backward
from course_lib.questions import Question, several

ONE_UNIT = {
    "x": [2, 3, 4],
    "w": range(2, 6),
    "b": range(-5, 0),
    "u": range(2, 6),
    "a": lambda w, x, b: w * x + b,
    "f": lambda u, a: u * a,
    "r": [-2, -3, -4, -5, -6],
    "y": lambda f, r: f - r,
    # The tape's places are w, u, the line, the prediction and the loss.
    "slopes": lambda x, u, a, r: backward([[], [], [(0, x)], [(2, u), (1, a)], [(3, r)]]),
}
THE_UNIT = (
    r"A prediction is $u \cdot \mathrm{relu}(wx + b)$, with $u = @u$, $w = @w$ and $b = @b$. An "
    "example has $x = @x$ and $y = @y$, and its loss $L$ is half its squared residual."
)
FORWARD = "Forward: the line gives @a, the prediction is @f, and the residual is $@r$."

QUESTIONS = [
    Question(
        "output_of_a_network",
        section="unit",
        numbers={
            "x": [2, 3, 4],
            "w": several(2, range(2, 6)),
            "b": several(2, range(3, 20)),
            "u": several(2, range(2, 10)),
            "bias": range(10, 60, 10),
            "a": lambda w, x, b: w * x - b,
        },
        text=r"A network is $f(x) = @u[0] \, \mathrm{relu}(@w[0] x - @b[0]) + @u[1] \, "
        r"\mathrm{relu}(@w[1] x - @b[1]) + @bias$. What is $f(@x)$?",
        answer=lambda u, a, bias: u @ np.maximum(a, 0) + bias,
        working="The two lines give $@a$. ReLU turns the negative one into 0. Multiply the other "
        "by its output weight, and add @bias, to get @answer.",
        mistakes={
            "You let the negative line through. ReLU makes it 0.": lambda u, a, bias: u @ a + bias,
            "You dropped the minus sign. ReLU gives 0.": lambda u, a, bias: u @ abs(a) + bias,
            "You left out the output weight.": lambda a, bias: a.max() + bias,
        },
        keep=lambda a: a.min() < 0 and a.max() > 1,
    ),
    Question(
        "slope_through_a_unit",
        section="chain rule",
        numbers=ONE_UNIT,
        text=rf"{THE_UNIT} What is $\partial L / \partial w$?",
        answer=lambda slopes: slopes[0],
        working=f"{FORWARD} Backward, the local slopes multiply: the residual, $u$, 1 for a unit "
        r"that is on, and $x$. That is $@r \times @u \times 1 \times @x = @answer$.",
        mistakes={
            "You left out the output weight, a link in the chain.": lambda r, x: r * x,
            "You left out $x$. That is the slope for $b$.": lambda r, u: r * u,
            "You added the local slopes. Along a chain they multiply.": (
                lambda r, u, x: r + u + 1 + x
            ),
            "You took the prediction from the target.": lambda answer: -answer,
        },
        keep=lambda a: a > 1,
    ),
    Question(
        "slope_for_an_output_weight",
        section="chain rule",
        numbers=ONE_UNIT,
        text=rf"{THE_UNIT} What is $\partial L / \partial u$?",
        answer=lambda slopes: slopes[1],
        working=f"{FORWARD} In a product, each factor's local slope is the other factor. So the "
        r"slope for $u$ is $@r \times @a = @answer$.",
        mistakes={
            "You multiplied by $u$. Its local slope is the other factor.": lambda r, u: r * u,
            "You multiplied by $x$, but $u$ multiplies the unit's output.": lambda r, x: r * x,
            "You took the prediction from the target.": lambda answer: -answer,
        },
        keep=lambda a: a > 1,
    ),
    Question(
        "slope_by_two_routes",
        section="routes",
        numbers={"k": several(3, range(2, 10)), "w": range(2, 10)},
        text="A calculation takes $w = @w$, works out $p = @k[0] w$, and then $q = @k[1] p + "
        "@k[2] w$. What is the slope of $q$ for $w$?",
        answer=lambda k: backward([[], [(0, k[0])], [(1, k[1]), (0, k[2])]])[0],
        working="$w$ reaches $q$ by two routes. Along a route slopes multiply, and the routes add: "
        r"$@k[1] \times @k[0] + @k[2] = @answer$.",
        mistakes={
            "You followed only the route through $p$.": lambda k: k[0] * k[1],
            "You multiplied the two routes. They add.": lambda k: k.prod(),
            "You added along the route through $p$. There, slopes multiply.": lambda k: k.sum(),
            "That is the value of $q$, and not its slope.": lambda answer, w: answer * w,
        },
    ),
]
