"""The look of a lesson's predictions, which a text cell is not allowed to bring with it."""

from importlib.resources import files

from IPython.display import display


def start_lesson() -> None:
    """Say that the kernel is ready, and let an answer to a prediction close the gap below it."""
    style = files("course_lib.lessons").joinpath("predictions.css").read_text(encoding="utf-8")
    display({"text/html": f"<style>{style}</style>Ready.", "text/plain": "Ready."}, raw=True)
