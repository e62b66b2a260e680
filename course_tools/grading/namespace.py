"""The global names that test cells see."""

from typing import Any

from course_tools.assignments.assignment import Cell
from course_tools.assignments.statements import parse, statements
from course_tools.sandbox.session import Run
from course_tools.sandbox.standins import StandIn


class Names(dict[str, Any]):
    """Only the names that the model answers define come from the student."""

    def __init__(self, run: Run) -> None:
        super().__init__(__name__="__main__", display=print)
        self.run = run
        self.answers: dict[str, Cell] = {}
        self.fetched: dict[str, Any] = {}  # during the present cell

    def hand_over(self, answer: Cell) -> None:
        for name in answer.functions | answer.variables:
            self.answers[name] = answer
            self.pop(name, None)

    def __missing__(self, name: str) -> Any:
        if name not in self.fetched:
            answer = self.answers[name]  # a KeyError sends Python on to the built-in names
            if name in answer.variables and not answer.filled and "NotImplemented" in answer.source:
                raise NotImplementedError  # or an earlier variable of that name would answer
            if not any(name in statement.binds for statement in statements(answer.source)):
                parse(answer.source)  # raises the SyntaxError, if that is why
            self.fetched[name] = value = self.run.ask("get", name)
            if isinstance(value, StandIn):
                value.__name__ = name
        return self.fetched[name]

    # A test may delete or replace one of the student's functions, to see that another calls it.
    def __setitem__(self, name: str, value: Any) -> None:
        if self._is_function(name):
            self.fetched.pop(name, None)
            self.run.ask("rebind", name, value)
        else:
            super().__setitem__(name, value)

    def __delitem__(self, name: str) -> None:
        if self._is_function(name):
            self.fetched.pop(name, None)
            self.run.ask("rebind", name)
        else:
            super().__delitem__(name)

    def _is_function(self, name: str) -> bool:
        return name in self.answers and name in self.answers[name].functions
