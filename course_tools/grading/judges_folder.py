"""The judge's working folder: a copy of the assignment's files, so no test writes to source/."""

import contextlib
import importlib
import shutil
import sys
from collections.abc import Iterator
from pathlib import Path

from course_tools.files import files_in, fill_folder


class JudgesFolder:
    def __init__(self, name: str, files: dict[str, Path], within: str) -> None:
        self.files = files
        self.path = Path(within, name).resolve()  # a test may go by the name
        self.modules: dict[str, object] = {}
        self._fill()

    @contextlib.contextmanager
    def entered(self) -> Iterator[None]:
        """What one student's tests wrote here is gone before the next's."""
        if self._listing() != self.filled:
            self._fill()
        before, wrote_bytecode = set(sys.modules), sys.dont_write_bytecode
        sys.dont_write_bytecode = True
        sys.modules.update(self.modules)  # type: ignore[arg-type]
        sys.path.insert(0, str(self.path))
        try:
            with contextlib.chdir(self.path):
                yield
        finally:
            sys.path.remove(str(self.path))
            sys.dont_write_bytecode = wrote_bytecode
            # Another assignment may have a module of the same name.
            for name in sys.modules.keys() - before:
                if str(getattr(sys.modules[name], "__file__", "")).startswith(str(self.path)):
                    self.modules[name] = sys.modules.pop(name)

    def _fill(self) -> None:
        shutil.rmtree(self.path, ignore_errors=True)
        self.path.mkdir(parents=True)
        fill_folder(self.path, self.files)
        importlib.invalidate_caches()
        self.filled = self._listing()

    def _listing(self) -> list[tuple[str, int]]:
        paths = {"": self.path, **files_in(self.path)}
        return [(name, path.stat().st_mtime_ns) for name, path in paths.items() if path.exists()]
