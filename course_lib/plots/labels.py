"""The words and numbers written on a figure."""

from collections.abc import Iterable
from dataclasses import dataclass


@dataclass(frozen=True)
class Labels:
    """What x and y are called, and their units. The units of w and b follow from them."""

    x: str = "x"
    y: str = "y"
    x_unit: str = ""
    y_unit: str = ""

    @property
    def x_axis(self) -> str:
        return with_unit(self.x, self.x_unit)

    @property
    def y_axis(self) -> str:
        return with_unit(self.y, self.y_unit)

    @property
    def w_axis(self) -> str:
        both = self.x_unit and self.y_unit
        return with_unit("w", f"{self.y_unit} per {self.x_unit}" if both else "")

    @property
    def b_axis(self) -> str:
        return with_unit("b", self.y_unit)

    @property
    def cost_axis(self) -> str:
        return with_unit("Cost J, in", self.y_unit) + "²" if self.y_unit else "Cost J"


PLAIN = Labels()
HOUSES = Labels("Size", "Price", "1000 sq ft", "1000 dollars")
FLATS = Labels("Area", "Price", "sq m", "1000 dollars")
KING_COUNTY = Labels("Living area", "Price", "sq ft", "dollars")


def with_unit(name: str, unit: str) -> str:
    """Text for an axis. Dollar signs are escaped: matplotlib reads a pair of them as maths."""
    return (f"{name} ({unit})" if unit else name).replace("$", r"\$")


def number(value: float) -> str:
    """A number as one would say it: 209.4 or 449,000,000 or 3.418e+14."""
    text = f"{value:,.0f}" if 1000 <= abs(value) < 1e12 else f"{value + 0.0:.4g}"
    return "\N{MINUS SIGN}" + text[1:] if value < 0 else text


def listed(values: Iterable[float]) -> str:
    return ", ".join(map(number, values))


def pair(first: float, second: float) -> str:
    return f"({number(first)}, {number(second)})"
