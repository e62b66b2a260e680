"""What a reader sees before running anything, or on GitHub."""

import base64
import io
import re

import nbformat
import pytest
from notebooks.reading import LESSONS, NOTEBOOKS, name_of
from PIL import Image

each_notebook = pytest.mark.parametrize("notebook", NOTEBOOKS, ids=name_of)


@each_notebook
def test_was_stored_after_one_clean_run(notebook):
    nbformat.validate(notebook.stored)
    assert notebook.stored.metadata.kernelspec.name == "python3"
    counts = [cell.execution_count for cell in notebook.cells("code")]
    assert counts == list(range(1, len(counts) + 1))
    assert not any("execution" in cell.metadata for cell in notebook.stored.cells)


@each_notebook
def test_shows_no_error_warning_or_path(notebook):
    for output in notebook.outputs:
        assert output.output_type != "error"
        assert output.get("name") != "stderr"
        text = output.get("text") or output.data["text/plain"]
        assert not re.search(r"(?<![\w.])/\w+/\w+|[A-Z]:\\| at 0x", text), text


@each_notebook
def test_refers_to_no_widget_of_a_kernel_that_is_gone(notebook):
    assert "widgets" not in notebook.stored.metadata
    kinds = {kind for output in notebook.outputs for kind in output.get("data", {})}
    assert "application/vnd.jupyter.widget-view+json" not in kinds


@pytest.mark.parametrize("lesson", LESSONS, ids=name_of)
def test_every_figure_and_explorer_leaves_a_picture(lesson):
    drawing = re.compile(r"^(show|explore_\w+)\(", re.MULTILINE)
    cells = [cell for cell in lesson.cells("code") if drawing.search(cell.source)]
    assert cells
    for cell in cells:
        assert any("image/png" in output.get("data", {}) for output in cell.outputs), cell.id


@pytest.mark.parametrize("lesson", LESSONS, ids=name_of)
def test_every_picture_has_alt_text(lesson):
    for cell in lesson.cells("code"):
        for output in cell.outputs:
            if "image/png" in output.get("data", {}):
                alt = re.search(r'<img alt="([^"]*)"', output.data.get("text/html", ""))
                assert alt and len(alt[1].split()) >= 5, cell.id


@each_notebook
def test_both_copies_of_each_picture_are_whole(notebook):
    """nbval ignores pixels, so it would not notice a search-and-replace that strayed into them."""
    for output in notebook.outputs:
        if png := output.get("data", {}).get("image/png"):
            Image.open(io.BytesIO(base64.b64decode(png))).verify()
            assert png.strip() in output.data["text/html"]
