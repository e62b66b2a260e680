"""What a cell prints and shows, within the limits, and what its child processes print."""

import base64
import io
import os
import sys
import tempfile
from collections.abc import Callable
from typing import IO, Any

from course_tools.sandbox import limits

DESCRIPTORS = {"stdout": 1, "stderr": 2}


class Outputs:
    """("stdout" | "stderr" | "text" | "png" | "error", content) pairs, capped as they arrive."""

    def __init__(self) -> None:
        self.items: list[list[Any]] = []
        self.room = limits.OUTPUT
        self.stderr = ""  # kept apart, since it fails a test however much else was printed
        self.files: dict[str, IO[bytes]] = {}
        self.in_child = False

    def capture_descriptors(self, scratch: str) -> None:
        """C code and child processes write to nameless files, which count as disk."""
        with open(os.devnull, "rb") as nothing:
            os.dup2(nothing.fileno(), 0)
        # On Windows such a file has a name, which the student's code would see.
        folder = os.path.dirname(scratch) if sys.platform == "win32" else scratch
        for name, descriptor in DESCRIPTORS.items():
            self.files[name] = tempfile.TemporaryFile(buffering=0, dir=folder)  # noqa: SIM115
            os.dup2(self.files[name].fileno(), descriptor)

    def collect(self) -> None:
        for name, file in self.files.items():
            if file.seek(0, os.SEEK_END):
                file.seek(0)
                self.add_text(name, file.read(4 * limits.OUTPUT).decode(errors="replace"))
                file.truncate(file.seek(0))

    def add_text(self, kind: str, text: str) -> None:
        if kind == "stderr":
            self.stderr += text[: limits.OUTPUT - len(self.stderr)]
        if self.room <= 0 or not text:
            return
        self.room -= len(text)
        if self.room <= 0:
            text = text[: len(text) + self.room] + "\n[output limit reached]\n"
        if self.items and self.items[-1][0] == kind and kind.startswith("std"):
            self.items[-1][1] += text
        else:
            self.items.append([kind, text])

    def add_bundle(self, data: dict[str, Any]) -> None:
        if "image/png" in data and self.room > 0:
            self.room -= limits.OUTPUT // 20
            png = data["image/png"]
            self.items.append(["png", base64.b64decode(png) if isinstance(png, str) else png])
        else:
            self.add_text("text", data.get("text/plain", ""))

    def take(self) -> list[Any]:
        self.collect()
        items, self.items, self.room, self.stderr = self.items, [], limits.OUTPUT, ""
        return items


OUTPUTS = Outputs()


class Stream(io.TextIOBase):
    encoding = "utf-8"

    def __init__(self, name: str, listener: Callable[[str], None] | None = None) -> None:
        self.name, self.listener = name, listener

    def fileno(self) -> int:
        return DESCRIPTORS[self.name]

    def writable(self) -> bool:
        return True

    def write(self, text: str) -> int:
        if not isinstance(text, str):
            raise TypeError(f"write() argument must be str, not {type(text)}")
        if OUTPUTS.in_child:
            os.write(self.fileno(), text.encode(errors="replace"))
        else:
            OUTPUTS.collect()  # what a child has printed comes first
            OUTPUTS.add_text(self.name, text)
            if self.listener:
                self.listener(text)
        return len(text)
