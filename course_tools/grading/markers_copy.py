"""The notebooks in autograded/: the student's cells and the tests, with their outputs."""

import base64
import re
from typing import Any

from course_tools.assignments.assignment import Assignment, Cell
from course_tools.gradebook.record import Verdict
from course_tools.grading.readings import Reading, place_of
from course_tools.grading.rule import Ruling
from course_tools.sandbox.ending import Ending
from course_tools.sandbox.limits import MB, Limits

Output = dict[str, Any]
LIVE_MARKUP = re.compile(r"<(?=[A-Za-z/!?])|\\(?=href|require)|(?i:javascript)(?=:)")
BASE64 = re.compile(r"[A-Za-z0-9+/=\s]*")
PICTURES = 4 * MB  # kept for one submission


def markers_copy(assignment: Assignment, notebooks: Reading, result: Ruling) -> dict[str, str]:
    """For staff only: they hold the hidden tests, and outputs from a worker that saw them."""
    written, room = {}, PICTURES
    for number, (source, cells) in enumerate(zip(assignment.notebooks, notebooks, strict=True)):
        nodes = []
        for cell in cells:
            ending, outputs = result.first.endings.get((number, place_of(cell)), Ending()), []
            if cell.role == "test":
                outcome = result.outcomes[cell.key]
                outputs = _test_outputs(outcome.verdict, outcome.tested.ending, assignment.limits)
            else:
                room -= sum(len(content) for kind, content in ending.outputs if kind == "png")
                outputs = [
                    _output(*each) for each in ending.outputs if each[0] != "png" or room >= 0
                ]
                if ending.limit:
                    outputs.append(_error(assignment.limits.sentence(ending.limit)))
            nodes.append(_node(cell, outputs))
        written[source.name] = source.as_json(nodes)
    return written


def _node(cell: Cell, outputs: list[Output]) -> dict[str, Any]:
    node = cell.as_node(cell.edited or cell.source)
    if cell.type == "code":
        return node | {"outputs": outputs}
    if cell.role == "given":
        return node | {"attachments": cell.attachments or {}}
    # A Formgrader that lacks this course's settings would run a student's HTML as the instructor.
    inert = LIVE_MARKUP.sub(r"\g<0> ", cell.source)
    return node | {"source": inert, "attachments": _pictures(cell.attachments)}


def _output(kind: str, content: Any) -> Output:
    if kind in ("stdout", "stderr"):
        return {"output_type": "stream", "name": kind, "text": content}
    if kind == "error":
        return _error(content)
    if kind == "png":
        data = {"image/png": base64.b64encode(content).decode(), "text/plain": "<Figure>"}
    else:
        data = {"text/plain": content}
    return {"output_type": "display_data", "data": data, "metadata": {}}


def _error(message: str) -> Output:
    return {"output_type": "error", "ename": "Error", "evalue": message, "traceback": [message]}


def _test_outputs(verdict: Verdict, ending: Ending, limits: Limits) -> list[Output]:
    """What the test printed, and then what nbgrader would read the same mark from."""
    printed = [_output("stdout", ending.printed)] if ending.printed else []
    if verdict.outcome == "right":
        return printed
    if not verdict.points:
        return [*printed, _error(ending.text if ending.check else ending.summary(limits))]
    result: Output = {"output_type": "execute_result", "metadata": {}, "execution_count": None}
    return [*printed, result | {"data": {"text/plain": str(verdict.points)}}]


def _pictures(attachments: Any) -> dict[str, Any]:
    """The PNG and JPEG pictures that the student pasted into a text cell."""
    kept = {}
    for name, bundle in attachments.items() if isinstance(attachments, dict) else ():
        for kind in ("image/png", "image/jpeg"):
            data = bundle.get(kind) if isinstance(bundle, dict) else None
            if isinstance(data, str) and BASE64.fullmatch(data):
                kept[name] = {kind: data}
    return kept
