"""A workspace meets a course that has changed."""

import hashlib
import json
import shutil

import nbformat
import pytest
from nbformat.v4 import new_code_cell, new_markdown_cell, new_notebook, new_output

from course_tools.errors import CourseError
from course_tools.workspace.delivery import DELIVERED, Changes
from course_tools.workspace.material import lay_out


@pytest.fixture
def material(tmp_path):
    folder = tmp_path / "material"
    (folder / "notebooks").mkdir(parents=True)
    (folder / "release/ps").mkdir(parents=True)
    links = "# Hello\n[A](01_a.ipynb), [set](../assignments/ps/ps.ipynb#top)"
    write(folder / "notebooks/00_welcome.ipynb", links, "show_progress()", "progress")
    write(folder / "notebooks/01_a.ipynb", "# A\n[On](02_b.ipynb)")
    write(folder / "notebooks/02_b.ipynb", "# B")
    write(folder / "release/ps/ps.ipynb", "# Set")
    (folder / "release/ps/ps_exercises.py").write_text("EXERCISES = []\n")
    (folder / "release/ps/data.csv").write_text("1,2\n")
    return folder


@pytest.fixture
def workspace(material, tmp_path):
    lay_out(tmp_path / "mine", material)
    return tmp_path.resolve() / "mine"


def write(path, text, code='check("f", f)', name="code", printed="stored"):
    cell = new_code_cell(code, id=name, execution_count=1)
    cell.outputs = [new_output("stream", text=printed)]
    nbformat.write(new_notebook(cells=[new_markdown_cell(text, id="text"), cell]), path)


def cells(path):
    return nbformat.read(path, as_version=4).cells


def contents(folder):
    return {path: path.read_bytes() for path in folder.rglob("[!.]*") if path.is_file()}


def add_a_note(path):
    notebook = nbformat.read(path, as_version=4)
    notebook.cells.append(new_markdown_cell("My notes"))
    nbformat.write(notebook, path)


def test_a_changed_notebook_arrives_once_beside_the_students(material, workspace):
    write(workspace / "lessons/01_a.ipynb", "my notes", "my code")
    write(workspace / "lessons/02_b.ipynb", "# B", "my code")
    add_a_note(workspace / "assignments/ps/ps.ipynb")
    write(material / "notebooks/01_a.ipynb", "# A, better\n[On](02_b.ipynb)")
    write(material / "notebooks/02_b.ipynb", "# B", "only the code has changed")
    write(material / "release/ps/ps.ipynb", "# Set, corrected")
    before = contents(workspace)
    del before[welcome := workspace / "lessons/00_welcome.ipynb"]
    names = ["lessons/01_a.v2.ipynb", "lessons/02_b.v2.ipynb", "assignments/ps/ps.v2.ipynb"]
    assert lay_out(workspace, material) == Changes(beside=[workspace / name for name in names])
    assert before.items() <= contents(workspace).items()
    assert cells(workspace / names[0])[0].source == "# A, better\n[On](02_b.v2.ipynb)"
    text, progress = cells(welcome)
    assert "[A](01_a.v2.ipynb), [set](../assignments/ps/ps.v2.ipynb#top)" in text.source
    assert "(01_a.v2.ipynb) (**new version**)" in progress.outputs[0].data["text/markdown"]

    add_a_note(workspace / names[0])
    before = contents(workspace)
    assert lay_out(workspace, material) == Changes() and contents(workspace) == before

    write(material / "notebooks/01_a.ipynb", "# A, best")
    assert lay_out(workspace, material).beside == [workspace / "lessons/01_a.v3.ipynb"]
    assert "[A](01_a.v3.ipynb)" in cells(welcome)[0].source


def test_a_notebook_that_was_only_run_is_replaced(material, workspace):
    theirs = workspace / "lessons/02_b.ipynb"
    notebook = nbformat.read(theirs, as_version=4)
    notebook.cells[1].update(execution_count=1, outputs=[new_output("stream", text="ran")])
    notebook.cells.append(new_code_cell())  # as Shift+Enter adds at the end
    notebook.metadata.language_info = {"name": "python", "version": "3.13"}
    nbformat.write(notebook, theirs)
    write(material / "notebooks/02_b.ipynb", "# B, better")
    assert lay_out(workspace, material) == Changes(replaced=[theirs])
    assert cells(theirs)[0].source == "# B, better"


def test_the_notes_of_version_2_still_tell_what_has_changed(material, workspace):
    notes = {}
    for name in ("01_a.ipynb", "02_b.ipynb"):
        given = nbformat.read(material / "notebooks" / name, as_version=4)
        given.cells[1].update(outputs=[], execution_count=None)
        text = nbformat.writes(given) + "\n"
        notes[f"lessons/{name}"] = [name, hashlib.sha256(text.encode()).hexdigest()]
        write(workspace / "lessons" / name, "all of it is mine now")
    (workspace / DELIVERED).write_text(json.dumps(notes))
    write(material / "notebooks/02_b.ipynb", "# B", "other code")
    assert lay_out(workspace, material) == Changes(beside=[workspace / "lessons/02_b.v2.ipynb"])


def test_new_stored_outputs_are_no_change(material, workspace):
    write(material / "notebooks/02_b.ipynb", "# B", printed="another number")
    assert lay_out(workspace, material) == Changes()


@pytest.mark.parametrize("notes", [None, "", "[]", '{"lessons/01_a.ipynb": 3}'])
def test_a_workspace_with_no_notes_gets_only_what_differs(material, workspace, notes):
    (workspace / DELIVERED).unlink() if notes is None else (workspace / DELIVERED).write_text(notes)
    write(workspace / "lessons/01_a.ipynb", "# A\n[On](02_b.ipynb)", "my answer")
    write(workspace / "lessons/00_welcome.ipynb", "# An older welcome")
    before = contents(workspace)
    assert lay_out(workspace, material) == Changes(
        beside=[workspace / "lessons/00_welcome.v2.ipynb"]
    )
    assert before.items() <= contents(workspace).items()


def test_the_new_version_may_be_given_the_old_name(material, workspace):
    add_a_note(workspace / "lessons/02_b.ipynb")
    write(material / "notebooks/02_b.ipynb", "# B, better")
    (new,) = lay_out(workspace, material).beside
    new.replace(workspace / "lessons/02_b.ipynb")
    assert lay_out(workspace, material) == Changes()


def test_a_workspace_may_move(material, workspace, tmp_path):
    assert lay_out(shutil.move(workspace, tmp_path / "moved"), material) == Changes()


def test_an_exercises_file_is_kept_current_and_edits_are_set_aside(material, workspace):
    ours = material / "release/ps/ps_exercises.py"
    theirs = workspace / "assignments/ps/ps_exercises.py"
    ours.write_text("EXERCISES = [1]\n")
    assert lay_out(workspace, material) == Changes() and theirs.read_text() == ours.read_text()
    for typed in ("# my first note", "# my second note"):
        theirs.write_text(typed)
        (kept,) = lay_out(workspace, material).set_aside
        assert (kept.read_text(), theirs.read_text()) == (typed, ours.read_text())
    assert list(theirs.parent.glob("*_exercises.py")) == [theirs]
    assert len(list(theirs.parent.glob("*your_edits*"))) == 2


def test_corrected_data_replaces_only_data_that_is_untouched(material, workspace):
    ours, theirs = material / "release/ps/data.csv", workspace / "assignments/ps/data.csv"
    ours.write_text("3,4\n")
    assert lay_out(workspace, material).replaced == [theirs] and theirs.read_text() == "3,4\n"
    theirs.write_text("my rows")
    assert lay_out(workspace, material) == Changes()
    ours.write_text("5,6\n")
    (new,) = lay_out(workspace, material).beside
    assert (theirs.read_text(), new.name, new.read_text()) == ("my rows", "data.v2.csv", "5,6\n")


def test_what_a_student_typed_on_the_welcome_page_stays(material, workspace):
    welcome = workspace / "lessons/00_welcome.ipynb"
    notebook = json.loads(welcome.read_bytes())
    notebook["cells"].append(new_markdown_cell("Mes notes, 笔记"))
    welcome.write_text(json.dumps(notebook))
    write(workspace / "lessons/01_a.ipynb", "# A", 'def f():\n    return 1\ncheck("f", f)')
    lay_out(workspace, material)
    _, progress, mine = cells(welcome)
    assert progress.outputs[0].data["text/markdown"].startswith("**Go on with [A, exercise")
    assert mine.source == "Mes notes, 笔记"


def test_a_damaged_notebook_in_the_course_is_named(material, tmp_path):
    (material / "notebooks/02_b.ipynb").write_text("<<<<<<< HEAD")
    with pytest.raises(CourseError, match="02_b.ipynb is not a notebook"):
        lay_out(tmp_path / "mine", material)


def test_the_glossary_lies_where_a_lessons_link_leads(material, workspace):
    (material / "docs").mkdir()
    for name in ("glossary.md", "instructor.md"):
        (material / "docs" / name).write_text(name)
    assert lay_out(workspace, material).added == [
        (workspace / "lessons/../docs/glossary.md").resolve()
    ]
