"""The error that commands show as one line."""

import click


class CourseError(click.ClickException):
    """A problem the user can fix. The message names the cause and the next step."""
