"""`course quiz` beside text2qti, and one turn of practice. All times are CPU time."""

import resource
import subprocess
import sys
import tempfile
import time
from dataclasses import replace
from pathlib import Path
from random import Random

from course_lib.practice.card import Card
from course_lib.practice.session import Session
from course_lib.questions.lessons import choose_lessons, lessons_in
from course_tools.quiz.canvas import as_text2qti
from course_tools.quiz.versions import choose_questions, make_quiz

LESSONS = choose_lessons(lessons_in(Path(__file__).parents[1] / "notebooks"), "1-5")
PEER = """
import pathlib, text2qti.config, text2qti.qti, text2qti.quiz
quiz = text2qti.quiz.Quiz(pathlib.Path("all.txt").read_text(), config=text2qti.config.Config())
text2qti.qti.QTI(quiz).save("all.zip")
"""
TURNS = 200


def seconds(folder: Path, *arguments: str) -> float:
    before = sum(resource.getrusage(resource.RUSAGE_CHILDREN)[:2])
    subprocess.run([sys.executable, *arguments], cwd=folder, check=True, capture_output=True)
    return sum(resource.getrusage(resource.RUSAGE_CHILDREN)[:2]) - before


def peer_seconds(folder: Path, count: int) -> float:
    lines = []
    chosen = choose_questions(LESSONS, "1", None, [], [])
    for number, paper in enumerate(make_quiz("", "1", count, chosen).papers):
        for place, version in enumerate(paper):
            unique = replace(version, text=f"Version {number}. {version.text}")
            lines += as_text2qti(unique, folder / f"{number}-{place}.svg")
    (folder / "all.txt").write_text("\n".join(lines))
    return seconds(folder, "-c", PEER)


def turn_seconds(folder: Path) -> float:
    card, start = Card(Session(LESSONS, folder, Random(1)), "", ""), time.process_time()
    for _ in range(TURNS):
        card.box.value = card.session.version.shown_answer
        card.press()
        card.press()
    return (time.process_time() - start) / TURNS


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as name:
        folder, ours = Path(name), {}
        for count in (1, 300, 2000):
            command = f"-m course_tools quiz {count} --lessons 1-5 --seed 1 --versions {count}"
            ours[count] = seconds(folder, *command.split())
            print(f"course quiz, {count} version(s): {ours[count]:.1f} s")
        peer = peer_seconds(folder, 300)
        print(f"text2qti, 300 versions: {peer:.1f} s, or {peer / ours[300]:.1f} times as long")
        print(f"a turn of practice, saved: {1000 * turn_seconds(folder):.1f} ms")
