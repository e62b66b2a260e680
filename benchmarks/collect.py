"""`course collect` against `nbgrader zip_collect` on a simulated Canvas download: CPU time."""

import resource
import shutil
import subprocess
import sys
import tempfile
from pathlib import Path
from zipfile import ZIP_DEFLATED, ZipFile

CHECKOUT = Path(__file__).parents[1]
NAME = "ps1_model_and_cost"
PATTERN = r".*_(?P<student_id>\d+)_\d+_(?P<file_id>ps1\w+)"
DOWNLOAD = f"downloaded/{NAME}/archive/submissions.zip"  # where nbgrader looks
COMMANDS = {
    "course": ["course_tools", "collect", NAME, DOWNLOAD, "--roster=roster.csv"],
    "nbgrader": [
        *("nbgrader", "zip_collect", NAME),
        f"--FileNameCollectorPlugin.named_regexp={PATTERN}",
    ],
}


def write_class(folder: Path, size: int) -> None:
    for name in ("source", "release"):
        shutil.copytree(CHECKOUT / name, folder / name)
    shutil.copy(CHECKOUT / "nbgrader_config.py", folder)
    (folder / DOWNLOAD).parent.mkdir(parents=True)
    notebook, ids = folder / "release" / NAME / f"{NAME}.ipynb", range(10_000, 10_000 + size)
    with ZipFile(folder / DOWNLOAD, "w", ZIP_DEFLATED) as archive:
        for number in ids:
            archive.write(notebook, f"simulated{number}_{number}_9{number}_{NAME}.ipynb")
    rows = ["Student,ID", *(f"Simulated {number},{number}" for number in ids)]
    (folder / "roster.csv").write_text("\n".join(rows))


def cpu_seconds(command: list[str], size: int) -> float:
    with tempfile.TemporaryDirectory() as name:
        write_class(Path(name), size)
        before = sum(resource.getrusage(resource.RUSAGE_CHILDREN)[:2])
        subprocess.run([sys.executable, "-m", *command], cwd=name, check=True, capture_output=True)
        assert len(list(Path(name).glob("submitted/*/*/*.ipynb"))) == size
        return sum(resource.getrusage(resource.RUSAGE_CHILDREN)[:2]) - before


if __name__ == "__main__":
    for size in (30, 2000):
        ours, theirs = (cpu_seconds(command, size) for command in COMMANDS.values())
        print(
            f"{size:5} students: {ours:.1f} s, nbgrader {theirs:.1f} s, ratio {theirs / ours:.1f}"
        )
