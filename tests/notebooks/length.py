"""How long a sitting takes, by counting. Run this file to see the range that each should state."""

import re
import sys
from pathlib import Path

MINUTES_EACH = {
    "words": 1 / 150,
    "equations": 1 / 2,
    "lines of code": 1 / 6,
    "explorers": 1,
    "exercises": 2,
    "programs": 8,
    "warm-ups": 3,
    "lines to write": 1 / 2,
}
SLOWER = 1.5  # the top of a range, against the count
SOLUTION = re.compile(r"<details><summary>(Solution|Hint).*?</details>", re.DOTALL)
EQUATION = re.compile(r"\$\$.*?\$\$", re.DOTALL)
TAG = re.compile(r"</?[a-z][^>\n]*>")


def lines(code):
    return sum(1 for line in code.splitlines() if line.strip())


def counts(sitting):
    core = sitting.core
    text = SOLUTION.sub("", "\n\n".join(cell.source for cell in core.cells("markdown")))
    text, equations = EQUATION.subn("", TAG.sub(" ", text))
    return {
        "words": sum(1 for word in text.split() if re.search(r"\w", word)),
        "equations": equations,
        "lines of code": sum(lines(cell.source) for cell in core.cells("code")[1:]),
        "explorers": len(re.findall(r"^explore_", core.code, re.MULTILINE)),
        "exercises": len(core.exercises),
        "programs": len(core.programs),
        "warm-ups": int(bool(re.match(r"# Lesson (?!1:)", core.stored.cells[0].source))),
        "lines to write": sum(lines(solution) - 1 for solution in core.solutions),
    }


def minutes(sitting):
    return sum(MINUTES_EACH[kind] * count for kind, count in counts(sitting).items())


if __name__ == "__main__":
    sys.path.insert(0, str(Path(__file__).parents[1]))
    from notebooks.reading import LESSONS

    for lesson in LESSONS:
        for number, sitting in enumerate(lesson.sittings, 1):
            count = minutes(sitting)
            low, high = (5 * round(each / 5) for each in (count, SLOWER * count))
            print(f"{lesson.name}, sitting {number}: {low} to {high} minutes ({count:.1f})")
