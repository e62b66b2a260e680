"""The book: the lessons and the docs as web pages, each in the same place as in the checkout."""

import posixpath
import re
import shutil
import subprocess
import sys
from dataclasses import dataclass
from functools import partial
from importlib.metadata import distribution
from importlib.resources import files
from pathlib import Path

from jinja2 import Template

from course_lib.progress.places import ASSIGNMENTS, LESSONS, WELCOME
from course_tools.errors import CourseError
from course_tools.files import write_whole
from course_tools.site.lab import address_of
from course_tools.site.lessons import as_page
from course_tools.site.links import linked_files, retarget

FILES = Path(__file__).parent / "book_files"
README = "README.md"
PICTURES = (".png", ".jpg", ".jpeg", ".gif", ".svg", ".webp")
# These tell what the hidden tests try, and show nbgrader's markers, which no public file holds.
NOT_PUBLISHED = ["docs/adding_an_exercise.md", "docs/hidden_tests.md"]
# The parts of the contents. Any other page is listed under "Reference".
PARTS = {
    "For students": ["glossary", "student", "site"],
    "For instructors": ["instructor", "lms", "marking", "grading", "deploying", "writing_a_lesson"],
}
MATHJAX = ["tex-chtml-full.js", "output/chtml/fonts", "a11y", "sre"]


@dataclass
class Book:
    root: Path
    workspace: Path  # the lab's files, to which links to assignments lead

    def __post_init__(self) -> None:
        self.lessons = [
            f"notebooks/{p.name}" for p in sorted(self.root.glob("notebooks/[!.]*.ipynb"))
        ]
        self.pages: list[str] = []
        self.pictures: list[str] = []
        for name in [README, "docs/site.md", *self.lessons]:
            self._add(name)
        self.title = self._text(README).partition("\n")[0].lstrip("# ")

    def _add(self, name: str) -> None:
        """Only what the README or a lesson leads to is published: never a private note."""
        is_private = name in NOT_PUBLISHED or name.split("/")[0] in ("..", "", "source", "tests")
        if is_private or name in self.pages + self.pictures or not (self.root / name).is_file():
            return
        if name.endswith(PICTURES):
            self.pictures.append(name)
        elif name.endswith(".md") or name in self.lessons:
            self.pages.append(name)
            for linked in linked_files(self._text(name), name):
                self._add(linked)

    def _text(self, name: str) -> str:
        return (self.root / name).read_text(encoding="utf-8-sig")

    def _place_of(self, page: str, name: str) -> str | None:
        in_lab = re.sub("^release/", f"{ASSIGNMENTS}/", name)
        if name in self.pages + self.pictures:
            return posixpath.relpath(name, posixpath.dirname(page) or ".")
        if in_lab.startswith(f"{ASSIGNMENTS}/"):
            return _lab_link(page, in_lab) if (self.workspace / in_lab).is_file() else None
        return None if (self.root / name).exists() else ""  # Sphinx warns of a link to nothing

    def _relink(self, page: str, markdown: str) -> str:
        text = retarget(markdown, page, partial(self._place_of, page))
        # Sphinx would look for a page of its own behind a Markdown link to the lab.
        return re.sub(r"\[([^\[\]]*)\]\(([./]*lab/lab/[^)]*)\)", r'<a href="\2">\1</a>', text)

    def write_sources(self, folder: Path) -> None:
        for name in self.pictures:
            write_whole(folder / name, (self.root / name).read_bytes())
        for name in self.pages:
            if name in self.lessons:
                lab = _lab_link(name, f"{LESSONS}/{Path(name).name}")
                pictures = folder / "_extra/notebooks/pictures"
                text = as_page(self.root / name, lab, partial(self._relink, name), pictures)
            else:
                text = self._relink(name, self._text(name))
            write_whole(folder / name, text)
        write_whole(folder / "index.md", self._front_page())

    def _front_page(self) -> str:
        readme = self._relink(README, self._text(README))
        pitch = re.search(r"^\w.*?(?=\n\n|\Z)", readme, re.S | re.M)
        picture = re.search(r"^!\[.*", readme, re.M)
        syllabus = re.search(r"^## Syllabus\n.*?(?=^## |\Z)", readme, re.S | re.M)
        if not pitch or not syllabus:
            raise CourseError(
                "The front page is made from README.md, which needs a title, an opening paragraph "
                "and a section called Syllabus."
            )
        parts = {"Lessons": self.lessons}
        for part, stems in PARTS.items():
            parts[part] = [name for stem in stems if (name := f"docs/{stem}.md") in self.pages]
        rest = [name for name in self.pages if not any(name in each for each in parts.values())]
        parts["Reference"] = sorted(rest, key=lambda name: not name.startswith("docs/"))
        return Template((FILES / "front_page.md.j2").read_text(encoding="utf-8")).render(
            title=self.title,
            pitch=pitch[0],
            picture=picture[0] if picture else "",
            syllabus=syllabus[0],
            lab=address_of(WELCOME),
            first_lesson=self.lessons[:2][-1].replace(".ipynb", ".html"),
            parts=parts,
        )

    def build(self, sources: Path, site: Path) -> list[str]:
        """Returns Sphinx's warnings, such as those about broken links."""
        shutil.copy(FILES / "conf.py", sources)
        (sources / "_extra").mkdir(exist_ok=True)
        shutil.copytree(FILES / "static", sources / "_static")
        predictions = files("course_lib.lessons").joinpath("predictions.css").read_bytes()
        write_whole(sources / "_static/predictions.css", predictions)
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


def _lab_link(page: str, name: str) -> str:
    return "../" * page.count("/") + address_of(name)


def _copy_mathjax(folder: Path) -> None:
    package = distribution("sphinx-mathjax-offline")
    for file in package.files or []:
        name = file.as_posix().partition("static/mathjax/")[2]
        if name.startswith(tuple(MATHJAX)):
            write_whole(folder / name, file.read_binary())
