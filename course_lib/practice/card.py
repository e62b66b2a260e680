"""Shows a session in a notebook: a question, one box to type in, and the worked solution."""

import html
from importlib.resources import files
from typing import Any
from urllib.parse import quote

import ipywidgets

from course_lib.practice.session import GIVE_UP, Reply, Session, Unreadable

WIDGET = "application/vnd.jupyter.widget-view+json"


class Card:
    """Enter checks the answer, and Enter again brings the next, until `length` have been asked."""

    def __init__(self, session: Session, title: str, still: str, length: int | None = None) -> None:
        self.session, self.title, self.still, self.length = session, title, still, length
        self.is_answered = False
        self.question, self.solution = ipywidgets.Output(), ipywidgets.Output()
        self.box = ipywidgets.Text(continuous_update=False, layout={"width": "22em"})
        self.button = ipywidgets.Button()
        self.button.on_click(lambda _: self.press())
        self.verdict = ipywidgets.HTML()
        keys = ipywidgets.Output(layout={"display": "none"})
        _show(
            keys,
            "application/javascript",
            files(__package__).joinpath("card.js").read_text("utf-8"),
        )
        row = ipywidgets.HBox([self.box, self.button], layout={"flex_flow": "row wrap"})
        self.widget = ipywidgets.VBox(
            [self.question, row, self.verdict, self.solution, keys],
            layout={"border_left": "3px solid #0b69a8", "padding": "0 0 0 1em"},
        ).add_class("practice-card")
        self._ask()

    def press(self) -> None:
        if self.is_answered:
            if len(self.session.asked) != self.length:
                self._ask()
            return
        try:
            reply = self.session.answer(self.box.value)
        except Unreadable as error:
            self._say(f"{error} If you are stuck, type {GIVE_UP} to see the working.")
        else:
            self._explain(reply)

    def _ask(self) -> None:
        session, version = self.session, self.session.ask()
        count = f"question {len(session.asked)}" + (f" of {self.length}" if self.length else "")
        if not self.length and (due := sum(map(session.is_due, session.pool))):
            count += f" ({due} due)"
        parts = [f"**{self.title}: {count}**", version.text]
        parts += [version.picture.as_html()] if version.picture else []
        parts += ["  \n".join(f"**{key}.** {text}" for key, text in version.options.items())]
        _show(self.question, "text/markdown", "\n\n".join(parts))
        self.solution.outputs, self.verdict.value, self.is_answered = (), "", False
        kind = "A letter" if version.options else "A number"
        self.box.value, self.box.placeholder = "", f"{kind}, or {GIVE_UP} if stuck; then Enter"
        self.button.description = "Check"

    def _explain(self, reply: Reply) -> None:
        session, version, lesson = self.session, self.session.version, self.session.lesson
        verdict = "Right." if reply.right else f"The answer is {version.shown_answer}."
        if not reply.right and self.box.value.strip() != GIVE_UP:
            verdict = f"Not right. {verdict}"
        is_over = len(session.asked) == self.length
        score = f"{session.right} of {len(session.asked)} right"
        onward = "Now on to the lesson." if is_over else "Press Enter for the next."
        self._say(f"{score}. {onward}" if is_over else f"{score} so far. {onward}", verdict)

        section = lesson.section_of(version.question)
        place = f"lesson {lesson.number}" + (f", {section.heading}" if section else "")
        address = quote(lesson.path.name) + (f"#cell-id={quote(section.cell)}" if section else "")
        opening = "Why not that one" if version.options else "The likely mistake"
        parts = [f"**{opening}.** {reply.mistake}"] if reply.mistake else []
        parts += [f"**The working.** {version.working}", f"To reread: [{place}]({address})."]
        _show(self.solution, "text/markdown", "\n\n".join(parts))
        self.is_answered = True
        self.button.description, self.button.disabled = "Next", is_over

    def _say(self, text: str, verdict: str = "") -> None:
        self.verdict.value = f'<p role="alert"><b>{verdict}</b> {html.escape(text)}</p>'

    def _repr_mimebundle_(self, **_: Any) -> dict[str, Any]:
        """The live widget, and the words that a saved notebook shows in its place."""
        live = {"version_major": 2, "version_minor": 0, "model_id": self.widget.model_id}
        return {WIDGET: live, "text/html": f"<p>{self.still}</p>", "text/plain": self.still}


def _show(output: ipywidgets.Output, kind: str, content: str) -> None:
    output.outputs = ({"output_type": "display_data", "data": {kind: content}, "metadata": {}},)
