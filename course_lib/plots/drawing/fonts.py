"""Finds an installed font for characters that matplotlib's own lacks, such as Chinese ones."""

from functools import cache

from matplotlib.figure import Figure
from matplotlib.font_manager import FontProperties, findfont, fontManager, get_font
from matplotlib.text import Text


def add_missing_fonts(figure: Figure) -> None:
    """Give each text on `figure` the further fonts that its characters need."""
    for ax in figure.axes:
        if ax.name != "3d":  # there it would spoil matplotlib 3.10's layout
            ax.get_xticklabels()  # asking for them fills in the names on the ticks
            ax.get_yticklabels()
    for text in figure.findobj(Text):
        needed = {font_for(letter) for letter in text.get_text() if not letter.isascii()}
        if missing := needed - {"", *text.get_fontfamily()}:
            text.set_fontfamily([*text.get_fontfamily(), *sorted(missing)])


@cache
def font_for(character: str) -> str:
    """The name of a font that has `character`. Empty if the usual one has it, or none does."""
    if get_font(findfont(FontProperties())).get_char_index(ord(character)):
        return ""
    # Upright fonts without serifs come first, as they match the rest of the figure.
    fonts = sorted(fontManager.ttflist, key=lambda font: ("Sans" not in font.name, font.name))
    for font in fonts:
        if font.style != "normal" or font.name.startswith("Last Resort"):  # that one draws boxes
            continue
        try:
            if get_font(font.fname).get_char_index(ord(character)):
                return font.name
        except (OSError, RuntimeError):  # removed or damaged since matplotlib listed it
            continue
    return ""
