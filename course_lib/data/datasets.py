"""The course's data. Each call returns new arrays, so changing them does no harm."""

from collections.abc import Sequence
from pathlib import Path

import numpy as np

from course_lib.inputs import Array

KING_COUNTY_FILE = Path(__file__).parent / "king_county_houses.csv"
KING_COUNTY_FEATURES = ["sqft_living", "bedrooms", "bathrooms", "grade", "yr_built"]
KING_COUNTY_COLUMNS = [*KING_COUNTY_FEATURES, "price", "zipcode"]  # in the file's order


def two_houses() -> tuple[Array, Array]:
    """Size in thousands of square feet, and price in thousands of dollars."""
    return np.array([1.0, 2.0]), np.array([300.0, 500.0])


def six_houses() -> tuple[Array, Array]:
    """Size in thousands of square feet, and price in thousands of dollars."""
    x = np.array([1.0, 1.7, 2.0, 2.5, 3.0, 3.2])
    y = np.array([250.0, 300.0, 480.0, 430.0, 630.0, 730.0])
    return x, y


def six_flats() -> tuple[Array, Array]:
    """Area and price, with no units given."""
    x = np.array([80.0, 95.0, 104.0, 112.0, 125.0, 135.0])
    y = np.array([200.0, 230.0, 245.0, 247.0, 259.0, 262.0])
    return x, y


def anscombe() -> list[tuple[Array, Array]]:
    """Four sets of (x, y) that share their means and best line, and look nothing alike.

    From F. J. Anscombe, "Graphs in Statistical Analysis", The American Statistician, 1973.
    """
    x = [10, 8, 13, 9, 11, 14, 6, 4, 12, 7, 5]
    x_of_fourth = [8, 8, 8, 8, 8, 8, 8, 19, 8, 8, 8]
    quartet = [
        (x, [8.04, 6.95, 7.58, 8.81, 8.33, 9.96, 7.24, 4.26, 10.84, 4.82, 5.68]),
        (x, [9.14, 8.14, 8.74, 8.77, 9.26, 8.10, 6.13, 3.10, 9.13, 7.26, 4.74]),
        (x, [7.46, 6.77, 12.74, 7.11, 7.81, 8.84, 6.08, 5.39, 8.15, 6.42, 5.73]),
        (x_of_fourth, [6.58, 5.76, 7.71, 8.84, 8.47, 7.04, 5.25, 12.50, 5.56, 7.91, 6.89]),
    ]
    return [(np.array(xs, dtype=float), np.array(ys)) for xs, ys in quartet]


def king_county(features: str | Sequence[str] = "sqft_living") -> tuple[Array, Array]:
    """21,613 house sales near Seattle, with prices in dollars. README.md has the credit.

    One name from KING_COUNTY_FEATURES gives x of shape (m,); a list of n names gives (m, n).
    You may also ask for "zipcode", the postcode, which is a category and not an amount.
    """
    names = [features] if isinstance(features, str) else list(features)
    choices = [name for name in KING_COUNTY_COLUMNS if name != "price"]
    if not names or not set(names) <= set(choices):
        raise ValueError(f"Choose features from {choices}, not {features!r}.")
    sales = np.loadtxt(KING_COUNTY_FILE, delimiter=",", skiprows=1)
    columns = dict(zip(KING_COUNTY_COLUMNS, sales.T, strict=True))
    x = np.column_stack([columns[name] for name in names])
    return x.ravel() if isinstance(features, str) else x, columns["price"].copy()
