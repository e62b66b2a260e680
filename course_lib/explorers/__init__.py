"""Figures with sliders. Call one on the last line of a cell, and it displays itself."""

from course_lib.explorers.bounces import explore_bounces
from course_lib.explorers.cost import explore_cost, explore_cost_curve
from course_lib.explorers.descent import explore_descent
from course_lib.explorers.learning import explore_learning
from course_lib.explorers.line import explore_line
from course_lib.explorers.momentum import explore_momentum
from course_lib.explorers.network import explore_network
from course_lib.explorers.polynomial import explore_degree, explore_penalty
from course_lib.explorers.product import explore_product
from course_lib.explorers.race import explore_race
from course_lib.explorers.scaling import explore_scaling
from course_lib.explorers.slopes import explore_direction, explore_tangent
from course_lib.explorers.squares import explore_squares
from course_lib.explorers.surface import explore_surface
from course_lib.explorers.training_size import explore_training_size

__all__ = [
    "explore_bounces",
    "explore_cost",
    "explore_cost_curve",
    "explore_degree",
    "explore_descent",
    "explore_direction",
    "explore_learning",
    "explore_line",
    "explore_momentum",
    "explore_network",
    "explore_penalty",
    "explore_product",
    "explore_race",
    "explore_scaling",
    "explore_squares",
    "explore_surface",
    "explore_tangent",
    "explore_training_size",
]
