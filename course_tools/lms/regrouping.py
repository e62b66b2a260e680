"""Who is in which group, where the roster says so. The roster that was collected last counts.

A roster has no date, so it may be an old one. A student whom it takes from one group's work
therefore waits for a person, unless its download has an upload that is newer than any before.
"""

from collections import defaultdict
from datetime import UTC, datetime

from course_tools.submissions.collection import Collection, HandIn


def has_moved(old: HandIn, new: HandIn) -> bool:
    """Work that was collected without its group's name is known by who shared it."""
    differs = old.group != new.group if old.group else old.partners != new.partners
    return bool(old.digest and new.group) and differs


def note_move(hand_in: HandIn, was: str, now: str) -> None:
    hand_in.moves = hand_in.moves or [was or "another group"]
    if hand_in.moves[-1] != (now := now or "no group"):
        hand_in.moves.append(now)


def follow_roster(collection: Collection, groups: dict[str, str]) -> None:
    """`groups` has each student's, or "" for one who is in none."""
    hand_ins = {each: collection.hand_ins[each] for each in groups.keys() & collection.hand_ins}
    hand_ins = {student: each for student, each in hand_ins.items() if each.group}
    members = defaultdict(set)
    for student, hand_in in hand_ins.items():
        if hand_in.moves or hand_in.group != groups[student]:
            note_move(hand_in, hand_in.group, groups[student])
        if hand_in.group == groups[student]:
            members[hand_in.group].add(student)
        else:
            hand_in.reply_as = ""
    for student, hand_in in hand_ins.items():
        theirs = members[hand_in.group] if student in members[hand_in.group] else set()
        given = (each.partners for each in hand_in.given.values())
        hand_in.partners = sorted(theirs.union(*given) - {student})


def present_groups(collection: Collection) -> dict[str, str]:
    """By student, for those who are in one."""
    members = (s for s, each in collection.hand_ins.items() if each.group or collection.partners(s))
    return {student: group for student in members if (group := collection.group_of(student))}


def note_who_left(collection: Collection, before: dict[str, str]) -> None:
    """A group keeps what it was given through them until now."""
    now = str(datetime.now(UTC).replace(tzinfo=None))
    for student, group in before.items():
        if collection.group_of(student) != group:
            collection.left.setdefault(group, {})[student] = now


def changes_of_group(collection: Collection, groups: dict[str, str]) -> dict[str, str]:
    """What to say of each student whom a sheet puts in another group than the collected roster."""
    return {
        student: f"this sheet has them in {now or 'no group'}, but they were collected in "
        f"{was or 'no group'}. Collect a new download, then write the feedback and export again"
        for student, now in groups.items()
        if (was := collection.roster.get(student)) not in (None, now)
    }
