"""`course lab` lays out a workspace, keeps every edit, and never shows the answers."""

from contextlib import suppress
from pathlib import Path

import nbformat
import pytest
from click.testing import CliRunner
from nbconvert.preprocessors import ClearOutputPreprocessor

from course_tools.cli import main

ROOT = Path(__file__).parents[3]


@pytest.fixture
def lab(tmp_path, monkeypatch):
    """Runs the command up to the start of JupyterLab, which tests/browser/ covers."""
    started = []
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr("course_tools.commands.lab.run_jupyterlab", lambda *a: started.append(a))
    return lambda *arguments: (CliRunner().invoke(main, ["lab", *arguments]), started)


def code_of(notebook):
    return [cell for cell in notebook.cells if cell.cell_type == "code"]


def test_a_workspace_holds_the_lessons_and_the_released_assignments(lab, tmp_path):
    _, started = lab("--port", "8890")
    workspace = tmp_path.resolve() / "workspace"
    assert started == [(workspace, ["--port", "8890"])]
    assert {path.name for path in workspace.glob("[!.]*")} <= {"assignments", "docs", "lessons"}
    for original, copy in [("notebooks", "lessons"), ("release", "assignments")]:
        for path in [*(ROOT / original).glob("*.ipynb"), *(ROOT / original).glob("[!.]*/*.*")]:
            copied = workspace / copy / path.relative_to(ROOT / original)
            if path.suffix == ".ipynb":
                cleared, _ = ClearOutputPreprocessor().preprocess(nbformat.read(path, 4), {})
                assert code_of(nbformat.read(copied, 4)) == code_of(cleared)
            else:
                assert copied.read_bytes() == path.read_bytes()
    assert (workspace / "lessons/00_welcome.ipynb").is_file()
    assert (workspace / "assignments/ps1_model_and_cost/ps1_model_and_cost.ipynb").is_file()


@pytest.mark.parametrize(
    "typed", ["mine --ip ::1 --debug", "--ip ::1 mine --debug", "--ip ::1 --debug mine"]
)
def test_the_folder_may_stand_among_the_flags(lab, tmp_path, typed):
    _, started = lab(*typed.split())
    assert started == [(tmp_path.resolve() / "mine", ["--ip", "::1", "--debug"])]


@pytest.mark.parametrize("typed", ["my work", "--notebook-dir ..", "--ServerApp.root_dir=.."])
def test_a_second_folder_is_refused(lab, tmp_path, typed):
    result, started = lab(*typed.split())
    assert "Name one folder" in result.output
    assert (started, list(tmp_path.iterdir())) == ([], [])


def test_a_second_run_keeps_edits_and_adds_what_is_missing(lab, tmp_path):
    lab("my work")
    lessons = tmp_path / "my work" / "lessons"
    (lessons / "01_plotting_the_data.ipynb").write_text("edited")
    (lessons / "00_welcome.ipynb").rename(lessons / "notes.ipynb")
    result, _ = lab("my work")
    assert "new files: 1)" in result.output
    assert (lessons / "01_plotting_the_data.ipynb").read_text() == "edited"
    assert (lessons / "00_welcome.ipynb").read_bytes() == (lessons / "notes.ipynb").read_bytes()


@pytest.mark.parametrize("folder", [".", "..", "source", "source/new", "link"])
def test_a_folder_that_would_show_the_answers_is_refused(lab, course, monkeypatch, folder):
    monkeypatch.chdir(course.root)
    with suppress(OSError):  # Windows lets only some users make one
        (course.root / "link").symlink_to(course.root)
    if folder == "link" and not (course.root / folder).is_symlink():
        pytest.skip("this system made no symbolic link")
    result, started = lab(folder)
    assert (result.exit_code, started) == (1, [])
    assert "would show the answers" in result.output
    assert not (course.root / folder / "lessons").exists()


def test_another_copy_of_the_course_below_the_folder_is_noticed(lab, tmp_path):
    (tmp_path / "home/teaching/course/source").mkdir(parents=True)
    (tmp_path / "home/teaching/course/nbgrader_config.py").touch()
    result, _ = lab("home")
    assert "would show the answers" in result.output


def test_a_file_in_the_way_is_a_one_line_error(lab, tmp_path):
    (tmp_path / "taken").write_text("mine")
    result, _ = lab("taken")
    assert (result.exit_code, result.output.count("\n")) == (1, 1)
    assert (tmp_path / "taken").read_text() == "mine"
