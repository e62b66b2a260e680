"""A download's files, sorted into each student's attempts."""

from collections import Counter, defaultdict
from dataclasses import dataclass, field
from datetime import datetime
from pathlib import Path

from course_tools.errors import CourseError
from course_tools.lms.interface import Download, Lms, Owner, Unplaced
from course_tools.lms.systems import place_files
from course_tools.lms.unpacking import File
from course_tools.lms.work import Bundle, gather


@dataclass
class Upload:
    lms: Lms
    work: Bundle
    owners: list[Owner]  # one for each file as it came
    saved: str


@dataclass
class Sorted:
    attempts: dict[str, list[Upload]] = field(default_factory=dict)  # by student, oldest first
    groups: dict[str, set[str]] = field(default_factory=lambda: defaultdict(set))  # by member
    placed: list[File] = field(default_factory=list)
    unplaced: list[tuple[File, Unplaced]] = field(default_factory=list)
    notes: list[tuple[str, str]] = field(default_factory=list)  # a student's id, and a remark


def sort_files(files: list[File], download: Download, notebooks: int, scratch: Path) -> Sorted:
    """`notebooks` is how many the assignment has."""
    result, placings = Sorted(), place_files(download)
    found: dict[tuple[str, datetime], list[tuple[Lms, Owner, File]]] = defaultdict(list)
    for file in files:
        lms, placing = placings[file.parts]
        if isinstance(placing, Unplaced):
            result.unplaced.append((file, placing))
            continue
        result.placed.append(file)
        for owner in placing:
            result.groups[owner.student].update(each.student for each in placing)
            found[owner.student, owner.clock or datetime.min].append((lms, owner, file))

    for (student, _), theirs in sorted(found.items(), key=lambda item: item[0][1]):
        lms = max((each for each, _, _ in theirs), key=lambda each: each.gives_times)
        paths = [(owner.path, file.copy) for _, owner, file in theirs]
        work, remarks = gather(paths, scratch, believe_time=not lms.gives_times)
        owners, saved = [owner for _, owner, _ in theirs], max(file.saved for *_, file in theirs)
        earlier = result.attempts.setdefault(student, [])
        if earlier:
            _carry_over(earlier[-1].work, work, notebooks)
        earlier.append(Upload(lms, work, owners, saved))
        remarks += [owner.remark for owner in owners if owner.remark]
        result.notes += [(student, remark) for remark in dict.fromkeys(remarks)]
    return result


def refuse_if_wrong(result: Sorted, download: Download, notebooks: int, name: str) -> None:
    """Stops a download that cannot be this class's work on this assignment."""
    latest = {student: attempts[-1].work for student, attempts in result.attempts.items()}
    if not latest:
        if not result.unplaced:
            raise CourseError(f"{name} holds no files. Download the submissions again.")
        reason = Counter(each.why for _, each in result.unplaced).most_common(1)[0][0]
        file = next(file for file, each in result.unplaced if each.why == reason)
        raise CourseError(f"No file in {name} could be placed. Take {file.name!r}: {reason}.")
    if download.roster is None and len(latest) == 1:
        ((folder, work),) = latest.items()
        if len(work.notebooks) > notebooks:
            raise CourseError(
                f"All the notebooks in {name} are in one folder, {folder!r}, and would count "
                "as one student's. Add --roster, or give each student a folder."
            )

    def students_with(assignment: str) -> int:
        return sum(any(assignment in file for file in work.files) for work in latest.values())

    assignment, *others = download.assignments
    for other in others:
        is_most = 2 * students_with(other) > len(latest) > 1
        if is_most and students_with(other) > students_with(assignment):
            raise CourseError(
                f"Most notebooks in {name} are named after {other}, not {assignment}. "
                f"Nothing was collected. Choose the other download, or collect it as {other}."
            )


def _carry_over(earlier: Bundle, later: Bundle, notebooks: int) -> None:
    """A second attempt may bring only the file that was wrong or missing."""
    replaced = set(later.files)
    if len(later.notebooks) >= notebooks:
        replaced.update(earlier.notebooks)
    for name, copy in earlier.files.items():
        if name not in replaced:
            later.add(tuple(name.split("/")), copy)
