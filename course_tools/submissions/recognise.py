"""Which source cell each of a student's cells is a copy of."""

import hashlib
import re
from collections import defaultdict
from functools import lru_cache

from course_tools.assignments.assignment import LIMITS_NOTE, Cell
from course_tools.assignments.statements import statements

Places = list[int | None]  # for each of their cells, a position in the source notebook
FILLED_IN = re.compile(rf"\([\d.]+ points?\)|{LIMITS_NOTE}")


@lru_cache(maxsize=256)  # most of each hand-in is the same text
def squeezed(text: str) -> str:
    return "".join(text.split())


def recognise(source: list[Cell], theirs: list[Cell]) -> Places:
    """For each of their cells, the source cell that it is a copy of: by label, id or text."""
    by_name = {cell.name: slot for slot, cell in enumerate(source) if cell.name}
    by_id = {cell.id: slot for slot, cell in enumerate(source) if cell.id}
    by_text = defaultdict(list)
    for slot, cell in enumerate(source):
        by_text[squeezed(cell.released)].append(slot)

    def checksum(cell: Cell) -> object:
        return cell.metadata.get("nbgrader", {}).get("checksum")

    intact = {
        c.name
        for c in theirs
        if c.name in by_name and checksum(c) == checksum(source[by_name[c.name]])
    }
    places: Places = []
    latest = -1
    for cell in theirs:
        place = by_name.get(cell.name) if cell.name else by_id.get(cell.id)
        if place is not None and cell.name in intact and checksum(cell) != checksum(source[place]):
            place = None  # from another assignment, which uses the same label
        if place is None and cell.source.strip():
            same = by_text.get(squeezed(cell.source), [])
            place = next((slot for slot in same if slot > latest), same[0] if same else None)
        latest = latest if place is None else place
        places.append(place)
    return places


def spare_copies(source: list[Cell], theirs: list[Cell], places: Places) -> list[int]:
    """The copies of a given code cell, but for the first that has its label, or else the first."""
    copies = defaultdict(list)
    for index, place in enumerate(places):
        if place is not None and source[place].role == "given" and source[place].type == "code":
            copies[place].append((not is_labelled(theirs[index], source[place]), index))
    spare = []
    for place, each in copies.items():
        first, *others = [index for _, index in sorted(each)]
        # A locked cell is put back whole, so a piece that was split off it must not run again.
        is_whole = squeezed(theirs[first].source) == squeezed(source[place].released)
        spare += others if is_whole or not source[place].labels.get("locked") else []
    return spare


def likeness(source: list[Cell], theirs: list[Cell]) -> int:
    """How many of the source's cells they have, by checksum or by text."""

    def signs(cell: Cell, text: str) -> set[str]:
        return {str(cell.labels.get("checksum", "")), squeezed(text)} - {""}

    ours = {sign for cell in source for sign in signs(cell, cell.released)}
    return len(ours & {sign for cell in theirs for sign in signs(cell, cell.source)})


def is_another_version(source: list[Cell], theirs: list[Cell], places: Places) -> bool:
    """Whether they were given other questions under the same labels, as in another year. One kind
    of difference alone is more likely a correction."""
    pairs = [(c, source[p]) for c, p in zip(theirs, places, strict=True) if p is not None]
    stubs = any(
        cell.labels.get("checksum") not in (None, ours.labels.get("checksum"))
        for cell, ours in pairs
        if ours.role == "answer"
    )
    tests = any(
        not has_statements_of(cell, ours.released) and is_as_given(cell)
        for cell, ours in pairs
        if ours.role == "test"
    )
    written = wording("\n".join(cell.source for cell in theirs if cell.type != "code"))
    asked = [wording(c.released) for c in source if c.role == "given" and c.type == "markdown"]
    absent = sum(each not in written for each in asked if each) if written else 0
    return stubs + tests + bool(absent) > 1 or 2 * absent > max(len(asked), 2)


@lru_cache(maxsize=256)
def wording(text: str) -> str:
    """Without what a release fills in."""
    return squeezed(FILLED_IN.sub("", text))


def has_statements_of(cell: Cell, code: str) -> bool:
    """Whether it is the same code, but for comments and spacing."""
    if cell.source == code:
        return True
    return [each.text for each in statements(cell.source)] == [s.text for s in statements(code)]


def is_as_given(cell: Cell) -> bool:
    """Whether a locked cell of theirs still fits its checksum. This is nbgrader's sum, worked
    out here because the judges do not import nbgrader."""
    try:
        is_graded = bool(cell.labels.get("grade"))
        points = float(cell.labels["points"]) if is_graded else ""
        text = f"{cell.source}{cell.type}{is_graded}FalseTrue{cell.name}{points}"
        return cell.labels["checksum"] == hashlib.md5(text.encode()).hexdigest()
    except (KeyError, TypeError, ValueError, OverflowError):
        return False


def is_labelled(cell: Cell, original: Cell) -> bool:
    """Whether more than its text says that `cell` is a copy of `original`."""
    return cell.name == original.name != "" or cell.id == original.id != ""
