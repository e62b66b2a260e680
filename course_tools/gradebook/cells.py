"""Keeps the gradebook's list of cells in step with source/, without losing marks.

nbgrader's own SaveCells refuses to add or remove a cell once anyone has been graded.
"""

import json

from nbformat import NotebookNode, from_dict
from nbgrader import api, utils
from nbgrader.api import (
    BaseCell,
    Comment,
    Grade,
    GradeCell,
    Notebook,
    SolutionCell,
    SourceCell,
    SubmittedNotebook,
    TaskCell,
)
from sqlalchemy.orm import Session

from course_tools.assignments.assignment import Assignment
from course_tools.course import Course
from course_tools.errors import CourseError
from course_tools.gradebook.book import Book

KINDS = {GradeCell: utils.is_grade, SolutionCell: utils.is_solution, TaskCell: utils.is_task}


def register(course: Course, assignment: Assignment, drop_marks: bool = False) -> None:
    """Bring the gradebook's cells for the assignment up to date, in one transaction.

    Removing a cell on which a person has entered marks or comments needs `drop_marks`.
    """
    book = Book(course, assignment)
    with book.step() as step:
        listed = {key: cell.points for key, cell in step.layout.marked.items()}
    # A mark that was entered in Formgrader is adopted with the points that it was given out of.
    affected = course.students(assignment.name) if listed not in ({}, book.asked.points) else []
    book.results(affected)
    _write_cells(course, assignment, drop_marks)
    book.results(affected)


def _write_cells(course: Course, assignment: Assignment, drop_marks: bool) -> None:
    wanted = {each.name: each for each in assignment.notebooks}
    with course.gradebook() as gradebook:
        db = gradebook.db
        row = gradebook.update_or_create_assignment(assignment.name)
        for name in wanted.keys() - {notebook.name for notebook in row.notebooks}:
            _add_notebook(db, row, name)
        for notebook in row.notebooks:
            source = wanted.get(notebook.name)
            nodes = (
                [from_dict(cell.as_node(cell.source)) for cell in source.cells] if source else []
            )
            by_name = {n.metadata.nbgrader.grade_id: n for n in nodes if _is_listed(n)}
            _update_marked_cells(db, notebook, by_name, drop_marks)
            _update_source_cells(db, notebook, by_name)
            if source:
                notebook.kernelspec = json.dumps(source.metadata.get("kernelspec", {}))
            else:
                for gone in [*notebook.submissions, notebook]:
                    db.delete(gone)
        db.commit()


def _is_listed(cell: NotebookNode) -> bool:
    return utils.is_locked(cell) or any(is_kind(cell) for is_kind in KINDS.values())


def _add_notebook(db: Session, assignment: api.Assignment, name: str) -> None:
    notebook = Notebook(name=name, assignment=assignment)
    db.add(notebook)
    for submission in assignment.submissions:
        db.add(SubmittedNotebook(notebook=notebook, assignment=submission))


def _update_marked_cells(
    db: Session, notebook: Notebook, cells: dict[str, NotebookNode], drop_marks: bool
) -> None:
    """The cells that carry marks or comments, and each student's rows for them."""
    listed = [*notebook.grade_cells, *notebook.solution_cells, *notebook.task_cells]
    old = {(type(row), row.name): row for row in listed}
    for name, cell in cells.items():
        for kind in [kind for kind, is_kind in KINDS.items() if is_kind(cell)]:
            row = old.pop((kind, name), None) or _add_cell(db, notebook, kind, name, cell)
            if kind is not SolutionCell:
                if row.cell_type != cell.cell_type:  # setting it unread would always write
                    row.cell_type = cell.cell_type
                row.max_score = float(cell.metadata.nbgrader.points)
    for row in old.values():
        _remove_cell(db, row, drop_marks)


def _add_cell(
    db: Session, notebook: Notebook, kind: type[BaseCell], name: str, cell: NotebookNode
) -> BaseCell:
    submissions = notebook.submissions
    row = kind(name=name, notebook=notebook)
    if kind is not SolutionCell:
        row.cell_type, row.max_score = cell.cell_type, float(cell.metadata.nbgrader.points)
    db.add(row)
    db.flush()  # gives the row its id
    for submission in submissions:
        if kind is not SolutionCell:
            db.add(Grade(cell_id=row.id, notebook=submission))
        if kind is not GradeCell:
            db.add(Comment(cell_id=row.id, notebook=submission))
    return row


def _remove_cell(db: Session, row: BaseCell, drop_marks: bool) -> None:
    grades = db.query(Grade).filter_by(cell_id=row.id).all()
    comments = db.query(Comment).filter_by(cell_id=row.id).all()
    by_hand = [grade for grade in grades if grade.manual_score is not None or grade.extra_credit]
    by_hand += [comment for comment in comments if comment.manual_comment]
    if by_hand and not drop_marks:
        raise CourseError(
            f"The cell {row.name!r} is gone from {row.notebook.name}.ipynb, but marks or comments "
            "were entered on it. Put the cell back under that id, or discard them with "
            f"`course release {row.assignment.name} --drop-marks`."
        )
    for gone in [*grades, *comments, row]:
        db.delete(gone)


def _update_source_cells(db: Session, notebook: Notebook, cells: dict[str, NotebookNode]) -> None:
    """The master copies of the cells, hidden tests included."""
    old = {row.name: row for row in notebook.source_cells}
    for name, cell in cells.items():
        row = old.pop(name, None) or SourceCell(name=name, notebook=notebook)
        row.cell_type = cell.cell_type
        row.locked = utils.is_locked(cell)
        row.source = cell.source
        row.checksum = cell.metadata.nbgrader.get("checksum")
        db.add(row)
    for row in old.values():
        db.delete(row)
