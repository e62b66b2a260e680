"""Reads the cells of a student's notebook file, trusting nothing else in it.

nbformat's reader refuses a whole file over flaws that do not touch the student's work.
"""

import json
from contextlib import suppress
from pathlib import Path
from typing import Any

from course_tools.assignments.assignment import Cell, Saved
from course_tools.sandbox.limits import MB

LARGEST = 200 * MB
MOST_CODE = 1 * MB  # in all of its cells
MOST_CELLS = 2000


class Unreadable(Exception):
    """There is no work to grade. The message says why."""


def read_notebook(path: Path) -> tuple[list[Cell], dict[str, Any]]:
    """Its cells, and what its metadata says under "course": the edition and the limits."""
    notebook = _read_json(path)
    if isinstance(notebook, dict) and "worksheets" in notebook:
        notebook = _from_old_format(notebook)
    raw = notebook.get("cells") if isinstance(notebook, dict) else None
    if not isinstance(raw, list):
        raise Unreadable("is not a notebook: it has no cells")
    if len(raw) > MOST_CELLS:
        raise Unreadable(f"is over the limit of {MOST_CELLS} cells")
    cells = [_cell(each) for each in raw if isinstance(each, dict)]
    if sum(len(cell.source) for cell in cells if cell.type == "code") > MOST_CODE:
        raise Unreadable(f"is over the limit of {MOST_CODE // MB} MB of code")
    metadata = notebook.get("metadata")
    about = metadata.get("course") if isinstance(metadata, dict) else None
    return cells, {"course": about if isinstance(about, dict) else {}}


def _read_json(path: Path) -> Any:
    try:
        if path.stat().st_size > LARGEST:
            raise Unreadable(f"is over the limit of {LARGEST // MB} MB")
        data = path.read_bytes()
    except OSError as error:
        raise Unreadable(f"cannot be opened: {error.strerror}") from None
    text = data.decode(json.detect_encoding(data), errors="replace").strip()
    if not text:
        raise Unreadable("is empty")
    if not text.startswith("{"):
        raise Unreadable("is not a notebook, but another kind of file under that name")
    if "\n<<<<<<< " in text:
        raise Unreadable("holds an unresolved merge conflict")
    try:
        return json.loads(text, strict=False)
    except (ValueError, RecursionError) as error:
        cause = "is damaged" if text.endswith("}") else "is cut short"
        raise Unreadable(f"{cause} ({error})") from None


def _from_old_format(notebook: dict[str, Any]) -> Any:
    import nbformat  # slow to import, and seldom needed

    try:
        return nbformat.convert(nbformat.reader.reads(json.dumps(notebook)), 4)
    except Exception as error:
        raise Unreadable(f"is in an old format and damaged ({error})") from None


def _cell(raw: dict[str, Any]) -> Cell:
    source = raw.get("source") or ""
    source = "".join(map(str, source)) if isinstance(source, list) else str(source)
    metadata = raw.get("metadata")
    labels = metadata.get("nbgrader") if isinstance(metadata, dict) else None
    labels = labels if isinstance(labels, dict) else {}
    return Cell(
        role="own",
        type="code" if raw.get("cell_type") == "code" else "markdown",
        source=source.encode(errors="replace").decode().replace("\r\n", "\n"),
        name=str(labels.get("grade_id", "")),
        id=str(raw.get("id", "")),
        metadata={"nbgrader": labels},
        attachments=raw.get("attachments"),
        saved=_saved(raw),
    )


def _saved(raw: dict[str, Any]) -> Saved | None:
    outputs = raw.get("outputs")
    if not isinstance(outputs, list) or not (outputs or raw.get("execution_count")):
        return None
    error, wrote_to_stderr, number = "", False, None
    for output in outputs:
        match output:
            case {"output_type": "error"}:
                error = f"{output.get('ename')}: {output.get('evalue')}"[:2000]
            case {"name": "stderr"}:
                wrote_to_stderr = True
            case {"output_type": "execute_result", "data": {"text/plain": [text] | text}}:
                with suppress(ValueError, TypeError, OverflowError):
                    number = float(text)
    count = raw.get("execution_count")
    return Saved(error, wrote_to_stderr, number, count if isinstance(count, int) else 0)
