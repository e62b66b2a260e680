"""The course's figures. Each takes data, works out its own ranges, and returns what it drew."""

from course_lib.plots.against_best import plot_against_best, plot_matrix_descent
from course_lib.plots.batches import plot_batch_gradients
from course_lib.plots.bounces import plot_bounces
from course_lib.plots.broadcasting import plot_broadcasting
from course_lib.plots.chains import plot_chain, plot_sweep, plot_unit_chain
from course_lib.plots.charts import plot_bars, plot_curves
from course_lib.plots.cost import plot_bowls, plot_contours, plot_cost_curve, plot_surface
from course_lib.plots.descent import (
    plot_cost_history,
    plot_divergence,
    plot_learning_rates,
    plot_path,
    plot_path_with_zoom,
)
from course_lib.plots.directions import plot_directions, plot_gaps
from course_lib.plots.drawing.output import show
from course_lib.plots.drawing.style import panels
from course_lib.plots.features import plot_categories, plot_predictions, plot_weights
from course_lib.plots.fits import plot_degrees, plot_draws, plot_errors, plot_fits
from course_lib.plots.growing_square import plot_growing_square
from course_lib.plots.labels import FLATS, HOUSES, KING_COUNTY, Labels
from course_lib.plots.network import plot_units
from course_lib.plots.product import plot_product
from course_lib.plots.race import plot_noise, plot_race
from course_lib.plots.residuals import plot_residuals
from course_lib.plots.rulers import plot_two_rulers
from course_lib.plots.scatter import plot_anscombe, plot_data, plot_model
from course_lib.plots.slopes import plot_gradient_field, plot_secant, plot_slices, plot_tangents
from course_lib.plots.split import plot_split
from course_lib.plots.spread import plot_mean_residuals, plot_range
from course_lib.plots.timing import plot_gradient_times
from course_lib.plots.valley import plot_slopes_shrinking, plot_valley_and_bowl

__all__ = [
    "FLATS",
    "HOUSES",
    "KING_COUNTY",
    "Labels",
    "panels",
    "plot_against_best",
    "plot_anscombe",
    "plot_bars",
    "plot_batch_gradients",
    "plot_bounces",
    "plot_bowls",
    "plot_broadcasting",
    "plot_categories",
    "plot_chain",
    "plot_contours",
    "plot_cost_curve",
    "plot_cost_history",
    "plot_curves",
    "plot_data",
    "plot_degrees",
    "plot_directions",
    "plot_divergence",
    "plot_draws",
    "plot_errors",
    "plot_fits",
    "plot_gaps",
    "plot_gradient_field",
    "plot_gradient_times",
    "plot_growing_square",
    "plot_learning_rates",
    "plot_matrix_descent",
    "plot_mean_residuals",
    "plot_model",
    "plot_noise",
    "plot_path",
    "plot_path_with_zoom",
    "plot_predictions",
    "plot_product",
    "plot_race",
    "plot_range",
    "plot_residuals",
    "plot_secant",
    "plot_slices",
    "plot_slopes_shrinking",
    "plot_split",
    "plot_surface",
    "plot_sweep",
    "plot_tangents",
    "plot_two_rulers",
    "plot_unit_chain",
    "plot_units",
    "plot_valley_and_bowl",
    "plot_weights",
    "show",
]
