"""The simulated class follows the assignments, and the package holds none of their answers."""

import random

from running import CHECKOUT

from course_tools.demo.patterns import draw
from course_tools.demo.students import Simulation


def test_every_slip_changes_a_model_answer(module_course):
    simulations = [Simulation(module_course, name) for name in module_course.assignments()]
    models = [pair for each in simulations for pair in each.model.items()]
    slips, written = simulations[0].slips, simulations[0].written
    assert slips and written.keys() <= dict(models).keys()
    for name in slips:
        for right, _ in slips[name]:
            assert any(right in model for cell, model in models if cell == name), (name, right)


def test_the_demo_quotes_no_model_answer(module_course):
    shipped = "".join(
        p.read_text(encoding="utf-8") for p in CHECKOUT.glob("course_tools/demo/*.py")
    )
    slips = Simulation(module_course, module_course.assignments()[0]).slips
    quoted = [right for each in slips.values() for right, _ in each if len(right.strip()) > 7]
    assert quoted and [right for right in quoted if right in shipped] == []


def test_patterns_keep_texs_braces():
    rng = random.Random(0)
    drawn = {draw(r"{a{ b|}|$\sqrt{2}$} c", rng) for _ in range(50)}
    assert drawn == {"a b c", "a c", r"$\sqrt{2}$ c"}
