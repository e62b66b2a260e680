"""What Canvas would give the instructor of a simulated class: a download and a gradebook sheet."""

import codecs
import copy
import csv
import zipfile
from pathlib import Path

import nbformat
from nbformat import NotebookNode
from nbgrader.utils import is_grade, is_solution

from course_tools.demo.students import Simulation

CLASS = range(1, 31)
ABSENT, LATE, RENAMED, CUT_SHORT, BYTE_ORDER_MARK = 30, 4, 7, 12, 15
COPIER, COPIED = 20, 14


def canvas_id(number: int) -> str:
    return str(4400 + number)


def _paste_an_answer_twice(notebook: NotebookNode) -> None:
    place = next(place for place, cell in enumerate(notebook.cells) if is_solution(cell))
    notebook.cells.insert(place, copy.deepcopy(notebook.cells[place]))
    notebook.cells[place].id = "pasted"


def _delete_the_tests(notebook: NotebookNode) -> None:
    notebook.cells = [cell for cell in notebook.cells if is_solution(cell) or not is_grade(cell)]


def _strip_the_metadata(notebook: NotebookNode) -> None:
    for cell in notebook.cells:
        cell.metadata = {}


def _leave_scratch_work(notebook: NotebookNode) -> None:
    notebook.cells.insert(2, nbformat.v4.new_code_cell("%time print(prices)", id="scratch"))


DAMAGE = {
    9: _paste_an_answer_twice,
    18: _delete_the_tests,
    21: _strip_the_metadata,
    26: _leave_scratch_work,
}


def write_download(simulation: Simulation, path: Path) -> None:
    with zipfile.ZipFile(path, "w", zipfile.ZIP_DEFLATED) as archive:
        for number in CLASS:
            if number != ABSENT:
                archive.writestr(_file_name(simulation, number), _content(simulation, number))


def _file_name(simulation: Simulation, number: int) -> str:
    name = simulation.file_name
    if number == RENAMED:
        name = name.replace(".ipynb", " (1).ipynb")
    late = "_LATE" if number == LATE else ""
    return f"student{number:02}simulated{late}_{canvas_id(number)}_{9000 + number}_{name}"


def _content(simulation: Simulation, number: int) -> bytes:
    notebook = simulation.student(COPIED if number == COPIER else number)
    if number in DAMAGE:
        DAMAGE[number](notebook)
    content = nbformat.writes(notebook).encode()
    if number == CUT_SHORT:
        return content[:300]
    return codecs.BOM_UTF8 + content if number == BYTE_ORDER_MARK else content


def write_roster(assignment: str, path: Path) -> None:
    with path.open("w", encoding="utf-8", newline="") as file:
        sheet = csv.writer(file)
        who = ["Student", "ID", "SIS User ID", "SIS Login ID", "Section"]
        sheet.writerow([*who, f"{assignment} (101)"])
        sheet.writerow(["    Points Possible", "", "", "", "", "100.00"])
        for number in CLASS:
            name = f"Student {number:02}, Simulated"
            sheet.writerow([name, canvas_id(number), f"{number:06}", f"sim{number:02}", "A", ""])
