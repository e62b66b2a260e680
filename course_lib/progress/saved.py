"""What a saved notebook says: its exercises, which of them are begun, and its checks' outputs."""

import importlib
import json
import re
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from course_lib.progress.places import LESSONS

CHECK = re.compile(
    r"""^(?:check|check_program|require)\(\s*["'](\w+)["'](?:.*part=["'](.*?)["'])?""", re.M
)
VERDICT = re.compile(r"^(Right|Wrong): (\w+)(?: \((.*?)\))?", re.M)
HEADING = re.compile(r"^#+ +(.*)", re.M)
NUMBER = re.compile(r"Exercise ([0-9.]*[0-9])")
STUB = re.compile(r"^\s+raise NotImplementedError", re.M)
BLANK_ANSWER = "YOUR ANSWER HERE"


@dataclass
class Task:
    """An exercise, or a question that is answered in words."""

    name: str
    number: str  # "3.1", from the heading above it
    cell: str  # the id of the cell with that heading
    optional: bool
    in_words: bool = False
    begun: bool = False
    verdicts: dict[str, str] = field(default_factory=dict)  # by part; "" where none is saved


@dataclass
class SavedNotebook:
    path: Path
    title: str
    after_lesson: int | None = None  # an assignment's place in the course
    tasks: dict[str, Task] = field(default_factory=dict)
    damaged: bool = False


def retired_exercises() -> dict[str, int]:
    """Those that only older copies of a lesson still have, with the lesson's number."""
    return importlib.import_module("course_lib.exercises").RETIRED


def read_saved(path: Path) -> SavedNotebook:
    try:
        return _read(path, json.loads(path.read_bytes()))
    except (OSError, ValueError, LookupError, TypeError, AttributeError):
        return SavedNotebook(path, path.name, damaged=True)


def _read(path: Path, content: dict[str, Any]) -> SavedNotebook:
    after = content["metadata"].get("course", {}).get("after_lesson")
    notebook = SavedNotebook(path, "", after if isinstance(after, int) else None)
    number, place, optional = "", "", False
    begun: dict[str, bool] = {}
    for cell in content["cells"]:
        source, about = "".join(cell["source"]), cell["metadata"].get("nbgrader", {})
        if cell["cell_type"] == "code":
            for name, body in re.findall(r"^def (\w+)\((.*?)(?=^def |\Z)", source, re.M | re.S):
                begun[name] = begun.get(name, False) or not STUB.search(body)
            said = {(m[2], m[3] or ""): m[1].lower() for m in VERDICT.finditer(_printed(cell))}
            for name, part in CHECK.findall(source):
                task = notebook.tasks.setdefault(name, Task(name, number, place, optional))
                task.verdicts[part] = said.get((name, part)) or task.verdicts.get(part, "")
        elif about.get("solution"):
            written = bool(source.replace(BLANK_ANSWER, "").strip())
            name = about["grade_id"]
            notebook.tasks[name] = Task(name, number, place, optional, True, written)
        else:
            for heading in HEADING.findall(re.sub(r"```.*?```", "", source, flags=re.S)):
                notebook.title = notebook.title or heading
                optional = optional or heading.startswith("Optional")
                number, place = "".join(NUMBER.findall(heading)[:1]), cell.get("id", "")
    for task in notebook.tasks.values():
        task.optional |= task.name in retired_exercises() and path.parent.name == LESSONS
        task.begun = task.begun or begun.get(task.name, False)
    notebook.title = notebook.title or path.name
    return notebook


def _printed(cell: dict[str, Any]) -> str:
    texts = [output.get("text") or output.get("evalue", "") for output in cell.get("outputs", [])]
    return "\n".join("".join(text) for text in texts)
