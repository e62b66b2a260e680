"""Downloads and sheets of simulated students, laid out as Canvas and Moodle write them."""

import csv
import io
from zipfile import ZIP_DEFLATED, ZipFile, ZipInfo

MONDAY, TUESDAY = (2026, 10, 5, 9, 0, 0), (2026, 10, 6, 9, 0, 0)

CANVAS = [
    ["Student", "ID", "SIS User ID", "SIS Login ID", "Section", "Quiz (7)", "Small (8)", "Total"],
    ["    Points Possible", "", "", "", "", "5.00", "6.00", "(read only)"],
    ["Student 01, Simulated", "4401", "000731", "s01", "Größe A", "4.50", "", "4.50"],
    ["Student 02, Simulated", "4402", "000732", "s02", "Größe A", "", "", ""],
    ["Student 03, Simulated", "4403", "000733", "s03", "Größe B", "EX", "", ""],
    ["Student 04, Simulated", "4404", "000734", "s04", "Größe B", "", "", ""],
    ["Student 05, Simulated", "4405", "000735", "s05", "Größe B", "", "", ""],
]
MOODLE_HEADER = [
    *("Identifier", "Full name", "Email address", "Status", "Grade", "Maximum Grade"),
    *("Grade can be changed", "Last modified (submission)", "Last modified (grade)"),
    "Feedback comments",
]


def moodle_row(number, student, name=None, status="Submitted for grading", when="-"):
    name, email = name or f"Simulated Student {student:02}", f"S{student:02}@example.org"
    return [f"Participant {number}", name, email, status, "", "100.00", "Yes", when, "-", ""]


def write_sheet(path, rows, encoding="utf-8", **dialect):
    text = io.StringIO()
    csv.writer(text, **dialect).writerows(rows)
    path.write_bytes(text.getvalue().encode(encoding))
    return path


def read_sheet(path, encoding="utf-8", **dialect):
    with path.open(encoding=encoding, newline="") as file:
        return list(csv.reader(file, **dialect))


def zipped(files, saved=MONDAY):
    data = io.BytesIO()
    with ZipFile(data, "w") as archive:
        for name, content in files.items():
            archive.writestr(ZipInfo(name, saved), content, ZIP_DEFLATED)
    return data.getvalue()
