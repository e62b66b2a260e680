"""Questions on lesson 1."""

from course_lib.questions import Question, several

QUESTIONS = [
    Question(
        "price_per_square_foot",
        section="Drawing the data",
        numbers={
            "x": [1.2, 1.4, 1.5, 1.6, 1.8, 2.2, 2.4, 2.5, 3.5],
            "rate": range(110, 500, 10),
            "y": lambda x, rate: x * rate,
        },
        text="A house has size $x = @x$, in thousands of square feet, and price $y = @y$, in "
        "thousands of dollars. How many dollars does one square foot of it cost?",
        answer=lambda x, y: y / x,
        working="Thousands of dollars divided by thousands of square feet are dollars per square "
        "foot, because the thousands cancel: $@y / @x = @answer$.",
        mistakes={
            "You turned the price into dollars, but left the size in thousands.": (
                lambda x, y: 1000 * y / x
            ),
            "You turned the size into square feet, but left the price in thousands.": (
                lambda x, y: y / (1000 * x)
            ),
            "You multiplied. A price *per* square foot is a division.": lambda x, y: x * y,
        },
    ),
    Question(
        "entry_of_an_array",
        section="arrays",
        numbers={"y": several(6, range(210, 900, 10)), "i": [2, 3, 4]},
        text="With `y = np.array([@y])`, what is `y[@i] - y[1]`?",
        answer=lambda y, i: y[i] - y[1],
        working="Python counts positions from 0, so `y[1]` is the second entry, @y[1]. Counting "
        "on to position @i and subtracting gives @answer.",
        mistakes={
            "You counted from 1. Python's first position is 0.": lambda y, i: y[i - 1] - y[0],
            "You subtracted the other way round.": lambda y, i: y[1] - y[i],
        },
        keep=lambda y, i: y[i] > y[1],
    ),
    Question(
        "whole_array_arithmetic",
        section="whole arrays",
        numbers={
            "x": several(3, range(2, 10)),
            "k": range(2, 6),
            "c": range(2, 10),
            "result": lambda x, k, c: k * x + c,
        },
        text="With `x = np.array([@x])`, what is `np.sum(@k * x + @c)`?",
        answer=lambda result: result.sum(),
        working="Each entry is multiplied by @k, and each gets @c added: @result. "
        "Their sum is @answer.",
        mistakes={
            "You added @c once. It is added to every entry.": lambda x, k, c: k * x.sum() + c,
            "You added before you multiplied.": lambda x, k, c: (k * (x + c)).sum(),
        },
    ),
    Question(
        "distance_from_the_mean",
        section="whole arrays",
        numbers={"y": several(4, range(200, 700, 20)), "mean": lambda y: y.mean()},
        text="With `y = np.array([@y])`, what is the first entry of `y - np.mean(y)`?",
        answer=lambda y, mean: (y - mean)[0],
        working="The mean is $(@y[0] + @y[1] + @y[2] + @y[3]) / 4 = @mean$. It is taken from every "
        "entry, so the first becomes $@y[0] - @mean = @answer$.",
        mistakes={
            "You took the entry from the mean, which turns the sign.": lambda answer: -answer,
            "You subtracted the sum. The mean is the sum divided by 4.": lambda y: y[0] - y.sum(),
            "That is the mean itself. It still has to be subtracted.": lambda mean: mean,
        },
        keep=lambda y, mean: y[0] < mean,
    ),
]
