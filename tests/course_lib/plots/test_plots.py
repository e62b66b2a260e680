"""What each plot draws, read back from its axes. nbval does not look inside a picture."""

import base64
import io
import subprocess
import sys

import matplotlib.pyplot as plt
import numpy as np
import pytest
from numpy.testing import assert_allclose
from PIL import Image
from warnings_fail import warnings_fail

from course_lib import (
    anscombe,
    compute_cost,
    compute_gradient,
    gradient_descent,
    six_houses,
    two_houses,
)
from course_lib import plots as p
from course_lib.plots.drawing.fonts import font_for

TWO, SIX = two_houses(), six_houses()


def drawn(ax, gid):
    return [artist for artist in ax.get_children() if artist.get_gid() == gid]


def points(ax, gid):
    return np.vstack([line.get_xydata() for line in drawn(ax, gid)])


def words(ax):
    return [text.get_text() for text in ax.texts if text.get_visible()]


def slope(line):
    (x0, y0), (x1, y1) = line.get_xydata()[[0, -1]]
    return (y1 - y0) / (x1 - x0)


def in_view(ax, where):
    shares = ax.transLimits.transform(where)
    return ((shares >= 0) & (shares <= 1)).all()


def test_data_is_drawn_on_the_given_axes_with_units():
    _, ax = plt.subplots()
    assert p.plot_data(*SIX, numbered=True, labels=p.HOUSES, ax=ax) is ax
    assert_allclose(points(ax, "data"), np.transpose(SIX))
    assert (ax.get_xlabel(), ax.get_ylabel()) == ("Size (1000 sq ft)", "Price (1000 dollars)")
    assert words(ax) == [f"i = {i}" for i in range(1, 7)]


def test_anscombes_four_sets_share_one_line():
    for ax, data in zip(p.plot_anscombe(anscombe()).axes, anscombe(), strict=True):
        assert_allclose(points(ax, "data"), np.transpose(data))
        assert in_view(ax, np.transpose(data))
        x, y = points(ax, "model").T
        assert_allclose(y, 0.5 * x + 3, atol=0.01)


def test_residuals_join_each_house_to_its_prediction():
    ax = p.plot_model(*TWO, 100, 100, residuals=True)
    assert_allclose(points(ax, "predictions"), [[1, 200], [2, 300]])
    assert_allclose(points(ax, "residuals")[:, 1], [300, 200, np.nan, 500, 300, np.nan])
    assert in_view(ax, [(0, 100), (1, 200), (2, 500)])


@pytest.mark.parametrize("size, price", [(1.2, 340), (4, 900)])
def test_a_new_prediction_is_marked_and_in_view(size, price):
    ax = p.plot_model(*TWO, 200, 100, predict_at=size)
    assert_allclose(points(ax, "new"), [[size, price]])
    assert in_view(ax, (size, price))
    assert words(ax) == [f"f({size}) = {price}"]


def test_the_cost_curve_is_the_cost():
    ax = p.plot_cost_curve(*TWO, 100, marks=[100, 160, 200])
    w, costs = points(ax, "cost").T
    assert_allclose(costs, [compute_cost(*TWO, each, 100) for each in w], atol=1e-9)
    assert words(ax) == ["J = 12,500", "J = 2,000", "J = 0"]


def test_each_contour_keeps_to_its_cost():
    ax = p.plot_contours(*SIX, numbered=False, labels=p.HOUSES)
    (rings,) = drawn(ax, "contours")
    assert len(rings.levels) >= 5
    for level, path in zip(rings.levels, rings.get_paths(), strict=True):
        costs = [compute_cost(*SIX, w, b) for w, b in path.vertices[::10]]
        assert_allclose(costs, level, rtol=0.02)
    assert_allclose(points(ax, "minimum"), [np.polyfit(*SIX, 1)])
    assert ax.get_xlabel() == "w (1000 dollars per 1000 sq ft)"


def test_with_one_x_the_minimum_is_a_whole_line():
    w, b = points(p.plot_contours([3, 3], [1, 5]), "minimum").T
    assert w[0] != w[1]
    assert_allclose(3 * w + b, 3)


def test_a_mark_on_the_surface_stands_at_its_cost():
    (mark,) = drawn(p.plot_surface(*TWO, marks=[(100, 100)]), "point")
    assert_allclose(np.ravel(mark.get_data_3d()), [100, 100, 12500])


def test_one_bowl_is_round_and_the_other_is_not():
    def elongation(ax):
        assert ax.get_aspect() == 1
        ring = drawn(ax, "contours")[0].get_paths()[1].vertices
        distances = np.hypot(*(ring - points(ax, "minimum")).T)
        return distances.max() / distances.min()

    _, ideal, _, real = p.plot_bowls(*SIX).axes
    assert elongation(ideal) == pytest.approx(1, abs=0.05)
    assert elongation(real) > 5


def test_chords_close_in_on_the_tangent():
    ax = p.plot_secant(*TWO, 100, 100, [100, 10])
    assert [slope(line) for line in drawn(ax, "chord")] == pytest.approx([-125, -237.5])
    assert slope(drawn(ax, "tangent")[0]) == pytest.approx(-250)


def test_tangents_have_the_slopes_written_beside_them():
    ax = p.plot_tangents(*TWO, 100, [100, 200, 250])
    assert [slope(line) for line in drawn(ax, "tangent")] == pytest.approx([-250, 0, 125])
    assert words(ax) == ["slope −250", "slope 0", "slope 125"]


def test_slices_show_both_partial_derivatives_on_one_scale():
    left, right = p.plot_slices(*TWO, 0, 0).axes
    assert [slope(drawn(ax, "tangent")[0]) for ax in (left, right)] == pytest.approx([-650, -400])
    assert np.ptp(left.get_xlim()) == pytest.approx(np.ptp(right.get_xlim()))
    assert left.get_ylim() == right.get_ylim()
    b, costs = points(right, "cost").T
    assert_allclose(costs, [compute_cost(*TWO, 0, each) for each in b])


def test_the_slopes_are_written_inside_their_slices():
    figure = p.plot_slices(*TWO, 0, 0, labels=p.HOUSES)
    figure.draw_without_rendering()
    for ax in figure.axes:
        (text,) = ax.texts
        assert all(ax.bbox.contains(*corner) for corner in text.get_window_extent().corners())


def test_the_fields_arrows_are_the_gradient():
    ax = p.plot_gradient_field(*SIX)
    (field,) = drawn(ax, "gradient")
    dj_dw, dj_db = np.transpose([compute_gradient(*SIX, *at) for at in field.get_offsets()])
    steepness, length = np.hypot(dj_dw, dj_db), np.hypot(field.U, field.V)
    sloping = steepness > 1e-6
    assert_allclose(np.arctan2(field.V, field.U)[sloping], np.arctan2(dj_db, dj_dw)[sloping])
    assert np.corrcoef(steepness[sloping], length[sloping])[0, 1] == pytest.approx(1)
    assert length[sloping].min() > length.max() / 3  # none is a speck
    assert ax.get_aspect() == 1


def test_a_window_of_the_history_keeps_its_iteration_numbers():
    ax = p.plot_cost_history([9, 7, 4, 3, 2], start=2, stop=4, log=True)
    assert_allclose(points(ax, "cost"), [[2, 4], [3, 3]])
    assert ax.get_yscale() == "log"


def test_several_histories_differ_without_colour():
    lines = drawn(p.plot_cost_history({"a": [3, 2], "b": [3, 1], "c": [3, 4]}), "cost")
    assert [line.get_label() for line in lines] == ["a", "b", "c"]
    assert len({line.get_linestyle() for line in lines}) == 3
    assert len({line.get_marker() for line in lines}) == 3


def test_the_path_and_its_close_view():
    history = gradient_descent(*TWO, 0, 0, 0.01, 2000)[3]
    whole, close = p.plot_path_with_zoom(*TWO, history, start=(0, 0), last=500).axes
    assert_allclose(points(whole, "path"), [[0, 0], *history])
    assert_allclose(points(close, "path"), history[-500:])
    assert in_view(whole, [[0, 0], *history]) and in_view(close, history[-500:])
    assert np.ptp(close.get_xlim()) < np.ptp(whole.get_xlim()) / 20
    assert [drawn(ax, "start")[0].get_label() for ax in (whole, close)] == [
        "start",
        "after step 1,501",
    ]


def test_a_close_view_of_a_run_that_has_stopped_moving():
    history = gradient_descent(*SIX, 0, 0, 0.2, 5000)[3]
    for last in (1, 10, 4000):
        assert in_view(p.plot_path(*SIX, history, last=last), history[-last:])


def test_divergence_shows_every_step_and_its_cost():
    _, _, costs, history = gradient_descent(*TWO, 0, 0, 0.8, 5)
    left, right = p.plot_divergence(*TWO, history, start=(0, 0)).axes
    assert in_view(left, history)
    assert [word for word in words(left) if word] == ["1", "2", "3", "4", "5"]
    assert_allclose(points(right, "cost")[:, 1], [85000, *costs])


def test_each_learning_rate_gets_its_own_run():
    rates = [0.002, 0.1, 0.6]
    grid = p.plot_learning_rates(*TWO, rates, steps=12).axes
    for rate, above, below in zip(rates, grid[:3], grid[3:], strict=True):
        _, _, costs, history = gradient_descent(*TWO, 0, 0, rate, 12)
        assert_allclose(points(above, "path")[1:], history)
        assert_allclose(points(below, "cost")[1:, 1], costs)


@pytest.mark.parametrize(
    "draw, cause",
    [
        (lambda: p.plot_data([1, 2], [1]), "same length"),
        (lambda: p.plot_data([], []), "empty"),
        (lambda: p.plot_contours([1, np.nan], [1, 2]), "NaN"),
        (lambda: p.plot_data([[1, 2], [3, 4]], [1, 2]), "one feature"),
        (lambda: p.plot_model(*TWO, np.inf, 0), "infinite"),
        (lambda: p.plot_contours(*TWO, marks=(1, 2)), r"list of \(w, b\)"),
        (lambda: p.plot_secant(*TWO, 0, 0, [0]), "none of 0"),
        (lambda: p.plot_path(*TWO, []), "empty"),
        (lambda: p.plot_path(*TWO, [(1e200, 1e200)]), "diverged"),
        (lambda: p.plot_cost_history([1, 2], start=5), "between start and stop"),
    ],
)
def test_bad_input_is_named_and_leaves_no_blank_figure(draw, cause):
    with pytest.raises(ValueError, match=cause):
        draw()
    assert plt.get_fignums() == []


def test_show_displays_one_picture_whose_alt_text_stays_text(monkeypatch):
    shown = []
    monkeypatch.setattr("course_lib.plots.drawing.output.display", shown.append)
    labels = p.Labels("Size", "Price", r"$\bad", "$")  # not maths, though it has dollar signs
    p.show(p.plot_contours(*TWO, labels=labels), alt='A "bowl" <b>')
    (still,) = shown
    data, _ = still._repr_mimebundle_()
    assert data["text/plain"] == 'A "bowl" <b>'
    assert 'alt="A &quot;bowl&quot; &lt;b&gt;"' in data["text/html"]
    picture = Image.open(io.BytesIO(base64.b64decode(data["image/png"])))
    assert picture.format == "PNG" and len(picture.getcolors()) > 100
    assert plt.get_fignums() == []  # or the notebook would show it a second time


def test_outside_a_notebook_show_prints_the_alt_text(capsys):
    p.show(p.plot_data(*TWO), alt="Two houses")
    assert capsys.readouterr().out == "Two houses\n"


def test_no_global_style_changes():
    script = """
import matplotlib
matplotlib.use("agg")
before = dict(matplotlib.rcParams)
from course_lib.explorers import explore_cost
explore_cost([1, 2], [3, 5])
assert dict(matplotlib.rcParams) == before
"""
    subprocess.run([sys.executable, "-c", script], check=True)


def test_a_squared_residual_is_square_on_the_page():
    ax = p.plot_model(*TWO, 100, 100, squares=True)
    ax.figure.draw_without_rendering()
    (squares,) = drawn(ax, "squares")
    small, large = (path.get_extents().transformed(ax.transData) for path in squares.get_paths())
    assert_allclose([small.width, large.width, large.height], np.array([1, 2, 2]) * small.height)


def test_bounces_shrink_or_grow_by_one_factor():
    for ax, factor in zip(
        p.plot_bounces(*TWO, 100, 100, [0.1, 0.9]).axes, [0.75, -1.25], strict=True
    ):
        w, costs = points(ax, "path").T
        assert_allclose(w - 200, -100 * factor ** np.arange(5))
        assert_allclose(costs, [compute_cost(*TWO, each, 100) for each in w])


def test_a_long_zigzag_is_not_filled_in():
    ax = p.plot_learning_rates(*TWO, [0.58], steps=200).axes[0]
    assert len(points(ax, "path")) == 201
    assert np.isnan(points(ax, "hops")[:, 0]).sum() < 20


def test_a_plot_describes_what_it_drew(capsys):
    p.show(p.plot_tangents(*TWO, 100, [100]))
    assert "lowest at w = 200. At w = 100 its slope is −250." in capsys.readouterr().out
    figure, ax = plt.subplots()
    ax.scatter(*TWO)
    ax.set(xlabel="Size", ylabel="Price")
    p.show(figure)
    said = "A plot of Price against Size. The points are (1, 300), (2, 500).\n"
    assert capsys.readouterr().out == said


@warnings_fail  # matplotlib warns of each character that it draws as a box
def test_a_character_that_the_usual_font_lacks_comes_from_another():
    # The first is in a font that comes with matplotlib. Chinese needs one to be installed.
    for name in ["\N{MATHEMATICAL SCRIPT CAPITAL A}", *(["面积"] if font_for("面") else [])]:
        p.show(p.plot_data(*TWO, labels=p.Labels(name)))
        p.show(p.plot_bars({name: 1}, "Price"))
