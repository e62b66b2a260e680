"""Figures with sliders. Call one on the last line of a cell, and it displays itself."""

from course_lib.explorers.cost import explore_cost, explore_cost_curve
from course_lib.explorers.descent import explore_descent
from course_lib.explorers.line import explore_line
from course_lib.explorers.slopes import explore_direction, explore_tangent

__all__ = [
    "explore_cost",
    "explore_cost_curve",
    "explore_descent",
    "explore_direction",
    "explore_line",
    "explore_tangent",
]
