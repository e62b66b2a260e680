"""A page of feedback as a notebook, for an LMS that hands back only the kind of file that came."""

import json
import re
from typing import Any

from markdownify import MarkdownConverter

NEW_CELL = "\0"


class PageConverter(MarkdownConverter):
    """Made from the page, so that the two cannot say different things."""

    def convert_head(self, el: Any, text: str, parent_tags: set[str]) -> str:
        return ""

    def convert_section(self, el: Any, text: str, parent_tags: set[str]) -> str:
        return f"{NEW_CELL}{text}"

    def convert_span(self, el: Any, text: str, parent_tags: set[str]) -> str:
        if "verdict" in el.get_attribute_list("class"):
            return f"{text} "
        is_points = "number" in el.get_attribute_list("class")
        return f" ({text})" if is_points else text

    def convert_a(self, el: Any, text: str, parent_tags: set[str]) -> str:
        is_within_page = el.get("href", "#").startswith("#")
        return text if is_within_page else super().convert_a(el, text, parent_tags)  # type: ignore[misc]

    def convert_summary(self, el: Any, text: str, parent_tags: set[str]) -> str:
        return f"\n\n### {text}\n\n"

    def convert_math(self, el: Any, text: str, parent_tags: set[str]) -> str:
        dollars = "$$" if el.get("display") == "block" else "$"
        tex = " ".join(el.get("alttext", el.text).replace("<", r"\lt ").split())
        return f"{dollars}{tex}{dollars}"

    def convert_pre(self, el: Any, text: str, parent_tags: set[str]) -> str:
        fence = "```" + max(
            re.findall("`+", el.text), key=len, default=""
        )  # longer than any inside
        return f"\n\n{fence}\n{el.text.rstrip()}\n{fence}\n\n"

    def escape(self, text: str, parent_tags: set[str]) -> str:
        return super().escape(text, parent_tags).replace("$", r"\\$")  # type: ignore[misc]


def as_notebook(page: str) -> str:
    text = PageConverter(heading_style="atx", escape_misc=True).convert(page)
    cells = [
        {"cell_type": "markdown", "id": f"part-{number}", "metadata": {}, "source": part.strip()}
        for number, part in enumerate(text.split(NEW_CELL))
    ]
    kernel = {"name": "python3", "display_name": "Python 3", "language": "python"}
    notebook = {
        "cells": cells,
        "metadata": {"kernelspec": kernel},
        "nbformat": 4,
        "nbformat_minor": 5,
    }
    return json.dumps(notebook, indent=1)
