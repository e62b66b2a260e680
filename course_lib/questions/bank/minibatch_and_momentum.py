"""Questions on lesson 10."""

from random import Random

import numpy as np

from course_lib import design_matrix, minibatch_step, minibatches, momentum_step
from course_lib.questions import Question, several, the_others

PLAIN = "Plain descent, at a rate below the limit"
NOISY = "Small batches of rows, at a fixed rate"
SWINGING = "Full batches, with too much momentum"
DIVERGING = "Plain descent, at a rate above the limit"
READINGS = {
    PLAIN: "Plain descent at a safe rate lowers the cost at every step.",
    NOISY: "With small batches the cost falls, and then jumps about at random for ever.",
    SWINGING: "Too much momentum carries a run past the bottom and back, in waves that fade.",
    DIVERGING: "Above the limit on the rate, the cost rises at every step.",
}
SETTINGS = {PLAIN: (0.1, 0), NOISY: (0.4, 0), SWINGING: (0.09, 0.93), DIVERGING: (2.03, 0)}


def costs_of_a_run(random: Random, case: str, start: float) -> list[float]:
    """One weight, with curvature 1. A batch's gradient is the true one plus a random error."""
    (alpha, beta), w, v, path = SETTINGS[case], np.array(start), np.array(0.0), [start]
    for _ in range(40):
        error = random.uniform(-0.8, 0.8) * start * (case == NOISY)
        w, v = momentum_step(w, v, w + error, alpha, beta)
        path.append(float(w))
    return [w**2 / 2 + start**2 / 20 for w in path]


QUESTIONS = [
    Question(
        "steps_in_some_epochs",
        section="Mini-batches",
        numbers={
            "size": [20, 30, 40, 50],
            "full": range(6, 20),
            "left": [5, 10, 15],
            "m": lambda size, full, left: size * full + left,
            "epochs": range(3, 9),
        },
        text="A training set has @m rows, and the batch size is @size. A short last batch is used "
        "too. How many steps do @epochs epochs take?",
        answer=lambda m, size, epochs: epochs * len(minibatches(m, size, np.random.default_rng(0))),
        working="An epoch has @full full batches, and one of the @left rows that are left. So "
        r"there are $(@full + 1) \times @epochs = @answer$ steps.",
        mistakes={
            "You dropped the short batch.": lambda full, epochs: full * epochs,
            "That is one epoch.": lambda full: full + 1,
            "You took a step for each row, and not for each batch.": lambda m, epochs: m * epochs,
        },
    ),
    Question(
        "step_on_a_batch",
        section="Mini-batches",
        numbers={
            "x": several(4, range(1, 7), rising=True),
            "y": several(4, range(10, 100, 10), rising=True),
            "rows": several(2, range(4), rising=True),
            "alpha": [0.1, 0.2],
            "bx": lambda x, rows: x[rows],
            "by": lambda y, rows: y[rows],
            "slope": lambda bx, by: -(bx @ by) / 2,
        },
        text="Four examples have features $x = @x$ and targets $y = @y$. A batch holds rows "
        r"@rows[0] and @rows[1], counting from 0. From $w = 0$ and $b = 0$, with $\alpha = "
        "@alpha$, what is $w$ after one step on this batch?",
        answer=lambda x, y, alpha, rows: minibatch_step(design_matrix(x), y, [0, 0], alpha, rows)[
            0
        ],
        working=r"On the batch alone, the slope is $(-@by[0] \times @bx[0] - @by[1] \times @bx[1]) "
        r"/ 2 = @slope$. The new $w$ is $0 - @alpha \times @(slope) = @answer$.",
        mistakes={
            "You divided by all four rows. Divide by the batch's two.": lambda answer: answer / 2,
            "You used all four rows.": lambda x, y, alpha: alpha * (x @ y) / 4,
            "You did not divide by the batch size.": lambda answer: 2 * answer,
            "You went with the slope. A step goes against it.": lambda answer: -answer,
        },
    ),
    Question(
        "step_with_momentum",
        section="Momentum",
        numbers={
            "w": range(11, 40),
            "v": range(2, 9),
            "slope": range(-90, -10, 10),
            "alpha": [0.1, 0.2],
            "beta": [0.6, 0.7, 0.8, 0.9],
            "after": lambda w, v, slope, alpha, beta: momentum_step(w, v, slope, alpha, beta),
        },
        text=r"A weight is at @w, with velocity $v = @v$, and its slope is $@slope$. With $\alpha "
        r"= @alpha$ and $\beta = @beta$, where is it after one step with momentum?",
        answer=lambda after: after[0],
        working=r"The new velocity is $@beta \times @v - @alpha \times @(slope) = @after[1]$. The "
        "weight moves by that, to @answer.",
        mistakes={
            "That is a plain step, with no velocity.": lambda w, alpha, slope: w - alpha * slope,
            r"You kept all of the velocity, and not the share $\beta$.": (
                lambda w, v, alpha, slope: w + v - alpha * slope
            ),
            "That is the new velocity. Add it to the weight.": lambda after: after[1],
            "You moved by the old velocity. Update it first.": lambda w, v: w + v,
        },
    ),
    Question(
        "top_speed",
        section="Momentum",
        numbers={
            "slope": range(-95, -10, 5),
            "alpha": [0.02, 0.04, 0.2, 0.4],
            "beta": [0.6, 0.75, 0.8, 0.9, 0.95],
            "push": lambda alpha, slope: -alpha * slope,
        },
        text=r"A weight meets the same slope, $@slope$, at every step. With $\alpha = @alpha$ and "
        r"$\beta = @beta$, what value does its velocity settle on?",
        answer=lambda push, beta: push / (1 - beta),
        working=r"Each step adds a push of @push, and loses the share $1 - \beta$ of the velocity. "
        "The two balance at $@push / (1 - @beta) = @answer$.",
        mistakes={
            "That is one push. The pushes build up.": lambda push: push,
            r"You divided by $\beta$, the share kept, and not by the share lost.": (
                lambda push, beta: push / beta
            ),
            "The velocity goes against the slope.": lambda answer: -answer,
        },
    ),
    Question(
        "which_run_is_this",
        section="noise",
        numbers={
            "case": list(READINGS),
            "start": range(30, 400),
            "reading": lambda case: READINGS[case],
        },
        text="This is the cost on all the training rows, after each step of a run. How was the "
        "run made?",
        curve=costs_of_a_run,
        answer=lambda case: case,
        working="@reading",
        mistakes=the_others(READINGS),
    ),
]
