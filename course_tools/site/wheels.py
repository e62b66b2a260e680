"""Wheels for the browser's Python, packed from what is installed here, so nothing is downloaded.

That also keeps each widget's Python half at the version of its JavaScript half.
"""

import hashlib
import zipfile
from importlib.metadata import distribution, version
from pathlib import Path

import course_lib
from course_lib.progress.places import KERNEL_STARTUP
from course_tools.files import files_in

# What course_lib imports and Pyodide does not have. Each works as pure Python.
PACKAGES = ["chardet", "comm", "et_xmlfile", "ipyevents", "ipywidgets", "openpyxl"]
COMPILED = (".so", ".pyd", ".pyc")


def write_wheels(folder: Path) -> list[Path]:
    folder.mkdir(parents=True)
    wheels = [_library_wheel(folder)]
    for name in PACKAGES:
        installed = distribution(name)
        files = {
            file.as_posix(): file.read_binary()
            for file in installed.files or []
            if (file.parts[0] == name or file.name.upper().startswith(("LICEN", "AUTHORS")))
            and file.parts[0] != ".."
            and file.suffix not in COMPILED
            and "tests" not in file.parts
        }
        wheels.append(_write_wheel(folder, name, installed.version, files))
    return wheels


def _library_wheel(folder: Path) -> Path:
    """Its name changes with its content, so no browser goes on using an earlier one."""
    found = files_in(Path(course_lib.__file__).parent)
    files = {f"course_lib/{name}": path.read_bytes() for name, path in found.items()}
    edition = int(hashlib.sha256(repr(files).encode()).hexdigest()[:8], 16)
    release = f"{version('gradient-descent-course')}.post{edition}"
    startup = f"course_lib-{release}.data/data/etc/ipython/startup/course.py"
    files[startup] = KERNEL_STARTUP.read_bytes()
    return _write_wheel(folder, "course_lib", release, files)


def _write_wheel(folder: Path, name: str, release: str, files: dict[str, bytes]) -> Path:
    about = f"{name}-{release}.dist-info"
    files = files | {
        f"{about}/METADATA": f"Metadata-Version: 2.1\nName: {name}\nVersion: {release}\n".encode(),
        f"{about}/WHEEL": b"Wheel-Version: 1.0\nRoot-Is-Purelib: true\nTag: py3-none-any\n",
    }
    files[f"{about}/RECORD"] = "".join(f"{each},,\n" for each in files).encode()
    path = folder / f"{name}-{release}-py3-none-any.whl"
    with zipfile.ZipFile(path, "w") as wheel:
        for each, content in files.items():
            wheel.writestr(zipfile.ZipInfo(each), content, zipfile.ZIP_DEFLATED)
    return path
