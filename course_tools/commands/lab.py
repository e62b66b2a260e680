"""`course lab`"""

from pathlib import Path

import click

from course_tools.workspace.jupyter import folder_and_flags, run_jupyterlab
from course_tools.workspace.material import lay_out, refuse_if_answers_would_show


@click.command(context_settings={"ignore_unknown_options": True}, options_metavar="")
@click.argument("arguments", nargs=-1, type=click.UNPROCESSED, metavar="[DIR] [JUPYTERLAB FLAGS]")
def lab(arguments: tuple[str, ...]) -> None:
    """Open the lessons and assignments in JupyterLab.

    Your copy lives in DIR, by default ./workspace. Running this again keeps every edit and adds
    what is new; a notebook that has changed arrives beside yours, as NAME.v2.ipynb. For a fresh
    copy of a notebook, rename yours first.

    \b
    Example:
      course lab
      course lab my_work --no-browser --port 8890
    """
    folder, flags = folder_and_flags(arguments)
    workspace = Path(folder).expanduser().resolve()
    refuse_if_answers_would_show(workspace)
    changes = lay_out(workspace)
    click.echo(f"Your work is in {workspace} (new files: {len(changes.added)}).")
    if changes.beside:
        click.echo("These have changed in the course. Each stands beside your own copy:")
        for path in changes.beside:
            click.echo(f"  {path.relative_to(workspace)}")
    for path in changes.set_aside:
        kept = path.relative_to(workspace)
        click.echo(f"An exercises file was not the course's. The one that you had is now {kept}.")
    click.echo("Starting JupyterLab. To stop it, save your work and press Ctrl+C here twice.")
    run_jupyterlab(workspace, flags)
