"""Reads and writes nbgrader's own rows for an assignment, many students at a time."""

from collections import defaultdict
from collections.abc import Collection, Iterable
from dataclasses import dataclass, field
from typing import Any

from nbgrader import api
from sqlalchemy import Connection, bindparam, func, select

from course_tools.assignments.assignment import Assignment
from course_tools.gradebook.tables import SHOWN

ASSIGNMENTS, NOTEBOOKS, STUDENTS = (
    t.__table__ for t in (api.Assignment, api.Notebook, api.Student)
)
CELLS, GRADE_CELLS, TASK_CELLS = (t.__table__ for t in (api.BaseCell, api.GradeCell, api.TaskCell))
SUBMISSIONS, SUBMITTED = api.SubmittedAssignment.__table__, api.SubmittedNotebook.__table__
GRADES, COMMENTS = api.Grade.__table__, api.Comment.__table__

OURS = NOTEBOOKS.c.assignment_id == bindparam("assignment")
NOTEBOOKS_OF = select(NOTEBOOKS.c.id).where(OURS).order_by(NOTEBOOKS.c.name)
POINTS = func.coalesce(GRADE_CELLS.c.max_score, TASK_CELLS.c.max_score).label("points")
CELLS_OF = (
    select(CELLS, NOTEBOOKS.c.name.label("notebook"), POINTS)
    .select_from(CELLS.join(NOTEBOOKS).outerjoin(GRADE_CELLS).outerjoin(TASK_CELLS))
    .where(OURS)
)

Row = dict[str, Any]


@dataclass
class Layout:
    """An assignment as the gradebook lists it, which may lag behind source/."""

    row: Any = None  # None if it is not listed
    notebooks: list[str] = field(default_factory=list)  # their ids
    marked: dict[str, Any] = field(default_factory=dict)  # the cells with a mark, by key
    commented: dict[str, Any] = field(default_factory=dict)


@dataclass
class Rows:
    """One student's."""

    submission: Row
    shown: dict[str, Any] = field(default_factory=dict)  # see formgrader.py
    is_remembered: bool = False  # whether that has been stored
    notebooks: list[Row] = field(default_factory=list)
    grades: dict[str, Row] = field(default_factory=dict)  # by the cell's key
    comments: dict[str, Row] = field(default_factory=dict)


def read_layout(db: Connection, assignment: Assignment) -> Layout:
    layout = Layout(db.execute(select(ASSIGNMENTS).filter_by(name=assignment.name)).first())
    if layout.row is None:
        return layout
    ours = {"assignment": layout.row.id}
    layout.notebooks = list(db.scalars(NOTEBOOKS_OF, ours))
    for cell in db.execute(CELLS_OF, ours):
        key = assignment.key(cell.notebook, cell.name)
        if cell.type != "SolutionCell":
            layout.marked[key] = cell
        if cell.type != "GradeCell":
            layout.commented[key] = cell
    return layout


def read_rows(db: Connection, layout: Layout, students: Collection[str]) -> dict[str, Rows]:
    """For those who have any. Naming the cells lets the database use its indexes."""

    def rows(table: Any, **among: Iterable[str]) -> list[Row]:
        query = select(table).where(*(table.c[c].in_(list(each)) for c, each in among.items()))
        names = table.c.keys()
        return [dict(zip(names, row, strict=True)) for row in db.execute(query).all()]

    if layout.row is None or not students:
        return {}
    submissions = rows(SUBMISSIONS, assignment_id=[layout.row.id], student_id=students)
    found, owners = {row["id"]: Rows(row) for row in submissions}, {}
    for row in rows(SHOWN, submission=found):
        found[row["submission"]].shown, found[row["submission"]].is_remembered = row["shown"], True
    for row in rows(SUBMITTED, notebook_id=layout.notebooks, assignment_id=found):
        owners[row["id"]] = found[row["assignment_id"]]
        owners[row["id"]].notebooks.append(row)
    for table, cells, name in _kinds(layout):
        keys = {cell.id: key for key, cell in cells.items()}
        for row in rows(table, cell_id=keys, notebook_id=owners):
            getattr(owners[row["notebook_id"]], name)[keys[row["cell_id"]]] = row
    return {each.submission["student_id"]: each for each in found.values()}


def names_of(db: Connection, students: Collection[str]) -> dict[str, str]:
    rows = db.execute(select(STUDENTS).where(STUDENTS.c.id.in_(students))) if students else ()
    return {row.id: f"{row.first_name or ''} {row.last_name or ''}".strip() for row in rows}


class Writes:
    """Gathers changes, so that each table is written once."""

    def __init__(self) -> None:
        self.new: dict[Any, list[Row]] = defaultdict(list)
        self.changed: dict[Any, list[Row]] = defaultdict(list)

    def add(self, table: Any, **values: Any) -> Row:
        row = dict.fromkeys(table.c.keys()) | ({"id": api.new_uuid()} if "id" in table.c else {})
        self.new[table].append(row := row | values)
        return row

    def change(self, table: Any, row: Row, **values: Any) -> None:
        if not values.items() <= row.items():
            row.update(values)
            self.changed[table].append(row)

    def add_submission(self, layout: Layout, student: str, is_enrolled: bool) -> Rows:
        if not is_enrolled:  # Formgrader would call a student without a name "None, None"
            self.add(STUDENTS, id=student, last_name=student, first_name="")
        rows = Rows(self.add(SUBMISSIONS, assignment_id=layout.row.id, student_id=student))
        theirs = {"assignment_id": rows.submission["id"], "flagged": False}
        rows.notebooks = [self.add(SUBMITTED, notebook_id=n, **theirs) for n in layout.notebooks]
        ids = {row["notebook_id"]: row["id"] for row in rows.notebooks}
        for table, cells, name in _kinds(layout):
            for key, cell in cells.items():
                row = self.add(table, cell_id=cell.id, notebook_id=ids[cell.notebook_id])
                getattr(rows, name)[key] = row
        return rows

    def send(self, db: Connection) -> None:
        for table in (STUDENTS, SUBMISSIONS, SUBMITTED, GRADES, COMMENTS, SHOWN):
            (key,), new = table.primary_key, {id(row) for row in self.new[table]}
            changed = [r | {"key": r[key.name]} for r in self.changed[table] if id(r) not in new]
            if new:
                db.execute(table.insert(), self.new[table])
            if changed:
                db.execute(table.update().where(key == bindparam("key")), changed)


def _kinds(layout: Layout) -> list[tuple[Any, dict[str, Any], str]]:
    return [(GRADES, layout.marked, "grades"), (COMMENTS, layout.commented, "comments")]
