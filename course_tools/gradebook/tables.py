"""Our tables, beside nbgrader's in the same database.

A decision and the mark that it gives are therefore saved together, and one backup holds both.
"""

import uuid
from collections import defaultdict
from collections.abc import Collection, Iterable, Iterator
from contextlib import contextmanager
from dataclasses import replace
from datetime import UTC, datetime
from functools import cache

from sqlalchemy import (
    JSON,
    Column,
    Connection,
    DateTime,
    Double,
    Engine,
    Index,
    Integer,
    MetaData,
    NullPool,
    String,
    Table,
    Text,
    create_engine,
    delete,
    select,
)
from sqlalchemy.exc import DatabaseError

from course_tools.assignments.assignment import Assignment
from course_tools.course import Course
from course_tools.errors import CourseError
from course_tools.gradebook.decisions import Decision, Kind

TABLES = MetaData()
DECISIONS = Table(  # rows are added, and never changed
    "course_decisions",
    TABLES,
    Column("id", Integer, primary_key=True),
    Column("assignment", String(128), nullable=False),
    Column("student", String(128), nullable=False),
    Column("cell", String(260), nullable=False),  # "notebook/grade_id"
    Column("kind", String(16), nullable=False),
    Column("value", JSON),
    Column("basis", JSON, nullable=False),
    Column("answer", Text, nullable=False),
    Column("by", String(200), nullable=False),
    Column("at", DateTime, nullable=False),
    Column("step", String(32), nullable=False, index=True),
    Column("group", JSON, nullable=False),
    Index("course_decisions_by_student", "assignment", "student"),
)
SHOWN = Table(  # what we last wrote into nbgrader's tables, and for which work: see formgrader.py
    "course_shown",
    TABLES,
    Column("submission", String(32), primary_key=True),
    Column("shown", JSON, nullable=False),
)
CLAIMS = Table(  # the answers that markers have open
    "course_claim",
    TABLES,
    Column("grade_id", String(32), primary_key=True),
    Column("marker", String(64), nullable=False),
    Column("until", Double, nullable=False),
)
OPENED = Table(  # the assignments that have nothing left in an older format
    "course_opened", TABLES, Column("assignment", String(128), primary_key=True)
)


@cache
def _engine(url: str) -> Engine:
    """It keeps no connection open, so a file that is restored from a backup is seen at once."""
    return create_engine(url, poolclass=NullPool)


def create_tables(course: Course) -> None:
    with course.gradebook() as gradebook:
        TABLES.create_all(gradebook.engine)


@contextmanager
def reading(course: Course) -> Iterator[Connection]:
    try:
        with _engine(course.coursedir.db_url).begin() as db:
            yield db
    except DatabaseError as error:
        raise CourseError(
            f"The gradebook cannot be used: {error.orig}. If another program has it open, "
            "close that and try again; finished work is kept."
        ) from error


@contextmanager
def transaction(course: Course) -> Iterator[Connection]:
    """All or nothing, and nobody else writes between what is read in it and what is written."""
    with reading(course) as db:
        db.execute(delete(CLAIMS).where(CLAIMS.c.until < 0))  # a write takes SQLite's lock
        yield db


def read_decisions(
    db: Connection, assignment: Assignment, latest: int | None = None, **among: Collection[str]
) -> list[Decision]:
    """Oldest first. `among` gives the values that a field may have, as in `student=["ann"]`."""
    query = select(DECISIONS).filter_by(assignment=assignment.name)
    query = query.where(*(DECISIONS.c[name].in_(values) for name, values in among.items()))
    rows = db.execute(query.order_by(DECISIONS.c.id.desc()).limit(latest)).all()
    return [
        Decision(Kind(kind), student, assignment.key(*cell.rpartition("/")[::2]), *rest)
        for _, _, student, cell, kind, *rest in reversed(rows)
    ]


def by_student(decisions: Iterable[Decision]) -> dict[str, list[Decision]]:
    """The class's own are under ""."""
    found = defaultdict(list)
    for each in decisions:
        found[each.student].append(each)
    return found


def add_decisions(
    db: Connection, assignment: Assignment, decisions: Iterable[Decision], by: str = ""
) -> list[Decision]:
    """Returns them with their time. Those that name no step are one step together."""
    now, step = datetime.now(UTC).replace(tzinfo=None), uuid.uuid4().hex
    made = [replace(e, by=e.by or by, at=now, step=e.step or step) for e in decisions]
    # A cell's key changes when its assignment gains a second notebook. This name does not.
    notebook = f"{assignment.notebooks[0].name}/" * (len(assignment.notebooks) == 1)
    rows = [
        vars(each) | {"assignment": assignment.name, "cell": each.cell and notebook + each.cell}
        for each in made
    ]
    if rows:
        db.execute(DECISIONS.insert(), rows)
    return made
