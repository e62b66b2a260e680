"""What is known of when work came. gradebook/final.py works out how late that is."""

from dataclasses import dataclass


@dataclass(frozen=True)
class Arrival:
    """What one download, or a timestamp.txt, said. It gives a time, or else a delay."""

    part: str  # which upload or added file it is about. The same files are the same part
    time: str = ""  # in UTC, as `str(datetime)` writes it
    zone_is_unknown: bool = False  # then `time` is that on the LMS's clock
    is_unreadable: bool = False  # a timestamp.txt that holds no time
    least: float = 0  # seconds late, after any extension that the LMS has granted
    most: float | None = 0  # None if there is no telling
    due: str = ""  # the course's due date when the LMS said so
    extension: float | None = 0  # the seconds that the LMS has granted; None if it hides how many
