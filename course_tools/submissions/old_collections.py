"""Converts collection.json from format 1 (version 1.0) and format 2 (version 2.0)."""

from collections import defaultdict
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from course_tools.files import content_digest
from course_tools.submissions.folder import handed_in

Fields = dict[str, Any]
OLD_FIELDS = "late", "delay", "given_delay", "given_after", "zone_is_unknown", "timestamp_is_guess"


def upgrade_collection(fields: Fields, folders: dict[str, Path]) -> None:
    """`folders` are those in submitted/, by student id."""
    hand_ins, kept = fields["hand_ins"], fields.setdefault("kept", {})
    is_format_1 = fields.pop("format", 1) == 1
    fields["unfinished"] = {"": [0, "", ""]} if fields.get("unfinished") else {}
    for name, file in kept.items():
        delay = file.pop("delay")
        for student in file.pop("given_to"):
            hand_in = hand_ins[student]
            after = hand_in["given_after"] if hand_in["given_delay"] else ""
            if delay and delay["most"] != 0:
                delay = hand_in["given_delay"] or delay  # which has the due date
            added = _copies_of(file["digest"], folders.get(student))
            hand_in.setdefault("given", {})[name] = {"files": added, "after": after}
        file["arrival"] = delay and {"part": file["digest"], **delay}

    uploads = defaultdict(set)
    for student, hand_in in hand_ins.items():
        if number := hand_in.pop("participant", ""):
            fields.setdefault("participants", {})[student] = number
        hand_in["is_flat"] = hand_in.pop("format", 2) == 1 or is_format_1
        hand_in["part"] = part = hand_in["digest"]
        key = f"{part} {hand_in['upload']} {hand_in['saved']}"
        hand_in["arrivals"] = {key + end: {"part": part, **x} for end, x in _arrivals(hand_in)}
        for name in OLD_FIELDS:
            hand_in.pop(name, None)
        if hand_in.get("reply_as") and hand_in["upload"]:
            uploads[hand_in["upload"], part].add(student)
    for group in uploads.values():  # Canvas's copies of one upload were not known as a group
        for student in group:
            partners = {*hand_ins[student]["partners"], *group} - {student}
            hand_ins[student]["partners"] = sorted(partners)


def _arrivals(hand_in: Fields) -> Iterator[tuple[str, Fields]]:
    if delay := hand_in.get("delay"):
        yield "", delay
    elif time := hand_in.get("timestamp", "").removesuffix(" UTC"):
        yield "", {"time": time, "zone_is_unknown": hand_in.get("zone_is_unknown", False)}
    if hand_in.get("timestamp_is_guess"):  # late, and the time is only that of collecting
        yield "/late", {"least": 1, "most": None}


def _copies_of(digest: str, folder: Path | None) -> dict[str, str] | None:
    """Which files were added was not noted. None if they cannot be found, as from a zip."""
    there = (
        {name: content_digest(path) for name, path in handed_in(folder).items()} if folder else {}
    )
    copies = [name for name in there if there[name].startswith(digest)]
    return {copies[0]: there[copies[0]]} if len(copies) == 1 else None
