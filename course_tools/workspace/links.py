"""The links in Markdown text that lead to other files of the course."""

import posixpath
import re
from collections.abc import Callable
from urllib.parse import unquote

# Code comes first, so that whatever looks like a link inside it is passed over.
CODE_OR_LINK = re.compile(
    r"```.*?```|`[^`\n]*`"
    r"|(?P<start>!?\[(?P<text>[^\[\]]*)\]\()(?P<target>[^\s():#]+)(?P<end>(#[^\s()]*)?\))"
    r'|(?P<tag><img[^>]*? src=")(?P<source>[^":]+)"',
    re.S,
)


def retarget(markdown: str, page: str, place_of: Callable[[str], str | None]) -> str:
    """Send each link to `place_of` the file that it names. With no place, its text is left.

    `page`, and the names that `place_of` is given, are paths from the top of the course. A place
    of "" leaves the link as it is.
    """

    def replace(match: re.Match[str]) -> str:
        target = match["target"] or match["source"]
        if not target:
            return match[0]
        place = place_of(
            posixpath.normpath(posixpath.join(posixpath.dirname(page), unquote(target)))
        )
        if match["tag"]:
            return f'{match["tag"]}{"" if place is None else place or target}"'
        if place is None:
            return match["text"]
        return f"{match['start']}{place or target}{match['end']}"

    return CODE_OR_LINK.sub(replace, markdown)


def linked_files(markdown: str, page: str) -> list[str]:
    found: list[str] = []
    retarget(markdown, page, lambda name: found.append(name))
    return found
