"""Lists of students and files, printed under a heading."""

from collections.abc import Iterable

import click

from course_tools.pages.table import printable


def echo_list(heading: str, items: Iterable[tuple[str, str]]) -> None:
    """Each item is a name and a remark, which may be empty. An empty list prints nothing."""
    lines = [f"{name}: {remark}" if remark else name for name, remark in items]
    if lines:
        click.echo(f"\n{heading} ({len(lines)}):")
    for line in lines:
        click.echo(f"  {printable(line)}")
