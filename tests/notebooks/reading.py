"""Reads the stored notebooks, and finds the parts that every lesson has."""

import ast
import re
from dataclasses import dataclass
from functools import cached_property
from itertools import takewhile

import nbformat
from running import CHECKOUT

FENCE = re.compile(r"```.*?```", re.DOTALL)
OPTIONAL = "## Optional: "
SITTING = re.compile(r"## (Second|Third|Fourth) sitting: ")
FOLD = re.compile(r"<details[^>]*>\s*<summary>(.*?)</summary>(.*?)</details>", re.DOTALL)


@dataclass
class Notebook:
    name: str

    @cached_property
    def stored(self):
        return nbformat.read(CHECKOUT / "notebooks" / f"{self.name}.ipynb", as_version=4)

    @property
    def number(self):
        return int(self.name[:2])

    def cells(self, kind):
        return [cell for cell in self.stored.cells if cell.cell_type == kind]

    @cached_property
    def core(self):
        """The same lesson, up to its first optional section."""
        cells = takewhile(lambda cell: not cell.source.startswith(OPTIONAL), self.stored.cells)
        return self._part(cells)

    @cached_property
    def sittings(self):
        """The lesson in parts that each run by themselves. The last has the optional sections."""
        parts = [[]]
        for cell in self.stored.cells:
            if SITTING.match(cell.source):
                parts.append([])
            parts[-1].append(cell)
        return [self._part(cells) for cells in parts]

    def _part(self, cells):
        part = Notebook(self.name)
        part.stored = nbformat.v4.new_notebook()
        part.stored.cells = list(cells)
        return part

    @property
    def predictions(self):
        return [cell for cell in self.cells("markdown") if "**Predict.**" in cell.source]

    @property
    def prose(self):
        return FENCE.sub("", "\n\n".join(cell.source for cell in self.cells("markdown")))

    @property
    def code(self):
        return "\n".join(cell.source for cell in self.cells("code"))

    @property
    def headings(self):
        return re.findall(r"^#{2,3} (.+)$", self.prose, re.MULTILINE)

    @property
    def outputs(self):
        return [output for cell in self.cells("code") for output in cell.outputs]

    def printed_by(self, cell_id):
        (cell,) = (cell for cell in self.stored.cells if cell.id == cell_id)
        return "".join(output.get("text", "") for output in cell.outputs)

    @property
    def exercises(self):
        """The functions that the notebook's check cells ask about."""
        return re.findall(r'^check\("(\w+)", \1\)', self.code, re.MULTILINE)

    @property
    def programs(self):
        return re.findall(r'^check_program\("(\w+)", globals\(\)\)', self.code, re.MULTILINE)

    @property
    def answers(self):
        """The folded solution of each function and each program, by name and in order."""
        names = re.findall(r'^check(?:_program)?\("(\w+)"', self.code, re.MULTILINE)
        return dict(zip(names, self.solutions, strict=True))

    @property
    def solutions(self):
        folds = [fold for cell in self.cells("markdown") for fold in FOLD.findall(cell.source)]
        bodies = [body for title, body in folds if title == "Solution"]
        return [re.search(r"```python\n(.*?)```", body, re.DOTALL)[1] for body in bodies]

    def definitions(self):
        """The notebook's imports and functions, without its data and without drawing anything."""
        kinds = ast.Import | ast.ImportFrom | ast.FunctionDef
        body = [node for node in ast.parse(self.code).body if isinstance(node, kinds)]
        namespace = {}
        exec(compile(ast.Module(body, []), self.name, "exec"), namespace)
        return namespace


NOTEBOOKS = [Notebook(path.stem) for path in sorted(CHECKOUT.glob("notebooks/*.ipynb"))]
WELCOME, *LESSONS = NOTEBOOKS


def name_of(value):
    """A test id."""
    return value.name if isinstance(value, Notebook) else None
