"""Writes a pack: a zip of a new workspace, with the time at which it was packed."""

import io
import json
from datetime import UTC, datetime
from pathlib import Path
from tempfile import TemporaryDirectory
from zipfile import ZIP_DEFLATED, ZipFile, is_zipfile

from course_tools.errors import CourseError
from course_tools.files import files_in, write_whole
from course_tools.folder.adding import read_zip
from course_tools.folder.leaks import refuse_secrets
from course_tools.folder.selection import Selection
from course_tools.workspace.following import ABOUT
from course_tools.workspace.material import lay_out


def write_pack(chosen: Selection, path: Path) -> None:
    if path.suffix.lower() != ".zip":
        raise CourseError(f"A pack's name ends in .zip, as in `course pack {path.stem}.zip`.")
    if any(path.is_relative_to(chosen.root / name) for name in ("notebooks", "release", "source")):
        raise CourseError(f"{path} is among the course's own files. Name another place.")
    if path.exists() and not _is_pack(path):
        raise CourseError(f"{path} exists, and is not a pack. Choose another name.")
    refuse_secrets(chosen.root, chosen.files, "the pack")
    content = io.BytesIO()
    with TemporaryDirectory() as temporary:
        workspace, trial = Path(temporary, "workspace"), Path(temporary, path.name)
        lay_out(workspace, chosen.files)
        with ZipFile(content, "w", ZIP_DEFLATED) as archive:
            archive.writestr(ABOUT, json.dumps({"packed": datetime.now(UTC).isoformat()}))
            for name, file in files_in(workspace).items():
                archive.write(file, name)
        trial.write_bytes(content.getvalue())
        try:
            read_zip(trial)
        except CourseError as error:
            raise CourseError(f"Students could not add this pack: {error.message}.") from None
    write_whole(path, content.getvalue())


def _is_pack(path: Path) -> bool:
    if not is_zipfile(path):
        return False
    with ZipFile(path) as archive:
        return ABOUT in archive.namelist()
