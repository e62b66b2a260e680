"""`course lab`"""

from pathlib import Path

import click

from course_tools.commands.changes import echo_paths
from course_tools.folder.adding import add
from course_tools.workspace.following import course_of, follow_folder
from course_tools.workspace.jupyter import folder_and_flags, run_jupyterlab
from course_tools.workspace.material import lay_out, refuse_if_answers_would_show


@click.command(context_settings={"ignore_unknown_options": True}, options_metavar="")
@click.argument("arguments", nargs=-1, type=click.UNPROCESSED, metavar="[DIR] [JUPYTERLAB FLAGS]")
@click.option(
    "--add",
    "downloads",
    metavar="FILE.zip",
    multiple=True,
    type=click.Path(exists=True, path_type=Path),
    help="Add your instructor's pack or handout. The workspace then follows their course.",
)
def lab(arguments: tuple[str, ...], downloads: tuple[Path, ...]) -> None:
    """Open the lessons and assignments in JupyterLab.

    Your copy lives in DIR, by default ./workspace. Running this again keeps every edit and adds
    what is new. If a notebook in which you have typed has changed, the new one arrives beside it,
    as NAME.v2.ipynb. For a fresh copy of a notebook, rename yours first.

    \b
    Example:
      course lab
      course lab --add week2.zip
      course lab my_work --no-browser --port 8890
    """
    folder, flags = folder_and_flags(arguments)
    workspace = Path(folder).expanduser().resolve()
    refuse_if_answers_would_show(workspace)
    for download in downloads:
        if not add(workspace, download):
            click.echo(f"{download.name} was not needed: you have a later pack already.")
    follow_folder(workspace, Path.cwd().resolve())
    files, origin = course_of(workspace)
    changes = lay_out(workspace, files)
    click.echo(f"Your work is in {workspace} (new files: {len(changes.added)}).")
    click.echo(f"It follows {origin}.")
    for heading, paths in {
        "These have changed in the course. Each stands beside your own copy": changes.beside,
        "These held nothing of yours, and were brought up to date": changes.replaced,
        "An exercises file was not the course's. The one that you had is now": changes.set_aside,
    }.items():
        echo_paths(heading, paths, workspace)
    if changes.removed:
        click.echo(
            f"Untouched files that this course does not have: {len(changes.removed)} removed."
        )
    click.echo("Starting JupyterLab. To stop it, save your work and press Ctrl+C here twice.")
    run_jupyterlab(workspace, flags)
