"""What a lesson's page needs, and a text cell is not allowed to bring with it."""

from importlib.resources import files

from IPython.display import display


def start_lesson() -> None:
    """Say that the kernel is ready, style the predictions, and guard code against translation."""
    style, script = (
        files("course_lib.lessons").joinpath(name).read_text(encoding="utf-8")
        for name in ("predictions.css", "untranslated.js")
    )
    page = f"<style>{style}</style><script>{script}</script>Ready."
    display({"text/html": page, "text/plain": "Ready."}, raw=True)
