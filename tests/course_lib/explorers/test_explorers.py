"""The explorers' callbacks, called as the browser would call them."""

import base64
import io
import re

import numpy as np
import pytest
from numpy.testing import assert_allclose
from PIL import Image
from warnings_fail import warnings_fail

from course_lib import (
    compute_cost,
    gradient_descent,
    king_county,
    six_flats,
    six_houses,
    two_houses,
)
from course_lib.explorers import (
    explore_bounces,
    explore_cost,
    explore_cost_curve,
    explore_descent,
    explore_direction,
    explore_line,
    explore_squares,
    explore_surface,
    explore_tangent,
)
from course_lib.explorers.controls import slider
from course_lib.explorers.explorer import WIDGET
from course_lib.plots.labels import number
from course_tools.workspace.stills import keep_stills

TWO, SIX = two_houses(), six_houses()
EXPLORERS = [
    explore_line,
    explore_cost_curve,
    explore_cost,
    explore_tangent,
    explore_direction,
    explore_descent,
    explore_bounces,
]
DATA = {
    "flats": six_flats,
    "king county": king_county,
    "negative and tiny": lambda: ([-3e-9, -1e-9, -2e-9], [4e-15, -1e-15, 2e-15]),
    "one row": lambda: ([2], [5]),
    "constant x": lambda: ([0.1, 0.1, 0.1], [1, 2, 4]),
}


def points(ax, gid):
    return next(line for line in ax.lines if line.get_gid() == gid).get_xydata()


def click(explorer, ax, where, shrink=0.5):
    """Send the message that the browser sends for a click on a shrunken picture."""
    across, up = ax.transData.transform(where)
    width, height = explorer.figure.bbox.size
    event = {
        "relativeX": across * shrink,
        "relativeY": (height - up) * shrink,
        "boundingRectWidth": width * shrink,
        "boundingRectHeight": height * shrink,
    }
    explorer.clicks._handle_custom_msg(event, [])


@warnings_fail
@pytest.mark.parametrize("data", DATA)
@pytest.mark.parametrize("explore", EXPLORERS)
def test_every_control_changes_the_picture_on_any_data(explore, data):
    explorer = explore(*DATA[data]())
    first = explorer.image.value
    for control in explorer.controls.values():
        start = control.value
        if hasattr(control, "options"):
            low, high = control.options[0][1], control.options[-1][1]
        elif isinstance(start, bool):
            low, high = False, True
        else:
            low, high = control.min, control.min + 0.9 * (control.max - control.min)
        frames = set()
        for value in (low, high):
            control.value = value
            frames.add(bytes(explorer.image.value))
            assert "nan" not in explorer.readout and "inf" not in explorer.readout
        assert len(frames) == 2
        control.value = start
    assert explorer.image.value == first  # no frame left a trace


def test_the_line_can_be_put_exactly_through_two_houses():
    explorer = explore_line(*TWO, 100, 100)
    assert "predicts 200" in explorer.readout and "predicts 300" in explorer.readout
    w = explorer.controls["w"]
    assert (200 - w.min) % w.step == 0
    w.value = 200
    assert_allclose(points(explorer.figure.axes[0], "predictions"), np.transpose(TWO))


def test_the_cost_curves_point_follows_w():
    explorer = explore_cost_curve(*TWO, 100, 100)
    explorer.controls["w"].value = 160
    assert_allclose(points(explorer.figure.axes[1], "point"), [[160, 2000]])
    assert explorer.readout == "With w = 160 and b = 100, the cost is 2,000."


def test_a_click_moves_both_sliders_and_all_three_views_in_one_frame():
    explorer = explore_cost(*SIX)
    line, contours, surface = explorer.figure.axes
    frames = []
    explorer.image.observe(frames.append, "value")
    click(explorer, contours, (301, -198))
    cost = compute_cost(*SIX, 300, -200)
    assert [control.value for control in explorer.controls.values()] == [300, -200, True]
    assert_allclose(points(line, "predictions")[:, 1], 300 * SIX[0] - 200)
    assert_allclose(points(contours, "point"), [[300, -200]])
    on_surface = next(mark for mark in surface.lines if mark.get_gid() == "point")
    assert_allclose(np.ravel(on_surface.get_data_3d()), [300, -200, cost])
    assert number(cost) in explorer.readout

    click(explorer, line, (2, 400))  # not on the contours, so nothing happens
    assert len(frames) == 1


def test_a_frame_is_the_same_as_drawing_the_whole_figure():
    explorer = explore_cost(*SIX)
    explorer.set(w=300, b=-100)
    frame = np.asarray(Image.open(io.BytesIO(explorer.image.value)), dtype=int)
    for artist in explorer.moving:
        artist.set_animated(False)
    explorer.figure.canvas.draw()
    whole = np.asarray(explorer.figure.canvas.buffer_rgba())[..., :3]
    # They differ only where the line passes over a house instead of under it.
    assert np.count_nonzero(np.abs(frame - whole).max(axis=2) > 60) < 450


def test_the_tangent_says_which_way_is_down():
    explorer = explore_tangent(*TWO, 100, 100)
    for w, words in [(100, "−250. A slightly larger"), (260, "150. A slightly smaller")]:
        explorer.set(w=w)
        assert f"slope is {words}" in explorer.readout
    explorer.set(w=200)
    assert "level" in explorer.readout


def test_the_dial_reads_the_slope_of_a_small_step_that_way():
    explorer = explore_direction(*TWO)
    for angle in (0, 90, 122, 212, 300):
        explorer.set(angle=angle)
        step = 1e-3 * np.array([np.cos(np.radians(angle)), np.sin(np.radians(angle))])
        rise = compute_cost(*TWO, *step) - compute_cost(*TWO, *-step)
        assert f"the slope is {number(rise / 2e-3)}." in explorer.readout
    assert "(−650, −400) points to 212°" in explorer.readout
    tail, tip = points(explorer.figure.axes[0], "gradient")[:2]
    assert_allclose((tip - tail) / np.hypot(*(tip - tail)), np.array([-650, -400]) / 763.217, 1e-5)
    click(explorer, explorer.figure.axes[0], (200, 100))
    assert "level in every direction" in explorer.readout


def test_the_descent_steps_through_a_real_run_from_a_clicked_start():
    explorer = explore_descent(*TWO, alpha=0.01, steps=40)
    _, contours, history = explorer.figure.axes
    click(explorer, contours, (400, 300))
    explorer.set(step=7)
    _, _, costs, path = gradient_descent(*TWO, 400, 300, 0.01, 7)
    assert_allclose(points(contours, "path"), [[400, 300], *path])
    assert_allclose(points(history, "cost")[1:, 1], costs)
    explorer.set(alpha=0.58)
    assert "diverges" not in explorer.readout
    explorer.set(alpha=0.59)
    assert "diverges" in explorer.readout


@warnings_fail
def test_a_rate_that_would_overflow_still_gives_a_picture():
    assert "diverges" in explore_descent(*TWO, alpha=1e6, steps=1000).readout


@pytest.mark.parametrize("bad", [{"alpha": 0}, {"alpha": np.nan}, {"steps": 0}, {"steps": 10**6}])
def test_a_bad_rate_or_count_is_named(bad):
    with pytest.raises(ValueError, match=next(iter(bad))):
        explore_descent(*TWO, **bad)


def test_a_slider_can_stop_on_its_starting_value():
    assert slider("w", -50, 450, 100).step == 5
    assert slider("w", -50, 450, 123).step == 1


def test_the_page_sees_a_tiny_slider_in_its_own_unit():
    tiny = slider("b", -5e-15, 5e-15, 2e-15)
    assert tiny.description == "b (×1e-15)"
    assert tiny.get_state(["value", "step", "max"]) == {"value": 2, "step": 0.1, "max": 5}
    tiny.set_state({"value": 2.1})
    assert tiny.value == 2.1e-15


def test_the_stored_output_is_a_still_with_fixed_text():
    data, _ = explore_line(*TWO, alt="Two houses")._repr_mimebundle_()
    assert data["text/plain"] == "Two houses"
    assert Image.open(io.BytesIO(base64.b64decode(data["image/png"]))).format == "PNG"

    other_widget = {WIDGET: data[WIDGET], "text/plain": "IntSlider()"}
    cell = {"outputs": [{"data": data}, {"data": other_widget}, {"text": "printed"}]}
    keep_stills({"type": "notebook", "content": {"cells": [{}, cell]}})
    assert set(data) == {"text/html", "image/png", "text/plain"}
    assert WIDGET in other_widget


def test_rounding_error_from_the_page_does_not_reach_the_readout():
    b = slider("b", -300, 500, 100)
    b.set_state({"value": 5.684e-14})
    assert b.value == 0


def mouse(explorer, kind, where, buttons=1):
    across, up = explorer.figure.axes[0].transData.transform(where)
    width, height = explorer.figure.bbox.size
    event = {"type": kind, "buttons": buttons, "relativeX": across, "relativeY": height - up}
    event |= {"boundingRectWidth": width, "boundingRectHeight": height}
    explorer.drags._handle_custom_msg(event, [])


def test_a_dragged_house_changes_the_cost_and_pulls_the_best_line():
    x, y = six_houses()
    explorer = explore_squares(x, y, 200, 0, cost_function=compute_cost)
    mouse(explorer, "mousedown", (0.2, 700))  # no house is here
    mouse(explorer, "mousemove", (1, 600))
    mouse(explorer, "mousedown", (2.51, 432))
    mouse(explorer, "mousemove", (2, 700))
    mouse(explorer, "mousemove", (3, 100), buttons=0)
    assert_allclose((x, y), SIX)  # the caller's arrays
    x[3], y[3] = 2, 700
    assert_allclose(points(explorer.figure.axes[0], "data"), np.transpose([x, y]))
    assert explorer.readout.count(number(compute_cost(x, y, 200, 0))) == 2

    explorer.controls["example"].value = 6  # choosing a house by keyboard does not move it
    explorer.controls["best"].value = True
    w, b = np.polyfit(x, y, 1)
    assert f"w = {number(w)} and b = {number(b)}" in explorer.readout


def test_too_many_squares_are_refused():
    with pytest.raises(ValueError, match="room for 60 squares"):
        explore_squares(*king_county())


def test_from_above_the_surfaces_rings_are_contours():
    explorer = explore_surface(*SIX)
    mouse(explorer, "mousedown", (0, 1))
    mouse(explorer, "mousemove", (-10 / 60, -1))
    assert [control.value for control in explorer.controls.values()] == [0, 90]
    w_from, w_to, b_from, b_to = (
        float(text.replace("\N{MINUS SIGN}", "-"))
        for ends in re.findall(r"from (\S+) to (\S+)[,.] ", explorer.readout)
        for text in ends
    )
    rim = points(explorer.figure.axes[0], "contours")[-62:-1]
    w, b = (
        np.interp(rim[:, 0], (-1, 1), (w_from, w_to)),
        np.interp(rim[:, 1], (-1, 1), (b_from, b_to)),
    )
    costs = [compute_cost(*SIX, *place) for place in zip(w, b, strict=True)]
    assert_allclose(costs, 24158, rtol=0.002)
    assert "24,158 at the rim" in explorer.readout


@warnings_fail
@pytest.mark.parametrize("data", ["negative and tiny", "one row", "constant x"])
@pytest.mark.parametrize("explore", [explore_squares, explore_surface])
def test_the_draggable_explorers_take_awkward_data(explore, data):
    assert "nan" not in explore(*DATA[data]()).readout


def test_no_prediction_leaves_the_cost_curves_left_panel():
    explorer = explore_cost_curve(*TWO, 100, 100)
    ax, slider = explorer.figure.axes[0], explorer.controls["w"]
    for w in (slider.min, slider.max):
        explorer.set(w=w)
        heights = points(ax, "predictions")[:, 1]
        assert ax.get_ylim()[0] < heights.min() and heights.max() < ax.get_ylim()[1]


def test_a_learners_step_is_drawn_beside_the_bounces():
    explorer = explore_bounces(*TWO, 100, 100, step_function=lambda x, y, w, b, alpha: (w - 1, b))
    explorer.set(alpha=0.6, steps=2)
    history = explorer.figure.axes[1]
    assert_allclose(points(history, "path")[:, 1], [100, 250, 175])
    assert_allclose(points(history, "yours")[:, 1], [100, 99, 98])


def test_a_learners_descent_is_drawn_beside_the_right_one():
    def half_rate(x, y, w, b, alpha, steps):
        return gradient_descent(x, y, w, b, alpha / 2, steps)

    explorer = explore_descent(*TWO, alpha=0.02, steps=5, descent_function=half_rate)
    assert_allclose(points(explorer.figure.axes[1], "yours")[1], [6.5, 4])
    assert_allclose(points(explorer.figure.axes[1], "path")[1], [13, 8])
    assert "half_rate gives something else" in explorer.readout
    assert "agrees" in explore_descent(*TWO, descent_function=gradient_descent).readout


def test_a_learners_slope_is_drawn_beside_the_tangent():
    explorer = explore_tangent(*TWO, 100, 100, gradient_function=lambda *_: (-150, 0))
    w, heights = points(explorer.figure.axes[0], "yours").T
    assert_allclose(heights, 12500 - 150 * (w - 100))
