"""Small costs and gradients to hand to an answer, to see that it uses the ones that it is given.

A grader's worker calls its own copy of a function in course_lib. One that is defined in a test
cell costs a message for every call, and one in an exercises file the loading of that file.
"""

import numpy as np

from course_lib.inputs import Array

# On these two houses the usual cost is a round bowl, which the quick functions work out for long
# runs. They are right for no other houses.
BOWL_HOUSES = np.array([-1.0, 1.0]), np.array([-4.0, 2.0])


def quick_cost(x: Array, y: Array, w: float, b: float) -> float:
    return bowl_cost(x, y, w, b) / 2


def quick_gradient(x: Array, y: Array, w: float, b: float) -> tuple[float, float]:
    return w - 3, b + 1


def bowl_cost(x: Array, y: Array, w: float, b: float) -> float:
    return (w - 3) ** 2 + (b + 1) ** 2


def bowl_gradient(x: Array, y: Array, w: float, b: float) -> tuple[float, float]:
    return 2 * (w - 3), 2 * (b + 1)


def distance_cost(x: Array, y: Array, w: float, b: float) -> float:
    """The same all along a line, which makes ties."""
    return abs(w + b - 5)


def cost_in_y(x: Array, y: Array, w: float, b: float) -> float:
    """A cost that can be anything at all, because it is looked up."""
    return float(y[int(w + b)])


def halving_gradient(X: Array, y: Array, weights: Array) -> Array:
    """At a rate of 1/2 this halves on every step, exactly."""
    return weights - 3.0
