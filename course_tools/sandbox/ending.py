"""How a cell or a call ended, as plain data. From a worker, none of it can be trusted."""

import builtins
import re
from dataclasses import dataclass, field
from numbers import Real
from typing import Any

from course_lib.checker.reference import UsedReference
from course_lib.checker.tracing import StudentLine, student_line
from course_tools.sandbox import limits

LABELS = ("outcome", "mistake", "section", "mistake_id")


@dataclass
class Ending:
    error: str = ""  # the nearest built-in type of the exception, or UsedReference
    text: str = ""
    line: StudentLine | None = None
    at: int = 0  # the line of the cell, from 1, at which the error left it; 0 if unknown
    check: tuple[str, ...] = ()  # the LABELS of an AssertionError that carries them
    limit: str = ""
    denied: str = ""  # one of limits.DENIALS, which a child process seems to have met
    stderr: str = ""  # all that was written to standard error
    complaint: str = ""  # the part of that which a test's own code wrote
    missing: str = ""  # a module that could not be imported
    undefined: str = ""  # a name that had no value
    lacks_file: bool = False
    number: float | None = None  # the value of the last line, if it is one
    is_numpy: bool = False  # that number is NumPy's, which nbgrader cannot read
    outputs: list[tuple[str, Any]] = field(default_factory=list)

    @property
    def failed(self) -> bool:
        return bool(self.error or self.limit)

    @property
    def printed(self) -> str:
        return "".join(content for kind, content in self.outputs if kind == "stdout")

    def summary(self, applied: limits.Limits) -> str:
        """For staff: it may quote a hidden test."""
        if self.limit:
            return applied.sentence(self.limit)
        if not self.error:
            return (
                "it finished" if self.number is None else f"it ends on the number {self.number:g}"
            )
        said = " ".join(f"{self.error}: {self.text}".rstrip(": ").split())[:300]
        return f"{said}, at `{self.line.text}`" if self.line else said

    @classmethod
    def of_value(cls, value: Any) -> "Ending":
        if isinstance(value, bool) or not isinstance(value, Real):
            return cls()
        number = float(min(max(value, -1e300), 1e300))  # type: ignore[arg-type]
        return cls(number=number, is_numpy=type(value) not in (int, float))

    @classmethod
    def of_error(cls, error: BaseException) -> "Ending":
        kinds = type(error).__mro__
        kind = next(each for each in kinds if ERRORS.get(each.__name__) is each)
        ending = cls(kind.__name__, str(error)[: limits.OUTPUT], student_line(error))
        if isinstance(error, AssertionError) and all(hasattr(error, name) for name in LABELS):
            ending.check = tuple(str(getattr(error, name)) for name in LABELS)
        return ending

    @classmethod
    def from_worker(cls, fields: dict[str, Any]) -> "Ending":
        """With every part of its right type and size. Raises if the worker sent nonsense."""
        sent = cls(**fields)
        line = sent.line and StudentLine(
            _text(sent.line[0]), int(sent.line[1]), _text(sent.line[2])
        )
        if sent.check and len(sent.check) != len(LABELS):
            raise ValueError("not a check's result")
        return cls(
            error=sent.error if sent.error in ERRORS or not sent.error else "Exception",
            text=_text(sent.text),
            line=line or None,
            at=int(sent.at),
            check=tuple(_text(part)[:200] for part in sent.check),
            limit=sent.limit if sent.limit in limits.SENTENCES else "",
            denied=sent.denied if sent.denied in limits.DENIALS else "",
            stderr=_text(sent.stderr),
            complaint=_text(sent.complaint),
            missing=_name(sent.missing),
            undefined=_name(sent.undefined),
            lacks_file=sent.lacks_file is True,
            number=None if sent.number is None else float(sent.number),
            is_numpy=sent.is_numpy is True,
            outputs=checked_outputs(sent.outputs),
        )

    def line_in(self, code: str) -> StudentLine | None:
        """Only words that the student wrote, or this would be a way to carry a hidden input out."""
        line, lines = self.line, [each.strip() for each in code.split("\n")]
        is_theirs = line and line.text in lines and line.function in code
        return line if line and is_theirs and 0 < line.number <= len(lines) else None

    def as_exception(self, code: str) -> Exception:
        """The student's exception, as one of the same built-in type."""
        error: Exception = RuntimeError(f"{self.error}: {self.text}")
        kind = ERRORS[self.error]
        # Groups, and Unicode's errors, take more than a message.
        if issubclass(kind, Exception) and not issubclass(kind, BaseExceptionGroup):
            error = (UnicodeError if issubclass(kind, UnicodeError) else kind)(self.text)
        error.student_line = self.line_in(code)  # type: ignore[attr-defined]
        return error


ERRORS: dict[str, type[BaseException]] = {
    kind.__name__: kind
    for kind in [*vars(builtins).values(), UsedReference]
    if isinstance(kind, type) and issubclass(kind, BaseException)
}


def checked_outputs(outputs: Any) -> list[tuple[str, Any]]:
    """(kind, content) pairs within the limits, whatever the worker sent."""
    room, kept = limits.OUTPUT + 100, []
    for kind, content in outputs[:200]:
        if kind == "png":
            content = bytes(memoryview(content))
        else:
            content = _text(content)[:room]
            room -= len(content)
        kept.append((_text(kind), content))
    return kept


def _name(value: str) -> str:
    return value if re.fullmatch(r"[\w.]{1,60}", value) else ""


def _text(value: Any) -> str:
    """Without half characters, which JSON can hold and UTF-8 cannot."""
    return str.encode(value, errors="replace").decode()[: 2 * limits.OUTPUT]
