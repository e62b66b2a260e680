"""A figure as a PNG, cut to its content as Jupyter cuts it, but drawn once instead of twice."""

import io

import numpy as np
from matplotlib.backends.backend_agg import FigureCanvasAgg
from matplotlib.figure import Figure
from PIL import Image

MARGIN = 0.1  # inches


def as_png(figure: Figure) -> bytes | None:
    if not figure.axes and not figure.lines:
        return None
    png, canvas = io.BytesIO(), figure.canvas
    if not isinstance(canvas, FigureCanvasAgg):
        canvas = FigureCanvasAgg(figure)
    canvas.draw()
    content = figure.get_tightbbox(canvas.get_renderer())
    if all(figure.bbox_inches.contains(*corner) for corner in content.get_points()):
        pixels = np.asarray(canvas.buffer_rgba())[::-1]  # a figure counts its rows from below
        edges = content.padded(MARGIN).extents
        left, bottom, right, top = (max(0, int(figure.dpi * edge)) for edge in edges)
        Image.fromarray(pixels[bottom:top, left:right][::-1]).save(png, "png", compress_level=3)
    else:  # a legend or a label lies beyond the edge
        canvas.print_figure(png, format="png", bbox_inches=content.padded(MARGIN))
    return png.getvalue()
