"""Which of a folder's files are opened, and which of its folders are listed.

Python's audit events tell of this process, on every system. Linux's inotify adds the files that C
code and other processes open. It cannot tell who listed a folder, and the watchdog lists them all.
"""

import ctypes
import os
import struct
import sys
from functools import cache
from io import FileIO
from pathlib import Path

# From sys/inotify.h.
OPENED, OVERFLOWED, IS_FOLDER = 0x20, 0x4000, 0x40000000
EVENT = struct.Struct("iIII")  # the folder's number, what happened, a cookie, the name's length
LISTS_FOR_ITSELF = ("importlib", "_frozen_importlib", "course_tools")

_watches: list["Watch"] = []


class Watch:
    """Names are relative, with forward slashes. A folder's ends in one, and the top is "./"."""

    def __init__(self, folder: Path, other_processes: bool = True) -> None:
        self.folder, self.seen = folder.resolve(), set[str]()
        self.folders: dict[int, Path] = {}
        self.events = self._subscribe() if other_processes and sys.platform == "linux" else None
        _listen_to_python()
        _watches.append(self)

    def take(self) -> set[str]:
        """What was opened or listed since the last call."""
        while self.events and (data := self.events.read(65536)):
            while data:
                number, happened, _, size = EVENT.unpack_from(data)
                name, data = data[EVENT.size : EVENT.size + size], data[EVENT.size + size :]
                if happened & OVERFLOWED:
                    raise OSError("Too many files were opened at once to keep track of them.")
                if name and not happened & IS_FOLDER:
                    self.note(self.folders[number] / os.fsdecode(name.rstrip(b"\0")))
        seen, self.seen = self.seen, set()
        return seen

    def close(self) -> None:
        _watches.remove(self)
        if self.events:
            self.events.close()

    def note(self, path: Path, ending: str = "") -> None:
        if path.is_relative_to(self.folder):
            self.seen.add(path.relative_to(self.folder).as_posix() + ending)

    def _subscribe(self) -> FileIO:
        libc = ctypes.CDLL(None, use_errno=True)
        events = FileIO(_checked(libc.inotify_init1(os.O_NONBLOCK | os.O_CLOEXEC)))
        for folder, _, _ in os.walk(self.folder):
            number = libc.inotify_add_watch(events.fileno(), os.fsencode(folder), OPENED)
            self.folders[_checked(number)] = Path(folder)
        return events


def _checked(result: int) -> int:
    if result < 0:
        raise OSError(ctypes.get_errno(), f"inotify: {os.strerror(ctypes.get_errno())}")
    return result


@cache
def _listen_to_python() -> None:
    sys.addaudithook(_hear)


def _hear(event: str, arguments: tuple) -> None:
    if not _watches or event not in ("open", "os.listdir", "os.scandir"):
        return
    caller = str(sys._getframe(1).f_globals.get("__name__"))
    if isinstance(arguments[0], int) or (event != "open" and caller.startswith(LISTS_FOR_ITSELF)):
        return
    path = Path(os.path.realpath(os.fsdecode(arguments[0] or ".")))
    if event != "open" or path.is_file():
        for watch in _watches:
            watch.note(path, "" if event == "open" else "/")
