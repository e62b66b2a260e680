"""Both kinds of error in pointing out copied work, on simulated classes.

    python benchmarks/copying.py [FIRST_SEED]

Each student hands in five short functions and a written answer, drawn from the patterns in
honest_answers.toml and source/simulated_class.toml. The thresholds were set on seeds below 100.
"""

import random
import re
import sys
import time
import tomllib
from collections.abc import Callable
from pathlib import Path

from course_tools.copying.likeness import find_likenesses
from course_tools.demo.patterns import draw, draw_text, pick

HERE = Path(__file__).parent
BANK = tomllib.loads((HERE / "honest_answers.toml").read_text(encoding="utf-8"))
HABITS = tomllib.loads((HERE.parent / "source/simulated_class.toml").read_text(encoding="utf-8"))
IS_CODE = dict.fromkeys(BANK["code"], True) | {"written": False}
CLASSES = {10: 40, 30: 30, 100: 10, 300: 5, 2000: 1}  # how many of each size

Work = dict[str, str]


def honest(rng: random.Random) -> Work:
    names = {name: pick(options, rng) for name, options in BANK["names"].items()}
    terseness, work = rng.random() ** 2, {}
    for cell, forms in BANK["code"].items():
        own = forms[int(terseness * len(forms))] if rng.random() < 0.8 else rng.choice(forms)
        work[cell] = re.sub(r"<(\w+)>", lambda match: names[match[1]], draw(own, rng))
    return work | {"written": draw_text(HABITS["written"]["explain_the_cost"], rng)}


def renamed(code: str) -> str:
    names = "|".join(name for options in BANK["names"].values() for name in options)
    return re.sub(rf"(?<!\.)\b({names})\b(?!\()", r"my_\1", re.sub(r" *#.*", "", code))


def reworded(text: str, rng: random.Random, share: float) -> str:
    return " ".join(
        f"word{rng.randrange(10**6)}" if rng.random() < share else w for w in text.split()
    )


def disguised(work: Work, rng: random.Random, share: float) -> Work:
    code = {cell: renamed(work[cell]) for cell in BANK["code"]}
    return code | {"written": reworded(work["written"], rng, share)}


# From the original and the copier's own work.
COPIES: dict[str, Callable[[Work, Work, random.Random], Work]] = {
    "everything": lambda theirs, own, rng: theirs,
    "the written answer": lambda theirs, own, rng: own | {"written": theirs["written"]},
    "the code": lambda theirs, own, rng: theirs | {"written": own["written"]},
    "everything, renamed, 1 word in 10 changed": lambda theirs, own, rng: disguised(
        theirs, rng, 0.1
    ),
    "everything, renamed, 1 word in 4 changed": lambda theirs, own, rng: disguised(
        theirs, rng, 0.25
    ),
    "the code, renamed": lambda theirs, own, rng: (
        disguised(theirs, rng, 0) | {"written": own["written"]}
    ),
}


def pointed_out(works: list[Work], key: Work | None = None) -> set[tuple[int, int | None]]:
    return {(each.first, each.second) for each in find_likenesses(works, IS_CODE, [], key or {})}


def measure(size: int, classes: int, seed: int) -> None:
    false, caught, tried = 0, dict.fromkeys([*COPIES, "the key"], 0), 0
    for rng in map(random.Random, range(seed, seed + classes)):
        key = honest(rng) | {"written": BANK["free"]["answers"][10]}
        works = [honest(rng) for _ in range(size)]
        start = time.process_time()
        false += len(pointed_out(works, key))
        seconds = time.process_time() - start
        # A small class gets one copier at a time, and a large one all kinds at once.
        each = max(1, size // 100)
        tried += each
        for kinds in [[kind] for kind in caught] if size < 100 else [list(caught) * each]:
            copied = list(works)
            for place, kind in enumerate(kinds):
                theirs, own = works[2 * place : 2 * place + 2]
                copied[2 * place + 1] = COPIES[kind](theirs, own, rng) if kind in COPIES else key
            found = pointed_out(copied, key)
            for place, kind in enumerate(kinds):
                pair = (2 * place, 2 * place + 1) if kind in COPIES else (2 * place + 1, None)
                caught[kind] += pair in found
    pairs = classes * size * (size - 1) // 2
    print(f"\n{classes} classes of {size}, {seconds:.2f} CPU seconds each")
    print(f"  {false} of {pairs:,} honest pairs were pointed out, and")
    for kind, count in caught.items():
        print(f"  {count:3} of {tried} who copied {kind}")


def main(seed: int = 100) -> None:
    for size, classes in CLASSES.items():
        measure(size, classes, seed)
    rng = random.Random(seed)
    free = [honest(rng) | {"written": text} for text in BANK["free"]["answers"]]
    among = [*free, *(honest(rng) for _ in range(288))]
    print(f"\n{len(free)} freely written answers: {len(pointed_out(free))} pairs alone, ", end="")
    print(f"{len(pointed_out(among))} in a class of 300")


if __name__ == "__main__":
    main(*map(int, sys.argv[1:]))
