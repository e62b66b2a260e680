"""The matrix product's picture and explorer."""

import matplotlib.pyplot as plt
import numpy as np
import pytest

from course_lib import design_matrix, king_county
from course_lib.explorers import explore_product
from course_lib.plots import plot_product

A = [[1, 2, 3], [4, 5, 6]]
B = [[7, 8], [9, 10], [11, 12]]


def framed(ax, name):
    """The numbers written inside a frame."""
    (frame,) = (patch for patch in ax.patches if patch.get_gid() == name)
    box = frame.get_bbox()
    return [
        text.get_text()
        for text in ax.texts
        if text.get_visible() and box.contains(*text.get_position())
    ]


def test_the_frames_follow_the_sliders():
    explorer = explore_product(A, B)
    (ax,) = explorer.figure.axes
    before = explorer.image.value
    explorer.set(row=1, column=1, shown=True)
    assert framed(ax, "row") == ["4", "5", "6"]
    assert framed(ax, "column") == ["8", "10", "12"]
    assert framed(ax, "entry") == ["154"]
    assert "4 × 8 + 5 × 10 + 6 × 12 = 154" in explorer.readout
    assert explorer.image.value != before


def test_no_entry_shows_until_it_is_asked_for():
    explorer = explore_product(A, B)
    (ax,) = explorer.figure.axes
    explorer.controls["shown"].value = True
    explorer.controls["row"].value = 1
    seen = explorer.readout + " ".join(text.get_text() for text in ax.texts if text.get_visible())
    assert framed(ax, "entry") == ["?"]
    assert [entry for entry in ("58", "64", "139", "154") if entry in seen] == []


def test_a_flat_array_is_drawn_as_a_column_and_keeps_its_shape():
    ax = plot_product(A, [1, 0, -1], row=1, names=("X", "weights"))
    plt.close()
    assert "X @ weights\nshape (2,)" in [text.get_text() for text in ax.texts]
    assert ax.get_xlabel() == "4 × 1 + 5 × 0 + 6 × (−1) = −2"


def test_a_large_product_is_cut_short_but_summed_in_full():
    X = design_matrix(king_county()[0])
    explorer = explore_product(X.T, X)
    explorer.set(row=1, column=1, shown=True)
    assert explorer.readout.endswith("+ … = 21,613.")
    assert framed(explorer.figure.axes[0], "row") == ["1"] * 8 + ["…"]


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ({"B": A}, "inner sizes, 3 and 2"),
        ({"B": B, "row": 2}, "row from 0 to 1"),
        ({"B": np.full((3, 2), np.nan)}, "NaN"),
    ],
)
def test_bad_input_is_named(arguments, message):
    with pytest.raises(ValueError, match=message):
        plot_product(A, **arguments)
    plt.close()
