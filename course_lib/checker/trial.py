"""What happened when an answer was called on one case."""

from dataclasses import dataclass, field
from typing import Any

from course_lib.checker.case import Case
from course_lib.checker.compare import agrees, as_items


@dataclass
class Trial:
    case: Case
    part: slice | None = None  # the part of the result that is being judged
    result: Any = None
    error: BaseException | None = None
    printed: str = ""
    changed: list[int] = field(default_factory=list)  # positions of the arguments it altered

    @property
    def args(self) -> tuple[Any, ...]:
        return self.case.args

    @property
    def right(self) -> bool:
        return self.gave(self.case.expected)

    @property
    def passed(self) -> bool:
        return self.right and not self.changed

    def judged(self, value: Any) -> Any:
        items = as_items(value) if self.part else None
        return value if items is None or self.part is None else tuple(items[self.part])

    def gave(self, value: Any) -> bool:
        return self.error is None and agrees(
            self.judged(self.result), self.judged(value), self.case.tolerance, self.case.scale
        )
