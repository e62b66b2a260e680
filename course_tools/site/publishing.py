"""Builds the whole site aside, and only then puts it in its folder."""

import json
import os
import shutil
import tarfile
import tempfile
from contextlib import suppress
from pathlib import Path

from course_tools.errors import CourseError
from course_tools.folder.leaks import refuse_secrets
from course_tools.folder.selection import Selection
from course_tools.site.book import Book
from course_tools.site.lab import build_lab
from course_tools.workspace.delivery import DELIVERED
from course_tools.workspace.material import lay_out

# The files of the last build. The next one removes them, and nothing else.
MANIFEST = ".course-site.json"
INPUTS = ["notebooks", "release", "source", "docs", "course_lib"]


def build_site(chosen: Selection, folder: Path, pyodide: Path | None = None) -> list[str]:
    """Returns warnings. If the build fails, `folder` stays as it was."""
    _refuse_other_folder(chosen.root, folder)
    if pyodide and not (pyodide.name.endswith(".tar.bz2") and tarfile.is_tarfile(pyodide)):
        raise CourseError(f"{pyodide} is not a Pyodide release. Name its .tar.bz2 file.")
    book = Book.of(chosen)
    in_book = {
        name: (chosen.root / name).read_bytes() for name in book.pages if name.endswith("md")
    }
    refuse_secrets(chosen.root, in_book | chosen.files, "the site")
    with tempfile.TemporaryDirectory() as temporary:
        workspace, sources, lab, site = (
            Path(temporary, name).resolve() for name in ["workspace", "book", "lab", "site"]
        )
        lay_out(workspace, chosen.files)
        (workspace / DELIVERED).unlink()
        book.write_sources(sources)
        warnings = book.build(sources, site)
        build_lab(workspace, book.title, pyodide, lab, site)
        (site / ".nojekyll").touch()  # or GitHub Pages would drop the folders that start with _
        _replace(site, folder)
    return warnings


def _refuse_other_folder(root: Path, folder: Path) -> None:
    if any(folder.is_relative_to(root / name) for name in INPUTS):
        raise CourseError(f"{folder} is among the course's own files. Name another, such as site.")
    if not (folder / MANIFEST).is_file() and any(folder.glob("[!.]*")) or folder.is_file():
        raise CourseError(f"{folder} holds something else. Name a new or empty folder.")


def _replace(site: Path, folder: Path) -> None:
    manifest = folder / MANIFEST
    old = set(json.loads(manifest.read_bytes())) if manifest.is_file() else set()
    new = {path.relative_to(site).as_posix() for path in site.rglob("*") if path.is_file()}
    folder.mkdir(parents=True, exist_ok=True)
    manifest.write_text(json.dumps(sorted(old | new)))  # true even if the copying is cut short
    for path in sorted(folder.rglob("*"), reverse=True):
        if path.relative_to(folder).as_posix() in old - new:
            path.unlink()
            with suppress(OSError):
                os.removedirs(path.parent)
    shutil.copytree(site, folder, dirs_exist_ok=True)
    manifest.write_text(json.dumps(sorted(new)))
