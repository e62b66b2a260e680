import matplotlib.pyplot as plt
import pytest
from matplotlib.figure import Figure
from running import CHECKOUT

from course_lib.plots.drawing import output


@pytest.fixture
def without_painting(monkeypatch):
    """Lets a lesson's code run in this process. Figures are put together, but not painted."""
    monkeypatch.chdir(CHECKOUT / "notebooks")
    plt.switch_backend("agg")
    monkeypatch.setattr(Figure, "draw", lambda figure, renderer: None)
    monkeypatch.setattr(Figure, "draw_artist", lambda figure, artist: None)
    monkeypatch.setattr(output, "display", lambda picture: None)
    yield
    plt.close("all")
