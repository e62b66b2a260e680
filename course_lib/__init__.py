"""Reference implementations for the course. Importing this needs only NumPy.

In the order of the lessons, the maths is in: model, gradient, descent, matrix, scaling, exact,
evaluation, features, steps, penalty and backpropagation. Read fitting and standardised_cost last.

Pictures are in course_lib.plots and course_lib.explorers, and `check` is in course_lib.checker.
"""

from course_lib.backpropagation import backward
from course_lib.data.datasets import (
    KING_COUNTY_FEATURES,
    anscombe,
    king_county,
    six_flats,
    six_houses,
    two_houses,
)
from course_lib.data.own_data import load_csv
from course_lib.descent import DivergenceError, gradient_descent
from course_lib.evaluation import r_squared, rmse, train_test_split
from course_lib.exact import least_squares
from course_lib.features import one_hot, powers
from course_lib.fitting import Fit, fit
from course_lib.gradient import compute_gradient, numerical_gradient
from course_lib.matrix import curvatures, design_matrix, matrix_gradient
from course_lib.model import compute_cost, compute_model_output
from course_lib.penalty import ridge, ridge_gradient
from course_lib.scaling import Scaler
from course_lib.steps import (
    minibatch_epoch,
    minibatch_step,
    minibatches,
    momentum_descent,
    momentum_step,
)

__all__ = [
    "KING_COUNTY_FEATURES",
    "DivergenceError",
    "Fit",
    "Scaler",
    "anscombe",
    "backward",
    "compute_cost",
    "compute_gradient",
    "compute_model_output",
    "curvatures",
    "design_matrix",
    "fit",
    "gradient_descent",
    "king_county",
    "least_squares",
    "load_csv",
    "matrix_gradient",
    "minibatch_epoch",
    "minibatch_step",
    "minibatches",
    "momentum_descent",
    "momentum_step",
    "numerical_gradient",
    "one_hot",
    "powers",
    "r_squared",
    "ridge",
    "ridge_gradient",
    "rmse",
    "six_flats",
    "six_houses",
    "train_test_split",
    "two_houses",
]
