"""An assignment as plain data, which can be sent to another process."""

import json
from collections.abc import Iterable
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from course_tools.sandbox.limits import Limits

LIMITS_NOTE = r"\*\*Limits during grading.*"  # the paragraph that a release adds


@dataclass
class Versions:
    """One source notebook, as nbformat holds it."""

    name: str  # the file's name without .ipynb
    source: Any
    marker: Any  # without solutions, with hidden tests and marking notes
    student: Any  # with none of the three


@dataclass(frozen=True)
class Saved:
    """How a cell ended when the student last ran it, by its outputs. These can be forged."""

    error: str = ""
    wrote_to_stderr: bool = False
    number: float | None = None  # the value of its last line
    count: int = 0  # its place in the order in which they ran their cells


@dataclass(frozen=True)
class Cell:
    """A cell of a source notebook, or of a student's."""

    role: str  # "given", "answer", "test", or "own" for one that the student added
    type: str  # "code", "markdown" or "raw"
    source: str  # for the source's answer cell, the stub
    name: str = ""  # nbgrader's grade_id
    key: str = ""  # the same, as "notebook/grade_id" in an assignment of several notebooks
    slot: int = -1  # its position in the source notebook
    id: str = ""
    metadata: Any = None
    attachments: Any = None
    released: str = ""  # the text that students were given
    is_checked: bool = False  # a test that calls the checker's `require`
    model: str = ""  # the model answer
    functions: frozenset[str] = frozenset()  # those of the model answer that tests use
    variables: frozenset[str] = frozenset()  # the other names that it binds
    # The rest are set by repair.
    filled: bool = False  # the source is an answer, not the stub
    edited: str = ""  # the student's version of any other cell that is not locked
    is_stub: bool = False  # an own cell that is the unfilled cell of an answer found elsewhere
    order: int | None = field(default=None, compare=False)  # its position in the student's file
    pieces: tuple[tuple[int, str], ...] = field(default=(), compare=False)  # if joined, with orders
    saved: Saved | None = field(default=None, compare=False)  # None if it shows no run

    @property
    def labels(self) -> dict[str, Any]:
        return (self.metadata or {}).get("nbgrader", {})

    @property
    def carries_points(self) -> bool:
        return bool(self.labels.get("grade") or self.labels.get("task"))

    @property
    def points(self) -> float:
        return float(self.labels["points"]) if self.carries_points else 0.0

    @property
    def is_hidden(self) -> bool:
        """Whether it holds something that students were not given."""
        return self.source != self.released

    @property
    def is_skipped(self) -> bool:
        return self.role == "given" and "skip-execution" in (self.metadata or {}).get("tags", [])

    def as_node(self, source: str) -> dict[str, Any]:
        """As a notebook's file holds it, with this text."""
        node = {"cell_type": self.type, "id": self.id, "metadata": self.metadata or {}}
        unrun: dict[str, Any] = {"execution_count": None, "outputs": []}
        return node | {"source": source} | (unrun if self.type == "code" else {})


@dataclass(frozen=True)
class Notebook:
    name: str  # the file's name without .ipynb
    cells: list[Cell]
    metadata: dict[str, Any]

    @property
    def asks_anything(self) -> bool:
        return any(cell.role != "given" or cell.carries_points for cell in self.cells)

    def as_json(self, nodes: Iterable[dict[str, Any]]) -> str:
        cells = [node | {"id": node["id"] or f"position-{n}"} for n, node in enumerate(nodes)]
        content = {"cells": cells, "metadata": self.metadata}
        return json.dumps(content | {"nbformat": 4, "nbformat_minor": 5})


@dataclass(frozen=True)
class Assignment:
    name: str
    folder: Path
    notebooks: list[Notebook]
    data: dict[str, Path]  # the files beside the notebooks that students get
    private: dict[str, Path]  # those that only hidden tests use
    limits: Limits
    fingerprint: str  # of all that its marks depend on
    editable: list[str] = field(default_factory=list)  # files of which the student's copy counts
    ignored_stderr: str = ""  # a pattern for what a test may write there
    refused: list[str] = field(default_factory=list)  # settings with which it cannot be graded

    @property
    def cells(self) -> list[Cell]:
        return [cell for notebook in self.notebooks for cell in notebook.cells]

    @property
    def points(self) -> float:
        return round(sum(cell.points for cell in self.cells), 9)

    @property
    def edition(self) -> int:
        return max(edition_of(notebook.metadata) for notebook in self.notebooks)

    def key(self, notebook: str, grade_id: str) -> str:
        """What a cell is called in marks and messages. Two notebooks may use one grade_id."""
        return cell_key(notebook, grade_id, several=len(self.notebooks) > 1)


@dataclass(frozen=True)
class FileUse:
    """The files that the model answers open, and the folders, ending in a slash, that they list."""

    in_public: frozenset[str] = frozenset()  # without the hidden tests
    in_all: frozenset[str] = frozenset()

    def is_for_hidden_tests(self, name: str) -> bool:
        only = self.in_all - self.in_public
        is_listed = any(f"{folder.as_posix()}/" in only for folder in Path(name).parents[:-1])
        return name not in self.in_public and (name in only or is_listed)


def cell_key(notebook: str, grade_id: str, several: bool) -> str:
    return f"{notebook}/{grade_id}" if several and grade_id else grade_id


def edition_of(metadata: dict[str, Any]) -> int:
    """A new edition asks other questions, so it is no correction of a class's marks."""
    return metadata.get("course", {}).get("edition", 1)
