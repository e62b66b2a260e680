"""`course site`"""

from importlib.util import find_spec
from pathlib import Path

import click

from course_tools.errors import CourseError

EXTRA = [
    "furo",
    "jupyterlite_core",
    "jupyterlite_pyodide_kernel",
    "myst_nb",
    "sphinx-mathjax-offline",
]


@click.command()
@click.argument("folder", metavar="DIR", type=click.Path(path_type=Path))
@click.option(
    "--without",
    metavar="ASSIGNMENT",
    multiple=True,
    envvar="COURSE_SITE_WITHOUT",
    help="Leave out an assignment that is not yet due. Repeat it for each.",
)
@click.option(
    "--pyodide",
    metavar="ARCHIVE",
    type=click.Path(exists=True, dir_okay=False, path_type=Path),
    help="A Pyodide release (.tar.bz2) to put in the site. Without it, the lab loads Python from "
    "Pyodide's own host.",
)
def site(folder: Path, without: tuple[str, ...], pyodide: Path | None) -> None:
    """Build the course's website in DIR.

    It holds a book to read, and a lab in which the lessons and the released assignments run in
    the browser. Any web host can serve the folder. Building again replaces the last build.

    \b
    Example:
      course site site --without ps4_house_prices
    """
    if not all(map(find_spec, EXTRA)):
        raise CourseError(
            "The site's tools are not installed. In the course's folder, run "
            'pip install -e ".[site]" or, with uv, start the command with uv run --extra site.'
        )
    from course_tools.site.publishing import build_site, find_root, released  # slow for --help

    root, folder = find_root(Path.cwd().resolve()), folder.expanduser().resolve()
    left_out = [Path(name).name for name in without]
    click.echo("Building the book and the lab.")
    for warning in build_site(root, folder, left_out, pyodide):
        click.echo(warning, err=True)
    included = [name for name in released(root) if name not in left_out]
    click.echo(f"Wrote {folder}, with these assignments: {', '.join(included) or 'none'}.")
    click.echo(f'To see it, run python -m http.server --bind 127.0.0.1 --directory "{folder}"')
