"""The autograded notebook, which the marker reads in Formgrader.

Its outputs come from a run of their own, in a worker that never saw a hidden test's inputs.
Formgrader shows the notebook with the instructor's rights, so nothing of the student's may be
live HTML.
"""

import base64
import contextlib
import json
import re
from typing import Any

from course_tools.assignments.assignment import Assignment, Cell
from course_tools.assignments.statements import statements
from course_tools.gradebook.record import Verdict
from course_tools.sandbox import limits
from course_tools.sandbox.limits import LimitReached
from course_tools.sandbox.session import Run

Output = dict[str, Any]
LIVE_MARKUP = re.compile(r"<(?=[A-Za-z/!?])|\\(?=href|require)|(?i:javascript)(?=:)")
BASE64 = re.compile(r"[A-Za-z0-9+/=\s]*")


def run_for_outputs(cells: list[Cell], run: Run, seconds: float) -> dict[int, list[Output]]:
    """The outputs of the cells other than tests, by position."""
    code = {i: c.source for i, c in enumerate(cells) if c.type == "code" and c.role != "test"}
    last = max((position for position in code if _may_show(cells[position])), default=-1)
    outputs, room = {}, limits.PICTURES
    for position in [position for position in code if position <= last]:
        shown: list[tuple[str, Any]] = [("stderr", "Not run: the notebook's time was used up.")]
        if run.loading_time < limits.SECONDS_OUTSIDE_TESTS:
            run.start()
            try:
                with contextlib.suppress(Exception):
                    run.load(("show", code[position]), seconds)
                shown = run.outputs
            except LimitReached as stopped:
                shown, seconds = [("error", f"Stopped: {stopped}")], limits.SECONDS_AGAIN
        room -= sum(len(content) for kind, content in shown if kind == "png")
        outputs[position] = [_output(*each) for each in shown if each[0] != "png" or room >= 0]
    return outputs


def _may_show(cell: Cell) -> bool:
    """Definitions show nothing, nor do the instructor's one-line assignments."""
    return any(
        each.kind == "other" and (cell.role != "given" or not each.binds or "\n" in each.text)
        for each in statements(cell.source)
    )


def _output(kind: str, content: Any) -> Output:
    if kind in ("stdout", "stderr"):
        return {"output_type": "stream", "name": kind, "text": content}
    if kind == "error":
        return _error("Error", content)
    if kind == "png":
        data = {"image/png": base64.b64encode(content).decode(), "text/plain": "<Figure>"}
    else:
        data = {"text/plain": content}
    return {"output_type": "display_data", "data": data, "metadata": {}}


def _error(name: str, message: str) -> Output:
    return {"output_type": "error", "ename": name, "evalue": message, "traceback": [message]}


def _test_outputs(verdict: Verdict) -> list[Output]:
    """What nbgrader would read the same mark from."""
    if verdict.outcome == "right":
        return []
    if not verdict.points:
        return [_error("AssertionError", verdict.message)]
    data = {"text/plain": str(verdict.points)}
    return [
        {"output_type": "execute_result", "data": data, "metadata": {}, "execution_count": None}
    ]


def _pictures(attachments: Any) -> dict[str, Any]:
    """The PNG and JPEG pictures that the student pasted into a text cell."""
    kept = {}
    for name, bundle in attachments.items() if isinstance(attachments, dict) else ():
        for kind in ("image/png", "image/jpeg"):
            data = bundle.get(kind) if isinstance(bundle, dict) else None
            if isinstance(data, str) and BASE64.fullmatch(data):
                kept[name] = {kind: data}
    return kept


def autograded_notebook(
    assignment: Assignment,
    cells: list[Cell],
    verdicts: dict[str, Verdict],
    outputs: dict[int, list[Output]],
) -> str:
    written = []
    for position, cell in enumerate(cells):
        node = {
            "cell_type": cell.type,
            "id": cell.id or f"position-{position}",
            "metadata": cell.metadata or {},
            "source": cell.source,
        }
        if cell.role == "test":
            node |= {"execution_count": None, "outputs": _test_outputs(verdicts[cell.name])}
        elif cell.type == "code":
            node |= {"execution_count": None, "outputs": outputs.get(position, [])}
        elif cell.role == "given":
            node["attachments"] = cell.attachments or {}
        else:
            node["source"] = LIVE_MARKUP.sub(r"\g<0> ", cell.source)
            node["attachments"] = _pictures(cell.attachments)
        written.append(node)
    return json.dumps(
        {
            "cells": written,
            "metadata": assignment.notebooks[0].metadata,
            "nbformat": 4,
            "nbformat_minor": 5,
        }
    )
