"""Exercises as data: one module for each notebook, each with a list called EXERCISES."""

# Exercises that only older copies of a lesson have, each with that lesson's number.
RETIRED = {
    "matrix_step": 6,
    "z_scores": 7,
    "scaled_line": 7,
    "median_miss": 8,
    "explain_gap": 9,
    "best_degree": 9,
    "count_updates": 10,
    "batch_gradient": 10,
    "final_velocity": 10,
}
