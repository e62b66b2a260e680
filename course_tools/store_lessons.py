"""Run lessons and store their outputs in place: python -m course_tools.store_lessons FILE..."""

import sys
from pathlib import Path

import nbformat
from nbclient import NotebookClient

from course_tools.course import put_scripts_on_path
from course_tools.workspace.stills import keep_stills


def store(path: Path) -> None:
    """Stored, a lesson has stills for its explorers, and no trace of when or where it ran."""
    lesson = nbformat.read(path, as_version=4)
    NotebookClient(
        lesson,
        record_timing=False,
        store_widget_state=False,
        coalesce_streams=True,
        resources={"metadata": {"path": path.parent}},
    ).execute()
    keep_stills({"type": "notebook", "content": lesson})
    lesson.metadata = {
        "kernelspec": lesson.metadata.kernelspec,
        "language_info": {"name": "python"},
    }
    nbformat.write(lesson, path)


if __name__ == "__main__":
    put_scripts_on_path()
    for name in sys.argv[1:]:
        store(Path(name))
