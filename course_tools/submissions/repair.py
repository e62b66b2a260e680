"""Repair: the student's answers and own cells, with everything else from the source notebook."""

import re
from collections import defaultdict
from dataclasses import dataclass, field, replace

from course_tools.assignments.assignment import Cell, Saved
from course_tools.assignments.statements import bound_by, is_valid, statements
from course_tools.submissions.answers import find_answer, is_filled
from course_tools.submissions.recognise import (
    Places,
    has_statements_of,
    is_another_version,
    is_as_given,
    is_labelled,
    recognise,
    spare_copies,
    wording,
)

# A comment or a string of eight words or more, or as many Chinese or Japanese characters.
SENTENCE = re.compile(r"""(?m)(?:#|^\s*["']).*?((?:[^\W\d]+[ ,.;:']+){7}\w|[\u3040-\u9fff]{8}).*""")


@dataclass
class Repaired:
    cells: list[Cell] = field(default_factory=list)
    notes: list[str] = field(default_factory=list)  # what was put right
    genuine: bool = False  # it began as this assignment's notebook, whatever happened since
    blank: set[str] = field(default_factory=set)  # the answers that certainly were not started
    remarks: dict[str, str] = field(default_factory=dict)  # text that may belong to an answer
    lacks_questions: bool = False  # it has no trace of one of the answer cells
    has_labels: bool = True
    other_edition: bool = False  # it was given out with other questions

    @property
    def filled(self) -> int:
        return sum(cell.filled for cell in self.cells)


def repair(source: list[Cell], theirs: list[Cell]) -> Repaired:
    places = recognise(source, theirs)
    known = [(c, source[p]) for c, p in zip(theirs, places, strict=True) if p is not None]
    theirs, result = list(theirs), Repaired()
    for index in spare_copies(source, theirs, places):  # they run again, as in a kernel
        theirs[index], places[index] = replace(theirs[index], name=""), None
    answers = [slot for slot, cell in enumerate(source) if cell.role == "answer"]
    result.genuine = any(
        (ours.role == "test" and not ours.is_hidden)
        or (ours.role == ("answer" if answers else "test") and is_labelled(cell, ours))
        for cell, ours in known
    )
    chosen: dict[int, list[int]] = {}
    for slot in answers:
        indices, notes = find_answer(source, slot, theirs, places)
        result.notes += notes
        if indices:
            chosen[slot] = indices
            if places[indices[0]] not in answers:  # another exercise keeps its own cell
                places[indices[0]] = slot

    result.lacks_questions = any(c.role == "answer" and c.slot not in places for c in source)
    result.has_labels = any(is_labelled(cell, ours) for cell, ours in known)
    result.other_edition = is_another_version(source, theirs, places)
    own = _own_cells(source, theirs, places, chosen)
    edited = {
        place: cell.source
        for cell, place in zip(theirs, places, strict=True)
        if place is not None and place not in chosen and _is_edited(cell, source[place])
    }
    result.cells = own[-1][:]
    for slot, cell in enumerate(source):
        if slot in places:
            order = chosen[slot][0] if slot in chosen else places.index(slot)
            cell = replace(cell, order=order, saved=theirs[order].saved)
        if cell.role == "test":
            cell = replace(
                cell, saved=_saved_result(cell, [c for c, ours in known if ours is source[slot]])
            )
        if slot in chosen:
            parts = [theirs[index] for index in chosen[slot]]
            text = "\n\n".join(part.source for part in parts)
            cell = replace(cell, source=text, attachments=parts[0].attachments, filled=True)
            if len(parts) > 1:
                cell = replace(cell, pieces=tuple((i, theirs[i].source) for i in chosen[slot]))
        result.cells += [replace(cell, edited=edited[slot]) if slot in edited else cell, *own[slot]]
    _find_remarks(result, own)
    result.notes = list(dict.fromkeys(result.notes + _damage(source, theirs, places)))
    return result


def _saved_result(test: Cell, copies: list[Cell]) -> Saved | None:
    """The best that a copy of the test shows, if the student has not changed it."""
    shown = [
        each.saved
        for each in copies
        if each.saved and (has_statements_of(each, test.released) or is_as_given(each))
    ]
    return min(shown, key=lambda saved: bool(saved.error), default=None)


def _find_remarks(result: Repaired, own: dict[int, list[Cell]]) -> None:
    """An empty answer is certainly blank only if the student has written nowhere else."""
    added = [cell for cells in own.values() for cell in cells if not cell.is_stub]
    asides = [
        found[0].strip()
        for cell in result.cells
        if cell.type == "code" and (cell.filled or cell.edited)
        for found in SENTENCE.finditer(cell.edited or cell.source)
        if found[0].strip() not in f"{cell.released}\n{cell.model}"
    ]
    for cell in (cell for cell in result.cells if cell.role == "answer"):
        beside = own[cell.slot - 1] + own[cell.slot]
        if cell.type != "code":
            prose = [each for each in (beside if cell.filled else added) if _is_prose(each)]
            texts = [each.source for each in prose] + ([] if cell.filled else asides)
            result.remarks[cell.key] = "\n".join(texts)
        elsewhere = result.remarks.get(cell.key) or (cell.type == "code" and added)
        if not (cell.filled or beside or elsewhere):
            result.blank.add(cell.key)


def _is_prose(cell: Cell) -> bool:
    has_words = re.search(r"""#|["'][^"']*\s[^"']*["']|[\u3040-\u9fff]""", cell.source)
    return cell.type != "code" or bool(has_words) or not is_valid(cell.source)


def _is_edited(cell: Cell, original: Cell) -> bool:
    """As in nbgrader, students may change a code cell that is not locked. An answer that does not
    count as filled in, such as a function with only a docstring, still runs as it stands."""
    is_open = original.role == "given" and not original.labels.get("locked")
    is_open |= original.role == "answer" and not is_filled(cell, original)
    is_code = cell.type == original.type == "code"
    return is_open and is_code and cell.source.strip() not in ("", original.released.strip())


def _own_cells(
    source: list[Cell], theirs: list[Cell], places: Places, chosen: dict[int, list[int]]
) -> dict[int, list[Cell]]:
    """The cells that are not answers, by the slot that they follow."""
    own = defaultdict(list)
    used = {index for indices in chosen.values() for index in indices}
    after = -1
    for index, (cell, place) in enumerate(zip(theirs, places, strict=True)):
        is_spare_copy = (
            index not in used and index > chosen.get(-1 if place is None else place, [index])[0]
        )
        after = after if place is None or is_spare_copy else place
        text = "" if index in used else _own_text(cell, None if place is None else source[place])
        is_stub = not text and index not in used and place in chosen and cell.type == "code"
        if text or is_stub:  # an answer in another cell may rely on its stub's imports or data
            above_the_answer = after in chosen and index < chosen[after][0]
            kept = replace(cell, source=text or cell.source, name="", id="", metadata=None)
            own[after - above_the_answer].append(replace(kept, order=index, is_stub=is_stub))
    return own


def _own_text(cell: Cell, original: Cell | None) -> str:
    """What is worth keeping of a cell that is not an answer."""
    if original is None:
        return cell.source if cell.source.strip() else ""
    if original.role == "answer":
        return cell.source if is_filled(cell, original) else ""
    if cell.type != "code":  # perhaps an answer, typed into the question
        if cell.source == original.released or is_as_given(cell):  # or corrected since
            return ""
        given = {"", *map(wording, f"{original.source}\n{original.released}".splitlines())}
        lines = cell.source.splitlines()
        return "\n".join(line for line in lines if wording(line) not in given).strip()
    if _is_edited(cell, original) or cell.source == original.released:
        return ""
    ours = statements(original.source) + statements(original.released)
    known = {name for each in ours for name in each.binds} | {each.text for each in ours}
    typed = [each for each in statements(cell.source) if each.text not in known]
    new = bound_by(typed) - known
    return "\n".join(each.text for each in typed if each.changes & new or each.kind == "import")


def _damage(source: list[Cell], theirs: list[Cell], places: Places) -> list[str]:
    tests = [slot for slot, cell in enumerate(source) if cell.role == "test"]
    pairs = list(zip(theirs, places, strict=True))
    known = [(cell, source[place]) for cell, place in pairs if place is not None]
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
