"""No LMS in particular: a list of students, and files or folders named after them."""

import re
from collections import defaultdict
from collections.abc import Iterator, Sequence
from functools import cache
from pathlib import PurePath

from course_lib.data.tables import Table
from course_tools.errors import CourseError
from course_tools.lms.interface import Download, Lms, Owner, Parts, Placing, Unplaced
from course_tools.lms.roster import (
    EMAIL_COLUMNS,
    ID_COLUMNS,
    NAME_COLUMNS,
    Roster,
    Student,
    as_typed,
    bad_row,
    cell_of,
    is_distinctive,
    runs_in,
    safe_id,
    words_in,
)


class Plain(Lms):
    name = "files and folders"
    titles = ("学号", "学籍番号", "학번")
    gives_times = False
    takes_whole_sheet = True

    def wrote(self, table: Table) -> bool:
        return True

    def students(self, table: Table, labels: Sequence[str]) -> Iterator[Student]:
        in_labels, names = _column_in(table, labels), table.find(*NAME_COLUMNS)
        titled = table.find(*ID_COLUMNS, *self.titles, *EMAIL_COLUMNS)
        if (column := in_labels if titled is None else titled) is None:
            raise CourseError(
                f"{table.name} is no LMS's sheet, has no column called id or email, and none that "
                f"the students' work is named after. "
                f"Its columns are: {', '.join(table.header.cells)}."
            )
        logins = [c for c in (in_labels, *map(table.find, ID_COLUMNS)) if c != names]
        for row in table.rows:
            if not row[column]:
                raise bad_row(table, row, f"{table.header[column]!r} is empty")
            parts = [cell_of(table, row, "first name"), cell_of(table, row, "last name", "surname")]
            name = cell_of(table, row, *NAME_COLUMNS) or " ".join(parts).strip() or row[column]
            email, others = (
                cell_of(table, row, *EMAIL_COLUMNS),
                (as_typed(row[c]) for c in logins if c is not None),
            )
            yield Student(
                safe_id(as_typed(row[column])),
                name,
                row,
                email=email,
                logins=(row[column], *others),
            )

    def place(self, download: Download) -> Iterator[tuple[Parts, Placing]]:
        roster = download.roster
        placings = _by_roster(download, roster) if roster else _by_folder(download)
        for path, placing in placings:
            if isinstance(placing, list) and set(path[1:-1]) & set(download.assignments[1:]):
                placing = _unplaced("it is in another assignment's folder", placing[0].path)
            yield path, placing

    def mark_column(self, table: Table, assignment: str) -> int:
        found = table.find(assignment)
        return len(table.header.cells) if found is None else found


def _unplaced(why: str, path: Parts, candidates: Sequence[Student] = ()) -> Unplaced:
    return Unplaced(why, path, candidates, delay=None)


def _by_roster(download: Download, roster: Roster) -> Iterator[tuple[Parts, Placing]]:
    assignments = re.compile("|".join(map(re.escape, download.assignments)), re.IGNORECASE)

    @cache
    def meant(label: str) -> list[Student]:
        return roster.called(label) or roster.mentioned(assignments.sub(" ", label).strip(" -_"))

    def meant_by(path: Parts) -> list[list[Student]]:
        return [*map(meant, path[:-1]), meant(PurePath(path[-1]).stem)]

    # A folder that holds the whole class is nobody's, whatever it is called.
    named = {path: meant_by(path) for path in download.paths}
    wrappers = 0
    while True:
        naming = [path for path in named if any(named[path][wrappers:])]
        inner = {s for path in naming for part in named[path][wrappers + 1 :] for s in part}
        if len({path[: wrappers + 1] for path in naming}) > 1 or len(inner) < 2:
            break
        wrappers += 1

    for path in download.paths:
        parts = named[path][wrappers:] or named[path][-1:]
        below = path[wrappers:] or path[-1:]
        depth = next((depth for depth, students in enumerate(parts) if students), None)
        if depth is None:
            why = "neither it nor its folder is named after anyone on the roster"
            yield path, _unplaced(why, below[1:] or below)
            continue
        own = below[depth + 1 :] or below[-1:]
        # Under a folder "1", a file may have a partner's name, but another's folder is a puzzle.
        is_firm = is_distinctive(words_in(below[depth]), at_start=False)
        students = list(
            dict.fromkeys(s for part in parts[: max(depth + 1, len(parts) - is_firm)] for s in part)
        )
        if len(students) == 1:
            yield path, [Owner(students[0].id, own)]
        else:
            yield (
                path,
                _unplaced("its name or its folder's fits more than one student", own, students),
            )


def _by_folder(download: Download) -> Iterator[tuple[Parts, Placing]]:
    """With no roster, each folder is a student, unless it looks like a folder of students."""
    depth = _count_wrappers(download)
    places: dict[str, set[str]] = defaultdict(set)  # the subfolders that hold a folder's notebooks
    for path in download.paths:
        if len(path) > depth + 1 and path[-1].lower().endswith((".ipynb", ".zip")):
            inner = path[depth + 1] if len(path) > depth + 2 else ""
            places[path[depth]].add("" if inner in download.assignments else inner)
    nested = {folder: inner for folder, inner in places.items() if "" not in inner}
    inner_names = [name for inner in nested.values() for name in inner]
    all_differ = len(nested) == len(places) and len(set(inner_names)) == len(inner_names)
    for path in download.paths:
        folder, own = path[:-1][depth : depth + 1], path[depth + 1 :] or path[-1:]
        if not folder:
            yield path, _unplaced("it is not in a student's folder; add --roster", own)
        elif folder[0] in download.assignments:
            yield path, _unplaced("its folder is named after an assignment, not a student", own)
        elif folder[0] in nested and (all_differ or len(nested[folder[0]]) > 1):
            why = f"is {folder[0]!r} a student, or a folder of students? Add --roster to say"
            yield path, _unplaced(why, own)
        else:
            yield path, [Owner(safe_id(folder[0]), own)]


def _count_wrappers(download: Download) -> int:
    """How many folders wrap all the students' folders, when there is no roster to tell by."""
    folders = [path[:-1] for path in download.paths]
    depth = 0
    while len({path[depth] for path in folders if len(path) > depth}) == 1:
        inner = {path[depth + 1] for path in folders if len(path) > depth + 1}
        if not inner or inner & set(download.assignments):
            break
        depth += 1
    return depth


def _column_in(table: Table, labels: Sequence[str]) -> int | None:
    """The column that tells the students apart, and that most of their work is named after."""
    runs = set()
    for words in {words_in(PurePath(label).stem) for label in labels} | set(map(words_in, labels)):
        for a, b in runs_in(words):
            if b - a == len(words) or is_distinctive(words[a:b], at_start=a == 0):
                runs.add(words[a:b])
    ranks = {}
    for column in range(len(table.header.cells)):
        filled = [row[column] for row in table.rows if row[column]]
        cells = [words_in(as_typed(cell)) for cell in filled]
        if len(set(cells)) == len(cells) and (hits := len(runs & set(cells))):
            # A number makes a better id than a name, even if a few files have only the name.
            is_number = all(re.search(r"\d", cell) for cell in filled)
            ranks[column] = hits * (1 + is_number), sum(map(len, filled))
    return max(ranks, key=ranks.__getitem__, default=None)
