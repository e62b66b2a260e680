"""Repair: the student's answers and own cells, with everything else from the source notebook."""

from collections import defaultdict
from dataclasses import dataclass, field, replace

from course_tools.assignments.assignment import Cell
from course_tools.assignments.statements import statements
from course_tools.submissions.answers import find_answer, is_filled, is_only_comments
from course_tools.submissions.recognise import Places, is_labelled, recognise, squeezed


@dataclass
class Repaired:
    cells: list[Cell] = field(default_factory=list)
    notes: list[str] = field(default_factory=list)  # what was put right
    genuine: bool = False  # it began as this assignment's notebook, whatever happened since
    blank: set[str] = field(default_factory=set)  # the answers that certainly were not started
    remarks: dict[str, str] = field(default_factory=dict)  # text that may belong to an answer

    @property
    def filled(self) -> int:
        return sum(cell.filled for cell in self.cells)


def repair(master: list[Cell], theirs: list[Cell]) -> Repaired:
    places = recognise(master, theirs)
    known = [(c, master[p]) for c, p in zip(theirs, places, strict=True) if p is not None]
    result = Repaired()
    result.genuine = any(
        ours.source == ours.released
        if ours.role == "test"
        else ours.role == "answer" and is_labelled(cell, ours)
        for cell, ours in known
    )
    chosen: dict[int, list[int]] = {}
    for slot, cell in enumerate(master):
        if cell.role == "answer":
            indices, notes = find_answer(master, slot, theirs, places)
            result.notes += notes
            if indices:
                chosen[slot], places[indices[0]] = indices, slot

    own = _own_cells(master, theirs, places, chosen)
    prose = [c for cells in own.values() for c in cells if c.type != "code" or is_only_comments(c)]
    result.cells = own[-1][:]
    for slot, cell in enumerate(master):
        beside = own[slot - 1] + own[slot]
        if slot in chosen:
            parts = [theirs[index] for index in chosen[slot]]
            text = "\n\n".join(part.source for part in parts)
            cell = replace(cell, source=text, attachments=parts[0].attachments, filled=True)
        if cell.role == "answer" and cell.type != "code":
            remarks = [each for each in prose if each in beside or not cell.filled]
            result.remarks[cell.name] = "\n".join(each.source for each in remarks)
        if cell.role == "answer" and not (cell.filled or beside or result.remarks.get(cell.name)):
            result.blank.add(cell.name)
        result.cells += [cell, *own[slot]]
    result.notes = list(dict.fromkeys(result.notes + _damage(master, theirs, places)))
    return result


def _own_cells(
    master: list[Cell], theirs: list[Cell], places: Places, chosen: dict[int, list[int]]
) -> dict[int, list[Cell]]:
    """The cells that are not answers, by the slot that they follow."""
    own = defaultdict(list)
    used = {index for indices in chosen.values() for index in indices}
    after = -1
    for index, (cell, place) in enumerate(zip(theirs, places, strict=True)):
        after = after if place is None else place
        text = "" if index in used else _own_text(cell, None if place is None else master[place])
        if text:
            above_the_answer = after in chosen and index < chosen[after][0]
            kept = Cell("own", cell.type, text, attachments=cell.attachments)
            own[after - above_the_answer].append(kept)
    return own


def _own_text(cell: Cell, original: Cell | None) -> str:
    """What is worth keeping of a cell that is not an answer."""
    if original is None:
        return cell.source if cell.source.strip() else ""
    if original.role == "answer":
        return cell.source if is_filled(cell, original) else ""
    if cell.type != "code":  # perhaps an answer, typed into the question
        given = {squeezed(line) for line in f"{original.source}\n{original.released}".splitlines()}
        return "\n".join(
            line for line in cell.source.splitlines() if squeezed(line) not in given
        ).strip()
    known = {name for each in statements(original.source) for name in each.binds}
    return "\n".join(each.text for each in statements(cell.source) if each.binds - known)


def _damage(master: list[Cell], theirs: list[Cell], places: Places) -> list[str]:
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
