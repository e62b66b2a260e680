"""`course validate`"""

from pathlib import Path

import click

from course_tools.grading.validation import validate_notebook


@click.command()
@click.argument(
    "notebooks",
    nargs=-1,
    required=True,
    type=click.Path(exists=True, dir_okay=False, path_type=Path),
)
def validate(notebooks: tuple[Path, ...]) -> None:
    """Say which exercises of your NOTEBOOKS are right, wrong or not started.

    This is the Validate button. It runs the saved notebook afresh, with the grader's repairs and
    limits, so what passes here earns its visible points. It fails unless every exercise is done,
    other than a lesson's optional ones.

    \b
    Example:
      course validate workspace/assignments/ps1_model_and_cost/ps1_model_and_cost.ipynb
    """
    passed = True
    for path in notebooks:
        found = validate_notebook(path)
        click.echo(f"{path.name}\n{found}")
        passed &= found.passed
    if not passed:
        raise SystemExit(1)
