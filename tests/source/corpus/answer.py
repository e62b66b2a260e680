"""How the corpus writes down an answer."""

import textwrap
from dataclasses import dataclass


@dataclass(frozen=True)
class Answer:
    exercise: str
    about: str
    source: str  # the whole answer cell
    right: bool
    mistake: str = ""  # the name that it must be given; empty if it must be given none


class Answers(list):
    """Answers to one exercise. Each is a new body, or an edit of the usual body."""

    def __init__(self, signature, usual, above=""):
        self.above = above
        self.signature, self.usual = signature, textwrap.dedent(usual).strip("\n")
        self.right("the usual answer", self.usual)

    def cell(self, *text, parameters=None, above=""):
        """`text` is a body, or pairs of old and new text in the usual body."""
        body = textwrap.dedent(text[0]).strip("\n") if len(text) == 1 else self.usual
        for old, new in zip(text[::2], text[1::2], strict=False):
            assert old in body, f"{old!r} is not in the usual answer to {self.signature}"
            body = body.replace(old, new)
        signature = f"{self.name}({parameters})" if parameters else self.signature
        return f"{self.above}{above}\ndef {signature}:\n{textwrap.indent(body, '    ')}\n".lstrip()

    @property
    def name(self):
        return self.signature.partition("(")[0]

    def right(self, about, *text, **options):
        self.append(Answer(self.name, about, self.cell(*text, **options), True))

    def named(self, mistake, *text, **options):
        self.append(Answer(self.name, mistake, self.cell(*text, **options), False, mistake))

    def unlisted(self, about, *text, **options):
        """Wrong in a way that the checker has no name for, and must not guess at."""
        self.append(Answer(self.name, about, self.cell(*text, **options), False))
