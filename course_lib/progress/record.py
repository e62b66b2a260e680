"""The last verdict on each exercise, kept in one small file at the top of the workspace."""

import json
from collections.abc import Iterable
from contextlib import suppress
from pathlib import Path

from course_lib.progress.places import workspace_around

RECORD = ".progress.json"

Key = tuple[str, str, str]  # the notebook's folder, the exercise, and its part or ""


def remember(name: str, parts: Iterable[str], outcome: str) -> None:
    """Note a verdict. Outside a workspace, or in one that cannot be written to, do nothing."""
    with suppress(OSError):
        folder = Path.cwd()
        if (workspace := workspace_around(folder)) is None:
            return
        verdicts = read_verdicts(workspace)
        keys = [(folder.relative_to(workspace).as_posix(), name, part) for part in parts]
        if any(verdicts.get(key, "not started") != outcome for key in keys):
            rows = [[*key, old] for key, old in verdicts.items() if key not in keys]
            rows += [[*key, outcome] for key in keys if outcome != "not started"]
            (workspace / RECORD).write_text(json.dumps(rows), encoding="utf-8")


def read_verdicts(workspace: Path) -> dict[Key, str]:
    """The "right" and "wrong" verdicts, with the one that changed most recently last.

    A damaged file counts as empty, since the saved notebooks hold the same verdicts.
    """
    try:
        rows = json.loads((workspace / RECORD).read_bytes())
        return {(a, b, c): outcome for a, b, c, outcome in rows if outcome in ("right", "wrong")}
    except (OSError, ValueError, TypeError):
        return {}
