"""What marking keeps beside nbgrader's tables.

They are in the same database, so that a mark and its ticks are saved together or not at all, and
one backup holds both. Marks and comments themselves are in nbgrader's tables only.
"""

from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

from nbgrader.api import Gradebook
from sqlalchemy import JSON, Column, Double, MetaData, String, Table, delete, inspect, select
from sqlalchemy.exc import DatabaseError
from sqlalchemy.orm import Session

from course_tools.errors import CourseError

TABLES = MetaData()

SCHEMES = Table(  # the items that a cell is marked on, with the points in force
    "course_scheme",
    TABLES,
    Column("cell_id", String(32), primary_key=True),
    Column("entries", JSON, nullable=False),
)
TICKS = Table(
    "course_ticks",
    TABLES,
    Column("grade_id", String(32), primary_key=True),
    Column("met", JSON, nullable=False),  # by item id, for the items that the marker saw
    Column("adjustment", Double, nullable=False),  # what the marker added to the items' sum
    Column("score", Double, nullable=False),  # the ticks count only while this is the mark
)
CLAIMS = Table(  # the answers that markers have open
    "course_claim",
    TABLES,
    Column("grade_id", String(32), primary_key=True),
    Column("marker", String(64), nullable=False),
    Column("until", Double, nullable=False),
)
DECISIONS = Table(  # what a person has dealt with, where no mark shows that
    "course_decision",
    TABLES,
    Column("assignment", String(128), primary_key=True),
    Column("subject", String(512), primary_key=True),
)


def create_tables(gradebook: Gradebook) -> None:
    TABLES.create_all(gradebook.engine)


def rows_of(gradebook: Gradebook, table: Table, *conditions: Any) -> list[Any]:
    """None in a gradebook that has never been marked on the page."""
    if not inspect(gradebook.db.connection()).has_table(table.name):
        return []
    return list(gradebook.db.execute(select(table).where(*conditions)))


@contextmanager
def transaction(gradebook: Gradebook) -> Iterator[Session]:
    """All or nothing, and nobody else writes between what is read in it and what is written."""
    db = gradebook.db()
    try:
        db.execute(delete(CLAIMS).where(CLAIMS.c.until < 0))  # a write takes SQLite's lock
        yield db
        db.commit()
    except DatabaseError as error:
        raise CourseError(f"The gradebook cannot be written: {error.orig}.") from error
    finally:
        gradebook.db.remove()


def put(db: Session, table: Table, **values: Any) -> None:
    db.execute(delete(table).where(*(key == values[key.name] for key in table.primary_key)))
    db.execute(table.insert().values(**values))


def decisions(gradebook: Gradebook, assignment: str) -> set[str]:
    return {
        row.subject for row in rows_of(gradebook, DECISIONS, DECISIONS.c.assignment == assignment)
    }


def decide(gradebook: Gradebook, assignment: str, subject: str, dealt_with: bool = True) -> None:
    with transaction(gradebook) as db:
        if dealt_with:
            put(db, DECISIONS, assignment=assignment, subject=subject)
        else:
            db.execute(delete(DECISIONS).filter_by(assignment=assignment, subject=subject))


def settled_by_hand(student: str, work: str, tests: str) -> str:
    """The subject of a decision about an unreadable hand-in. It lapses with either fingerprint."""
    return f"unreadable/{student}/{work}/{tests}"
