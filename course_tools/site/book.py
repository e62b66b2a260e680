"""The book: the lessons and the docs as web pages, each in the same place as in the checkout."""

import json
import posixpath
import re
import shutil
import subprocess
import sys
from dataclasses import dataclass, field
from functools import partial
from importlib.metadata import distribution
from importlib.resources import files
from pathlib import Path
from urllib.parse import quote

from jinja2 import Template

from course_lib.progress.places import WELCOME
from course_tools.errors import CourseError
from course_tools.files import write_whole
from course_tools.folder.selection import Selection
from course_tools.site.lab import address_of
from course_tools.site.lessons import as_page
from course_tools.workspace.links import linked_files, retarget
from course_tools.workspace.material import FOLDERS
from course_tools.workspace.notebooks import source_of

FILES = Path(__file__).parent / "book_files"
README, HELP = "README.md", "your_work.md"
PRIVATE_FOLDERS = ("..", "", "source", "tests", "submitted", "autograded", "feedback", "reports")
PICTURES = (".png", ".jpg", ".jpeg", ".gif", ".svg", ".webp")
# These tell what the hidden tests try, and show nbgrader's markers, which no public file holds.
NOT_PUBLISHED = ["docs/adding_an_exercise.md", "docs/hidden_tests.md"]
# The parts of the contents. Any other page is listed under "Reference".
PARTS = {
    "For students": ["glossary", "student"],
    "For instructors": ["instructor", "teaching", "quizzes", "lms", "marking", "grading", "site"],
}
MATHJAX = ["tex-chtml-full.js", "output/chtml/fonts", "a11y", "sre"]


@dataclass
class Book:
    chosen: Selection
    lessons: list[str]  # these three are by their paths in the course's folder
    pages: list[str] = field(default_factory=list)
    pictures: list[str] = field(default_factory=list)

    @classmethod
    def of(cls, chosen: Selection) -> "Book":
        """Only what a lesson leads to is published, and a README that leads to a lesson."""
        names = [WELCOME] * (WELCOME in chosen.files) + [e.name for e in chosen.syllabus.lessons]
        book = cls(chosen, [f"notebooks/{Path(name).name}" for name in names])
        if (chosen.root / README).is_file():
            linked = linked_files(book._text(README), README)
            if any(name.startswith("notebooks/") for name in linked):
                book._add(README)
        for name in book.lessons:
            book._add(name)
        return book

    @property
    def title(self) -> str:
        heading = re.search(r"^# +(.*)", self._opening(), re.M)
        return heading[1].strip() if heading else self.chosen.root.name

    def _add(self, name: str) -> None:
        is_private = name in NOT_PUBLISHED or name.split("/")[0] in PRIVATE_FOLDERS
        is_there = (self.chosen.root / name).is_file()
        if is_private or name in self.pages + self.pictures or not is_there:
            return
        if name.lower().endswith(PICTURES):
            self.pictures.append(name)
        elif name.endswith(".md") or name in self.lessons:
            self.pages.append(name)
            for linked in linked_files(self._text(name), name):
                self._add(linked)

    def _text(self, name: str) -> str:
        if name not in self.lessons:
            return (self.chosen.root / name).read_text(encoding="utf-8-sig")
        cells = json.loads(self.chosen.files[_in_lab(name)])["cells"]
        return "\n\n".join(source_of(cell) for cell in cells if cell["cell_type"] == "markdown")

    def _opening(self) -> str:
        """The text that gives the site its title and its first words."""
        pages = [name for name in self.pages if name == README or _in_lab(name) == WELCOME]
        return self._relink(pages[0], self._text(pages[0]), "index.md") if pages else ""

    def _place_of(self, page: str, name: str) -> str | None:
        if name in self.pages + self.pictures:
            return quote(posixpath.relpath(name, posixpath.dirname(page) or "."))
        if _in_lab(name) in self.chosen.files:
            return _lab_link(page, _in_lab(name))
        is_known = name.endswith(".ipynb") or (self.chosen.root / name).exists()
        return None if is_known else ""  # Sphinx warns of a link to nothing

    def _relink(self, page: str, markdown: str, shown_on: str = "") -> str:
        text = retarget(markdown, page, partial(self._place_of, shown_on or page))
        # Jupyter's anchors keep a heading's capitals, and Sphinx's do not.
        text = re.sub(r"(?<=\.ipynb#)[\w-]+(?=\))", lambda anchor: anchor[0].lower(), text)
        # Sphinx would look for a page of its own behind a Markdown link to the lab.
        return re.sub(r"\[([^\[\]]*)\]\(([./]*lab/lab/[^)]*)\)", r'<a href="\2">\1</a>', text)

    def write_sources(self, folder: Path) -> None:
        for name in self.pictures:
            write_whole(folder / name, (self.chosen.root / name).read_bytes())
        for name in self.pages:
            if name in self.lessons:
                notebook = json.loads((self.chosen.root / name).read_bytes())
                self.chosen.syllabus.fill_in(_in_lab(name), notebook)
                lab, pictures = _lab_link(name, _in_lab(name)), folder / "_extra/notebooks/pictures"
                text = as_page(
                    notebook, Path(name).stem, lab, partial(self._relink, name), pictures
                )
            else:
                text = self._relink(name, self._text(name))
            write_whole(folder / name, text)
        shutil.copy(FILES / HELP, folder)
        write_whole(folder / "index.md", self._front_page())

    def _front_page(self) -> str:
        opening, syllabus = self._opening(), self.chosen.syllabus
        pitch = re.search(r"^\w.*?(?=\n\n|\Z)", opening, re.S | re.M)
        picture = re.search(r"^!\[.*", opening, re.M)
        parts = {"Lessons": self.lessons}
        for part, stems in PARTS.items():
            parts[part] = [name for stem in stems if (name := f"docs/{stem}.md") in self.pages]
        beside = [name for name in self.pages if re.fullmatch(r"notebooks/[^/]*\.md", name)]
        parts["For students"][:0] = [HELP, *beside]
        rest = [name for name in self.pages if not any(name in each for each in parts.values())]
        parts["Reference"] = sorted(rest, key=lambda name: not name.startswith("docs/"))
        starts = [each.name for each in syllabus.lessons + syllabus.assignments]
        return Template((FILES / "front_page.md.j2").read_text(encoding="utf-8")).render(
            title=self.title,
            pitch=pitch[0] if pitch else "",
            picture=picture[0] if picture else "",
            syllabus=self._relink("notebooks/", syllabus.contents(WELCOME), "index.md"),
            lab=address_of(WELCOME if WELCOME in self.chosen.files or not starts else starts[0]),
            first_lesson=[quote(Path(each.name).stem) for each in syllabus.lessons][:1],
            parts=parts,
        )

    def build(self, sources: Path, site: Path) -> list[str]:
        """Returns Sphinx's warnings, such as those about broken links."""
        shutil.copy(FILES / "conf.py", sources)
        (sources / "_extra").mkdir(exist_ok=True)
        shutil.copytree(FILES / "static", sources / "_static")
        for name in ("predictions.css", "untranslated.js"):
            write_whole(
                sources / "_static" / name, (files("course_lib.lessons") / name).read_bytes()
            )
        command = [
            sys.executable,
            "-m",
            "sphinx",
            "--quiet",
            "--no-color",
            f"-Dproject={self.title}",
            f"-Dhtml_title={self.title}",
        ]
        command += [f"--doctree-dir={sources / '_doctrees'}", str(sources), str(site)]
        done = subprocess.run(command, capture_output=True, text=True, errors="replace")
        if done.returncode:
            raise CourseError(f"Sphinx could not build the book:\n{done.stderr[-2000:]}")
        _copy_mathjax(site / "_static/mathjax")
        return done.stderr.replace(f"{sources}/", "").splitlines()


def _in_lab(name: str) -> str:
    top, slash, rest = name.partition("/")
    return FOLDERS.get(top, top) + slash + rest


def _lab_link(page: str, name: str) -> str:
    return "../" * page.count("/") + address_of(name)


def _copy_mathjax(folder: Path) -> None:
    package = distribution("sphinx-mathjax-offline")
    for file in package.files or []:
        name = file.as_posix().partition("static/mathjax/")[2]
        if name.startswith(tuple(MATHJAX)):
            write_whole(folder / name, file.read_binary())
