"""Two Canvas downloads from a simulated class, with every kind of trouble that needs a person."""

import random

import nbformat
from lms_files import write_sheet, zipped
from nbgrader.utils import is_solution

from course_tools.demo.canvas import DAMAGE, canvas_id

# Student 1 has the first, and so on; in a larger class they come round again every 50.
TROUBLES = [
    *("late", "late, with an extension", "two files", "cut short", "a PDF", "a missing package"),
    *("a stranger's id", "handed in for two", "the second of the two", "resubmits"),
    *("resubmits a damaged file", "copies", "is copied", "holds the key", "absent", "a zip"),
    *DAMAGE.values(),
]
STORY = (
    "my aunt sells houses in a town by the river and she told me that buyers there never agree "
    "about what an extra room or a bigger garden is worth so a ruler laid across her sales misses "
    "nearly all of them however carefully you turn it and the misses above never excuse those "
    "below because each is a different family with its own mortgage to pay"
)


class TroubledClass:
    def __init__(self, simulation, source, size):
        self.simulation, self.source, self.numbers = simulation, source, range(1, size + 1)
        self.files, self.later = {"notes.txt": "Remember to buy chalk."}, {}
        for number in self.numbers:
            self.hand_in(number, self.trouble(number))

    def trouble(self, number):
        place = (number - 1) % 50
        return TROUBLES[place] if place < len(TROUBLES) else ""

    def having(self, *troubles):
        return [canvas_id(number) for number in self.numbers if self.trouble(number) in troubles]

    def work(self, number, text=None):
        """Those in trouble have the right code, so that their marks can be worked out by hand."""
        notebook = self.simulation.notebook()
        own = self.simulation.student(number) if not self.trouble(number) else None
        if own and self.simulation.written:
            return nbformat.writes(own)
        answers = list(filter(is_solution, notebook.cells))
        for cell in (cell for cell in answers if cell.cell_type == "markdown"):
            cell.source = text or f"Simulated answer {number}: $2x = x + x$."
        if callable(self.trouble(number)):
            self.trouble(number)(notebook)
        return nbformat.writes(notebook)

    def hand_in(self, number, trouble):
        own, work = self.simulation.file_name, self.work(number)
        first = next(iter(self.simulation.model))  # the first exercise's function

        def name(file=own, upload=0, late=""):
            who = f"student{number:03}simulated{late}_{canvas_id(number)}"
            return f"{who}_{9000 + upload + number}_{file}"

        def story(seed):
            return " ".join(random.Random(seed).sample(STORY.split(), len(STORY.split())))

        match trouble:
            case "late" | "late, with an extension":
                self.files[name(late="_LATE")] = work
            case "two files":
                draft = nbformat.reads(work, 4)
                next(
                    filter(is_solution, draft.cells)
                ).source += f"\n\ndef {first}(*_):\n    return 0"
                self.files |= {name(): nbformat.writes(draft), name("final.ipynb", 1000): work}
            case "cut short":
                self.files[name()] = work[:300]
            case "a PDF":
                self.files[name("answers.pdf")] = b"%PDF-1.4\n\0"
            case "a missing package":
                wrapped = nbformat.reads(work, 4)
                next(
                    filter(is_solution, wrapped.cells)
                ).source = f"import tidy\n\ndef {first}(*given):\n    return tidy.{first}(*given)"
                self.files[name()] = nbformat.writes(wrapped)
            case "a stranger's id":
                self.files[f"stranger_{90000 + number}_{number}_{own}"] = work
            case "handed in for two":
                self.files[f"sim{number:03} and sim{number + 1:03}.ipynb"] = self.work(
                    number, story(number)
                )
            case "the second of the two" | "absent":
                pass
            case "resubmits":
                self.files[name()], self.later[name(upload=1000)] = (
                    work,
                    self.work(number, "Better."),
                )
            case "resubmits a damaged file":
                self.files[name()], self.later[name(upload=1000)] = work, work[:300]
            case "copies" | "is copied":
                self.files[name()] = self.work(number, story(number - (trouble == "is copied")))
            case "holds the key":
                self.files[name()] = (self.source / own).read_bytes()
            case "a zip":
                self.files[name("work.zip")] = zipped({f"work/{own}": work})
            case _:
                self.files[name()] = work

    def write(self, folder, assignment, points):
        (folder / "submissions.zip").write_bytes(zipped(self.files))
        (folder / "later.zip").write_bytes(zipped(self.later))
        rows = [
            [
                "Student",
                "ID",
                "SIS User ID",
                "SIS Login ID",
                "Section",
                "Quiz (7)",
                f"{assignment} (8)",
            ],
            ["    Points Possible", "", "", "", "", "5.00", f"{points:.2f}"],
            *(
                [f"Student {n:03}, Simulated", canvas_id(n), "", f"sim{n:03}", "A", "4", ""]
                for n in self.numbers
            ),
            ["Student, Test", "77", "", "0a1b", "", "", ""],
        ]
        write_sheet(folder / "roster.csv", rows)
