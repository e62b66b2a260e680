"""What a submission may use. docs/grading.md states the same figures."""

MB = 1024 * 1024

SECONDS = 5.0  # for one test cell, or one statement or cell of the student's
SECONDS_AGAIN = 1.0  # for the other tests of an exercise that has already run out of time
SECONDS_OUTSIDE_TESTS = 15.0  # for all top-level code together, in each of the two runs
MEMORY = 1024 * MB
THREADS = 32
OPEN_FILES = 32
FILE_SIZE = 16 * MB
DISK = 64 * MB
FILES = 1000
OUTPUT = 10_000  # characters kept for one call or cell
PICTURES = 4 * MB  # kept for one notebook
VALUE = 16 * MB  # one argument list or result
NOTEBOOK = 200 * MB
CODE = 1 * MB  # all of a notebook's cells, without their outputs
CELLS = 2000


class LimitReached(BaseException):
    """The student's code was stopped.

    Not an Exception, so a test that expects the student's code to raise cannot mistake it for that.
    """

    def __init__(self, limit: str = "time", line: str = "") -> None:
        super().__init__(f"Your code {WORDING[limit]}\n{line}".strip())
        self.limit = limit


# How each limit is named to the student, after the words "Your code".
WORDING = {
    "time": "went over the time limit. Does a loop never end?",
    "memory": f"went over the memory limit of {MEMORY // MB} MB.",
    "processes": "tried to start another process, and the limit on processes is none.",
    "threads": f"went over the limit of {THREADS} threads.",
    "open files": f"went over the limit of {OPEN_FILES} open files.",
    "file size": f"went over the file size limit of {FILE_SIZE // MB} MB.",
    "disk": f"went over the disk limit of {DISK // MB} MB in {FILES} files.",
    "value": f"returned a value over the size limit of {VALUE // MB} MB.",
    "network": "tried to use the network, which is denied during grading.",
    "files": "tried to use a file outside its own folder, which is denied during grading.",
    "crash": "crashed Python, or made it exit.",
}
