"""An IPython shell that keeps a cell's outputs, within the limits."""

import ast
import base64
import contextlib
import io
import random
import sys
import traceback
import warnings
from typing import Any

import matplotlib
import matplotlib.pyplot as plt
import numpy as np
from IPython.core.compilerop import CachingCompiler
from IPython.core.displayhook import DisplayHook
from IPython.core.displaypub import DisplayPublisher
from IPython.core.interactiveshell import InteractiveShell
from traitlets.config import Config

from course_lib.checker.tracing import student_line
from course_tools.sandbox import limits


class Outputs:
    """("stdout" | "stderr" | "text" | "png" | "error", content) pairs, capped as they arrive."""

    def __init__(self) -> None:
        self.items: list[list[Any]] = []
        self.room = limits.OUTPUT

    def add_text(self, kind: str, text: str) -> None:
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
        items, self.items, self.room = self.items, [], limits.OUTPUT
        return items


OUTPUTS = Outputs()


class Stream(io.TextIOBase):
    encoding = "utf-8"

    def __init__(self, name: str) -> None:
        self.name = name

    def write(self, text: str) -> int:
        OUTPUTS.add_text(self.name, text)
        if self.name == "stderr" and text.strip():
            Shell.instance().note_complaint(text)
        return len(text)


class Publisher(DisplayPublisher):
    def publish(self, data: dict[str, Any], *args: Any, **kwargs: Any) -> None:
        OUTPUTS.add_bundle(data)

    def clear_output(self, wait: bool = False) -> None:
        OUTPUTS.take()


class LastValue(DisplayHook):
    def write_output_prompt(self) -> None:
        pass

    def write_format_data(self, format_dict: dict[str, Any], md_dict: Any = None) -> None:
        OUTPUTS.add_bundle(format_dict)


class Compiler(CachingCompiler):
    """Remembers the file names that the student's cells are given."""

    is_theirs = False
    theirs: set[str] = set()

    def cache(self, *args: Any, **kwargs: Any) -> str:
        name = super().cache(*args, **kwargs)
        if self.is_theirs:
            self.theirs.add(name)
        return name


class Shell(InteractiveShell):
    failure: BaseException | None = None
    complaint = ""

    def run_as_kernel(
        self, code: str, theirs: bool, draw: bool
    ) -> tuple[Any, BaseException | None]:
        """The value of the cell's last line, and what went wrong, if anything."""
        self.failure, self.complaint, self.compile.is_theirs = None, "", theirs
        assert self.display_formatter
        self.display_formatter.active_types = ["text/plain", *["image/png"] * draw]
        result = self.run_cell(code, store_history=True)
        if self.complaint and not self.failure:
            self.failure = AssertionError(f"The test wrote to standard error: {self.complaint}")
        return result.result, result.error_before_exec or result.error_in_exec or self.failure

    def transform_cell(self, raw_cell: str) -> str:
        """Looking for magics is most of a short cell's time, and plain Python has none."""
        if "\n" in raw_cell.strip():  # a single word may be a magic without its %
            with contextlib.suppress(Exception), warnings.catch_warnings(action="ignore"):
                ast.parse(raw_cell)
                return raw_cell.lstrip("\n") + "\n" * (not raw_cell.endswith("\n"))
        return super().transform_cell(raw_cell)

    def note_complaint(self, text: str) -> None:
        """To nbgrader, a test that writes to standard error has failed. A library's warning, or
        what the student's own code writes there, is no such verdict."""
        files = [frame.f_code.co_filename for frame, _ in traceback.walk_stack(sys._getframe(2))]
        files = [file for file in files if not file.endswith("interactiveshell.py")]
        caller = next((file for file in files if not file.endswith("warnings.py")), "")
        is_own_warning = "UserWarning" in text and caller.startswith("<ipython")
        is_noise = (caller != files[0] and not is_own_warning) or any(
            "/matplotlib/" in f for f in files
        )
        is_theirs = self.compile.is_theirs or Compiler.theirs.intersection(files)
        if not (is_noise or is_theirs):
            self.complaint += text[: limits.OUTPUT - len(self.complaint)]

    def system(self, cmd: str) -> None:
        print("Shell commands do not run during grading.")

    def enable_gui(self, gui: str | None = None) -> None:
        pass

    def enable_matplotlib(self, gui: str | None = None) -> tuple[None, str]:
        return None, "inline"  # whichever backend `%matplotlib` asks for, figures become stills

    def ask_exit(self) -> None:
        pass

    def showtraceback(self, *args: Any, **kwargs: Any) -> None:
        if error := sys.exception():
            self.failure = error
            OUTPUTS.add_text(
                "error", f"{type(error).__name__}: {error}\n{student_line(error) or ''}"
            )

    showsyntaxerror = showindentationerror = showtraceback


def make_shell() -> Shell:
    """A warm shell: the slow first-time work is done here, before any fork."""
    from matplotlib_inline.backend_inline import configure_inline_support

    config = Config({"HistoryManager": {"enabled": False}})
    config.InteractiveShell.xmode = "Minimal"  # IPython formats each traceback for its history
    shell = Shell.instance(
        config=config,
        compiler_class=Compiler,
        display_pub_class=Publisher,
        displayhook_class=LastValue,
    )
    backend = "module://matplotlib_inline.backend_inline"
    matplotlib.use(backend)
    matplotlib.interactive(True)
    configure_inline_support(shell, backend)
    sys.stdin, sys.stdout, sys.stderr = io.StringIO(), Stream("stdout"), Stream("stderr")
    plt.plot([0, 1])
    shell.run_cell("%time print(1)")
    OUTPUTS.take()
    return shell


def seed_everything() -> None:
    """Unseeded randomness would give one submission different marks on different days."""
    random.seed(0)
    np.random.seed(0)  # noqa: NPY002
    np.random.bit_generator.randbits = random.Random(0).getrandbits  # type: ignore[attr-defined]
