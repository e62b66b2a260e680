"""An assignment as grading needs it: plain data that can be sent to another process."""

from dataclasses import dataclass
from pathlib import Path
from typing import Any


@dataclass(frozen=True)
class Cell:
    """A cell of the source notebook, or of a student's."""

    role: str  # "given", "answer", "test", or "own" for one that the student added
    type: str  # "code" or "markdown"
    source: str  # for the source's answer cell, the stub
    name: str = ""  # nbgrader's grade_id
    id: str = ""
    metadata: Any = None
    attachments: Any = None
    released: str = ""  # the text that students were given
    filled: bool = False  # the source is an answer, not the stub
    model: str = ""  # the model answer
    functions: frozenset[str] = frozenset()  # those of the model answer that tests use
    variables: frozenset[str] = frozenset()  # the other names that it binds

    @property
    def points(self) -> float:
        labels = self.metadata.get("nbgrader", {})
        return float(labels["points"]) if labels.get("grade") or labels.get("task") else 0.0


@dataclass(frozen=True)
class Assignment:
    name: str
    notebook: str  # the file's name without .ipynb
    folder: Path  # in source/
    cells: list[Cell]
    metadata: dict[str, Any]
    data: dict[str, Path]  # the files beside the notebook
    fingerprint: str
