"""`course site`"""

from importlib.util import find_spec
from pathlib import Path

import click

from course_tools.commands.pack import until, without
from course_tools.errors import CourseError
from course_tools.folder.selection import select

EXTRA = [
    "furo",
    "jupyterlite_core",
    "jupyterlite_pyodide_kernel",
    "myst_nb",
    "sphinx-mathjax-offline",
]


@click.command()
@click.argument("folder", metavar="DIR", type=click.Path(path_type=Path))
@without(envvar="COURSE_SITE_WITHOUT")
@until()
@click.option(
    "--pyodide",
    metavar="ARCHIVE",
    type=click.Path(exists=True, dir_okay=False, path_type=Path),
    help="A Pyodide release (.tar.bz2) to put in the site. Without it, the lab loads Python from "
    "Pyodide's own host.",
)
def site(folder: Path, without: tuple[str, ...], until: int | None, pyodide: Path | None) -> None:
    """Build the course's website in DIR.

    It holds a book to read, and a lab in which the lessons and the released assignments run in
    the browser. Any web host can serve the folder. Building again replaces the last build.

    \b
    Example:
      course site site --without ps4_house_prices
    """
    if not all(map(find_spec, EXTRA)):
        raise CourseError(
            "The site's tools are not installed. Install the course again as you did before, "
            'with [site] after its name, as in pip install -e ".[site]".'
        )
    from course_tools.site.publishing import build_site  # slow for --help

    chosen, folder = select(Path.cwd().resolve(), without, until), folder.expanduser().resolve()
    click.echo("Building the book and the lab.")
    for warning in build_site(chosen, folder, pyodide):
        click.echo(warning, err=True)
    click.echo("\n".join([f"Wrote {folder}", chosen.summary(), *chosen.remarks()]))
    click.echo(f'To see it, run python -m http.server --bind 127.0.0.1 --directory "{folder}"')
