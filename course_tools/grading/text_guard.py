"""Keeps a test from running a student's text as code in the judge, which is not confined.

`eval(answer)`, `sympify(answer)` and `pickle.loads(answer)` are ordinary things for a test to do.
Here they fail, so an ordinary cell is left to the confined worker, and a `require` cell is refused.
"""

import contextlib
import sys
import threading
import traceback
from collections.abc import Iterator
from functools import cache

EVENTS = {"compile", "marshal.loads", "pickle.find_class", "os.system", "subprocess.Popen"}
WRITE_THEIR_OWN_CODE = ("ast", "collections", "dataclasses", "typing", "course_lib")

_guarded: set[int] = set()


@contextlib.contextmanager
def no_text_as_code() -> Iterator[None]:
    _install()
    _guarded.add(threading.get_ident())
    try:
        yield
    finally:
        _guarded.discard(threading.get_ident())


@cache
def _install() -> None:
    sys.addaudithook(_refuse)


def _refuse(event: str, _: object) -> None:
    if event in EVENTS and threading.get_ident() in _guarded:
        frames = [frame for frame, _ in traceback.walk_stack(sys._getframe(1))]
        caller = str(frames[0].f_globals.get("__name__")).partition(".")[0]
        importing = any("importlib._bootstrap" in frame.f_code.co_filename for frame in frames)
        if not importing and not (event == "compile" and caller in WRITE_THEIR_OWN_CODE):
            raise PermissionError(
                "Text is not run as code outside the confined worker. That needs a test cell "
                "without `require`."
            )
