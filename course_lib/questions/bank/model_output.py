"""Questions on lesson 2."""

from course_lib import compute_model_output, least_squares
from course_lib.questions import Line, Question, faulty_line, several

TWO_HOUSES = {
    "x": several(2, range(2, 8), rising=True),
    "w": range(30, 200, 10),
    "b": range(20, 200, 10),
    "y": compute_model_output,
}
THROUGH_BOTH = (
    "A house of size $x = @x[0]$ has price $y = @y[0]$, and one of size $x = @x[1]$ has price "
    "$y = @y[1]$. The line $f(x) = wx + b$ passes through both."
)

QUESTIONS = [
    Question(
        "prediction",
        section="prediction",
        numbers={
            "w": range(110, 300, 10),
            "b": range(20, 100, 5),
            "x": [1.2, 1.5, 1.8, 2.2, 2.5],
            "feet": lambda x: 1000 * x,
        },
        text="The model $f(x) = wx + b$ has $w = @w$ and $b = @b$. Sizes are in thousands of "
        "square feet, and prices in thousands of dollars. What price, in thousands of dollars, "
        "does it give a house of @feet square feet?",
        answer=lambda x, w, b: compute_model_output([x], w, b)[0],
        working=r"@feet square feet is $x = @x$, so $f(x) = @w \times @x + @b = @answer$.",
        mistakes={
            "You put in square feet. The model takes thousands.": lambda feet, w, b: w * feet + b,
            "You left out the bias.": lambda x, w: w * x,
            "You swapped $w$ and $b$. The weight multiplies the size.": lambda x, w, b: b * x + w,
            "That is in dollars, and not in thousands.": lambda answer: 1000 * answer,
        },
    ),
    Question(
        "weight_through_two_houses",
        section="parameters",
        numbers=TWO_HOUSES,
        text=f"{THROUGH_BOTH} What is $w$?",
        answer=lambda x, y: least_squares(x, y)[0],
        working="The weight is the rise in price divided by the rise in size: "
        "$(@y[1] - @y[0]) / (@x[1] - @x[0]) = @answer$.",
        mistakes={
            "You did not divide by the difference in size.": lambda y: y[1] - y[0],
            "You divided one price by its size, which ignores the bias.": lambda x, y: y[0] / x[0],
            "You subtracted the prices in one order and the sizes in the other.": lambda w: -w,
        },
    ),
    Question(
        "bias_through_two_houses",
        section="parameters",
        numbers=TWO_HOUSES,
        text=f"{THROUGH_BOTH} What is $b$?",
        answer=lambda x, y: least_squares(x, y)[1],
        working="First $w = (@y[1] - @y[0]) / (@x[1] - @x[0]) = @w$. The bias is what is left of "
        r"a price: $b = @y[0] - @w \times @x[0] = @answer$.",
        mistakes={
            "You added $wx$ to the price. Take it away.": lambda x, y, w: y[0] + w * x[0],
            "You took away $w$ only once, and not $w$ times the size.": lambda y, w: y[0] - w,
            "That is the weight. The bias is the prediction at size 0.": lambda w: w,
        },
    ),
    Question(
        "change_in_prediction",
        section="parameters",
        numbers={
            "w": range(110, 260, 10),
            "b": range(50, 100, 10),
            "x": [2, 3, 4],
            "dw": [10, 20, 30, 40],
            "db": [5, 15, 25, 35, 45],
            "new_w": lambda w, dw: w + dw,
            "new_b": lambda b, db: b - db,
        },
        text="In the model $f(x) = wx + b$, the weight goes from @w to @new_w, and the bias from "
        "@b to @new_b. By how much does the prediction for $x = @x$ rise?",
        answer=lambda x, dw, db: compute_model_output([x], dw, -db)[0],
        working="A change in $w$ is multiplied by the size, and a change in $b$ is not: "
        r"$@dw \times @x - @db = @answer$.",
        mistakes={
            "You did not multiply the change in $w$ by the size.": lambda dw, db: dw - db,
            "You multiplied the change in $b$ by the size too.": lambda x, dw, db: (dw - db) * x,
            "The bias fell, so it lowers the prediction.": lambda x, dw, db: dw * x + db,
            "That is the new prediction, not its rise.": lambda x, new_w, new_b: new_w * x + new_b,
        },
        keep=lambda x, dw, db: dw * x > db,
    ),
    faulty_line(
        "faulty_model",
        section="loop",
        numbers={"x": several(3, range(1, 7)), "w": range(2, 8), "b": range(2, 10)},
        job="the prediction $wx + b$ for each size",
        code=[
            "def model(x, w, b):",
            Line(
                "    f = np.zeros(len(x))",
                "It makes one place for each prediction.",
                {"    f = np.zeros(len(x) + 1)": "There is one place too many, which stays 0."},
            ),
            Line(
                "    for i in range(len(x)):",
                "It visits every position, from 0.",
                {
                    "    for i in range(1, len(x)):": "The loop skips position 0, the first house.",
                    "    for i in range(len(x) - 1):": "The loop stops before the last house.",
                },
            ),
            Line(
                "        f[i] = w * x[i] + b",
                "It multiplies this size by the weight, and adds the bias.",
                {
                    "        f[i] = w * (x[i] + b)": "The brackets multiply the bias by $w$ too.",
                    "        f[i] = b * x[i] + w": "The weight and the bias have changed places.",
                    "        f[i] = w * i + b": "It uses the position in place of the size.",
                },
            ),
            Line(
                "    return f",
                "It returns all the predictions, once the loop has ended.",
                {
                    "        return f": "It is inside the loop, which so ends after one house.",
                    "    return f[i]": "It returns only the last prediction.",
                },
            ),
        ],
    ),
]
