"""Keeps each student's newest work in submitted/, and every other version in collected/."""

import shutil
from dataclasses import dataclass
from itertools import count
from pathlib import Path

from course_tools.course import Course
from course_tools.files import content_digest, fill_folder, write_whole
from course_tools.lms.work import Bundle
from course_tools.submissions.collection import Collection, HandIn, collected_folder
from course_tools.submissions.folder import TIMESTAMP_FILE, handed_in

NEW, REPLACED, UNCHANGED, OLDER = "new", "replaced", "unchanged", "older"


@dataclass
class Replacer:
    course: Course
    assignment: str
    collection: Collection
    scratch: Path

    def place(self, student: str, work: Bundle, new: HandIn) -> str:
        folder = self.course.submitted(student, self.assignment)
        old = self.collection.hand_ins.get(student) if folder.is_dir() else None
        if old and old.format == 1:
            new.digest = _digest_in_format_1(work, old, folder) or new.digest
        if old is None:
            outcome = REPLACED if folder.is_dir() else NEW
        elif new.digest == old.digest:
            if _recency(new) >= _recency(old):
                _restamp(folder, old, new)
            return UNCHANGED
        elif _recency(new) < _recency(old) or (
            _recency(new) == _recency(old) and new.digest in old.earlier
        ):
            if new.digest not in old.earlier:
                self._set_aside(student, self._assemble(work, new))
                old.earlier.append(new.digest)
            return OLDER
        else:
            outcome, new.earlier = REPLACED, [*old.earlier, old.digest]

        ready = self._assemble(work, new)
        if folder.is_dir():
            self._set_aside(student, folder)
        folder.parent.mkdir(parents=True, exist_ok=True)
        shutil.move(ready, folder)
        self.collection.hand_ins[student] = new
        for name, kept in self.collection.kept.items():
            if student in kept.given_to:
                kept.given_to.remove(student)
                who = self.collection.label(student)
                self.collection.unplaced[name] = f"you gave it to {who}, whose work is now replaced"
        return outcome

    def _assemble(self, work: Bundle, hand_in: HandIn) -> Path:
        folder = self.scratch / "ready"
        folder.mkdir()
        fill_folder(folder, work.files)
        if hand_in.timestamp and TIMESTAMP_FILE not in work.files:
            write_whole(folder / TIMESTAMP_FILE, hand_in.timestamp)
        return folder

    def _set_aside(self, student: str, folder: Path) -> None:
        versions = collected_folder(self.course, self.assignment) / "versions" / student
        versions.mkdir(parents=True, exist_ok=True)
        shutil.move(folder, next(p for n in count(1) if not (p := versions / str(n)).exists()))


def _recency(hand_in: HandIn) -> tuple[int, str]:
    return hand_in.upload, hand_in.saved


def _restamp(folder: Path, old: HandIn, new: HandIn) -> None:
    """The same work may have gained a due date, a time zone or an extension since."""
    old.upload, old.saved, old.reply_as = new.upload, new.saved, new.reply_as or old.reply_as
    old.partners = new.partners or old.partners
    file = folder / TIMESTAMP_FILE
    set_by_hand = file.is_file() and file.read_bytes() != old.timestamp.encode()
    is_no_news = bool(new.delay and new.delay.least and new.delay.most is None)
    # Marks were given on format 1's reckoning of late work, and "late" again does not undo them.
    counted_before = old.late and not old.delay and not old.timestamp_is_guess and is_no_news
    lost_its_zone = new.zone_is_unknown and old.timestamp and not old.zone_is_unknown
    if set_by_hand or counted_before or lost_its_zone:
        return
    if new.timestamp:
        write_whole(file, new.timestamp)
    else:
        file.unlink(missing_ok=True)
    old.timestamp, old.delay, old.late = new.timestamp, new.delay, new.late
    old.zone_is_unknown, old.timestamp_is_guess = new.zone_is_unknown, False


def _digest_in_format_1(work: Bundle, old: HandIn, folder: Path) -> str | None:
    """The digest that format 1 gave to this work, if it saw it. It kept hidden files too."""
    if (flat := work.flattened().digest()) in (old.digest, *old.earlier):
        return flat
    there = {content_digest(path): name for name, path in handed_in(folder).items()}
    here = {content_digest(path) for name, path in work.files.items() if name != TIMESTAMP_FILE}
    extra = [name for digest, name in there.items() if digest not in here]
    is_same = here <= there.keys() and not any(name.endswith((".ipynb", ".py")) for name in extra)
    return old.digest if is_same else None
