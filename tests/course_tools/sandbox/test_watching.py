import sys
from contextlib import closing

import pytest

from course_tools.errors import CourseError
from course_tools.grading.confinement import confined_if_possible
from course_tools.sandbox.limits import Limits
from course_tools.sandbox.session import Session
from course_tools.sandbox.watching import Watch

FILES = {"secret1.txt": "1", "secret2.txt": "2", "cases/a.csv": "3", "helper.py": "x = 1"}
CONFINED = confined_if_possible()


@pytest.mark.parametrize(
    ("code", "opened"),
    [
        ("for i in (1, 2): open('secret' + str(i) + '.txt')", {"secret1.txt", "secret2.txt"}),
        ("import glob; glob.glob('cases/*')", {"cases/"}),
        ("import os; os.listdir()", {"./"}),
        ("import os; os.chdir('cases'); open('a.csv')", {"cases/a.csv"}),
        ("import helper, wave, time; time.sleep(0.25)", {"helper.py"}),
        pytest.param(
            "import ctypes; ctypes.CDLL(None).fopen(b'cases/a.csv', b'r')",
            {"cases/a.csv"},
            marks=pytest.mark.skipif(sys.platform != "linux", reason="needs inotify"),
        ),
    ],
)
def test_what_a_cell_opens(code, opened):
    with closing(Session(FILES, Limits(), CONFINED, "", watched=True)) as session:
        assert not session.run(code, 30).failed
        assert {name for name in session.opened() if "__pycache__" not in name} == opened
        session.run("1 + 1", 30)
        assert session.opened() == set()


def test_what_this_process_opens(tmp_path):
    (tmp_path / "a").write_text("")
    (tmp_path / "b").write_text("")
    with closing(Watch(tmp_path)) as watch:
        (tmp_path / "b").read_text()
        assert watch.take() == {"b"}


@pytest.mark.skipif(not CONFINED, reason="needs confinement")
def test_a_shared_folder_is_read_only(tmp_path):
    data = tmp_path / "data.csv"
    data.write_text("7")
    read = f"int(open({str(data)!r}).read())"
    with closing(Session({}, Limits(shared_folders=(str(tmp_path),)), True, "")) as session:
        assert session.run(read, 30).number == 7
        assert session.run(f"open({str(data)!r}, 'a')", 30).limit == "files"
    with closing(Session({}, Limits(), True, "")) as session:
        assert session.run(read, 30).limit == "files"
    with closing(Session({}, Limits(), True, "")) as session:
        session.limits = Limits(shared_folders=(str(session.scratch.path.parents[1]),))
        with pytest.raises(CourseError, match="cannot be a shared folder"):
            session.start()
