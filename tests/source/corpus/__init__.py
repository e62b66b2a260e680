"""Right and wrong answers as a learner might write them. Nothing here comes from course_lib.

They are model-written, not collected from a class. Each `source` can be pasted into an answer cell.
"""

from source.corpus import ps1, ps2, ps3, ps4, ps5

ANSWERS = [
    answer for module in (ps1, ps2, ps3, ps4, ps5) for group in module.ALL for answer in group
]
RIGHT = [answer for answer in ANSWERS if answer.right]
WRONG = [answer for answer in ANSWERS if not answer.right]
