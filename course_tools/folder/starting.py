"""Makes a course folder, and brings a new version's lessons to one."""

import os
from collections.abc import Iterator
from pathlib import Path

from course_lib.progress.places import copies_of
from course_tools.course import CONFIG_FILE
from course_tools.errors import CourseError
from course_tools.files import digest, files_in, fill_folder, write_whole
from course_tools.workspace.delivery import DELIVERED, Changes, Delivery, Note, of_bytes
from course_tools.workspace.material import GLOSSARY, MATERIAL

FILES = Path(__file__).parent / "starting_files"
OUR_SETTINGS = "course_tools.nbgrader_setup"


def is_anothers_course(folder: Path) -> bool:
    """Whether it is an nbgrader course that `start` did not make."""
    is_course = (folder / CONFIG_FILE).is_file() or any(folder.glob("source/*/*.ipynb"))
    return is_course and not (folder / DELIVERED).is_file()


def add_settings(folder: Path) -> bool:
    """Returns False if the course has them. Its own settings stay, and have the last word."""
    path = folder / CONFIG_FILE
    theirs = path.read_bytes() if path.is_file() else b""
    if OUR_SETTINGS.encode() in theirs:
        return False
    ours = (FILES / "added_settings.txt").read_bytes().replace(b"\r\n", b"\n")
    with path.open("ab") as file:
        file.write((b"\n\n" if theirs else b"") + ours)
    return True


def start(folder: Path, here: Path) -> tuple[Changes, list[str]]:
    """Nothing that the instructor changed is replaced, and nothing that they deleted comes back."""
    if (folder / "lessons").is_dir() and (folder / DELIVERED).is_file():
        raise CourseError(f"{folder} is a student's workspace. Name a new folder for the course.")
    checkouts = (f for f in [here, *here.parents] if os.path.isdir(f / "course_tools/commands"))
    checkout = next(checkouts, MATERIAL)
    delivery = Delivery.to(folder, of_bytes)
    for name, path in _lessons().items():
        content, was = path.read_bytes(), delivery.notes.get(name, Note()).version
        is_news = not was or (was != of_bytes(name, content) and copies_of(folder / name))
        if is_news and (copy := delivery.place(name, content)):
            write_whole(copy, content)
    remarks = list(_take_assignments(checkout, delivery))
    (folder / "source").mkdir(parents=True, exist_ok=True)
    (folder / "source/.gitkeep").touch()
    for template, name in {"gitignore.txt": ".gitignore", "settings.txt": CONFIG_FILE}.items():
        if name not in delivery.notes and not (folder / name).exists():
            write_whole(folder / name, (FILES / template).read_bytes())
        delivery.notes[name] = Note(name)
    delivery.write_notes()
    return delivery.changes, remarks


def _lessons() -> dict[str, Path]:
    """The installed ones, even in a checkout, whose edits an upgrade would take for ours."""
    found = {f"notebooks/{name}": path for name, path in files_in(MATERIAL / "notebooks").items()}
    return found | {GLOSSARY: MATERIAL / GLOSSARY}


def _take_assignments(material: Path, delivery: Delivery) -> Iterator[str]:
    """Each is taken once, and whole. An update could change the marks of a class in mid-term."""
    for habits in material.glob("source/*.toml"):  # of the simulated class in `course demo`
        if (name := f"source/{habits.name}") not in delivery.notes:
            write_whole(delivery.folder / name, habits.read_bytes())
            delivery.notes[name] = Note(habits.name)
    for source in sorted(material.glob("source/[!.]*/")):
        name, version = f"source/{source.name}", digest("", files_in(source))
        was = delivery.notes.get(name, Note()).version
        if not was and not (delivery.folder / name).exists():
            for top in ("source", "release"):
                theirs = delivery.folder / top / source.name
                fill_folder(theirs, files_in(material / top / source.name))
            yield f"Took the assignment {source.name}."
        elif was != version and (delivery.folder / name).exists():
            yield f"Your {name} was left as it is. This version's is in {source}."
        delivery.notes[name] = Note(source.name, version)
