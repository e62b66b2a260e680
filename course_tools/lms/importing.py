"""A download into nbgrader's submitted/. No version of anyone's work is ever deleted."""

from dataclasses import dataclass, field
from datetime import datetime, tzinfo
from pathlib import Path
from tempfile import TemporaryDirectory

from course_lib.data.tables import Table
from course_tools.course import Course
from course_tools.errors import CourseError
from course_tools.gradebook.people import Person, due_date, enrol, name_the_nameless
from course_tools.gradebook.upgrade import upgrade
from course_tools.lms.arrivals import after_delay, at_clock, is_late
from course_tools.lms.interface import Download, Lms
from course_tools.lms.regrouping import follow_roster, note_who_left, present_groups
from course_tools.lms.replacing import OLDER, Replacer, stands_for
from course_tools.lms.roster import Roster
from course_tools.lms.sorting import Sorted, Upload, refuse_if_wrong, sort_files
from course_tools.lms.systems import lms_of, read_sheet_of_class, roster_in
from course_tools.lms.unpacking import File, Unpacker
from course_tools.lms.unplaced import update_unplaced
from course_tools.lms.work import Bundle
from course_tools.submissions.arrival import Arrival
from course_tools.submissions.collection import (
    Collection,
    HandIn,
    read_collection,
    write_collection,
)
from course_tools.submissions.folder import TIMESTAMP_FILE, read_timestamp
from course_tools.submissions.rosters import note_roster


@dataclass
class Collected:
    collection: Collection
    systems: list[Lms]
    due: datetime | None
    outcomes: dict[str, str] = field(default_factory=dict)  # by student id
    notes: list[tuple[str, str]] = field(default_factory=list)

    @property
    def late(self) -> list[str]:
        return [s for s, each in self.collection.hand_ins.items() if is_late(each, self.due)]


def collect_download(
    course: Course, assignment: str, source: Path, sheet: Path | None, zone: tzinfo | None = None
) -> Collected:
    """`zone` is that of the LMS's clock."""
    table = read_sheet_of_class(sheet) if sheet else None
    upgrade(course, assignment)
    # Scratch space on the course's own disk, so that each folder moves into place in one step.
    with course.lock(), TemporaryDirectory(prefix=".collecting-", dir=course.root) as name:
        scratch, collection = Path(name), read_collection(course, assignment)
        files = _unpack(source, table, scratch)
        labels = list({part for file in files for part in file.parts})
        roster = roster_in(table, labels, collection) if table else None
        assignments = [assignment, *(each for each in course.assignments() if each != assignment)]
        due = due_date(course, assignment)
        download = Download([file.parts for file in files], roster, assignments, due, zone)
        notebooks = len(list(course.source(assignment).glob("*.ipynb")))
        found = sort_files(files, download, notebooks, scratch)
        refuse_if_wrong(found, download, notebooks, source.name)

        systems = list(dict.fromkeys(attempts[-1].lms for attempts in found.attempts.values()))
        result = Collected(collection, systems, due, notes=found.notes)
        latest = {s: _describe(attempts[-1], download) for s, attempts in found.attempts.items()}
        groups = lms_of(roster.table).group_names(roster) if roster else {}
        for student, new in latest.items():
            new.group = groups.get(student, "")
        newest = max(each.saved for each in latest.values())
        stopped, before = dict(collection.unfinished), present_groups(collection)
        versions = Replacer(
            course, assignment, collection, scratch, due, stopped, newest > collection.newest
        )
        for student, new in latest.items():
            version = (*new.recency, new.digest)
            collection.unfinished[student] = max(
                collection.unfinished.get(student, version), version
            )
        write_collection(course, assignment, collection)
        try:
            _place(found, latest, versions, result, download)
            for group in (group for lms in systems for group in lms.groups(collection)):
                for student in group:
                    hand_in = collection.hand_ins[student]
                    hand_in.partners = sorted({*hand_in.partners, *group} - {student})
            follow_roster(collection, groups)
            collection.newest = max(collection.newest, newest)
            update_unplaced(course, assignment, collection, found, due)
            collection.unfinished = {
                student: version
                for student, version in collection.unfinished.items()
                if student and not (student in latest and stands_for(latest[student], version))
            }
        finally:
            if roster:
                _record_roster(course, roster, collection)
            else:
                name_the_nameless(course, result.outcomes)
            note_who_left(collection, before)
            write_collection(course, assignment, collection)
    return result


def _unpack(source: Path, table: Table | None, scratch: Path) -> list[File]:
    cells = {cell for row in table.rows for cell in row.cells} if table else set()
    names = list({word for cell in cells for word in cell.replace(",", " ").split()})
    try:
        return Unpacker.for_class(scratch, names).unpack(source, progress=True)
    except CourseError as error:
        raise CourseError(
            f"{source.name} was refused: {error.message}. Nothing was collected. Download it "
            "again, or unpack it, take out what is at fault and collect the folder."
        ) from error


def _place(
    found: Sorted, new: dict[str, HandIn], versions: Replacer, result: Collected, download: Download
) -> None:
    for student, (*earlier, latest) in found.attempts.items():
        new[student].partners = sorted(found.groups[student] - {student})
        result.outcomes[student] = versions.place(student, latest.work, new[student])
        result.notes += [(student, note) for note in _check(latest.work)]
        for attempt in earlier:
            versions.place(student, attempt.work, _describe(attempt, download))
        if earlier and result.outcomes[student] != OLDER:
            result.notes.append((student, f"handed in {len(earlier) + 1} times; the last counts"))
    result.notes += versions.notes


def _describe(attempt: Upload, download: Download) -> HandIn:
    owners, part, arrival = attempt.owners, attempt.work.part(), None
    hand_in = HandIn(attempt.work.digest(), part, max(x.upload for x in owners), attempt.saved)
    replies = [owner.reply_as for owner in owners if owner.reply_as]
    hand_in.group_id = owners[0].group_id
    hand_in.reply_as = max(replies, key=_suits_feedback, default="")
    if clock := owners[0].clock:
        hand_in.upload, arrival = int(f"{clock:%Y%m%d%H%M%S}"), at_clock(part, clock, download.zone)
    elif delays := [owner.delay for owner in owners if owner.delay]:
        delay = max(delays, key=lambda each: (each.least, each.most is None))
        arrival = after_delay(part, delay, download.due)
    elif time := _own_time(attempt.work):
        arrival = Arrival(part, str(time))
    if arrival:
        key = f"{part} {hand_in.upload} {'' if clock else hand_in.saved}"
        said = f"/{owners[0].dated} {arrival.least}" if owners[0].dated else ""
        hand_in.arrivals[key + said] = arrival
    return hand_in


def _suits_feedback(name: str) -> tuple[bool, bool]:
    return name.lower().endswith(".ipynb"), name.lower().endswith(".zip")


def _own_time(work: Bundle) -> datetime | None:
    """The time in a plain folder's own timestamp.txt."""
    try:
        return read_timestamp(work.files[TIMESTAMP_FILE])
    except (KeyError, ValueError):
        return None


def _check(work: Bundle) -> list[str]:
    notes = []
    if not work.notebooks:
        notes.append(f"no .ipynb file, only {', '.join(list(work.files)[:5])}")
    if TIMESTAMP_FILE in work.files and _own_time(work) is None:
        notes.append(f"{TIMESTAMP_FILE} does not hold a time")
    return notes


def _record_roster(course: Course, roster: Roster, collection: Collection) -> None:
    people = []
    for student in roster.students:
        last, _, first = student.name.partition(", ")
        people.append(Person(student.id, last, first, student.email))
    enrol(course, people)
    note_roster(course, {student.id for student in roster.students})
    collection.names |= {student.id: student.name for student in roster.students}
    lms = lms_of(roster.table)
    if participants := lms.participants(roster):
        collection.participants |= participants
        collection.individual = lms.rules_out_groups(roster.table)
    groups = lms.group_names(roster)
    collection.roster = {student.id: groups.get(student.id) for student in roster.students}
