"""Keeps each student's newest work in submitted/, and every other version in collected/."""

import shutil
from collections import defaultdict
from dataclasses import dataclass, field, replace
from datetime import datetime
from pathlib import Path

from course_tools.course import Course
from course_tools.files import content_digest, fill_folder, write_whole
from course_tools.lms.arrivals import add_arrivals, earliest_time
from course_tools.lms.regrouping import has_moved, note_move
from course_tools.lms.unplaced import add_kept
from course_tools.lms.work import Bundle
from course_tools.submissions.collection import Collection, HandIn, set_aside
from course_tools.submissions.folder import TIMESTAMP_FILE, handed_in

NEW, REPLACED, UNCHANGED, OLDER = "new", "replaced", "unchanged", "older"


@dataclass
class Replacer:
    course: Course
    assignment: str
    collection: Collection
    scratch: Path
    due: datetime | None
    stopped: dict[str, tuple[int, str, str]]  # what a collection that was stopped was to place
    is_newest: bool  # the download has an upload that is newer than any that was collected
    notes: list[tuple[str, str]] = field(default_factory=list)  # a student's id, and a remark

    def __post_init__(self) -> None:
        self.had: dict[str, list[str]] = defaultdict(list)  # each version, before this download
        for student, hand_in in self.collection.hand_ins.items():
            if self.course.submitted(student, self.assignment).is_dir():
                self.had[hand_in.digest].append(student)

    def place(self, student: str, work: Bundle, new: HandIn) -> str:
        folder = self.course.submitted(student, self.assignment)
        old = self.collection.hand_ins.get(student, HandIn())
        is_there = bool(old.digest) and folder.is_dir()
        if is_there and old.is_flat:
            new.digest = _flat_digest(work, old, folder) or new.digest
        if new.digest == old.digest:
            _rename_part(old, new.part)
        old.arrivals = new.arrivals = add_arrivals(old.arrivals, new.arrivals)
        moved = has_moved(old, new)
        old.moves = new.moves = [] if self.is_newest and new.group else old.moves

        # A collection that was killed may have put other work into the folder, and not said so.
        stopped = self.stopped.get(student)
        is_in_doubt = stopped and stopped[2] != new.digest and stands_for(new, stopped)
        if is_there and new.digest == old.digest and not is_in_doubt:
            if not self.is_newest and old.group_id and new.group_id not in ("", old.group_id):
                note_move(old, old.group, new.group)  # to a group that handed in the same files
            if new.recency >= old.recency or moved:
                old.upload, old.saved, old.group = *new.recency, new.group or old.group
                old.group_id = new.group_id or old.group_id
                old.partners = new.partners or old.partners
                old.reply_as = new.reply_as or old.reply_as
            self._write_time(folder, old)
            return UNCHANGED
        is_older = (new.recency, new.digest not in old.earlier) < (old.recency, True)
        if is_there and is_older and not moved:
            if new.digest not in old.earlier:
                set_aside(self.course, self.assignment, student, self._assemble(work, new))
                old.earlier.append(new.digest)
            self._write_time(folder, old)  # it may have been the same files under other names
            return OLDER

        ready, outcome = self._assemble(work, new), REPLACED if folder.is_dir() else NEW
        new.earlier = [*old.earlier, old.digest] if old.digest else []
        if moved and not self.is_newest:
            note_move(new, old.group, new.group)
        self._join(student, new, ready)
        self._carry_given(student, old, new, ready)
        if folder.is_dir():
            set_aside(self.course, self.assignment, student, folder)
        folder.parent.mkdir(parents=True, exist_ok=True)
        shutil.move(ready, folder)
        self.collection.hand_ins[student] = new
        return outcome

    def _join(self, student: str, new: HandIn, ready: Path) -> None:
        """One who joins a group gets its work as it stands, with all that a person has added to
        every member's folder, mended there or taken out."""
        members = {
            each: theirs
            for each in self.had[new.digest]
            if each != student and (theirs := self.collection.hand_ins[each]).digest == new.digest
            if each in new.partners or (new.upload and theirs.upload == new.upload)
        }
        folders = [handed_in(self.course.submitted(each, self.assignment)) for each in members]
        if not (folders and all(folders)):
            return
        for name, path in handed_in(ready).items():
            if not any(name in each for each in folders):
                path.unlink()
        for name, path in folders[0].items():
            if len({name in each and content_digest(each[name]) for each in folders}) == 1:
                fill_folder(ready, {name: path})
        first, *others = (each.given for each in members.values())
        for name in set(first).intersection(*others):
            new.given[name] = replace(first[name], partners=[])

    def _carry_given(self, student: str, old: HandIn, new: HandIn, ready: Path) -> None:
        """A file that a person gave stays, unless the student has surely resubmitted since."""
        for name, given in old.given.items():
            kept = self.collection.kept[name]
            if name in new.given:  # their new group has it too
                continue
            if old.digest and kept.saved and new.saved >= kept.saved:
                who = self.collection.label(student)
                self.collection.unplaced[name] = f"you gave it to {who}, whose work is now replaced"
                continue
            new.given[name] = add_kept(self.course, self.assignment, kept, ready, given.partners)
            new.partners = sorted({*new.partners, *given.partners})
            if new.given[name].files:
                self.notes.append((student, f"{name}, which you gave them, stays beside this work"))

    def _assemble(self, work: Bundle, hand_in: HandIn) -> Path:
        folder = self.scratch / "ready"
        folder.mkdir()
        fill_folder(folder, work.files)
        self._write_time(folder, hand_in)
        return folder

    def _write_time(self, folder: Path, hand_in: HandIn) -> None:
        """For nbgrader to read. A time that someone else wrote there stays."""
        time, file = earliest_time(hand_in, self.due), folder / TIMESTAMP_FILE
        text = f"{time} UTC" if time else ""
        if file.is_file() and file.read_bytes() not in (hand_in.timestamp.encode(), text.encode()):
            return
        hand_in.timestamp = text
        if text:
            write_whole(file, text)
        else:
            file.unlink(missing_ok=True)


def stands_for(new: HandIn, version: tuple[int, str, str]) -> bool:
    """Whether it is that version of the work, or a later one."""
    return new.digest == version[2] or new.recency > version[:2]


def _rename_part(hand_in: HandIn, part: str) -> None:
    """An older collection knew the work only by its digest."""
    was, hand_in.part = hand_in.part, part
    hand_in.arrivals = {
        key.replace(was, part, 1): replace(each, part=part) if each.part == was else each
        for key, each in hand_in.arrivals.items()
    }


def _flat_digest(work: Bundle, old: HandIn, folder: Path) -> str | None:
    """The digest that version 1.0 gave to this work, if it saw it. It kept hidden files too."""
    if (flat := work.flattened().digest()) in (old.digest, *old.earlier):
        return flat
    there = {content_digest(path): name for name, path in handed_in(folder).items()}
    here = {content_digest(path) for name, path in work.files.items() if name != TIMESTAMP_FILE}
    extra = [name for digest, name in there.items() if digest not in here]
    is_same = here <= there.keys() and not any(name.endswith((".ipynb", ".py")) for name in extra)
    return old.digest if is_same else None
