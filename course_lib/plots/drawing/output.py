"""Put a figure into a notebook together with a description for those who cannot see it."""

import base64
import html
import io
from dataclasses import dataclass
from weakref import WeakKeyDictionary

import matplotlib.pyplot as plt
import numpy as np
from IPython.display import display
from matplotlib.axes import Axes
from matplotlib.backends.backend_agg import FigureCanvasAgg
from matplotlib.collections import PathCollection
from matplotlib.figure import Figure
from PIL import Image

from course_lib.plots.drawing.fonts import add_missing_fonts
from course_lib.plots.labels import pair

DPI = 192  # twice the page's 96 to the inch, for sharp screens
PAGE_DPI = 96

_descriptions: WeakKeyDictionary[Axes | Figure, str] = WeakKeyDictionary()


@dataclass
class DescribedPicture:
    """A picture in a notebook, and its alt text anywhere else."""

    picture: Image.Image
    alt: str

    def _repr_mimebundle_(self, **_: object) -> tuple[dict, dict]:
        return bundle(self.picture, self.alt)

    def __repr__(self) -> str:
        return self.alt


def describe(drawing: Axes | Figure, text: str) -> None:
    """Say what a plot shows, for its alt text. A figure's words replace those of its axes."""
    _descriptions[drawing] = text


def description(drawing: Axes | Figure) -> str:
    """What was said of a plot or, failing that, what is written on it."""
    if drawing in _descriptions:
        return _descriptions[drawing]
    if isinstance(drawing, Figure):
        return " ".join(map(description, drawing.axes))
    across, up = drawing.get_xlabel() or "x", drawing.get_ylabel() or "y"
    sentences = [drawing.get_title(), f"A plot of {up} against {across}"]
    for dots in drawing.collections:
        if (
            isinstance(dots, PathCollection)
            and 0 < len(points := np.asarray(dots.get_offsets())) <= 12
        ):
            sentences.append(f"The points are {', '.join(pair(*point) for point in points)}")
    if names := drawing.get_legend_handles_labels()[1]:
        sentences.append(f"It shows: {', '.join(names)}")
    return " ".join(f"{sentence}." for sentence in sentences if sentence)


def show(drawing: Axes | Figure, alt: str = "") -> None:
    """Display a figure, or the figure that an Axes belongs to. `alt` replaces its description."""
    figure = drawing.get_figure(root=True)
    assert figure is not None
    if figure.get_layout_engine() is None:
        figure.set_layout_engine("tight")  # or the labels may fall off the edge
    canvas = take_over(figure)
    canvas.draw()
    display(DescribedPicture(pixels(canvas), alt or description(figure)))


def take_over(figure: Figure) -> FigureCanvasAgg:
    """Take a figure from pyplot, which would show it a second time, onto a canvas in memory."""
    plt.close(figure)
    add_missing_fonts(figure)
    figure.set_dpi(DPI)
    figure.set_facecolor("white")
    return FigureCanvasAgg(figure)


def pixels(canvas: FigureCanvasAgg) -> Image.Image:
    """What is on the canvas now, without a copy."""
    size = canvas.get_width_height()
    return Image.frombuffer("RGBX", size, canvas.buffer_rgba(), "raw", "RGBX", 0, 1)


def page_width(picture: Image.Image) -> int:
    return round(picture.width * PAGE_DPI / DPI)


def bundle(picture: Image.Image, alt: str, caption: str = "") -> tuple[dict, dict]:
    """The data and metadata of a notebook output that shows a picture.

    JupyterLab gives a plain PNG output no alt text, so the picture is in an <img> as well.
    Keeping to 256 colours makes it a third of the size.
    """
    file = io.BytesIO()
    picture.convert("RGB").quantize(method=Image.Quantize.MEDIANCUT).save(file, "png")
    png = base64.b64encode(file.getvalue()).decode()
    width = page_width(picture)
    page = f'<img alt="{html.escape(alt)}" width="{width}" src="data:image/png;base64,{png}">'
    if caption:
        page += f"<p>{html.escape(caption)}</p>"
    data = {"text/html": page, "image/png": png, "text/plain": alt}
    return data, {"image/png": {"width": width, "alt": alt}}
