"""Run, not imported, as one of the lab's kernels starts. See catching_up.py."""


def _before_each_cell(cell: object) -> None:
    """Its imports are its own, since the notebook shares this file's names."""
    text = getattr(cell, "raw_cell", None) or ""
    if any(word in text for word in ("def ", "check", "require", "hint")):  # NumPy can wait
        from IPython import get_ipython

        from course_lib.progress.catching_up import catch_up

        if catch_up(shell := get_ipython(), text):
            shell.events.unregister("pre_run_cell", _before_each_cell)


if "get_ipython" in globals():  # a terminal's plain Python runs this file too
    globals()["get_ipython"]().events.register("pre_run_cell", _before_each_cell)
