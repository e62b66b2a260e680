"""Reads a pack or a handout that a student has downloaded, and has their workspace follow it."""

import re
from pathlib import Path
from tempfile import TemporaryDirectory

from course_tools.errors import CourseError
from course_tools.lms.unpacking import Unpacker
from course_tools.workspace.following import ABOUT, follow_handout, follow_pack, packed_at
from course_tools.workspace.material import FOLDERS, GLOSSARY, Files, as_given

IN_A_PACK = (ABOUT, GLOSSARY, *(f"{name}/" for name in FOLDERS.values()))


def add(workspace: Path, download: Path) -> bool:
    """Returns False for a pack that is older than the workspace's. A refusal changes nothing."""
    try:
        assignment, files = read_zip(download)
    except CourseError as error:
        raise CourseError(
            f"{download.name} was not added: {error.message.rstrip('.')}. Download it again, "
            "and if that does not help, tell your instructor."
        ) from None
    if assignment is None:
        return follow_pack(workspace, files)
    follow_handout(workspace, assignment, files)
    return True


def read_zip(download: Path) -> tuple[str | None, Files]:
    """The assignment's name, or None for a pack, and the files.

    Some browsers unzip what they download, so this takes a folder too, or that zipped again.
    """
    with TemporaryDirectory() as scratch:
        found = Unpacker.for_student(Path(scratch)).unpack(download)
        files = {file.name: file.copy.read_bytes() for file in found}
    for name in [name for name in files if re.search(r'[\x00-\x1f<>:"|?*]', name)]:
        raise CourseError(f"{name!r} has a sign that Windows does not allow in a file's name")
    folder = download.resolve().name if download.is_dir() else None
    while len(tops := {name.split("/")[0] for name in files}) == 1 and not tops & files.keys():
        folder, files = tops.pop(), {name.partition("/")[2]: files[name] for name in files}
    if ABOUT in files:
        packed_at(files)
        folder, files = None, {name: files[name] for name in files if name.startswith(IN_A_PACK)}
    elif not folder or not any(re.fullmatch(r"[^/]+\.ipynb", name) for name in files):
        raise CourseError("it is neither a pack nor an assignment's handout")
    return folder, {name: as_given(name, content, name) for name, content in files.items()}
