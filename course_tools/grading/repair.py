"""Repair: the student's answers and own cells, with everything else from the source notebook."""

import re
from collections import defaultdict
from dataclasses import dataclass, field, replace

from course_tools.grading.assignment import Cell
from course_tools.grading.statements import statements

EMPTY_BODY = re.compile(
    r'''def \w+\(.*:(\n    """(?s:.*?)""")?(\n    (pass|\.\.\.|raise NotImplementedError.*))*'''
)


@dataclass
class Repaired:
    cells: list[Cell] = field(default_factory=list)
    notes: list[str] = field(default_factory=list)  # what was put right
    found: int = 0  # how many answer cells were there at all
    filled: set[str] = field(default_factory=set)  # the answers that were started
    blank: set[str] = field(default_factory=set)  # those that certainly were not


def repair(master: list[Cell], theirs: list[Cell]) -> Repaired:
    places = _recognise(master, theirs)
    result = Repaired()
    answers: dict[int, Cell] = {}
    used: set[int] = set()
    for slot, cell in enumerate(master):
        if cell.role == "answer":
            chosen, notes = _find_answer(master, slot, theirs, places)
            result.notes += notes
            result.found += slot in places or bool(chosen)
            if chosen:
                text = "\n\n".join(theirs[index].source for index in chosen)
                answers[slot] = replace(
                    cell, source=text, attachments=theirs[chosen[0]].attachments
                )
                result.filled.add(cell.name)
                used.update(chosen)
                places[chosen[0]] = slot

    own: dict[int, list[Cell]] = defaultdict(list)  # by the slot that they follow
    after = -1
    for index, cell in enumerate(theirs):
        place = places[index]
        after = after if place is None else place
        if index not in used and (
            text := _own_text(cell, None if place is None else master[place])
        ):
            own[after].append(Cell("own", cell.type, text, attachments=cell.attachments))

    result.cells = own[-1][:]
    for slot, cell in enumerate(master):
        result.cells += [answers.get(slot, cell), *own[slot]]
    wrote_text = any(cell.role == "own" and cell.type != "code" for cell in result.cells)
    for slot, cell in enumerate(master):
        if cell.role == "answer" and slot not in answers:
            maybe_elsewhere = own[slot - 1] or own[slot] or (wrote_text and cell.type != "code")
            if not maybe_elsewhere:
                result.blank.add(cell.name)
    result.notes = list(dict.fromkeys(result.notes + _damage(master, theirs, places)))
    return result


def _squeezed(text: str) -> str:
    return "".join(text.split())


def _recognise(master: list[Cell], theirs: list[Cell]) -> list[int | None]:
    """For each of their cells, the source cell that it is a copy of: by label, id or text."""
    by_name = {cell.name: slot for slot, cell in enumerate(master) if cell.name}
    by_id = {cell.id: slot for slot, cell in enumerate(master) if cell.id}
    by_text = defaultdict(list)
    for slot, cell in enumerate(master):
        by_text[_squeezed(cell.released)].append(slot)

    def checksum(cell: Cell) -> object:
        return cell.metadata.get("nbgrader", {}).get("checksum")

    intact = {
        c.name
        for c in theirs
        if c.name in by_name and checksum(c) == checksum(master[by_name[c.name]])
    }
    places: list[int | None] = []
    latest = -1
    for cell in theirs:
        place = by_name.get(cell.name) if cell.name else by_id.get(cell.id)
        if place is not None and cell.name in intact and checksum(cell) != checksum(master[place]):
            place = None  # from another assignment, which uses the same label
        if place is None and cell.source.strip():
            same = by_text.get(_squeezed(cell.source), [])
            place = next((slot for slot in same if slot > latest), same[0] if same else None)
        latest = latest if place is None else place
        places.append(place)
    return places


def _is_filled(cell: Cell, stub: Cell) -> bool:
    if _squeezed(cell.source) in ("", _squeezed(stub.source)):
        return False
    if stub.type != "code" or not (stub.functions or stub.variables):
        return True
    code = statements(cell.source)
    if not code:  # not valid Python, or nothing but comments
        return any(not line.lstrip().startswith("#") for line in cell.source.strip().splitlines())
    if [each.text for each in code] == [each.text for each in statements(stub.source)]:
        return False
    defining = [each for each in code if each.kind == "def" and each.binds & stub.functions]
    return not (defining and all(EMPTY_BODY.fullmatch(each.text) for each in defining))


def _defines(cell: Cell, names: frozenset[str], kind: str) -> bool:
    if code := statements(cell.source):
        return any(each.kind == kind and each.binds & names for each in code)
    return kind == "def" and any(re.search(rf"(?m)^\s*def {n}\b", cell.source) for n in names)


def _find_answer(
    master: list[Cell], slot: int, theirs: list[Cell], places: list[int | None]
) -> tuple[list[int], list[str]]:
    """Which of their cells are the answer for a slot, and notes on how that was decided."""
    stub = master[slot]
    labelled = [
        i for i, place in enumerate(places) if place == slot and _is_filled(theirs[i], stub)
    ]
    copies = labelled
    if stub.functions:
        copies = _copies_of_function(master, slot, theirs, places, labelled) or labelled
    elif not labelled and (stub.type != "code" or slot not in places):
        nearby = _unlabelled_near(slot, places)
        chosen = [i for i in nearby if theirs[i].type == stub.type and _is_filled(theirs[i], stub)]
        if stub.variables:
            loose = [i for i, place in enumerate(places) if place is None]
            binding = [i for i in loose if _defines(theirs[i], stub.variables, "other")]
            chosen = [i for i in chosen if i in binding] or binding[-1:]
        return chosen, ["answers found outside their own cells"] if chosen else []
    notes = []
    if len(copies) > 1:
        notes.append(f"{stub.name} is answered more than once: the last filled in counts")
    if copies and places[copies[-1]] != slot:
        notes.append("answers found outside their own cells")
    return copies[-1:], notes


def _copies_of_function(
    master: list[Cell], slot: int, theirs: list[Cell], places: list[int | None], labelled: list[int]
) -> list[int]:
    """Copies of the answer cell, and other cells above its tests that define the function.

    A definition below the tests, which they would not see, counts only if there is no other.
    """
    stub = master[slot]
    code = [i for i, cell in enumerate(theirs) if cell.type == "code" or i in labelled]

    def defining(kind: str) -> list[int]:
        found = [i for i in code if _defines(theirs[i], stub.functions, kind)]
        return [i for i in found if _is_filled(theirs[i], stub)]

    found = defining("def") or ([] if labelled else defining("other"))
    later_tests = [s for s, cell in enumerate(master) if s > slot and cell.role == "test"]
    tests_at = next((i for i, place in enumerate(places) if place in later_tests), len(theirs))
    return [i for i in found if i in labelled or i < tests_at] or found


def _unlabelled_near(slot: int, places: list[int | None]) -> list[int]:
    """Their unrecognised cells that follow the question, or the untouched answer cell."""
    found, after = [], -1
    for index, place in enumerate(places):
        if place is not None:
            after = place
        elif after in (slot - 1, slot):
            found.append(index)
    return found


def _own_text(cell: Cell, original: Cell | None) -> str:
    """What is worth keeping of a cell that is not an answer."""
    if original is None:
        return cell.source if cell.source.strip() else ""
    if original.role == "answer":
        return cell.source if _is_filled(cell, original) else ""
    if cell.type != "code":  # perhaps an answer, typed into the question
        question = original.released.strip()
        added = question in cell.source and cell.source != original.source
        return cell.source.replace(question, "", 1).strip() if added else ""
    known = {name for each in statements(original.source) for name in each.binds}
    return "\n".join(each.text for each in statements(cell.source) if each.binds - known)


def _damage(master: list[Cell], theirs: list[Cell], places: list[int | None]) -> list[str]:
    tests = [slot for slot, cell in enumerate(master) if cell.role == "test"]
    pairs = list(zip(theirs, places, strict=True))
    known = [(cell, master[place]) for cell, place in pairs if place is not None]
    signs = {
        "missing test cells put back": any(slot not in places for slot in tests),
        "duplicated test cells removed": any(places.count(slot) > 1 for slot in tests),
        "changed test cells restored": any(
            ours.role == "test"
            and cell.source.strip() not in (ours.released.strip(), ours.source.strip())
            for cell, ours in known
        ),
        "cell labels restored": any(ours.role == "test" and not cell.name for cell, ours in known),
        "cells from another assignment kept as the student's own": any(
            cell.name and place is None for cell, place in pairs
        ),
    }
    return [note for note, seen in signs.items() if seen]
