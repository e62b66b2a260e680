"""How long the core of a lesson takes, by counting. Run this file to see each lesson's counts."""

import re
import sys
from pathlib import Path

MINUTES_EACH = {
    "words": 1 / 150,
    "equations": 1 / 2,
    "lines of code": 1 / 6,
    "explorers": 1,
    "exercises": 2,
    "lines to write": 1 / 2,
}
SOLUTION = re.compile(r"<details><summary>Solution</summary>.*?</details>", re.DOTALL)
EQUATION = re.compile(r"\$\$.*?\$\$", re.DOTALL)
TAG = re.compile(r"</?[a-z][^>\n]*>")


def lines(code):
    return sum(1 for line in code.splitlines() if line.strip())


def counts(lesson):
    core = lesson.core
    text = SOLUTION.sub("", "\n\n".join(cell.source for cell in core.cells("markdown")))
    text, equations = EQUATION.subn("", TAG.sub(" ", text))
    return {
        "words": sum(1 for word in text.split() if re.search(r"\w", word)),
        "equations": equations,
        "lines of code": sum(lines(cell.source) for cell in core.cells("code")[1:]),
        "explorers": len(re.findall(r"^explore_", core.code, re.MULTILINE)),
        "exercises": len(core.exercises),
        "lines to write": sum(lines(solution) - 1 for solution in core.solutions),
    }


def minutes(lesson):
    return sum(MINUTES_EACH[kind] * count for kind, count in counts(lesson).items())


if __name__ == "__main__":
    sys.path.insert(0, str(Path(__file__).parents[1]))
    from notebooks.reading import LESSONS

    for lesson in LESSONS:
        print(f"{lesson.name}: {minutes(lesson):.1f} minutes, from {counts(lesson)}")
