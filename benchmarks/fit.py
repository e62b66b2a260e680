"""Time `fit` beside scikit-learn, and show how its time and memory grow with the rows.

Run: python benchmarks/fit.py [--rows 1000000] [--repeats 5]
"""

import time
import tracemalloc
from collections.abc import Callable

import click
import numpy as np
from sklearn.linear_model import LinearRegression, SGDRegressor
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler

from course_lib import fit
from course_lib.inputs import Array


def simulated_houses(m: int, n: int) -> tuple[Array, Array]:
    """Correlated features in different units, and a noisy target."""
    rng = np.random.default_rng(0)
    x = rng.normal(size=(m, n))
    x += rng.normal(5, 1, size=(m, 1))
    y = x @ rng.uniform(1, 2, n) + rng.normal(size=m)
    x *= np.geomspace(1, 1000, n)
    return x, y


def by_fit(x: Array, y: Array) -> Array:
    return fit(x, y).w


def by_linear_regression(x: Array, y: Array) -> Array:
    return LinearRegression().fit(x, y).coef_


def by_sgd_regressor(x: Array, y: Array) -> Array:
    """With a scaler in front, since SGDRegressor diverges without one."""
    scaler, model = make_pipeline(StandardScaler(), SGDRegressor(random_state=0)).fit(x, y)
    return model.coef_ / scaler.scale_


def seconds(method: Callable[[Array, Array], Array], x: Array, y: Array, repeats: int) -> float:
    """The median time of a call."""
    times = []
    for _ in range(repeats):
        start = time.perf_counter()
        method(x, y)
        times.append(time.perf_counter() - start)
    return float(np.median(times))


def compare(m: int, n: int, repeats: int) -> None:
    x, y = simulated_houses(m, n)
    w = by_linear_regression(x, y)
    methods = {"fit": by_fit, "LinearRegression": by_linear_regression, "SGD": by_sgd_regressor}
    times = {name: seconds(method, x, y, repeats) for name, method in methods.items()}
    for name, method in methods.items():
        difference = np.abs(method(x, y) / w - 1).max()
        ratio = times[name] / times["fit"]
        print(f"{n:8} {name:>17} {times[name] * 1e3:9.1f} {ratio:11.1f} {difference:15.0e}")


def grow(m: int, n: int, repeats: int) -> None:
    x, y = simulated_houses(m, n)
    took = seconds(by_fit, x, y, repeats)
    tracemalloc.start()
    fit(x, y)
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    print(f"{n:8} {m:17,} {took * 1e3:9.1f} {took / m * 1e9:11.1f} {peak / m:15.1f}")


@click.command(help=__doc__)
@click.option("--rows", default=1_000_000, help="Growth is measured up to ten times this.")
@click.option("--repeats", default=5)
def main(rows: int, repeats: int) -> None:
    print(f"{rows:,} rows, median of {repeats}; the last column is against LinearRegression")
    print(f"{'features':8} {'method':>17} {'ms':>9} {'times fit':>11} {'w differs by':>15}")
    for n in (1, 10):
        compare(rows, n, repeats)
    print(f"\n{'features':8} {'rows':>17} {'ms':>9} {'ns a row':>11} {'peak bytes/row':>15}")
    for n in (1, 10):
        for m in (rows, 3 * rows, 10 * rows):
            grow(m, n, repeats)


if __name__ == "__main__":
    main()
