"""An IPython shell that keeps a cell's outputs, within the limits."""

import ast
import contextlib
import fnmatch
import io
import os
import random
import subprocess
import sys
import traceback
import warnings
from pathlib import PurePath
from typing import Any

import matplotlib
import matplotlib.pyplot as plt
import numpy as np
from IPython.core.compilerop import CachingCompiler
from IPython.core.displayhook import DisplayHook
from IPython.core.displaypub import DisplayPublisher
from IPython.core.interactiveshell import InteractiveShell
from matplotlib.figure import Figure
from traitlets.config import Config

from course_lib.checker.tracing import student_line
from course_tools.sandbox import limits, syscalls
from course_tools.sandbox.worker.outputs import OUTPUTS, Stream
from course_tools.sandbox.worker.pictures import as_png

CELL_FILE = "<ipython"
WITHOUT_A_WINDOW = ("agg", "pdf", "ps", "svg")
INLINE = "module://matplotlib_inline.backend_inline"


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


class Store(dict[str, Any]):
    """For %cd and %store, which would write to IPython's own folder."""

    def keys(self, pattern: str = "*") -> Any:
        return fnmatch.filter(self, pattern)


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
    scratch = complaint = ""
    unshown = ""  # what shell commands said, where the cell does not print it

    def run_as_kernel(
        self, code: str, theirs: bool, draw: bool, silent: bool
    ) -> tuple[Any, BaseException | None]:
        """The value of the cell's last line, and what went wrong, if anything."""
        self.failure, self.complaint, self.compile.is_theirs = None, "", theirs
        self.unshown = ""
        assert self.display_formatter
        self.display_formatter.active_types = ["text/plain", *["image/png"] * draw]
        result = self.run_cell(code, store_history=True, silent=silent)
        OUTPUTS.collect()
        return result.result, result.error_before_exec or result.error_in_exec or self.failure

    def transform_cell(self, raw_cell: str) -> str:
        """Looking for magics is most of a short cell's time, and plain Python has none."""
        if "\n" in raw_cell.strip():  # a single word may be a magic without its %
            with contextlib.suppress(Exception), warnings.catch_warnings(action="ignore"):
                ast.parse(raw_cell)
                return raw_cell.lstrip("\n") + "\n" * (not raw_cell.endswith("\n"))
        return super().transform_cell(raw_cell)

    def should_run_async(self, raw_cell: str, **options: Any) -> bool:
        """IPython compiles the cell once more to find out."""
        may_wait = "await" in raw_cell or "async" in raw_cell
        return may_wait and super().should_run_async(raw_cell, **options)

    def note_complaint(self, text: str) -> None:
        """To nbgrader, a test that writes to standard error has failed. This keeps what the test
        cell itself wrote or warned, apart from what a library or the student's code did."""
        if self.compile.is_theirs or not text.strip():
            return
        files = [frame.f_code.co_filename for frame, _ in traceback.walk_stack(sys._getframe(2))]
        files = [file for file in files if not file.endswith("interactiveshell.py")]
        caller = next((file for file in files if not file.endswith("warnings.py")), "")
        is_own_warning = "UserWarning" in text and caller.startswith(CELL_FILE)
        is_noise = (caller != files[0] and not is_own_warning) or any(
            "matplotlib" in PurePath(file).parts for file in files
        )
        is_theirs = Compiler.theirs.intersection(files)
        is_from_a_module = any(file.startswith(self.scratch) for file in files)
        if not (is_noise or is_theirs or is_from_a_module):
            self.complaint += text[: limits.OUTPUT - len(self.complaint)]

    def system(self, cmd: str) -> None:
        """`!command`. A kernel runs it in a terminal, which makes one stream of its two."""
        if cmd.rstrip().endswith("&"):
            raise OSError("Background processes not supported.")
        try:
            command = self.var_expand(cmd, depth=1)
            with subprocess.Popen(
                command, shell=True, stdout=subprocess.PIPE, stderr=subprocess.STDOUT
            ) as program:
                assert program.stdout
                for line in io.TextIOWrapper(program.stdout, errors="replace"):
                    sys.stdout.write(line)
            self.user_ns["_exit_code"] = program.returncode
        except OSError as error:
            if error.errno != syscalls.NO_PROCESSES:
                raise
            self.unshown += str(error)  # the cell goes on, as it does after any failed command
            print("Shell commands cannot run on this grader.")

    def getoutput(self, cmd: str, split: bool = True, depth: int = 0) -> Any:
        output = super().getoutput(cmd, split, depth + 1)
        self.unshown += str(output)[: limits.OUTPUT]
        return output

    def enable_gui(self, gui: str | None = None) -> None:
        pass

    def enable_matplotlib(self, gui: str | None = None) -> tuple[Any, Any]:
        """A backend that needs a window or a browser gives stills instead."""
        if str(gui).lower() in WITHOUT_A_WINDOW:
            return super().enable_matplotlib(gui)
        if matplotlib.get_backend() != INLINE:
            return super().enable_matplotlib("inline")
        return None, "inline"

    def ask_exit(self) -> None:
        pass

    def showtraceback(self, *args: Any, **kwargs: Any) -> None:
        if error := sys.exception():
            self.failure = error
            self._get_exc_info()  # which sets sys.last_value
            OUTPUTS.add_text(
                "error", f"{type(error).__name__}: {error}\n{student_line(error) or ''}"
            )

    showsyntaxerror = showindentationerror = showtraceback


def make_shell() -> Shell:
    """A warm shell: the slow first-time work is done here, before any fork."""
    from matplotlib_inline.backend_inline import configure_inline_support

    config = Config({"HistoryManager": {"enabled": False}})
    config.IPKernelApp.name = "grading"  # by this section, many libraries recognise a notebook
    config.InteractiveShell.xmode = "Minimal"  # IPython formats each traceback for its history
    shell = Shell.instance(
        config=config,
        compiler_class=Compiler,
        display_pub_class=Publisher,
        displayhook_class=LastValue,
    )
    shell.db = Store()
    assert shell.extension_manager
    shell.extension_manager.load_extension("storemagic")
    for name in ("autosave", "clear"):  # a kernel's magics that only speak to the browser
        shell.register_magic_function(lambda line: None, magic_name=name)
    matplotlib.use(INLINE)
    matplotlib.interactive(True)
    configure_inline_support(shell, INLINE)
    assert shell.display_formatter
    shell.display_formatter.formatters["image/png"].for_type(Figure, as_png)
    sys.stdin, sys.stdout = io.StringIO(), Stream("stdout")
    sys.stderr = Stream("stderr", shell.note_complaint)
    plt.plot([0, 1])
    shell.run_cell("%time print(1)")
    OUTPUTS.take()
    return shell


def seed_everything() -> None:
    """Unseeded randomness would give one submission different marks on different days."""
    random.seed(limits.SEED)
    np.random.seed(limits.SEED)  # noqa: NPY002
    entropy = random.Random(limits.SEED + 1)  # for each `default_rng()`
    np.random.bit_generator.randbits = entropy.getrandbits  # type: ignore[attr-defined]

    def differ_from_the_parent() -> None:
        entropy.seed(f"a child of {entropy.random()}")
        random.seed(entropy.random())

    if hasattr(os, "register_at_fork"):
        os.register_at_fork(after_in_parent=entropy.random, after_in_child=differ_from_the_parent)
