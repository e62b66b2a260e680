"""Which of the files that a student handed in are their notebooks, and what else there is."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, field
from pathlib import Path

from course_tools.assignments.assignment import Assignment, Cell, Notebook, edition_of
from course_tools.files import digest
from course_tools.sandbox.limits import MB
from course_tools.submissions.folder import handed_in, is_notebook
from course_tools.submissions.read import Unreadable, read_notebook
from course_tools.submissions.recognise import likeness
from course_tools.submissions.repair import Repaired, repair

MOST_NOTEBOOKS = 50
CODE_AND_DATA = (".py", ".csv", ".npy", ".npz", ".json")


@dataclass
class Work:
    """A submission, repaired and ready to run."""

    notebooks: list[list[Cell]] = field(default_factory=list)  # one for each of the assignment's
    # For each of those, why it may be the wrong file, with the files in question.
    doubts: list[list[tuple[str, list[str]]]] = field(default_factory=list)
    contested: set[str] = field(default_factory=set)  # answers for a marker that a rival differs in
    files: dict[str, Path] = field(default_factory=dict)  # their modules and data, for the worker
    other_files: list[str] = field(default_factory=list)  # which may hold a written answer
    enclosed: str = ""  # a fingerprint of all those, and of the pictures that they pasted in
    notes: list[str] = field(default_factory=list)  # what was put right
    blank: set[str] = field(default_factory=set)  # the answers that certainly were not started
    remarks: dict[str, str] = field(default_factory=dict)  # text that may belong to an answer


def read_work(assignment: Assignment, folder: Path, chosen: Sequence[str] = ()) -> Work:
    return work_in(assignment, handed_in(folder), chosen)


def work_in(assignment: Assignment, files: dict[str, Path], chosen: Sequence[str] = ()) -> Work:
    """Raises Unreadable. `chosen` are files that a person has preferred to their rivals."""
    candidates, damaged = _candidates(assignment, files)
    damaged = [] if chosen else damaged
    work, graded = Work(), []
    for notebook in assignment.notebooks:
        found = candidates[notebook.name]
        found = next(({name: found[name]} for name in chosen if name in found), found)
        name = max(found, key=lambda name: _rank(notebook, name, found[name]), default="")  # noqa: B023
        repaired = found[name] if name else Repaired(notebook.cells)
        if name and (name != f"{notebook.name}.ipynb" or len(found) > 1 or damaged):
            others = ", ".join([*(other for other in found if other != name), *dict(damaged)])
            work.notes.append(f"graded {name}" + f", not {others}" * bool(others))
        graded += [name] * bool(name)
        work.doubts.append(_doubts(notebook, name, found, damaged))
        ours = {cell.key: cell.source for cell in repaired.cells}
        filled = (cell for each in found.values() for cell in each.cells if cell.filled)
        written = (cell for cell in filled if cell.type != "code" or cell.carries_points)
        work.contested |= {cell.key for cell in written if cell.source != ours.get(cell.key)}
        work.notebooks.append(repaired.cells)
        work.notes += repaired.notes
        work.blank |= repaired.blank
        work.remarks |= repaired.remarks

    started = any(cell.filled for cells in work.notebooks for cell in cells)
    if not graded or (damaged and not started):
        foreign = [name for name in _notebook_names(files) if name not in {*dict(damaged), *graded}]
        causes = [f"{name} {why}" for name, why in damaged]
        causes += [f"{name} holds none of this assignment's answers" for name in foreign]
        raise Unreadable("; ".join(causes))

    known = {name for found in candidates.values() for name in found}
    beside = [name for name in files if name not in known and not _is_given(assignment, name)]
    if beside and not started:
        work.doubts[0].append(
            (f"{graded[0]} is untouched, but {beside[0]} was handed in too", beside)
        )
    work.other_files = [name for name in beside if not name.endswith(CODE_AND_DATA)]
    if work.other_files:
        work.blank -= {cell.key for cell in assignment.cells if cell.carries_points}
    pasted = [c.attachments for each in work.notebooks for c in each if c.role != "given"]
    if (pasted := [*filter(None, pasted)]) or beside:
        work.enclosed = digest(ascii(pasted), {name: files[name] for name in beside})
    work.files = own_files({n: files[n] for n in files if n not in graded}, graded[0], assignment)
    return work


def _notebook_names(files: dict[str, Path]) -> list[str]:
    names = [name for name in files if is_notebook(name)]
    return names or [name for name in files if name.endswith((".json", ".txt"))]


def _candidates(
    assignment: Assignment, files: dict[str, Path]
) -> tuple[dict[str, dict[str, Repaired]], list[tuple[str, str]]]:
    """The files that could be each notebook, repaired, and those that cannot be read, with why."""
    names = _notebook_names(files)
    if not names:
        raise Unreadable(
            f"no notebook was handed in, only: {', '.join(list(files)[:5]) or 'nothing'}"
        )
    if len(names) > MOST_NOTEBOOKS:
        raise Unreadable(f"over the limit of {MOST_NOTEBOOKS} notebooks in one submission")
    candidates: dict[str, dict[str, Repaired]] = {each.name: {} for each in assignment.notebooks}
    damaged = []
    for name in names:
        try:
            cells, metadata = read_notebook(files[name])
        except Unreadable as error:
            damaged.append((name, str(error)))
            continue
        notebook = _likeliest(assignment.notebooks, name, cells)
        repaired = repair(notebook.cells, cells)
        is_other = repaired.lacks_questions and edition_of(metadata) != assignment.edition
        repaired.other_edition |= is_other
        if (
            repaired.genuine
            or repaired.filled
            or Path(name).stem == notebook.name
            and not notebook.asks_anything
        ):
            candidates[notebook.name][name] = repaired
    return candidates, damaged


def _likeliest(notebooks: list[Notebook], name: str, cells: list[Cell]) -> Notebook:
    """By content. The exact name counts double, since two notebooks can be nearly the same."""

    def score(notebook: Notebook) -> tuple[int, bool]:
        weight = 2 if Path(name).stem == notebook.name else 1
        return weight * likeness(notebook.cells, cells), notebook.name in name

    return max(notebooks, key=score) if len(notebooks) > 1 else notebooks[0]


def _rank(notebook: Notebook, name: str, repaired: Repaired) -> tuple[object, ...]:
    # A browser saves a second download as "x (1).ipynb". Any other name may be a backup.
    download = re.fullmatch(rf"{re.escape(notebook.name)}(?: ?\((\d+)\))?\.ipynb", name)
    number = int(download[1] or 0) if download else -1
    return repaired.genuine and repaired.filled > 0, repaired.filled, repaired.genuine, number, name


def _doubts(
    notebook: Notebook, name: str, found: dict[str, Repaired], damaged: list[tuple[str, str]]
) -> list[tuple[str, list[str]]]:
    if not name:
        return [(f"{notebook.name}.ipynb was not handed in, or is unreadable", [*dict(damaged)])]
    chosen = found[name]
    rivals = [n for n, other in found.items() if other.filled and other.cells != chosen.cells]
    doubts = [(f"{other} has answers too; {name} was graded", [name, other]) for other in rivals]
    doubts += [(f"{other} {why}; {name} was graded", [name, other]) for other, why in damaged]
    if not chosen.genuine and any(cell.functions and not cell.filled for cell in chosen.cells):
        doubts.append((f"{name} may be another notebook than this assignment's", [name]))
    elif chosen.lacks_questions and not chosen.has_labels:
        doubts.append((f"{name} has lost its labels, so its answers may be misplaced", [name]))
    elif chosen.other_edition:
        doubts.append((f"{name} seems to be another edition, with other questions", [name]))
    return doubts


def _is_given(assignment: Assignment, name: str) -> bool:
    return any(
        f"/{name}".endswith(f"/{given}") for given in {*assignment.data} - {*assignment.editable}
    )


def own_files(files: dict[str, Path], notebook: str, assignment: Assignment) -> dict[str, Path]:
    """The student's files, smallest first, as far as the disk limit goes. None takes the place of
    one of the assignment's, as a file, a folder or a module."""
    folder = "".join(notebook.rpartition("/")[:2])
    files = {name.removeprefix(folder): files[name] for name in files if name.startswith(folder)}
    given = [
        *(name for name in assignment.data if name not in assignment.editable),
        *assignment.private,
        *(f"{n.name}.ipynb" for n in assignment.notebooks),
    ]
    closed = tuple(f"{name.removesuffix(ending)}/" for name in given for ending in ("", ".py"))
    folders = {str(parent) for name in given for parent in Path(name).parents}
    sizes = {
        name: path.stat().st_size
        for name, path in files.items()
        if not f"{name}/".startswith(closed) and name not in folders
    }
    kept, room = {}, assignment.limits.disk_mb * MB
    for name in sorted(sizes, key=sizes.__getitem__)[: assignment.limits.files]:
        room -= sizes[name]
        if room >= 0:
            kept[name] = files[name]
    return kept
