"""What `course init` and `course lab` say of the files that they have changed."""

from pathlib import Path

import click


def echo_paths(heading: str, paths: list[Path], folder: Path) -> None:
    if paths:
        click.echo(f"{heading}:")
    for path in paths:
        click.echo(f"  {path.relative_to(folder)}")
