"""Runs the project's commands as a user would, from an environment that is not activated."""

import subprocess
import sysconfig
from pathlib import Path

CHECKOUT = Path(__file__).parents[1]


def script(name):
    return str(Path(sysconfig.get_path("scripts")) / name)


def run(where, program, *arguments, check=True, **options):
    """`where` is a Course or a folder. Standard error is merged into the result's `stdout`."""
    done = subprocess.run(
        [script(program), *map(str, arguments)],
        cwd=where if isinstance(where, Path | str) else where.root,
        stdout=subprocess.PIPE,
        stderr=subprocess.STDOUT,
        stdin=subprocess.DEVNULL,
        encoding="utf-8",
        timeout=600,
        **options,
    )
    assert not (check and done.returncode), done.stdout
    return done
