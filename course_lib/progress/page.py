"""The progress table on the welcome page. It is Markdown, which needs no kernel to be shown."""

import os
import re
from pathlib import Path
from urllib.parse import quote

from course_lib.progress.places import WELCOME, copy_number, first_copy, workspace_around
from course_lib.progress.saved import Task
from course_lib.progress.schedule import what_is_due
from course_lib.progress.states import OLDER, CopyProgress, progress_in, where_to_go_on

COLUMNS = {"Right": ("right", "written"), "Wrong": ("wrong",), "Not started": ("not started",)}
IF_ANY = {"Begun, not checked": "unchecked", "Passed an older check": OLDER}
ELSEWHERE = "In your own copy of the course, this shows what you have done and where to go on."
LEGEND = (
    "Each number leads to an exercise. The table is about your **saved** answers, so save first, "
    "and check an answer again after you change it. In an assignment, the check is the visible "
    "test; hidden tests and written answers are marked after you hand in."
)
OLDER_CHECKS = (
    "An answer that **passed an older check** was right before the course was updated. "
    "Run its check again to see whether it still is."
)
NEW_VERSIONS = (
    "Where a notebook has a **new version**, your earlier copy is still there, as you left it. "
    "For an assignment that you have begun, ask your instructor which version to hand in."
)


def show_progress() -> None:
    """Show what is right, wrong and not started in each lesson and assignment."""
    from IPython.display import display  # the checker imports this package, and needs no IPython

    here = Path.cwd()
    workspace = workspace_around(here)
    display(as_output(progress_page(workspace, here) if workspace else ELSEWHERE), raw=True)


def as_output(page: str) -> dict[str, str]:
    return {"text/markdown": page, "text/plain": page}


def progress_page(workspace: Path, here: Path) -> str:
    """The page, with links that work from a notebook in the folder `here`."""
    rows = progress_in(workspace)
    states = {state for each in rows for state in each.states.values()}
    columns = COLUMNS | {title: (state,) for title, state in IF_ANY.items() if state in states}
    table = [["Notebook", *columns], [":--"] * (len(columns) + 1)]
    for each in rows:
        tasks = each.notebook.tasks.values()
        cells = [[task for task in tasks if each.states[task.name] in s] for s in columns.values()]
        listed = [", ".join(_entry(each, task, here) for task in cell) for cell in cells]
        table.append([_name(workspace, each, here) + _which_file(each, rows), *listed])
    paragraphs = [
        _go_on(workspace, rows, here),
        *filter(None, [what_is_due(workspace)]),
        "\n".join(f"| {' | '.join(row)} |" for row in table),
        LEGEND,
    ]
    if OLDER in states:
        paragraphs.append(OLDER_CHECKS)
    if any(copy_number(each.notebook.path) > 1 for each in rows):
        paragraphs.append(NEW_VERSIONS)
    return "\n\n".join(paragraphs)


def _go_on(workspace: Path, rows: list[CopyProgress], here: Path) -> str:
    if (found := where_to_go_on(rows)) is None:
        if any(each.notebook.damaged for each in rows):
            return "**Nothing is left to do in the notebooks that could be read.**"
        if any(OLDER in each.states.values() for each in rows if not each.superseded):
            return "**All that is left is to check again what passed an older check.**"
        return "**You have finished every lesson and assignment.**"
    row, task = found
    title = _title(workspace, row)
    if row.begun:
        label = f"{title}, exercise {task.number}"
        return f"**Go on with {_link(label, row, here, task.cell)}.**"
    return f"**Next: {_link(title, row, here)}.**"


def _title(workspace: Path, row: CopyProgress) -> str:
    is_welcome = first_copy(row.notebook.path) == workspace / WELCOME
    return "Welcome" if is_welcome else row.notebook.title


def _name(workspace: Path, row: CopyProgress, here: Path) -> str:
    link = _link(_title(workspace, row), row, here)
    if row.notebook.damaged:
        return f"{link} (cannot be read; rename it to get a fresh copy)"
    if row.superseded:
        return f"{link} (your earlier copy)"
    return f"{link} (**new version**)" if copy_number(row.notebook.path) > 1 else link


def _which_file(row: CopyProgress, rows: list[CopyProgress]) -> str:
    """For a notebook that was renamed or duplicated, and so has another's title."""
    path, title = row.notebook.path, row.notebook.title
    alike = {first_copy(each.notebook.path) for each in rows if each.notebook.title == title}
    return f", in {_plain(path.name)}" if len(alike) > 1 else ""


def _entry(row: CopyProgress, task: Task, here: Path) -> str:
    link = _link(task.number, row, here, task.cell)
    if row.states[task.name] == "written":
        return f"{link} (written, not marked)"
    return f"{link} (optional)" if task.optional else link


def _link(text: str, row: CopyProgress, here: Path, cell: str = "") -> str:
    target = quote(Path(os.path.relpath(row.notebook.path, here)).as_posix())
    target += f"#cell-id={quote(str(cell))}" if cell else ""
    return f"[{_plain(text)}]({target})"


def _plain(text: str) -> str:
    return re.sub(r"[\\`*\[\]<>|$&~]|\b_|_\b", lambda sign: f"&#{ord(sign[0])};", text)
