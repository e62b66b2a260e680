"""A figure that follows its controls.

Drawing a whole figure takes hundreds of milliseconds. So everything that stands still is drawn
once and kept as pixels; each frame copies those pixels back and draws only what moves.
"""

import html
import io
from collections.abc import Callable, Mapping, Sequence
from typing import Any

import ipywidgets
import numpy as np
from ipyevents import Event
from matplotlib.artist import Artist
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from traitlets import Unicode

from course_lib.plots.drawing.output import bundle, page_width, pixels, take_over

WIDGET = "application/vnd.jupyter.widget-view+json"
DRAG_WAIT = 30  # milliseconds between reports of the mouse, so that frames do not queue up
STILL_NOTE = "(A still picture: run this cell to get the controls.)"

# ipywidgets gives a slider's handle no name for a screen reader, and has no setting for one. This
# copies each slider's label to its handle, whenever the page gains a slider.
NAME_THE_HANDLES = """
if (!window.namesSliderHandles) {
  window.namesSliderHandles = true;
  const handles = document.getElementsByClassName("noUi-handle");
  const name = () => {
    for (const handle of handles) {
      const label = handle.closest(".widget-slider")?.querySelector(".widget-label");
      if (label && !handle.ariaLabel) handle.ariaLabel = label.textContent;
    }
  };
  new MutationObserver(name).observe(document.body, {childList: true, subtree: true});
  name();
}
"""


class DescribedImage(ipywidgets.Image):
    """An image whose tooltip, which screen readers speak in place of alt text, can be set.

    The browser's half of ipywidgets fails on a tooltip unless the widget has a description too.
    """

    description = Unicode("").tag(sync=True)


class Explorer:
    """Shows `figure` with its controls. Leave it on the last line of a cell to display it.

    `update` gets each control's value by name, moves the artists in `moving`, and returns a
    sentence that reads out the numbers. `extras` are further widgets, such as a play button.
    """

    def __init__(
        self,
        figure: Figure,
        update: Callable[..., str],
        *,
        controls: Mapping[str, Any],
        moving: Sequence[Artist],
        alt: str,
        extras: Sequence[ipywidgets.Widget] = (),
    ) -> None:
        self.figure, self.update, self.controls, self.alt = figure, update, controls, alt
        self.moving = sorted(moving, key=lambda artist: artist.get_zorder())
        self.readout = ""
        self._paused = False

        self._canvas = take_over(figure)
        for artist in moving:
            artist.set(animated=True, in_layout=False)
        self._canvas.draw()
        figure.set_layout_engine("none")
        self._background = self._canvas.copy_from_bbox(figure.bbox)

        width = page_width(pixels(self._canvas))
        size = {"width": f"{width}px", "max_width": "100%", "margin": "0"}
        self.image = DescribedImage(format="jpeg", tooltip=alt, layout=size)
        self._caption = ipywidgets.HTML()
        row = ipywidgets.HBox([*extras, *controls.values()], layout={"flex_flow": "row wrap"})
        script = {"application/javascript": NAME_THE_HANDLES}
        naming = ipywidgets.Output(
            outputs=[{"output_type": "display_data", "data": script, "metadata": {}}],
            layout={"display": "none"},
        )
        # The caption is below the picture, so that nothing shifts under the mouse when it wraps.
        self.widget = ipywidgets.VBox([row, self.image, self._caption, naming])
        for control in controls.values():
            control.observe(lambda _: self.redraw(), "value")
        self.redraw()

    def redraw(self) -> None:
        """Bring the picture and its read-out up to date with the controls."""
        if self._paused:
            return
        self.readout = self.update(**{name: c.value for name, c in self.controls.items()})
        self._canvas.restore_region(self._background)
        for artist in self.moving:
            self.figure.draw_artist(artist)
        frame = io.BytesIO()  # JPEG, because encoding a PNG takes longer than all the rest
        pixels(self._canvas).save(frame, "jpeg", quality=90)
        self.image.value = frame.getvalue()
        self._caption.value = html.escape(self.readout)

    def set(self, **values: Any) -> None:
        """Move several controls, and draw one frame for them all."""
        self._paused = True
        try:
            for name, value in values.items():
                self.controls[name].value = value
        finally:
            self._paused = False
        self.redraw()

    def on_click(self, ax: Axes, callback: Callable[[float, float], None]) -> None:
        """Call `callback(x, y)`, in the units of `ax`, when a click falls inside it."""

        def clicked(event: dict[str, Any]) -> None:
            pixel = self._pixel_under(event)
            if ax.bbox.contains(*pixel):
                callback(*ax.transData.inverted().transform(pixel).tolist())

        self.clicks = Event(source=self.image, watched_events=["click"])
        self.clicks.on_dom_event(clicked)

    def on_drag(
        self,
        ax: Axes,
        callback: Callable[[float, float], None],
        grab: Callable[[float, float], bool] = lambda x, y: True,
    ) -> None:
        """Call `callback(x, y)` while the mouse drags from a place in `ax` that `grab` accepts."""
        held = False

        def moved(event: dict[str, Any]) -> None:
            nonlocal held
            pixel = self._pixel_under(event)
            inside = pixel.clip(ax.bbox.min, ax.bbox.max)
            where = ax.transData.inverted().transform(inside).tolist()
            if event["type"] == "mousedown":
                held = ax.bbox.contains(*pixel) and grab(*where)
            elif not event["buttons"] & 1:  # let go, perhaps outside the picture
                held = False
            elif held:
                callback(*where)

        self.drags = Event(
            source=self.image,
            watched_events=["mousedown", "mousemove"],
            prevent_default_action=True,  # or the browser would drag the picture itself
            wait=DRAG_WAIT,
            throttle_or_debounce="throttle",
        )
        self.drags.on_dom_event(moved)

    def _pixel_under(self, event: dict[str, Any]) -> np.ndarray:
        # The page may have shrunk the picture, so go by shares of its width and height.
        across = event["relativeX"] / event["boundingRectWidth"]
        up = 1 - event["relativeY"] / event["boundingRectHeight"]
        return self.figure.transFigure.transform((across, up))

    def _repr_mimebundle_(self, **_: Any) -> tuple[dict, dict]:
        """The live widget, and a still picture for readers who have no kernel."""
        caption = f"{self.readout} {STILL_NOTE}"
        data, metadata = bundle(pixels(self._canvas), self.alt, caption)
        data[WIDGET] = {"version_major": 2, "version_minor": 0, "model_id": self.widget.model_id}
        return data, metadata
