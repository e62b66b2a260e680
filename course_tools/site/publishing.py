"""Builds the whole site aside, and only then puts it in its folder."""

import json
import os
import shutil
import tarfile
import tempfile
from collections.abc import Collection
from contextlib import suppress
from pathlib import Path

from course_tools.errors import CourseError
from course_tools.files import files_in
from course_tools.site.book import Book
from course_tools.site.lab import build_lab, lay_out_workspace
from course_tools.site.leaks import refuse_secrets

# The files of the last build. The next one removes them, and nothing else.
MANIFEST = ".course-site.json"
INPUTS = ["notebooks", "release", "source", "docs", "course_lib"]


def find_root(here: Path) -> Path:
    for folder in [here, *here.parents]:
        if (folder / "README.md").is_file() and any(folder.glob("notebooks/*.ipynb")):
            return folder
    raise CourseError(
        f"{here} is not in a course folder (one with README.md and notebooks/). "
        "Change into your copy of the course and run the command again."
    )


def released(root: Path) -> list[str]:
    return sorted({path.parent.name for path in root.glob("release/[!.]*/*.ipynb")})


def build_site(
    root: Path, folder: Path, without: Collection[str] = (), pyodide: Path | None = None
) -> list[str]:
    """Returns warnings. If the build fails, `folder` stays as it was."""
    _refuse_other_folder(root, folder)
    known = {*released(root), *(path.name for path in root.glob("source/[!.]*/"))}
    if unknown := set(without) - known:
        choices = ", ".join(sorted(known))
        raise CourseError(f"There is no assignment {min(unknown)!r}. Choose from: {choices}.")
    if pyodide and not (pyodide.name.endswith(".tar.bz2") and tarfile.is_tarfile(pyodide)):
        raise CourseError(f"{pyodide} is not a Pyodide release. Name its .tar.bz2 file.")
    with tempfile.TemporaryDirectory() as temporary:
        workspace, sources, lab, site = (
            Path(temporary, name).resolve() for name in ["workspace", "book", "lab", "site"]
        )
        lay_out_workspace(root, workspace, without)
        book = Book(root, workspace)
        in_book = {name: root / name for name in book.pages if name.endswith(".md")}
        refuse_secrets(root, in_book | files_in(workspace))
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
