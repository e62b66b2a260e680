"""Exercises of lesson 1: a scatter plot, units, and arithmetic on whole arrays."""

from collections.abc import Callable
from typing import Any

import numpy as np

from course_lib.checker import Case, Exercise, Mistake, solved
from course_lib.inputs import Array

SECTION = "Lesson 1: Calculating with whole arrays"
FOOT = 0.3048  # metres

HOUSES = [
    (np.array([1.0, 2.0]), np.array([300.0, 500.0])),
    (np.array([2.5, 0.8, 1.7]), np.array([430.0, 215.5, 300.0])),
    (np.array([3, 1, 7, 2, 2]), np.array([700, 260, 1450, 333, 512])),
]

DRAWN = {"points": "size across, price up", "both axes labelled": True}


def draw_houses(x: Array, y: Array) -> Any:
    from course_lib.plots import HOUSES, plot_data  # here, as most checks need no Matplotlib

    return plot_data(x, y, labels=HOUSES)


def read_drawing(function: Callable[..., Any], x: Array, y: Array) -> Any:
    """What the returned Axes shows. The figure is closed, or the notebook would display it."""
    import matplotlib.pyplot as plt

    already_open = set(plt.get_fignums())
    try:
        ax = function(x, y)
    finally:
        for figure in set(plt.get_fignums()) - already_open:
            plt.close(figure)
    if not isinstance(ax, plt.Axes):
        return ax
    dots = [group.get_offsets() for group in ax.collections]
    dots += [line.get_xydata() for line in ax.lines if line.get_linestyle() == "None"]
    drawn = {tuple(dot) for group in dots for dot in np.asarray(group)}
    points = "other points" if drawn else "none"
    if drawn == set(zip(x, y, strict=True)):
        points = "size across, price up"
    elif drawn == set(zip(y, x, strict=True)):
        points = "price across, size up"
    return {"points": points, "both axes labelled": bool(ax.get_xlabel() and ax.get_ylabel())}


EXERCISES = [
    Exercise(
        name="to_square_metres",
        section=SECTION,
        parameters=("x",),
        # Loose enough for the factor as tables give it, 0.0929.
        cases=solved(lambda x: x * 1000 * FOOT**2, [(x,) for x, _ in HOUSES], tolerance=1e-4),
        mistakes=[
            Mistake(
                "thousands forgotten",
                "Your areas are 1000 times too small. A size of 1.0 means 1000 square feet.",
                lambda right, x: right / 1000,
            ),
            Mistake(
                "converted as a length",
                "You used 0.3048 once, which converts a length. A square has two sides to convert.",
                [lambda right, x: x * 1000 * FOOT, lambda right, x: x * FOOT],
            ),
            Mistake(
                "doubled instead of squared",
                "You doubled 0.3048. The area of a square is its side times itself: `side**2`.",
                lambda right, x: x * 1000 * FOOT * 2,
            ),
            Mistake(
                "converted the wrong way",
                "You divided by the conversion factor. A square metre is larger than a square "
                "foot, so a house has fewer of them.",
                lambda right, x: x * 1000 / FOOT**2,
            ),
            Mistake(
                "factor rounded",
                "Nearly: you used a rounded factor. Let Python work it out from 0.3048.",
                lambda right, x: x * 93,
            ),
            Mistake(
                "size squared too",
                "You squared the size along with 0.3048. The size is an area already.",
                [lambda right, x: (x * 1000 * FOOT) ** 2, lambda right, x: 1000 * (x * FOOT) ** 2],
            ),
        ],
        hints=(
            "Go in two moves: from thousands of square feet to square feet, then to square metres.",
            "One square foot is 0.3048 × 0.3048 square metres.",
            "No loop is needed:\n    square_feet = x * ...\n    return square_feet * ...",
        ),
    ),
    Exercise(
        name="price_per_square_foot",
        library_version=lambda x, y: y / x,
        section=SECTION,
        parameters=("x", "y"),
        cases=solved(lambda x, y: y / x, HOUSES),
        mistakes=[
            Mistake(
                "divided the wrong way round",
                "That is square feet per dollar. 'Price per square foot' puts the price on top.",
                lambda right, x, y: x / y,
            ),
            Mistake(
                "only one unit converted",
                "You are out by a factor of 1000. The price and the size are both in thousands, "
                "so convert both or neither.",
                [lambda right, x, y: right * 1000, lambda right, x, y: right / 1000],
            ),
            Mistake(
                "one number for all houses",
                "You returned an average. Return an array, with one rate for each house.",
                [lambda right, x, y: right.mean(), lambda right, x, y: y.sum() / x.sum()],
            ),
        ],
        hints=(
            "Share each house's price out over its square feet. What happens to the thousands?",
            "(1000 × price) ÷ (1000 × size) = price ÷ size",
            "Dividing one array by another pairs their entries up:\n    return ... / ...",
        ),
    ),
    Exercise(
        name="difference_from_mean",
        section=SECTION,
        parameters=("values",),
        cases=solved(lambda values: values - np.mean(values), [(y,) for _, y in HOUSES]),
        mistakes=[
            Mistake(
                "sign reversed",
                "Every sign is wrong. A value above the mean should give a positive difference.",
                lambda right, values: -right,
            ),
            Mistake(
                "signs dropped",
                "Keep the signs: a value below the mean should give a negative difference.",
                lambda right, values: np.abs(right),
            ),
            Mistake(
                "sum for mean",
                "You subtracted the sum. The mean is the sum divided by the number of values.",
                lambda right, values: values - values.sum(),
            ),
            Mistake(
                "mean of two values only",
                "You divided the sum by 2, which gives the mean only when there are two values.",
                lambda right, values: values - values.sum() / 2,
            ),
        ],
        hints=(
            "Find the mean once. It is a single number, and every entry is compared with it.",
            "difference = value - mean of all the values",
            "    mean = np.mean(...)\n    return ... - ...",
        ),
    ),
    Exercise(
        name="draw_houses",
        section="Lesson 1: Drawing the data",
        parameters=("x", "y"),
        probe=read_drawing,
        library_version=draw_houses,
        cases=[Case(houses, DRAWN) for houses in HOUSES],
        mistakes=[
            Mistake(
                "axes exchanged",
                "Your prices run across and your sizes up. The feature goes first: scatter(x, y).",
                shows=lambda trial: trial.result["points"] == "price across, size up",
            ),
            Mistake(
                "no separate points",
                "Your picture has no separate points. ax.scatter draws them.",
                shows=lambda trial: trial.result["points"] == "none",
            ),
            Mistake(
                "a label missing",
                'The points are right. Now label both axes, as in ax.set_xlabel("...").',
                shows=lambda trial: trial.result == DRAWN | {"both axes labelled": False},
            ),
            Mistake(
                "not the axes",
                "Your function returns something other than its axes. End with `return ax`.",
                shows=lambda trial: not isinstance(trial.result, dict | None),
            ),
        ],
        hints=(
            "Follow the cell that drew the two houses, with `return ax` in the place of `show`.",
            "plt.subplots() makes the axes. Then use ax.scatter, ax.set_xlabel and ax.set_ylabel.",
            "    figure, ax = plt.subplots()\n    ax.scatter(..., ...)\n    ax.set_xlabel(...)\n"
            "    ax.set_ylabel(...)\n    return ax",
        ),
    ),
]
