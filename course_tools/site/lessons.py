"""A lesson's notebook, made ready to be a page of the book."""

import base64
import hashlib
import html
import json
import re
from collections.abc import Callable
from pathlib import Path
from urllib.parse import quote

import nbformat
from nbformat import NotebookNode

from course_lib.explorers.explorer import STILL_NOTE
from course_tools.files import write_whole
from course_tools.workspace.notebooks import Notebook

PICTURE = re.compile(r'src="data:image/png;base64,([^"]+)"')
# A prediction's choices are HTML, in which Jupyter sets maths and Markdown parsers do not.
CHOICE = re.compile(r"<summary>.*?</summary>", re.S)
MATHS = re.compile(r"(?<!\\)\$([^$]+)(?<!\\)\$")


def as_page(
    content: Notebook, name: str, lab: str, relink: Callable[[str], str], pictures: Path
) -> str:
    """`lab` is the address of the lesson in the lab. The pictures become files beside the page."""
    notebook = nbformat.reads(json.dumps(content), as_version=4)
    if not any(c.cell_type == "markdown" and c.source.startswith("# ") for c in notebook.cells[:1]):
        notebook.cells.insert(0, nbformat.v4.new_markdown_cell(f"# {name}"))
    notebook.metadata.pop("widgets", None)
    notebook.metadata.setdefault("language_info", {"name": "python"})
    for cell in notebook.cells:
        if cell.cell_type == "markdown":
            cell.source = CHOICE.sub(_with_maths, relink(cell.source))
        for output in cell.get("outputs", []):
            _prepare(output, f"{lab}&amp;cell={quote(cell.get('id', ''))}", pictures)
    for cell in [cell for cell in notebook.cells if "start_lesson()" in cell.source]:
        cell.metadata["tags"] = ["hide-cell"]  # a reader has no need of the imports
        cell.metadata["mystnb"] = {"code_prompt_show": "Set-up", "code_prompt_hide": "Set-up"}
    button = (
        f'<p class="open-in-lab"><a class="button" href="{lab}">Open this lesson in the lab</a></p>'
    )
    first = notebook.cells[0]
    title, _, rest = first.source.partition("\n")
    first.source = f"{title}\n\n{button}\n{rest}"
    return nbformat.writes(notebook)


def _with_maths(choice: re.Match[str]) -> str:
    text = MATHS.sub(lambda tex: rf'<span class="math">\({tex[1]}\)</span>', choice[0])
    return re.sub(r"\\+\$", "$", text)


def _prepare(output: NotebookNode, lab: str, pictures: Path) -> None:
    def as_file(picture: re.Match[str]) -> str:
        content = base64.b64decode(picture[1])
        name = f"{hashlib.sha256(content).hexdigest()[:16]}.png"
        write_whole(pictures / name, content)
        return f'src="{pictures.name}/{name}"'

    if page := output.get("data", {}).get("text/html"):
        note = f'This is a still picture. <a href="{lab}">Move its controls in the lab.</a>'
        page = PICTURE.sub(as_file, page).replace(html.escape(STILL_NOTE), note)
        output.data = {"text/html": page}
