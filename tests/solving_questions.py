"""A second route to each answer, from nothing but what the reader sees.

A solver is given the text's numbers in order, as exact fractions. It uses no part of course_lib.
"""

import math
import re
from fractions import Fraction
from itertools import pairwise

import numpy as np


def numbers_in(text):
    return [Fraction(n) for n in re.findall(r"(?<![\d.])-?\d+(?:\.\d+)?", text)]


def mean(values):
    return sum(values) / len(values)


def cost(xs, ys, w, b):
    return mean([(w * x + b - y) ** 2 for x, y in zip(xs, ys, strict=True)]) / 2


def slope(f, at):
    """Exact for a parabola."""
    h = Fraction(1, 1000)
    return (f(at + h) - f(at - h)) / (2 * h)


def slopes(xs, ys, w, b):
    return slope(lambda v: cost(xs, ys, v, b), w), slope(lambda v: cost(xs, ys, w, v), b)


def rms(values):
    return math.sqrt(mean([value**2 for value in values]))


def misses(ys, guess):
    return [y - guess for y in ys]


def descend(f, at, alpha, steps):
    for _ in range(steps):
        at -= alpha * slope(f, at)
    return at


def limit(*curvatures):
    """The rate above which a step ends further from the bottom, found by halving."""
    low, high = 0.0, 100.0
    for _ in range(45):
        rate = (low + high) / 2
        is_safe = all(abs(1 - rate * float(c)) <= 1 for c in curvatures)
        low, high = (rate, high) if is_safe else (low, rate)
    return low


def stopping_step(tolerance, *n):
    rows = zip(n[:6], n[6:12], n[12:], strict=True)
    return next(step for step, a, b in rows if max(abs(a), abs(b)) <= tolerance)


def settled(gradient, alpha, beta):
    v, push, beta = 0.0, float(alpha * gradient), float(beta)
    for _ in range(500):
        v = beta * v - push
    return v


def unit_loss(u, w, b, x, y):
    return (u * max(0, w * x + b) - y) ** 2 / 2


def scaled_line(x, mu, sigma, w_z, b_z):
    return w_z * (x - mu) / sigma + b_z


def complete_rows(m, no_mass, no_flipper, both, _):
    first = set(range(int(no_mass)))
    second = set(range(int(no_mass - both), int(no_mass - both + no_flipper)))
    return len(set(range(int(m))) - first - second)


def within_groups(*n):
    rows = [[x, place // 2, 1] for place, x in enumerate(n[::2])]
    return np.linalg.lstsq(np.array(rows, float), np.array(n[1::2], float))[0][0]


def step_on_a_batch(*n):
    xs, ys = ([values[int(row)] for row in n[8:10]] for values in (n[:4], n[4:8]))
    return -n[-1] * slopes(xs, ys, 0, 0)[0]


BY_NUMBERS = {
    "price_per_square_foot": lambda x, y: (1000 * y) / (1000 * x),
    "entry_of_an_array": lambda *n: n[int(n[6])] - n[int(n[7])],
    "whole_array_arithmetic": lambda *n: sum(n[3] * x + n[4] for x in n[:3]),
    "distance_from_the_mean": lambda *y: y[0] - mean(y),
    "prediction": lambda w, b, feet: (w * feet + 1000 * b) / 1000,
    "weight_through_two_houses": lambda x0, y0, x1, y1: (y1 - y0) / (x1 - x0),
    "bias_through_two_houses": lambda x0, y0, x1, y1: (x1 * y0 - x0 * y1) / (x1 - x0),
    "change_in_prediction": lambda w0, w1, b0, b1, x: (w1 * x + b1) - (w0 * x + b0),
    "residual": lambda w, b, x, y: w * x + b - y,
    "cost": lambda *n: cost(n[:3], n[3:6], n[6], n[7]),
    "typical_miss": lambda J, m: next(r for r in range(99) if m * r**2 / (2 * m) == J),
    "cost_with_one_more_house": lambda J, m, r, new_m: (m * J + r**2 / 2) / new_m,
    "rise_over_run": lambda J0, w0, J1, w1: (J1 - J0) / (w1 - w0),
    "central_slope": lambda a, power, c, w, h: a * power * w,
    "slope_for_w": lambda *n: slopes(n[:3], n[3:6], n[6], n[7])[0],
    "slope_for_b": lambda *n: slopes(n[:3], n[3:6], n[6], n[7])[1],
    "cost_after_a_nudge": lambda J, for_w, for_b, dw, db: J + for_w * dw + for_b * db,
    "one_update": lambda w, b, for_w, for_b, alpha: descend(lambda v: for_w * v, w, alpha, 1),
    "first_step": lambda *n: n[4] - n[6] * slopes(n[:2], n[2:4], n[4], n[5])[0],
    "two_steps": lambda c, _, d, alpha: descend(lambda v: c * v**2 / 2, d, alpha, 2),
    "largest_safe_rate": lambda best, w, there: limit(there / (w - best)),
    "dot_product": lambda *n: sum(n[i] * n[i + 3] for i in range(3)),
    "entry_of_a_product": lambda a, b, c, d, e, f, g, h: c * e + d * g,
    "prediction_from_a_design_matrix": lambda x0, x1, x2, w, b: w * x2 + b,
    "matrix_gradient": lambda x0, _, x1, __, w, b, *y: slopes([x0, x1], y, w, b)[0],
    "standard_deviation": lambda *x: rms(misses(x, mean(x))),
    "standardise": lambda mu, sigma, x: x / sigma - mu / sigma,
    "weight_in_the_data_s_units": lambda *n: scaled_line(1, *n) - scaled_line(0, *n),
    "bias_in_the_data_s_units": lambda *n: scaled_line(0, *n),
    "limit_in_a_valley": lambda m, *curvatures: limit(*curvatures),
    "condition_number": lambda m, *curvatures: max(curvatures) / min(curvatures),
    "when_to_stop": stopping_step,
    "rmse": lambda *n: rms([n[i] - n[i + 5] for i in range(5)]),
    "r_squared": lambda baseline, model, _: (baseline**2 - model**2) / baseline**2,
    "baseline_error": lambda *n: rms(misses(n[3:], mean(n[:3]))),
    "rows_in_a_split": lambda m, fraction: m * (1 - fraction),
    "prediction_from_three_features": lambda *n: n[3] + sum(n[i] * n[i + 4] for i in range(3)),
    "others_held_still": lambda area, room, age, b, more: area * more + room,
    "comparable_weight": lambda w, mu, sigma: w * (mu + sigma) - w * mu,
    "columns_with_a_category": lambda m, n, k: n + k + 1,
    "effect_on_a_log_price": lambda w0, _, w1, __, p: p * round(math.exp(w0)) * round(math.exp(w1)),
    "slope_with_a_product": lambda a, g, both, area, grade: slope(
        lambda v: a * v + g * grade + both * v * grade, area
    ),
    "steps_in_some_epochs": lambda m, size, epochs: epochs * math.ceil(m / size),
    "step_on_a_batch": step_on_a_batch,
    "step_with_momentum": lambda w, v, gradient, alpha, beta: w + beta * v - alpha * gradient,
    "top_speed": settled,
    "polynomial": lambda _, w1, w2, w3, __, ___, b, z: ((w3 * z + w2) * z + w1) * z + b,
    "choose_a_degree": lambda *n: min(zip(n[8:12], n[12:], strict=True))[1],
    "penalised_cost": lambda w0, w1, b, penalty, J: J + penalty * (w0**2 + w1**2) / 2,
    "penalised_slope": lambda w0, w1, b, penalty, *plain: slope(
        lambda v: plain[1] * v + penalty * v**2 / 2, w1
    ),
    "output_of_a_network": lambda u0, w0, b0, u1, w1, b1, bias, x: (
        u0 * max(0, w0 * x - b0) + u1 * max(0, w1 * x - b1) + bias
    ),
    "slope_through_a_unit": lambda u, w, *rest: slope(lambda v: unit_loss(u, v, *rest), w),
    "slope_for_an_output_weight": lambda u, *rest: slope(lambda v: unit_loss(v, *rest), u),
    "slope_by_two_routes": lambda w, a, b, c: slope(lambda v: b * (a * v) + c * v, w),
    "limit_after_a_change_of_unit": lambda before, k: limit(2 / before * k**2),
    "residuals_as_a_table": lambda *n: sum((f - y) ** 2 for f in n[:2] for y in n[2:4]),
    "scale_a_test_row": lambda mu, sigma, _, __, w, b, x: scaled_line(x, mu, sigma, w, b),
    "rows_with_nothing_missing": complete_rows,
    "slope_within_groups": within_groups,
    "width_of_a_range": lambda *n: np.ptp(
        np.percentile(np.array(n[:10], float), [11, 89], method="nearest")
    ),
    "ranges_that_miss": lambda studies, resamples, level: studies - studies * level / 100,
}


def mass(version):
    w, chinstrap, gentoo, b, x = numbers_in(version.text)
    return w * x + b + (gentoo if "for a Gentoo" in version.text else chinstrap)


def drawn_costs(version):
    """Measured on the picture, as shares of its height. The alt text must say the same."""
    top, bottom = map(float, re.search(r'd="M\d+ (\d+)V(\d+)', version.picture.svg).groups())
    ys = re.findall(r'cy="([\d.]+)"', version.picture.svg)
    costs = [(bottom - float(y)) / (bottom - top) for y in ys]
    said = [int(n.replace(",", "")) for n in version.picture.alt.split(": ")[1][:-1].split("; ")]
    assert np.allclose(costs, np.divide(said, max(said)), atol=0.005)
    return costs


def cost_curve(version):
    costs = drawn_costs(version)
    if costs[-1] > 2 * costs[0]:
        return "above the limit"
    if costs[-4] - costs[-1] > 0.03:
        return "too small"
    assert not 0.01 < costs[-1] < 0.15, "too near zero to tell by eye"
    return "fits every" if costs[-1] < 0.1 else "misses remain"


def kind_of_run(version):
    costs = drawn_costs(version)
    changes = np.diff(costs)
    if (changes >= 0).all() or (changes <= 0).all():
        return "above the limit" if changes.sum() > 0 else "below the limit"
    turns = sum(a * b < 0 for a, b in pairwise(changes[changes != 0]))
    assert changes.max() > 0.03, "too smooth to tell from plain descent by eye"
    return "Small batches" if turns > 9 else "momentum"


def way_down(version):
    for_w, for_b = numbers_in(version.text)
    moves = [(dw, db) for dw in (1, -1) for db in (1, -1)]
    dw, db = min(moves, key=lambda move: move[0] * for_w + move[1] * for_b)
    return f"{'Raise' if dw > 0 else 'Lower'} $w$, and {'raise' if db > 0 else 'lower'} $b$"


def shape_by_numpy(version):
    names = {n: np.ones(eval(s)) for n, s in re.findall(r"`(\w+)` has shape `(.*?)`", version.text)}
    return f"`{eval(re.search(r'shape of `(.*?)`', version.text)[1], names).shape}`"


def gradient_fault(version):
    m, w, b, *got = numbers_in(version.text)
    causes = {"adds up": [m * w, m * b], "from the targets": [-w, -b], "$2m$": [w / 2, b / 2]}
    (cause,) = (why for why, gives in (causes | {"order": [b, w]}).items() if gives == got)
    return cause


def kind_of_fit(version):
    best, training, validation = numbers_in(version.text)
    if validation < 1.2 * best:
        return "fits well"
    return "overfits" if training < best else "underfits"


def symptom(version):
    signs = {"`inf`": "not scaled", "still rises": "adds", "`nan`": "same", "useless": "target"}
    (cause,) = (cause for sign, cause in signs.items() if sign in version.text)
    return cause


def option_with(*signs):
    """For a plan, which has no numbers to work: a second list of what may not be done."""

    def find(version):
        (found,) = (text for text in version.options.values() if re.search("|".join(signs), text))
        return found

    return find


def line_to_mend(right_result):
    """The code as printed gives what the text says, and is right once the one line is replaced."""

    def find(version):
        given = {n: eval(v) for n, v in re.findall(r"`(\w+) = (.*?)`", version.text)}
        lines = re.findall(r"^\d  (.*)", version.text, re.M)
        got, wanted = re.search(r"it returns (.*) in place of (.*)\. Which", version.text).groups()
        number, mended = re.search(r"Line (\d).*should be `(.*)`", version.working).groups()

        def run():
            defined = {}
            exec("\n".join(lines), {"np": np}, defined)
            return np.ravel(defined.popitem()[1](**given))

        def are_same(a, b):
            return len(a) == len(b) and max(abs(np.array(a, float) - np.array(b, float))) < 0.0051

        exact = {n: v.tolist() if np.ndim(v) else Fraction(str(v)) for n, v in given.items()}
        right = right_result(**exact)
        assert are_same(run(), numbers_in(got)) and not are_same(run(), right)
        indent = 4 if mended.startswith("return") else lines[int(number) - 1].index(mended[0])
        lines[int(number) - 1] = " " * indent + mended
        assert are_same(run(), right) and are_same(right, numbers_in(wanted))
        return f"Line {number}"

    return find


BY_READING = {
    "prediction_with_a_category": mass,
    "read_a_cost_curve": cost_curve,
    "which_run_is_this": kind_of_run,
    "which_way_is_down": way_down,
    "shape_of_a_product": shape_by_numpy,
    "shape_of_the_residuals": shape_by_numpy,
    "read_a_gradient_check": gradient_fault,
    "underfit_or_overfit": kind_of_fit,
    "cause_of_a_symptom": symptom,
    "which_step_leaks": option_with("tax", "fetched", "twice", "all rows", "until the test"),
    "which_split_leaks": option_with("around", "receipts", "random", "whole table"),
    "which_set_for_which_job": option_with(
        "scale.*test", "fit.*validation", "keep.*(training|test)", "expect.*validation"
    ),
    "faulty_model": line_to_mend(lambda x, w, b: [w * each + b for each in x]),
    "faulty_cost": line_to_mend(lambda x, y, w, b: [cost(x, y, w, b)]),
    "faulty_gradient": line_to_mend(lambda x, y, w, b: slopes(x, y, w, b)),
    "faulty_step": line_to_mend(
        lambda x, y, w, b, alpha: np.array([w, b]) - alpha * np.array(slopes(x, y, w, b))
    ),
}


def solve(version):
    """A number, or words that only the right option has."""
    if (name := version.question.name) in BY_READING:
        return BY_READING[name](version)
    return BY_NUMBERS[name](*numbers_in(version.text))
