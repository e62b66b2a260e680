"""A download's files, sorted into each student's work."""

import hashlib
import re
from collections import Counter
from dataclasses import dataclass, field, replace
from pathlib import Path, PurePath

from course_tools.errors import CourseError
from course_tools.lms.download import File, Unpacker
from course_tools.lms.interface import Lms, Owner, Unplaced
from course_tools.lms.roster import Roster
from course_tools.lms.systems import find_owner
from course_tools.submissions.folder import TIMESTAMP_FILE


@dataclass
class Work:
    """One student's files from one download, under the names they will have in submitted/."""

    lms: Lms
    files: dict[str, Path] = field(default_factory=dict)
    late: bool = False
    upload: int = 0
    saved: str = ""
    uses: Counter[str] = field(default_factory=Counter)  # of each name, whatever its case

    def add(self, file: File, owner: Owner) -> None:
        self.late |= owner.late
        self.upload, self.saved = max(self.upload, owner.upload), max(self.saved, file.saved)
        name = PurePath(
            re.sub(r'[\x00-\x1f<>:"|?*\[\]]', "_", owner.filename).strip(". ") or "file"
        )
        stem = name.stem.encode()[:150].decode(errors="ignore")
        suffix = ".ipynb" if name.suffix.lower() == ".ipynb" else name.suffix[:20]
        if not self.lms.trusts_timestamp_file:
            self.uses.setdefault(TIMESTAMP_FILE, 1)  # students do not say when they handed in
        while uses := self.uses[(stem + suffix).casefold()]:
            self.uses[(stem + suffix).casefold()] += 1
            stem = f"{stem} ({uses + 1})"
        self.uses[(stem + suffix).casefold()] = 1
        self.files[stem + suffix] = file.copy

    def digest(self) -> str:
        contents = [
            (name, hashlib.sha256(path.read_bytes()).hexdigest())
            for name, path in self.files.items()
        ]
        return hashlib.sha256(repr(sorted(contents)).encode()).hexdigest()[:12]


@dataclass
class Sorted:
    work: dict[str, Work] = field(default_factory=dict)  # by student id
    placed: set[str] = field(default_factory=set)
    unplaced: dict[str, str] = field(default_factory=dict)
    notes: list[tuple[str, str]] = field(default_factory=list)  # a student's id, and a remark


def sort_download(
    download: Path, roster: Roster | None, assignment: str, others: list[str], scratch: Path
) -> Sorted:
    """`others` are the course's other assignments, whose files must not pass for this one's."""
    unpacker = Unpacker(scratch)
    try:
        files = unpacker.unpack(download, progress=True)
    except CourseError as error:
        raise CourseError(
            f"{download.name} was refused: {error.message}. Nothing was collected. Download it "
            "again, or unpack it, take out what is at fault and collect the folder."
        ) from error

    result = Sorted()
    wrappers = 0 if roster else _count_wrappers(files, [assignment, *others])
    for file in files:
        try:
            owner = find_owner(file.parts[wrappers:], roster)
            if owner.lms.trusts_timestamp_file and set(file.parts[1:-1]) & set(others):
                raise Unplaced("it is in another assignment's folder")
            if owner.student in [assignment, *others]:
                raise Unplaced("its folder is named after an assignment, not a student")
        except Unplaced as reason:
            result.unplaced[file.name] = str(reason)
            continue
        result.placed.add(file.name)
        work = result.work.setdefault(owner.student, Work(owner.lms))
        try:
            inside = unpacker.unpack(file.copy) if owner.filename.lower().endswith(".zip") else []
        except CourseError as error:  # one student's bad zip must not hold up the class
            result.notes.append((owner.student, f"{owner.filename} stays packed: {error.message}"))
            inside = []
        for each in inside:
            if each.parts[-1] != TIMESTAMP_FILE:
                work.add(replace(each, saved=file.saved), replace(owner, filename=each.parts[-1]))
        if not inside:
            work.add(file, owner)

    _refuse_if_empty(download, result)
    if roster is None:
        _refuse_class_in_one_folder(download, result)
    _refuse_other_assignment(download, result, assignment, others)
    return result


def _count_wrappers(files: list[File], assignments: list[str]) -> int:
    """How many folders wrap all the students' folders, when there is no roster to tell by."""
    paths = [file.parts[:-1] for file in files]
    depth = 0
    while len({path[depth] for path in paths if len(path) > depth}) == 1:
        inner = {path[depth + 1] for path in paths if len(path) > depth + 1}
        if not inner or inner & set(assignments):
            break
        depth += 1
    return depth


def _refuse_if_empty(download: Path, result: Sorted) -> None:
    if result.work:
        return
    if not result.unplaced:
        raise CourseError(f"{download.name} holds no files. Download the submissions again.")
    reason = Counter(result.unplaced.values()).most_common(1)[0][0]
    name = next(name for name, why in result.unplaced.items() if why == reason)
    raise CourseError(f"No file in {download.name} could be placed. Take {name!r}: {reason}.")


def _refuse_class_in_one_folder(download: Path, result: Sorted) -> None:
    (folder, work), *rest = result.work.items()
    if not rest and sum(name.endswith(".ipynb") for name in work.files) > 1:
        raise CourseError(
            f"All the notebooks in {download.name} are in one folder, {folder!r}, and would count "
            "as one student's. Add --roster, or give each student a folder."
        )


def _refuse_other_assignment(
    download: Path, result: Sorted, assignment: str, others: list[str]
) -> None:
    def students_with(name: str) -> int:
        return sum(any(name in file for file in each.files) for each in result.work.values())

    for other in others:
        is_most = 2 * students_with(other) > len(result.work) > 1
        if is_most and students_with(other) > students_with(assignment):
            raise CourseError(
                f"Most notebooks in {download.name} are named after {other}, not {assignment}. "
                f"Nothing was collected. Choose the other download, or collect it as {other}."
            )
