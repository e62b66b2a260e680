import pytest
from source.marking import tasks
from source.mutation import MUTATED, loses_hidden_points, mutants, survivors

SAME_LENGTH = "The two arrays have the same length."
SQUARED = "The difference is squared, so its sign is lost."
RUNS = "return {'A': 2, 'B': 4, 'C': 5, 'D': 3, 'E': 6, 'F': 1}[run]"
PRICES = "X_test @ train_function(X_train, y_train, each)"
ERRORS = f"errors = [rmse(y_test, {PRICES}) for each in settings]"

# Every mutant that keeps its hidden points, and why it should.
ACCOUNTED_FOR = {
    "compute_model_output": {
        "predictions = np.zeros(m)  ->  predictions = np.ones(m)": "Every entry is overwritten.",
    },
    "compute_cost": {
        "m = len(x)  ->  m = len(y)": SAME_LENGTH,
        "residual = w * x[i] + b - y[i]  ->  residual = y[i] - (w * x[i] + b)": SQUARED,
    },
    "weighted_cost": {"residuals = w * x + b - y  ->  residuals = y - (w * x + b)": SQUARED},
    "compute_gradient": {"m = len(x)  ->  m = len(y)": SAME_LENGTH},
    "gradient_descent": {
        "for _ in range(num_iters):  ->  for _ in range(1, num_iters + 1):": "As many turns.",
        "J_history, p_history = ([], [])  ->  p_history, J_history = ([], [])": "Both are empty.",
    },
    "fading_descent": {
        "m = len(x)  ->  m = len(y)": SAME_LENGTH,
        "m = len(x)  ->  (moved)": "It is worked out again on every step.",
    },
    "what_went_wrong": {
        f"{RUNS}  ->  {RUNS.replace(*edit)}": "Run A belongs to the visible test."
        for edit in [("'A'", "''"), ("2", "1"), ("2", "3"), ("2", "4")]
    },
    "matrix_gradient": {"m = len(X)  ->  m = len(y)": SAME_LENGTH},
    "steps_needed": {
        "gentlest, steepest = valley  ->  steepest, gentlest = valley": "They are treated alike.",
        **{
            f"factor = max(abs(1 - alpha * gentlest), abs(1 - alpha * steepest))  ->  "
            f"factor = max({sizes})": "The larger size is the same."
            for sizes in [
                "abs(1 - alpha * steepest), abs(1 - alpha * gentlest)",
                "1 - alpha * gentlest, abs(1 - alpha * steepest)",
                "abs(alpha * gentlest - 1), abs(1 - alpha * steepest)",
                "abs(1 - alpha * gentlest), abs(alpha * steepest - 1)",
            ]
        },
    },
    "descend_until_flat": {
        "if steps == max_steps:  ->  if steps >= max_steps:": "steps never passes max_steps.",
        "return (weights, steps, False)  ->  return (weights, max_steps, False)": "Equal there.",
    },
    "split_rows": {"m = len(y)  ->  m = len(x)": SAME_LENGTH},
    "train_in_batches": {
        "for start in range(0, len(order), batch_size):  ->  "
        f"for start in range(0, len({other}), batch_size):": SAME_LENGTH
        for other in "Xy"
    },
    "left_out_error": {
        "for i in range(len(y)):  ->  for i in range(len(X)):": SAME_LENGTH,
        "return np.sqrt(total / len(y))  ->  return np.sqrt(total / len(X))": SAME_LENGTH,
        "total += (X[i] @ weights - y[i]) ** 2  ->  total += (y[i] - X[i] @ weights) ** 2": SQUARED,
        "total += (X[i] @ weights - y[i]) ** 2  ->  "
        "total += (weights @ X[i] - y[i]) ** 2": "A dot product is the same either way round.",
    },
    "penalised_gradient": {
        "gradient = X.T @ (X @ weights - y) / len(y)  ->  "
        "gradient = X.T @ (X @ weights - y) / len(X)": SAME_LENGTH,
    },
    "error_and_baseline": {
        "error = np.sqrt(np.mean((predictions - y_test) ** 2))  ->  "
        "error = np.sqrt(np.mean((y_test - predictions) ** 2))": SQUARED,
        "baseline = np.sqrt(np.mean((np.mean(y_train) - y_test) ** 2))  ->  "
        "baseline = np.sqrt(np.mean((y_test - np.mean(y_train)) ** 2))": SQUARED,
    },
    "run_experiment": {
        f"{ERRORS}  ->  {ERRORS.replace(f'y_test, {PRICES}', f'{PRICES}, y_test')}": SQUARED,
    },
    "best_product": {
        "error, i, j = min(found)  ->  (moved)": "Its last turn gives the same result.",
        "table = np.column_stack([x, x[:, i] * x[:, j]])  ->  "
        "table = np.column_stack([x[:, i] * x[:, j], x])": "The same columns, in another order.",
        "found.append((rmse(y[:m_val], table[:m_val] @ w + b), i, j))  ->  "
        "found.append((rmse(table[:m_val] @ w + b, y[:m_val]), i, j))": SQUARED,
    },
}


@pytest.mark.parametrize("name", MUTATED)
def test_every_mutant_loses_hidden_points_or_is_accounted_for(name):
    kinds, alive = survivors(name)
    assert kinds.total() >= 10
    assert sorted(alive) == sorted(ACCOUNTED_FOR.get(name, {}))


def test_mutants_reach_operators_constants_indices_and_indentation():
    _, found = mutants(tasks()["compute_cost"].model_answer)
    for text in ["total -= residual", "residual ** 3", "y[i - 1]", "\n        return total"]:
        assert any(text in mutant for mutant in found), text


def test_a_mutant_that_never_ends_loses_its_points():
    assert loses_hidden_points("compute_cost", "def compute_cost(*args):\n    while True: pass")
