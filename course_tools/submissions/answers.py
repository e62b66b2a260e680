"""Which of a student's cells hold their answer to an exercise."""

import ast
import re

from course_tools.assignments.assignment import Cell
from course_tools.assignments.statements import is_valid, statements
from course_tools.submissions.recognise import Places, squeezed

NOT_YET = "NotImplementedError"


def is_only_comments(cell: Cell) -> bool:
    return all(line.lstrip()[:1] in ("#", "") for line in cell.source.splitlines())


def is_filled(cell: Cell, stub: Cell) -> bool:
    if squeezed(cell.source) in ("", squeezed(stub.source)):
        return False
    if stub.type != "code" or not (stub.functions or stub.variables):
        return True
    code = statements(cell.source)
    if not code:
        return not is_only_comments(cell)
    could_be_the_stub = (NOT_YET in cell.source) == (NOT_YET in stub.source)
    if could_be_the_stub and [s.text for s in code] == [s.text for s in statements(stub.source)]:
        return False
    defining = [each for each in code if each.kind == "def" and each.binds & stub.functions]
    return not (defining and all(_is_empty(each.node) for each in defining))


def _is_empty(node: ast.stmt) -> bool:
    """Whether it is a function with nothing but a docstring and placeholders."""
    match node:
        case ast.FunctionDef(body=body):
            return all(map(_is_empty, body))
        case ast.Raise(ast.Name(name) | ast.Call(ast.Name(name))):
            return name == NOT_YET
        case ast.Pass() | ast.Expr(ast.Constant()):
            return True
    return False


def find_answer(
    source: list[Cell], slot: int, theirs: list[Cell], places: Places
) -> tuple[list[int], list[str]]:
    """The cells that make up the answer for a slot, and notes on how that was decided."""
    stub = source[slot]
    labelled = [i for i, place in enumerate(places) if place == slot and is_filled(theirs[i], stub)]
    if stub.functions:
        each = [_copies(name, source, slot, theirs, places, labelled) for name in stub.functions]
        chosen = sorted({copies[-1] for copies in each if copies}) or labelled[-1:]
        repeated = len(labelled) > 1 or any(len(copies) > 1 for copies in each)
    else:
        above = (
            _above_the_tests(labelled, source, slot, places) if stub.type == "code" else labelled
        )
        chosen = above[-1:] or _beside_the_cell(stub, slot, theirs, places)
        repeated = len(labelled) > 1
    signs = {
        f"{stub.name} is answered more than once: the last above its tests counts": repeated,
        "answers found outside their own cells": any(places[i] != slot for i in chosen),
    }
    return chosen, [note for note, seen in signs.items() if seen]


def _defines(cell: Cell, names: set[str] | frozenset[str], kind: str) -> bool:
    return any(each.kind == kind and each.binds & names for each in statements(cell.source))


def _gives_a_meaning(original: Cell, name: str) -> bool:
    """Whether one of the instructor's cells defines the name, as a test may that swaps it out."""
    if f"def {name}(" in (original.model or original.source):
        return True
    code = statements(original.model or original.source) if original.type == "code" else ()
    return any(name in each.binds for each in code)


def _copies(
    name: str,
    source: list[Cell],
    slot: int,
    theirs: list[Cell],
    places: Places,
    labelled: list[int],
) -> list[int]:
    """Copies of the answer cell that define a function, and other such cells above its tests.

    A definition that Python would not see (below the tests, in a text cell, or with a syntax
    error) counts only if there is no other.
    """
    others = {c.slot for c in source if c.slot != slot and _gives_a_meaning(c, name)}
    filled = [
        i
        for i, cell in enumerate(theirs)
        if (name if cell.type == "code" else f"def {name}") in cell.source
        if places[i] not in others and is_filled(cell, source[slot])
    ]
    code = [i for i in filled if theirs[i].type == "code"]
    defining = [i for i in filled if _defines(theirs[i], {name}, "def")]
    found = (
        [i for i in defining if i in code and is_valid(theirs[i].source)]
        or [i for i in defining if i in labelled]
        or [i for i in defining if i in code]
        or [
            i for i in code if i in labelled or not labelled if _defines(theirs[i], {name}, "other")
        ]
        or [i for i in code if re.search(rf"(?m)^\s*def {name}\b", theirs[i].source)]
    )
    return _above_the_tests(found, source, slot, places)


def _above_the_tests(found: list[int], source: list[Cell], slot: int, places: Places) -> list[int]:
    """Or all of them, if none is."""
    later_tests = [s for s, cell in enumerate(source) if s > slot and cell.role == "test"]
    tests_at = next((i for i, place in enumerate(places) if place in later_tests), len(places))
    return [i for i in found if i < tests_at] or found


def _beside_the_cell(stub: Cell, slot: int, theirs: list[Cell], places: Places) -> list[int]:
    """Their unrecognised cells that follow the question, or the untouched answer cell."""
    nearby, after = [], -1
    for index, (cell, place) in enumerate(zip(theirs, places, strict=True)):
        if place is not None:
            after = place
        elif after in (slot - 1, slot) and cell.type == stub.type and is_filled(cell, stub):
            nearby.append(index)
    if not stub.variables:
        return nearby if stub.type != "code" or slot not in places else []
    loose = [i for i, place in enumerate(places) if place is None]
    binding = [i for i in loose if _defines(theirs[i], stub.variables, "other")]
    near = [i for i in nearby if i in binding]
    # Only cells that stand together are joined, so that all the code keeps its order.
    together = [i for n, i in enumerate(near) if near[-1] - i == len(near) - 1 - n]
    return together or ([] if slot in places else binding[-1:])
