"""The search's interpreter, against Python itself, on the corpus of answers."""

from collections.abc import Iterator
from copy import deepcopy

from source.corpus import ANSWERS
from source.marking import namespace_with, tasks

from course_lib.checker.catalogue import exercises_in
from course_lib.checker.compare import is_shallow
from course_lib.checker.running import no_warnings
from course_lib.checker.search.allowed import GaveUp
from course_lib.checker.search.interpreter import Interpreter


def outcome(function, args):
    args = deepcopy(args)
    try:
        result = function(*args)
    except Exception as error:
        return type(error)
    if isinstance(result, Iterator):
        result = list(result)
    arrays = [repr(arg) for arg in args if not callable(arg)]
    return repr(result) if is_shallow(result) else None, arrays


def test_it_gives_what_python_gives_for_nearly_every_answer_and_gives_up_on_the_rest():
    same, given_up = 0, 0
    for answer in ANSWERS:
        exercise = exercises_in(tasks()[answer.exercise].folder)[answer.exercise]
        if exercise.probe or "library" in answer.mistake:
            continue
        function = namespace_with(answer.exercise, answer.source)[answer.exercise]
        interpreter = Interpreter(function)
        interpreter.start({}, 10**6)
        args = exercise.cases[:2][-1].args
        with no_warnings():
            try:
                assert outcome(interpreter, args) == outcome(function, args), answer.source
                same += 1
            except GaveUp:
                given_up += 1
    assert same > 20 * given_up and same > 300
