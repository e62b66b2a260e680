"""What a submission may use. docs/confinement.md states the same figures."""

from dataclasses import dataclass

MB = 1024 * 1024

OUTPUT = 10_000  # characters kept for one call or cell
VALUE = 16 * MB  # one argument list or result that crosses the pipe
SEED = 2_718_093_457  # of unseeded random numbers: none that a test or a student would choose


@dataclass(frozen=True)
class Limits:
    """The limits that an instructor can set, as `c.Limits.NAME`."""

    seconds: float = 30  # for one cell. This one is set as c.ExecutePreprocessor.timeout
    memory_mb: int = 4096
    file_mb: int = 64
    disk_mb: int = 64
    files: int = 1000
    open_files: int = 256
    threads: int = 64
    processes: int = 32  # at one time, besides the kernel
    shared_folders: tuple[str, ...] = ()  # absolute paths that the code may read, but not change

    @property
    def seconds_again(self) -> float:
        """For the other checks of an exercise that has run out of time, and after the last test."""
        return self.seconds / 6

    @property
    def seconds_of_own_cells(self) -> float:
        """For all the cells that the student added, together."""
        return 5 * self.seconds

    def sentence(self, limit: str) -> str:
        """What a student is told when their code has reached a limit."""
        return SENTENCES[limit].format_map(vars(self))


class LimitReached(BaseException):
    """The student's code was stopped. The argument is a key of SENTENCES.

    Not an Exception, so a test that expects the student's code to raise cannot mistake it for that.
    """


DENIALS = ("network", "files", "no processes")  # what a plain kernel would have allowed
SENTENCES = {
    "time": "Your code went over the time limit. Does a loop never end?",
    "memory": "Your code went over the memory limit of {memory_mb} MB.",
    "processes": "Your code went over the limit of {processes} processes.",
    "no processes": "Your code tried to start another process, which this grader has to deny.",
    "threads": "Your code went over the limit of {threads} threads.",
    "open files": "Your code went over the limit of {open_files} open files.",
    "file size": "Your code went over the file size limit of {file_mb} MB.",
    "disk": "Your code went over the disk limit of {disk_mb} MB in {files} files.",
    "value": f"Your code returned a value over the size limit of {VALUE // MB} MB.",
    "network": "Your code tried to use the network, which is denied during grading.",
    "files": "Your code tried to use a file outside its own folder, which is denied.",
    "full disk": "The grader's disk was full.",
    "crash": "Your code crashed Python, or made it exit.",
}
