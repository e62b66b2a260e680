"""The explorers in real JupyterLab, worked with a real mouse and keyboard."""

import io
import re
import sys

import nbformat
import numpy as np
import pytest
from nbformat.v4 import new_code_cell, new_notebook
from PIL import Image
from playwright.sync_api import expect

from course_lib import compute_cost, six_houses

SETUP = """
from course_lib import six_houses
from course_lib.explorers import explore_cost, explore_descent, explore_line
from course_lib.explorers import explore_squares, explore_surface
x, y = six_houses()
"""
CELLS = [
    SETUP,
    "explore_cost(x, y, 100, 100, alt='Three views')",
    "explore_descent(x, y)",
    "explore_line(x, y * 1e-15)",
    "explore_squares([1, 2], [300, 500], 200, 100)",
    "explore_surface(x, y)",
]
KEEP_STILLS = "--ContentsManager.pre_save_hook=course_tools.workspace.stills.keep_stills"


def choose(page, menu, item):
    page.get_by_role("menuitem", name=menu, exact=True).click()
    page.locator(".lm-Menu").get_by_text(item, exact=True).click()


def after(action, explorer):
    """Do something, wait for a new picture and a new read-out, and return (w, b, cost)."""
    picture, readout = explorer.locator("img"), explorer.locator(".widget-html-content")
    source, text = picture.get_attribute("src"), readout.inner_text()
    action()
    expect(picture).not_to_have_attribute("src", source)
    expect(readout).not_to_have_text(text)
    plain = readout.inner_text().replace("\N{MINUS SIGN}", "-").replace(",", "")
    return [float(number) for number in re.findall(r"-?\d+(?:\.\d+)?", plain)]


def drag(page, picture, start, by):
    picture.hover(position=start)
    box = picture.bounding_box()
    page.mouse.down()
    page.mouse.move(box["x"] + start["x"] + by[0], box["y"] + start["y"] + by[1], steps=5)
    page.mouse.up()


def pixels(picture):
    picture.evaluate("image => image.decode()")  # or the browser may still show the one before
    return np.asarray(Image.open(io.BytesIO(picture.screenshot())).convert("RGB"), dtype=int)


def diamond_on_contours(picture):
    """Where the orange diamond is in the middle panel, in pixels from the picture's corner."""
    seen = pixels(picture)
    rows, columns = np.nonzero(np.abs(seen - (213, 94, 0)).sum(axis=2) < 60)
    middle = abs(columns / seen.shape[1] - 0.5) < 0.16
    return columns[middle].mean(), rows[middle].mean()


def test_explorers_follow_mouse_and_keyboard_and_are_saved_as_stills(page, start_lab, tmp_path):
    kernel = {"name": "python3", "display_name": "Python 3"}
    notebook = new_notebook(cells=list(map(new_code_cell, CELLS)), metadata={"kernelspec": kernel})
    nbformat.write(notebook, tmp_path / "explore.ipynb")
    lab = start_lab(tmp_path, [sys.executable, "-m", "jupyterlab", KEEP_STILLS])
    page.set_viewport_size({"width": 1150, "height": 3200})
    page.goto(lab.url("lab/tree/explore.ipynb"))
    page.get_by_text("| Idle").wait_for()
    choose(page, "Run", "Run All Cells")
    expect(page.locator("img.widget-image")).to_have_count(5)
    cost, descent, tiny, squares, surface = page.locator(".widget-vbox").all()
    picture = page.get_by_role("img", name="Three views")

    # The keyboard moves w by one step, and Tab goes on to b.
    cost.get_by_role("slider", name="w", exact=True).focus()
    assert after(lambda: page.keyboard.press("ArrowRight"), cost)[:2] == [105, 100]
    page.keyboard.press("Tab")  # the number beside the slider, which can be typed over
    page.keyboard.press("Tab")
    assert after(lambda: page.keyboard.press("ArrowLeft"), cost)[:2] == [105, 90]

    # The mouse drags w to the right.
    cost.get_by_role("slider").first.hover()
    handle = cost.get_by_role("slider").first.bounding_box()
    page.mouse.down()
    w, b, shown = after(lambda: page.mouse.move(handle["x"] + 70, handle["y"]), cost)
    page.mouse.up()
    assert w > 200 and b == 90
    assert shown == pytest.approx(compute_cost(*six_houses(), w, b), abs=0.5)

    # A click on the contours puts the diamond under the mouse, though the page shrank the picture.
    picture.evaluate("image => image.decode()")
    box = picture.bounding_box()
    natural = picture.evaluate("image => [image.naturalWidth, image.naturalHeight]")
    assert box["width"] < 0.6 * natural[0]
    assert box["width"] / box["height"] == pytest.approx(natural[0] / natural[1], rel=0.01)
    for across, down in [(0.42, 0.2), (0.58, 0.7)]:
        spot = {"x": across * box["width"], "y": down * box["height"]}
        w, b, shown = after(lambda spot=spot: picture.click(position=spot), cost)
        assert diamond_on_contours(picture) == pytest.approx((spot["x"], spot["y"]), abs=3)
        assert shown == pytest.approx(compute_cost(*six_houses(), w, b), abs=0.5)
        expect(cost.get_by_role("slider").first).to_have_attribute("aria-valuenow", f"{w:.1f}")
        expect(cost.get_by_role("slider").last).to_have_attribute("aria-valuenow", f"{b:.1f}")

    # Steps far smaller than the browser's own slider can take.
    tiny.get_by_role("slider").last.press("ArrowRight")
    expect(tiny).to_contain_text("w = 0 and b = 1e-14.")

    # Play, pressed at the end of a run, starts it again.
    step, *_ = after(descent.get_by_role("button", name="Play").click, descent)
    assert step < 100
    descent.get_by_role("button", name="Stop").click()
    expect(descent.get_by_role("button", name="Play")).to_be_visible()
    expect(descent).to_contain_text("Step 0 at")

    # A house is dragged off a line that fitted exactly, and stays where it is let go.
    picture = squares.locator("img")
    seen = pixels(picture)
    rows, columns = np.nonzero(np.abs(seen - (11, 105, 168)).sum(axis=2) < 60)
    house = {"x": float(columns.max()), "y": float(rows[columns.argmax()])}
    drag(page, picture, house, by=(0, 60))
    expect(squares.get_by_role("slider").nth(2)).to_have_attribute("aria-valuenow", "2.0")
    expect(squares).not_to_contain_text("the cost is 0.")

    drag(page, surface.locator("img"), {"x": 300, "y": 100}, by=(0, 300))
    expect(surface.get_by_role("slider", name="tilt")).to_have_attribute("aria-valuenow", "90.0")

    # Saved and opened again, the notebook shows stills with their alt text, and no error.
    with page.expect_response(lambda r: r.request.method == "PUT" and "/contents/" in r.url):
        choose(page, "File", "Save Notebook")
    page.on("dialog", lambda dialog: dialog.accept())
    page.reload()
    expect(page.locator("img[alt='Three views']")).to_be_visible()
    expect(page.get_by_text("run this cell to get the controls")).to_have_count(5)
    expect(page.get_by_text("Error displaying widget")).to_have_count(0)
