"""Runs the commands in the guides, as they are written there."""

import csv
import os
import re
import shlex
import stat
import sys
from pathlib import Path
from urllib.parse import urlparse
from urllib.request import url2pathname

import nbformat
import pytest
from bs4 import BeautifulSoup
from click.testing import CliRunner
from running import CHECKOUT, run

from course_tools.cli import COMMANDS, main
from course_tools.course import Course
from course_tools.demo.students import Simulation
from course_tools.gradebook.class_results import class_results

PS1 = "ps1_model_and_cost"
NOISE = re.compile("Warning|Traceback|ERROR|checksum|without encryption|invalid")


def blocks(guide, heading, language="bash"):
    text = (CHECKOUT / "docs" / guide).read_text(encoding="utf-8")
    section = text.split(f"\n## {heading}\n")[1].split("\n## ")[0]
    return re.findall(rf"^```{language}\n(.*?)^```", section, re.S | re.M)


def commands(heading, guide="instructor.md"):
    return [shlex.split(line) for block in blocks(guide, heading) for line in block.splitlines()]


def rows(path, key):
    with path.open(encoding="utf-8-sig", newline="") as file:
        return {row[key]: row for row in csv.DictReader(file)}


def snapshot(folder):
    return {path: path.read_bytes() for path in folder.rglob("*") if path.is_file()}


@pytest.mark.parametrize("name", COMMANDS)
def test_help_has_an_example(name):
    assert re.search(
        rf"Examples?:\n +course {name}\b", CliRunner().invoke(main, [name, "-h"]).output
    )


@pytest.mark.parametrize("command", ["release", "feedback", "report"])
def test_errors_are_one_line_with_the_next_step(command, course, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    outside = CliRunner().invoke(main, [command, PS1])
    assert re.fullmatch("Error: .*Change into your copy.*\n", outside.output)
    monkeypatch.chdir(course.root)
    assert re.fullmatch(f"Error: .*{PS1}.*\n", CliRunner().invoke(main, [command, "ps9"]).output)


def test_the_lms_page_uses_only_commands_that_are_run_here():
    text = (CHECKOUT / "docs/lms.md").read_text(encoding="utf-8")
    shown = [shlex.split(line) for line in re.findall("^(?:course|nbgrader) .*", text, re.M)]
    tested = commands("With an LMS") + commands("Due dates and late penalties")
    assert shown and [command for command in shown if command not in tested] == []


def test_the_students_command(tmp_path):
    (command,) = commands("Your files", "student.md")
    run(tmp_path, *command, "--version")  # tests/browser/ lets JupyterLab start
    assert (tmp_path / "my_work/lessons/00_welcome.ipynb").is_file()


def test_the_demo_takes_the_guides_path_and_leaves_the_course_alone(course, tmp_path):
    before = snapshot(course.root)
    (command,) = commands("See it first")
    output = run(course, *command, env=os.environ | {"TMPDIR": str(tmp_path)}).stdout
    assert snapshot(course.root) == before
    assert not NOISE.search(output)
    ran = re.findall(r"^\$ (.*?)(?: --unconfined)?$", output, re.M)
    by_a_person = commands("With an LMS")[3]  # tests/browser/ runs this one
    assert by_a_person == ["course", "mark", PS1]
    assert list(map(shlex.split, ran)) == [c for c in commands("With an LMS") if c != by_a_person]

    report = Path(url2pathname(urlparse(re.search(r"Class report +(\S+)", output)[1]).path))
    demo = Course.find(report.parent)
    text = BeautifulSoup(report.read_text(encoding="utf-8"), "html.parser").get_text()
    for expected in [
        "divides by m, not 2m",
        "unreadable",
        "not marked yet",
        "Work is like another's",
        "Simulated Student 30",
    ]:
        assert expected in text
    assert len(list(demo.root.glob("feedback/*/*/*.html"))) == 29
    marks = {key: row[f"{PS1} (101)"] for key, row in rows(demo.root / "marks.csv", "ID").items()}
    blank = [student for student, mark in marks.items() if not mark]
    assert len(blank) == 5  # absent, unreadable, and three that the marker left
    assert {"4412", "4430"} < set(blank)
    late = (demo.feedback("4404", PS1) / f"{PS1}.html").read_text(encoding="utf-8")
    assert "late penalty" in late

    again = run(course, *command, demo.root, check=False)
    assert re.fullmatch("Error: .* is not empty.*\n", again.stdout)


@pytest.mark.skipif(sys.platform == "win32", reason="nbgrader has no exchange on Windows")
def test_nbgraders_own_cycle_with_a_due_date(course, tmp_path):
    environment = os.environ | {"JUPYTER_DATA_DIR": str(tmp_path), "IPYTHONDIR": str(tmp_path)}
    simulation = Simulation(course, PS1)
    others = {
        "untouched": simulation.released,
        "wrong": simulation.notebook({"compute_cost": ("(2 * m)", "m")}),
        "late": simulation.notebook(skipped=["explain_the_cost"]),
    }
    for student, notebook in others.items():
        course.submitted(student, PS1).mkdir(parents=True)
        nbformat.write(notebook, course.submitted(student, PS1) / f"{PS1}.ipynb")
        (course.submitted(student, PS1) / "submission_secret.txt").write_text(student)
        when = "2027-02-02 17:01" if student == "late" else "2027-02-01 17:00"
        (course.submitted(student, PS1) / "timestamp.txt").write_text(f"{when}:00 UTC")
    (rule,) = blocks("instructor.md", "Due dates and late penalties", "python")
    with (course.root / "nbgrader_config.py").open("a") as settings:
        settings.write(rule)
    released = snapshot(course.release(PS1))

    printed = {}
    for command in commands("Due dates and late penalties") + commands("With nbgrader's exchange"):
        printed[command[1]] = run(course, *command, env=environment).stdout
        assert not NOISE.search(printed[command[1]]), printed[command[1]]
        if command[1] == "fetch_assignment":
            nbformat.write(simulation.notebook(), course.root / PS1 / f"{PS1}.ipynb")

    assert snapshot(course.release(PS1)) == released  # what `course release` wrote
    assert "Success!" in printed["validate"]
    assert stat.S_IMODE((course.root / "exchange").stat().st_mode) == 0o700
    grades = rows(course.root / "grades.csv", "student_id")
    (me,) = grades.keys() - others.keys()
    assert {name: (row["raw_score"], row["score"]) for name, row in grades.items()} == {
        me: ("27.0", ""),  # every automatic point; the written answer waits for a person
        "wrong": ("23.0", ""),
        "untouched": ("0.0", "0.0"),
        "late": ("27.0", "21.6"),  # a day and a minute: 20% off
    }
    (fetched,) = course.root.glob(f"{PS1}/feedback/*/{PS1}.html")
    assert "Your answer" in fetched.read_text(encoding="utf-8")

    with course.gradebook() as gradebook:
        gradebook.grant_extension(PS1, "late", days=2)
    assert class_results(Course.find(course.root), PS1)["late"].score == 27
