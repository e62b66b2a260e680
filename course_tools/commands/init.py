"""`course init`"""

from pathlib import Path

import click

from course_tools.commands.changes import echo_paths
from course_tools.course import CONFIG_FILE
from course_tools.folder.starting import add_settings, is_anothers_course, start


@click.command()
@click.argument("folder", metavar="DIR", type=click.Path(file_okay=False, path_type=Path))
def init(folder: Path) -> None:
    """Make a course of your own in DIR, with lessons that you can edit.

    Run in a checkout of the project, this takes its assignments too. In an nbgrader course that
    you have already, it adds only the settings. Run again after an upgrade, it brings the changed
    lessons: beside those that you edited, and never back from those that you deleted.

    \b
    Example:
      course init my_course
    """
    folder = folder.expanduser().resolve()
    if is_anothers_course(folder):
        did = "Added our settings to" if add_settings(folder) else "Our settings are already in"
        click.echo(f"{did} {folder / CONFIG_FILE}. The course's other files are as they were.")
        return
    is_new = not (folder / CONFIG_FILE).exists()
    changes, remarks = start(folder, Path.cwd().resolve())
    if is_new:
        click.echo(f"Made a course in {folder}, with its lessons in notebooks/.")
    else:
        echo_paths("New", changes.added, folder)
    echo_paths("Brought up to date, as you had not changed them", changes.replaced, folder)
    echo_paths("Beside yours, which students get until you replace them", changes.beside, folder)
    for remark in remarks:
        click.echo(remark)
    if is_new:
        click.echo("In that folder, `course lab` shows it as students will see it.")
    elif not (changes.added or changes.replaced or changes.beside or remarks):
        click.echo(f"{folder} is up to date.")
